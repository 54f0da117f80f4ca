"""CDX and CDXJ indexes, which list captures so that an archive need not be scanned."""

import gzip
import json
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from docmill.convert.content_types import canonical
from docmill.convert.sources import Source
from docmill.convert.warc.capture import (
    RESPONSE,
    REVISIT,
    Capture,
    Place,
    bare_digest,
    timestamp_of,
)
from docmill.errors import DocmillError

_LETTERS = {
    "a": "url",
    "b": "timestamp",
    "m": "mime",
    "s": "status",
    "k": "digest",
    "S": "length",
    "V": "offset",
    "g": "filename",
}
_USUAL_COLUMNS = {11: "NbamskrMSVg", 10: "NbamskrMVg", 9: "NbamskrVg"}
_NOT_CAPTURES = (
    "application/warc-fields",
    "warc-info",
    "warc/request",
    "warc/metadata",
    "alexa/filedesc",
)
_USUAL_LENGTH = 20_000


def read_index(index: Source, archives: Mapping[str, list[Source]]) -> Iterator[Capture]:
    """`archives` are the dataset's, by file name."""
    columns = ""
    opener = gzip.open if index.path.lower().endswith(".gz") else open
    number = 0
    try:
        with opener(index.path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if line.split()[:1] == ["CDX"]:
                    columns = "".join(line.split()[1:])
                elif line.strip() and not line.startswith(("!", "@")):
                    entry = _entry(line, columns)
                    if entry.get("mime") not in _NOT_CAPTURES:
                        yield _capture(entry, index, archives)
    except (KeyError, ValueError, EOFError, gzip.BadGzipFile) as error:
        raise DocmillError(
            f"The index {index.path}, line {number}, is not CDX with a URL, time, offset and "
            f"file name: {error!r}"
        ) from error


def _entry(line: str, columns: str) -> dict[str, str]:
    if line.rstrip().endswith("}"):
        _, timestamp, values = line.split(" ", 2)
        return {"timestamp": timestamp} | {
            name: str(value) for name, value in json.loads(values).items()
        }
    cells = line.split()
    letters = columns or _USUAL_COLUMNS[len(cells)]
    return {
        _LETTERS[letter]: cell
        for letter, cell in zip(letters, cells, strict=True)
        if letter in _LETTERS
    }


def _capture(entry: dict[str, str], index: Source, archives: Mapping[str, list[Source]]) -> Capture:
    name, offset = entry["filename"], int(entry["offset"])
    length = int(entry["length"]) if entry.get("length", "").isdecimal() else 0
    candidates = archives.get(PurePosixPath(name).name, [])
    if len(candidates) > 1:  # the one that the index names in full, or else lies beside
        folder = index.url.rpartition("/")[0]
        named = [own for own in candidates if "/" in name and own.path.endswith(name)]
        candidates = named or [own for own in candidates if own.url.rpartition("/")[0] == folder]
    if len(candidates) != 1:
        raise DocmillError(
            f"The index {index.path} lists {name}, which is not one archive among the inputs."
        )
    [archive] = candidates
    if offset + max(length, 1) > archive.size:
        raise mismatch(
            index.path, archive.path, f"a record at offset {offset} would end beyond the file"
        )
    mime, status = canonical(entry.get("mime", "")), entry.get("status", "")
    is_revisit = mime == "warc/revisit"
    return Capture(
        url=entry["url"],
        timestamp=timestamp_of(entry["timestamp"]),
        kind=REVISIT if is_revisit else RESPONSE,
        status=int(status) if status.isdecimal() else 0 if is_revisit else 200,
        mime="" if is_revisit else mime,
        digest=bare_digest(entry.get("digest")),
        place=Place(
            archive.url, archive.path, offset, length or _USUAL_LENGTH, archive.digest, index.path
        ),
    )


def mismatch(index: str, archive: str, sign: str) -> DocmillError:
    return DocmillError(
        f"The index {index} does not match {archive}: {sign}. "
        "Index it anew, or leave the index out."
    )
