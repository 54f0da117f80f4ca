"""Read a web archive's records with warcio."""

import io
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from docmill.convert import limits
from docmill.convert.content_types import canonical
from docmill.convert.converter import Rejected
from docmill.convert.warc import framing
from docmill.convert.warc.capture import (
    CONVERSION,
    RESPONSE,
    REVISIT,
    Capture,
    Place,
    bare_digest,
    timestamp_of,
)
from docmill.convert.warc.framing import Damage, Damaged, Frame
from docmill.errors import UnusableInput

NO_CAPTURES = "it holds no response, resource, revisit or conversion record"
_BLOCK = 1 << 20
HEADERS_BYTES = 1 << 17
_COMPRESSED = (framing.GZIP_START, b"\x28\xb5\x2f\xfd")  # the second is zstd
_KINDS = {"response": RESPONSE, "resource": RESPONSE, "revisit": REVISIT, "conversion": CONVERSION}
_LOADER = ArcWarcRecordLoader(verify_http=False, arc2warc=False)


def scan(stream: IO[bytes], archive: str, path: str) -> Iterator[Capture | Rejected]:
    """Each capture in an archive, from its headers alone."""
    for frame in framing.frames(stream, HEADERS_BYTES):
        try:
            if isinstance(frame, Damage):
                raise Damaged(frame.cause)
            version = f"{zlib.crc32(frame.data):x}"
            if capture := describe(
                parse(frame), Place(archive, path, frame.offset, frame.length, version)
            ):
                yield capture
        except Damaged as error:
            yield Rejected(f"{archive}?offset={frame.offset}", damage_at(frame.offset, error))


def damage_at(offset: int, error: Damaged) -> str:
    return f"the record at offset {offset} is damaged: {error}"


def parse(frame: Frame) -> Any:
    try:
        return _LOADER.parse_record_stream(io.BytesIO(frame.data))
    except (ArchiveLoadFailed, EOFError, AttributeError) as error:  # the last if it has no URL
        raise Damaged(f"its headers cannot be read ({error})") from error


def describe(record: Any, place: Place) -> Capture | None:
    """None for a request, metadata or the archive's own header."""
    header = record.rec_headers.get_header
    url = header("WARC-Target-URI") or header("uri")
    if record.rec_type not in _KINDS or not url:
        return None
    kind, status, mime = _KINDS[record.rec_type], 200, record.content_type
    if (http := record.http_headers) is not None:
        code = http.get_statuscode()
        status, mime = int(code) if code.isdecimal() else 0, http.get_header("Content-Type")
    elif kind == REVISIT or record.rec_type == "response":
        status = 200 if url.startswith("ftp:") else 0
    original = header("WARC-Refers-To-Target-URI")
    return Capture(
        url=url.replace(" ", "%20"),
        timestamp=timestamp_of(header("WARC-Date") or header("archive-date")),
        kind=kind,
        status=status,
        mime=canonical(mime or ""),
        digest=bare_digest(header("WARC-Payload-Digest")),
        place=place,
        record_id=header("WARC-Record-ID") or "",
        refers_to=f"{timestamp_of(header('WARC-Refers-To-Date'))}/{original}"
        if original
        else header("WARC-Refers-To") or "",
    )


def payload_of(record: Any) -> bytes:
    """The body without chunks or compression."""
    stream, header = record.raw_stream, (record.http_headers or record.rec_headers).get_header
    if "chunked" in header("Transfer-Encoding", "").lower():
        stream = ChunkedDataReader(stream)
    body = _within_limit(iter(lambda: stream.read(_BLOCK), b""))
    if not (encoding := header("Content-Encoding", "")):
        return body
    # warcio's own decoding has no limit on size, and hides damage.
    response = HTTPResponse(io.BytesIO(body), {"Content-Encoding": encoding}, preload_content=False)
    try:
        expanded = _within_limit(response.stream(_BLOCK, decode_content=True))
    except DecodeError as error:
        if body.startswith(_COMPRESSED):
            raise UnusableInput(f"its body, compressed with {encoding}, is damaged") from error
        return body  # some crawlers expand the body and keep the header
    if _is_cut_gzip(body, len(expanded)) and not record.rec_headers.get_header("WARC-Truncated"):
        raise UnusableInput("its body, compressed with gzip, is cut short")
    return expanded


def _is_cut_gzip(body: bytes, expanded_size: int) -> bool:
    """A whole one states its size at its end, unless something follows it."""
    if not body.startswith(framing.GZIP_START) or body[-4:] == expanded_size.to_bytes(4, "little"):
        return False
    inflater = zlib.decompressobj(wbits=31)
    inflater.decompress(body)
    return not inflater.eof


def _within_limit(blocks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise limits.too_large(limits.WHOLE_FILE_BYTES)
    return bytes(data)
