"""The zip file that an office document is."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from docmill.convert.formats.damage import reporting_damage, require_whole
from docmill.convert.resource import Resource
from docmill.errors import UnusableInput

_MAIN_PARTS = {
    "word/document.xml": "docx",
    "xl/workbook.xml": "xlsx",
    "ppt/presentation.xml": "pptx",
}
_OPEN_DOCUMENT = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp"}


@contextmanager
def open_package(resource: Resource, kind: str) -> Iterator[zipfile.ZipFile]:
    verdict = f"it is not a readable {kind} file"
    try:
        with (
            resource.seekable() as stream,
            reporting_damage(verdict),
            zipfile.ZipFile(stream) as package,
        ):
            # zipfile reads no more than a member's stated size.
            parts = (
                part for part in package.infolist() if part.filename.endswith((".xml", ".rels"))
            )
            resource.spend(sum(part.file_size for part in parts))
            for part in package.infolist():
                require_whole(part)
            if (actual := _kind_of(package)) not in (None, kind):
                raise UnusableInput(f"its content is {actual}, not {kind}; name it .{actual}")
            yield package
    except (KeyError, SyntaxError, NotImplementedError) as error:
        raise UnusableInput(f"{verdict}: {error}") from error


def _kind_of(package: zipfile.ZipFile) -> str | None:
    if "mimetype" in package.NameToInfo:
        with package.open("mimetype") as stated:
            return _OPEN_DOCUMENT.get(stated.read(100).rpartition(b".")[2])
    return next((kind for name, kind in _MAIN_PARTS.items() if name in package.NameToInfo), None)
