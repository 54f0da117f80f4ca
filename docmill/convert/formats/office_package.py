"""The zip file that an office document is."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from docmill.convert.resource import Resource
from docmill.errors import UnusableInput


@contextmanager
def open_package(resource: Resource, kind: str) -> Iterator[zipfile.ZipFile]:
    try:
        with resource.seekable() as stream, zipfile.ZipFile(stream) as package:
            # zipfile reads no more than a member's stated size.
            parts = (
                part for part in package.infolist() if part.filename.endswith((".xml", ".rels"))
            )
            resource.allowance.spend(sum(part.file_size for part in parts))
            yield package
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError) as error:
        raise UnusableInput(f"it is not a readable {kind} file: {error}") from error
