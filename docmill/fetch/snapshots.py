"""A dataset's WARC files, which are only ever added to. They alone say what has been fetched."""

import io
import os
import secrets
import threading
from datetime import UTC, datetime
from http.client import responses
from pathlib import Path
from typing import IO, NamedTuple

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from docmill.convert import limits
from docmill.convert.warc import framing, records
from docmill.convert.warc.capture import Capture, Place
from docmill.digests import digest
from docmill.fetch.outcomes import Response

_RENDERED = "Docmill-Rendered"
# Any other header might hand back a session or a credential.
_KEPT_HEADERS = (
    "Cache-Control Content-Disposition Content-Language Content-Type Date ETag Expires "
    "Last-Modified Link Location Memento-Datetime Server X-Robots-Tag"
).split()


class Snapshot(NamedTuple):
    capture: Capture
    location: str
    conditions: dict[str, str]  # the headers that ask whether it has changed
    is_rendered: bool
    exceeded: int  # the limit in bytes, if the body was over it


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self.latest: dict[str, Snapshot] = {}
        self._folder, self._lock = folder, threading.Lock()
        self._file: IO[bytes] | None = None
        for path in sorted(folder.glob("*.warc.gz")):
            with path.open("rb") as stream:
                for frame in framing.frames(stream, records.HEADERS_BYTES):
                    if isinstance(frame, framing.Frame):  # an interruption may cut the last one
                        self._note(path, frame)

    def add(self, url: str, response: Response, most_bytes: int) -> Snapshot:
        """A response that says nothing new is not stored again."""
        packed = _as_record(url, response, most_bytes)
        with self._lock:
            frame = framing.read_frame(io.BytesIO(packed), 0, records.HEADERS_BYTES)
            old, new = self.latest.get(url), _read(Path(), frame)
            if not (old and new and _content(old) == _content(new)):
                file = self._file = self._file or self._new_file()
                offset = file.tell()
                file.write(packed)
                file.flush()
                self._note(Path(file.name), frame._replace(offset=offset))
            return self.latest[url]

    def close(self) -> None:
        if self._file:
            os.fsync(self._file.fileno())
            self._file.close()

    def _new_file(self) -> IO[bytes]:
        self._folder.mkdir(parents=True, exist_ok=True)
        name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{secrets.token_hex(3)}.warc.gz"
        return (self._folder / name).open("xb")

    def _note(self, path: Path, frame: framing.Frame) -> None:
        if snapshot := _read(path, frame):
            self.latest[snapshot.capture.url] = snapshot


def body_of(snapshot: Snapshot) -> bytes:
    place = snapshot.capture.place
    with open(place.path, "rb") as stream:
        frame = framing.read_frame(stream, place.offset, limits.WHOLE_FILE_BYTES + limits.MB)
    return records.payload_of(records.parse(frame))


def _content(snapshot: Snapshot) -> tuple[object, ...]:
    own = snapshot.capture
    return (
        own.status,
        own.mime,
        own.digest,
        snapshot.location,
        snapshot.is_rendered,
        snapshot.exceeded,
    )


def _read(path: Path, frame: framing.Frame) -> Snapshot | None:
    record = records.parse(frame)
    place = Place(
        f"snapshot:{path.name}", str(path), frame.offset, frame.length, digest(frame.data)
    )
    if not (capture := records.describe(record, place)) or record.http_headers is None:
        return None
    http, warc = record.http_headers.get_header, record.rec_headers.get_header
    conditions = {"If-None-Match": http("ETag"), "If-Modified-Since": http("Last-Modified")}
    return Snapshot(
        capture,
        location=http("Location", ""),
        conditions={name: value for name, value in conditions.items() if value and value.isascii()},
        is_rendered=bool(warc(_RENDERED)),
        exceeded=int(warc("Docmill-Limit", 0)),
    )


def _as_record(url: str, response: Response, most_bytes: int) -> bytes:
    kept = [(name, value) for name in _KEPT_HEADERS for value in response.headers.getlist(name)]
    kept = [(name, " ".join(value.split())[:8000]) for name, value in kept]
    status = f"{response.status} {responses.get(response.status, 'Unknown')}"
    http = StatusAndHeaders(
        status, [*kept, ("Content-Length", str(len(response.body)))], "HTTP/1.1"
    )
    marks = {_RENDERED: "true"} if response.is_rendered else {}
    if response.is_too_large:
        marks |= {"WARC-Truncated": "length", "Docmill-Limit": str(most_bytes)}
    writer = WARCWriter(packed := io.BytesIO(), gzip=True)
    writer.write_record(
        writer.create_warc_record(
            url,
            "response",
            io.BytesIO(response.body),
            len(response.body),
            warc_headers_dict=marks,
            http_headers=http,
        )
    )
    return packed.getvalue()
