"""A query's answer as a table, CSV or JSON."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from pyoxigraph import BlankNode, Literal, NamedNode, QuerySolutions

type Rows = Iterable[Sequence[Any]]
_XSD_STRING = "http://www.w3.org/2001/XMLSchema#string"
_WIDEST_CELL = 100
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_FORMULA = re.compile(r"(?![-+]?[\d.]+([eE][-+]?\d+)?\Z)[=+\-@\t\r]")


def write(answer: Any, form: str, stream: TextIO) -> None:
    if isinstance(answer, bool):
        print(
            json.dumps({"head": {}, "boolean": answer} if form == "json" else answer), file=stream
        )
        return
    if isinstance(answer, QuerySolutions):
        names = [variable.value for variable in answer.variables]
    else:  # CONSTRUCT and DESCRIBE
        names = ["subject", "predicate", "object"]
    rows = ([row[at] for at in range(len(names))] for row in answer)
    {"table": _table, "csv": _csv, "json": _json}[form](names, rows, stream)


def _text(term: Any) -> str:
    return (
        "" if term is None else term.value if isinstance(term, Literal | NamedNode) else str(term)
    )


def _table(names: list[str], rows: Rows, stream: TextIO) -> None:
    cells = [names, *([_cell(term) for term in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip(), file=stream)


def _cell(term: Any) -> str:
    """Control characters would steer the terminal."""
    text = _CONTROLS.sub(" ", _text(term))
    is_long = isinstance(term, Literal) and len(text) > _WIDEST_CELL
    return text[: _WIDEST_CELL - 1] + "…" if is_long else text


def _csv(names: list[str], rows: Rows, stream: TextIO) -> None:
    """A spreadsheet would run text that starts like a formula, unless it has an apostrophe."""
    writer = csv.writer(stream)
    writer.writerow(names)
    for row in rows:
        writer.writerow(f"'{text}" if _FORMULA.match(text) else text for text in map(_text, row))


def _json(names: list[str], rows: Rows, stream: TextIO) -> None:
    stream.write(f'{{"head": {json.dumps({"vars": names})}, "results": {{"bindings": [')
    for number, row in enumerate(rows):
        bound = {name: dict(_members(own)) for name, own in zip(names, row, strict=True) if own}
        stream.write(f"{',' if number else ''}\n{json.dumps(bound, ensure_ascii=False)}")
    stream.write("\n]}}\n")


def _members(term: Any) -> Iterator[tuple[str, str]]:
    kinds = {NamedNode: "uri", BlankNode: "bnode", Literal: "literal"}
    yield "type", kinds.get(type(term), "triple")
    yield "value", getattr(term, "value", str(term))
    if isinstance(term, Literal) and term.language:
        yield "xml:lang", term.language
    elif isinstance(term, Literal) and term.datatype.value != _XSD_STRING:
        yield "datatype", term.datatype.value
