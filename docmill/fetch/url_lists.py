"""A file of URLs: one on each line, or a table with a column of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from docmill.convert import content_types
from docmill.convert.pipeline import Pipeline
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput
from docmill.fetch.wanted import Unlisted, Wanted
from docmill.settings import ConvertSettings

_TABLES = (".xlsx", ".json", ".jsonl")
_URL = re.compile(r"https?://", re.I)
_SEPARATOR = re.compile(r"[,;\t|]")
_QUOTED = re.compile(r'"([^"]*)"')


def urls_in(path: Path) -> list[Wanted | Unlisted]:
    try:
        found = list(_read(Resource.of_file(path.name, path), path.suffix.lower()))
        if not any(isinstance(own, Wanted) and _URL.match(own.url) for own in found):
            raise UnusableInput("it holds no URL that starts with http:// or https://")
    except UnusableInput as error:
        raise DocmillError(f"The list of URLs {path} cannot be used: {error}.") from error
    return found


def _read(file: Resource, suffix: str) -> Iterator[Wanted | Unlisted]:
    if suffix not in _TABLES:
        lines = [own for own in file.text().splitlines() if own.strip()[:1] not in ("", "#")]
        if not _is_table(lines, suffix):
            cells = filter(None, map(_as_cell, lines))
            yield from (Wanted(cell) for cell in cells if cell.lower() != "url")
            return
        file.content_type = content_types.CSV
    rows = list(Pipeline(ConvertSettings()).convert(file))
    column = _column([row for row in rows if isinstance(row, Document)])
    for row in rows:
        if not isinstance(row, Document):
            raise UnusableInput(getattr(row, "reason", "a row is empty"))
        if url := next((value for name, value in row.fields if name == column), ""):
            others = tuple((name, value) for name, value in row.fields if name != column)
            yield Wanted(url, fields=others)
        else:
            yield Unlisted(row.url, f"it has no value under '{column}'")


def _as_cell(line: str) -> str:
    """Without the quotes and empty columns that a spreadsheet adds."""
    cell = line.strip().strip(",; \t")
    return quoted[1].strip() if (quoted := _QUOTED.fullmatch(cell)) else cell


def _is_table(lines: Sequence[str], suffix: str) -> bool:
    """A URL may hold a comma or a semicolon, so one line proves nothing."""
    for line in takewhile(lambda own: not _URL.search(own), lines):
        names = [name for own in _SEPARATOR.split(line.lower()) if (name := own.strip('" \xa0'))]
        if "url" in names:
            return len(names) > 1
    separator = _SEPARATOR if suffix in (".csv", ".tsv") else re.compile("\t")
    rows = [_QUOTED.sub("cell", line) for line in lines if _URL.search(line)]
    has_cells = any(separator.search(_as_cell(row)) for row in rows)
    return has_cells and all(map(separator.search, rows))


def _column(rows: Sequence[Document]) -> str:
    """The one named `url`, or else the only one that holds URLs."""
    fields = [field for row in rows for field in row.fields]
    if named := next((name for name, _ in fields if name.lower() == "url"), ""):
        return named
    names = list(dict.fromkeys(name for name, value in fields if _URL.match(value)))
    if any(_URL.match(name) for name in names):
        raise UnusableInput("its first row cannot be told from a header. Add one with 'url'")
    if len(names) > 1:
        raise UnusableInput(f"both '{names[0]}' and '{names[1]}' hold URLs. Name one 'url'")
    return names[0] if names else "url"
