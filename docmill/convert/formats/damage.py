"""Tell a damaged archive from trouble with the disk."""

import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager

from docmill.errors import UnusableInput, is_machine_trouble

DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    struct.error,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    tarfile.TarError,
)


@contextmanager
def reporting_damage(verdict: str = "it is damaged or cut short") -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        name = error.object[:200].decode(errors="replace")
        raise UnusableInput(f"{verdict}: '{name}' is marked as UTF-8, but is not") from error
    except DAMAGE as error:
        if is_machine_trouble(error):
            raise
        raise UnusableInput(f"{verdict}: {error}") from error


def require_whole(entry: zipfile.ZipInfo) -> None:
    """zipfile takes missing bytes for a shift of all the members, and seeks before the start."""
    if entry.header_offset < 0:
        raise zipfile.BadZipFile("bytes are missing from the middle of the zip file")
