"""Read one capture's record, and make it a resource for the converters."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from email.message import Message
from pathlib import PurePosixPath
from typing import IO, Any

from docmill.convert import content_types, limits
from docmill.convert.converter import Filtered, Rejected
from docmill.convert.registry import BUILT_IN_FOR_TYPE
from docmill.convert.resource import Resource
from docmill.convert.warc import framing, records
from docmill.convert.warc.capture import Capture, Place, capture_time, of_capture
from docmill.convert.warc.cdx import mismatch
from docmill.document import Field
from docmill.errors import UnusableInput
from docmill.surt import surt

type OpenArchive = Callable[[Place], AbstractContextManager[IO[bytes]]]
_LARGEST_RECORD = limits.WHOLE_FILE_BYTES + limits.MB


def _on_disk(place: Place) -> IO[bytes]:
    return open(place.path, "rb")


def open_capture(
    capture: Capture, open_archive: OpenArchive = _on_disk
) -> Resource | Rejected | Filtered:
    try:
        return _open(capture, open_archive)
    except UnusableInput as error:
        return Rejected(capture.url, of_capture(capture.timestamp, str(error)))


def _open(capture: Capture, open_archive: OpenArchive) -> Resource | Filtered:
    if capture.is_orphan:
        raise UnusableInput("it is a revisit, and its original is in none of the archives")
    record = _record_at(capture.place, open_archive)
    found = records.describe(record, capture.place)
    if not found and record.rec_headers.get_header("WARC-Target-URI") == capture.url:
        return Filtered(capture.url)  # indexes also list requests and metadata
    if capture.place.cdx and (
        not found or (surt(found.url), found.timestamp) != (surt(capture.url), capture.timestamp)
    ):
        other = f"{found.url} at {found.timestamp}" if found else f"a {record.rec_type} record"
        raise mismatch(
            capture.place.cdx,
            capture.place.path,
            f"offset {capture.place.offset} holds {other}, "
            f"not {capture.url} at {capture.timestamp}",
        )
    holder = _record_at(capture.payload_at, open_archive) if capture.payload_at else record
    about = _describe(capture, record, holder)
    payload = records.payload_of(holder)

    declared = Message()
    declared["Content-Type"] = (
        (holder.http_headers and holder.http_headers.get_header("Content-Type"))
        or holder.content_type
        or ""
    )
    name = PurePosixPath(capture.url.partition("?")[0]).name
    content_type = _content_type(capture.mime, name, payload[: content_types.HEAD_BYTES])
    metadata = [
        Field("name", name),
        Field("content-type", content_type),
        Field("captured", capture_time(capture.timestamp)),
        Field("status", str(capture.status)),
        *(Field(f"http:{header.lower()}", value) for header, value in _headers(record, holder)),
    ]
    resource = Resource.of_bytes(capture.url, name, content_type, payload)
    return replace(
        resource,
        group_id=capture.name,
        metadata={content_types.METADATA: metadata},
        charset=declared.get_content_charset(""),
        capture=about,
        fields=[
            Field("captured", capture_time(capture.timestamp)),
            *(Field(*own) for own in capture.fields),
        ],
    )


def _record_at(place: Place, open_archive: OpenArchive) -> Any:
    with open_archive(place) as stream:
        try:
            return records.parse(framing.read_frame(stream, place.offset, _LARGEST_RECORD))
        except framing.Damaged as error:
            stream.seek(place.offset)
            start = stream.read(4096)
            if place.cdx and not (
                start.startswith(framing.GZIP_START) or framing.RECORD_START.match(start)
            ):
                raise mismatch(
                    place.cdx, place.path, f"no record starts at offset {place.offset}"
                ) from error
            raise UnusableInput(records.damage_at(place.offset, error)) from error


def _content_type(declared: str, name: str, head: bytes) -> str:
    """Servers are believed, unless the bytes say otherwise or they give only a vague type."""
    sniffed = content_types.detect("", head)
    if sniffed in content_types.KNOWN_BY_SIGNATURE:
        return sniffed
    if declared in BUILT_IN_FOR_TYPE or declared.startswith(("image/", "audio/", "video/")):
        return declared
    is_vague = declared in (
        "",
        "-",
        "unk",
        content_types.UNKNOWN,
        "binary/octet-stream",
        "application/download",
        "application/vnd.ms-excel",
    )
    if is_vague or declared.endswith(("+xml", "+json")):
        return content_types.detect(name, head)
    return declared


def _headers(record: Any, holder: Any) -> list[tuple[str, str]]:
    http = record.http_headers or holder.http_headers
    return list(http.headers) if http else []


def _describe(capture: Capture, record: Any, holder: Any) -> dict[str, Any]:
    """The capture under ArchiveSpark's names."""
    headers = _joined(_headers(record, holder))
    http = holder.http_headers
    return {
        "record": {
            "surtUrl": surt(capture.url),
            "timestamp": capture.timestamp,
            "originalUrl": capture.url,
            "mime": capture.mime,
            "status": capture.status,
            "digest": capture.digest,
            "redirectUrl": next(
                (value for name, value in headers.items() if name.lower() == "location"), None
            ),
        },
        "recordHeader": _joined(record.rec_headers.headers),
        "httpStatusLine": f"{http.protocol} {http.statusline}" if http else None,
        "httpHeader": headers,
    }


def _joined(headers: list[tuple[str, str]]) -> dict[str, str]:
    joined: dict[str, str] = {}
    for name, value in headers:
        joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return joined
