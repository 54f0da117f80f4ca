"""Excel workbooks: a row is a document."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import openpyxl

from docmill.convert.converter import Converter, Output, Rejected
from docmill.convert.formats.office_package import open_package
from docmill.convert.formats.table import Table, header_parameter
from docmill.convert.resource import Resource
from docmill.document import Document, Field
from docmill.errors import UnusableInput

_DIGITS_ONLY = re.compile(r"0[0 -]*0")  # a format such as 00000 or 000-000
_ESCAPE = re.compile(r"_x([0-9A-F]{4})_")


class WorkbookConverter(Converter):
    parameters = ("header", "sheet")

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self._header = header_parameter(params)

    def convert(self, resource: Resource) -> Iterator[Output]:
        with open_package(resource, "xlsx") as package:
            assert package.fp
            book = openpyxl.load_workbook(
                package.fp, read_only=True, data_only=True, keep_links=False
            )
            wanted = self.params.get("sheet")
            sheets = [sheet for sheet in book.worksheets if wanted in (None, sheet.title)]
            if not sheets:
                raise UnusableInput(
                    f"it has no sheet '{wanted}', only: {', '.join(book.sheetnames)}"
                )
            tables = {sheet.title: Table(_rows(sheet), self._header) for sheet in sheets}
            yield from _documents(
                resource, {name: t for name, t in tables.items() if not t.is_empty}
            )


def _documents(resource: Resource, tables: dict[str, Table]) -> Iterator[Output]:
    number = 0
    for name, table in tables.items():
        resource.rules += table.rules
        sheet = [Field("sheet", name)] if len(tables) > 1 else []
        before = number
        try:
            for number, fields in enumerate(table.records(), before + 1):
                yield Document(sheet + fields, *resource.row(number))
        except UnusableInput as error:
            if not sheet:
                raise
            yield Rejected(resource.url, f"the sheet '{name}': {error}")


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
    for row in sheet.iter_rows():
        yield ["" if cell.value is None else _text(cell) for cell in row]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, cell.number_format.replace("\\", ""))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _number(value: float, number_format: str) -> str:
    """Without an exponent, to Excel's 15 digits, and with the leading zeros that it shows."""
    text = format(Decimal(f"{value:.15g}"), "f") if isinstance(value, float) else str(value)
    places = number_format.count("0")
    if not (text.isdigit() and len(text) <= places and _DIGITS_ONLY.fullmatch(number_format)):
        return text
    return number_format.replace("0", "{}").format(*text.zfill(places))
