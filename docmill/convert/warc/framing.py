"""Find where a web archive's records begin and end, and go on after a damaged one.

warcio parses each record. It is not left to walk the file, because it stops at the first damage,
and passes over a bad checksum or a record that is cut short.
"""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from zlib_ng import zlib_ng  # twice as fast as zlib, and a scan runs on one core

GZIP_START = b"\x1f\x8b\x08"
_BLOCK = 1 << 16
_ARC_LINE = rb"[A-Za-z][\w+.-]*:\S.*? \S+ \d{12,16} [^\n]*\d\r?\n"
RECORD_START = re.compile(rb"WARC/\d\.\d+\r?\n|" + _ARC_LINE)
_NEXT_WARC = re.compile(rb"WARC/\d\.\d+\r?\n(?=[A-Za-z-]+:)")
_NEXT_PLAIN = re.compile(_NEXT_WARC.pattern + rb"|(?<=\n)" + _ARC_LINE)
_NEXT_GZIP = re.compile(GZIP_START)
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_CONTENT_LENGTH = re.compile(rb"^content-length:[ \t]*(\d+)[ \t]*\r?$", re.I | re.M)


class Frame(NamedTuple):
    offset: int
    length: int  # in the file
    data: bytes  # the record, uncompressed, as far as it was asked for


class Damage(NamedTuple):
    offset: int
    cause: str


class Damaged(Exception):
    pass


class OneGzipStream(Damaged):
    """The file was compressed as a whole, so its records cannot be read one by one."""


def frames(stream: IO[bytes], keep: int) -> Iterator[Frame | Damage]:
    size = stream.seek(0, 2)
    stream.seek(0)
    is_gzip, offset = stream.read(len(GZIP_START)) == GZIP_START, 0
    while offset < size:
        try:
            yield (frame := read_frame(stream, offset, keep))
            offset += frame.length
        except OneGzipStream:
            raise
        except Damaged as error:
            following = _next_record(stream, offset + 1, is_gzip)
            stream.seek(offset)
            skipped = stream.read(min((following or size) - offset, _BLOCK))
            if skipped.strip(b"\0\r\n"):  # not padding
                yield Damage(offset, str(error))
            offset = following or size


def read_frame(stream: IO[bytes], offset: int, keep: int) -> Frame:
    """The record at an offset, of which at most `keep` bytes are held."""
    stream.seek(offset)
    head = stream.read(_BLOCK)
    if head.startswith(GZIP_START):
        return _gzip_frame(stream, offset, head, keep)
    size = _stated_size(head)
    data = head[:size] + stream.read(max(0, min(size, keep) - len(head)))
    stream.seek(offset + size - 1)
    if not (after := stream.read(_BLOCK if size > 0 else 0)):
        raise Damaged("it is cut short")
    following = after[1:].lstrip(b"\r\n")
    gap = len(after) - 1 - len(following)
    # After a full gap, anything unreadable is the next record's fault.
    if following.strip(b"\0") and gap < 4 and not RECORD_START.match(following):
        raise Damaged("its stated length is wrong")
    return Frame(offset, size + gap, data[:keep])


def _stated_size(head: bytes) -> int:
    if not (start := RECORD_START.match(head)):
        raise Damaged("no record starts there")
    if not head.startswith(b"WARC/"):
        return start.end() + int(re.findall(rb"\d+", start[0])[-1])
    end = _HEADER_END.search(head)
    if not end or not (length := _CONTENT_LENGTH.search(head, 0, end.end())):
        raise Damaged("its header is cut short or has no Content-Length")
    if _NEXT_WARC.search(head, 1, end.end()):
        raise Damaged("its header is cut short")
    return end.end() + int(length[1])


def _gzip_frame(stream: IO[bytes], offset: int, packed: bytes, keep: int) -> Frame:
    inflater, kept, size, stated = zlib_ng.decompressobj(wbits=31), bytearray(), 0, None
    while not inflater.eof:
        try:
            plain = inflater.decompress(packed, 16 * _BLOCK)
        except zlib_ng.error as error:  # type: ignore[misc]  # its stub takes it for a value
            raise Damaged(f"it does not decompress ({error})") from error
        size += len(plain)
        if len(kept) < max(keep, _BLOCK):
            kept += plain
        if stated is None and (size >= _BLOCK or inflater.eof):
            stated = _stated_size(bytes(kept[:_BLOCK]))
        if stated is not None and size > stated + _BLOCK // 256:
            if offset == 0:
                raise OneGzipStream
            raise Damaged("it is longer than it says")
        packed = inflater.unconsumed_tail or (b"" if inflater.eof else stream.read(_BLOCK))
        if not (packed or plain or inflater.eof):
            raise Damaged("it is cut short")
    if stated is None or (size < stated and not kept.startswith(b"filedesc:")):
        raise Damaged("it is shorter than it says")
    return Frame(
        offset, stream.tell() - len(inflater.unused_data) - offset, bytes(kept[: min(keep, stated)])
    )


def _next_record(stream: IO[bytes], start: int, is_gzip: bool) -> int | None:
    while True:
        stream.seek(start)
        block = stream.read(2 * _BLOCK)  # overlapping, so that no start is cut in two
        for found in (_NEXT_GZIP if is_gzip else _NEXT_PLAIN).finditer(block):
            if found.start() < _BLOCK and (not is_gzip or _opens_a_record(block[found.start() :])):
                return start + found.start()
        if len(block) <= _BLOCK:
            return None
        start += _BLOCK


def _opens_a_record(packed: bytes) -> bool:
    try:
        return bool(RECORD_START.match(zlib_ng.decompressobj(wbits=31).decompress(packed, 4096)))
    except zlib_ng.error:  # type: ignore[misc]
        return False
