"""A file of URLs: one on each line, or a table with the column `url`."""

import re
from collections.abc import Iterator
from pathlib import Path

from docmill.convert import content_types
from docmill.convert.pipeline import Pipeline
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput
from docmill.fetch.wanted import Wanted
from docmill.settings import ConvertSettings

_TABLES = (".xlsx", ".json", ".jsonl")


def urls_in(path: Path) -> list[Wanted]:
    try:
        if not (wanted := list(_read(Resource.of_file("", path), path.suffix.lower()))):
            raise UnusableInput("it holds no URL")
    except UnusableInput as error:
        raise DocmillError(f"The list of URLs {path} cannot be used: {error}.") from error
    return wanted


def _read(file: Resource, suffix: str) -> Iterator[Wanted]:
    if suffix not in _TABLES:
        lines = [
            line for line in map(str.strip, file.text().splitlines()) if line and line[0] != "#"
        ]
        if lines and re.fullmatch(r"https?://\S+", lines[0], re.I):
            yield from map(Wanted, lines)
            return
        file.content_type = content_types.CSV
    for row in Pipeline(ConvertSettings()).convert(file):
        if isinstance(row, Document) and (url := row.first("url")):
            yield Wanted(
                url,
                fields=tuple((name, value) for name, value in row.fields if name.lower() != "url"),
            )
        elif isinstance(row, Document):
            raise UnusableInput(f"row {row.url.rpartition('=')[2]} has no value under 'url'")
        else:
            raise UnusableInput(getattr(row, "reason", "a row is empty"))
