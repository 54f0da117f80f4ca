"""Keep one child of the root from growing past the limit on a document while it is parsed."""

import io
from dataclasses import replace
from typing import IO, Any

from docmill.convert import limits
from docmill.convert.resource import Resource


class ChildLimit:
    def __init__(self, source: Resource) -> None:
        self.resource = replace(source, open=lambda: io.BufferedReader(_Counted(source, self)))
        self.bytes_read = 0
        if source.charset:  # finding the encoding reads all of the file, which must not count
            self.resource.encoding = source.encoding

    def start_next(self) -> None:
        self.bytes_read = 0


class _Counted(io.RawIOBase):
    def __init__(self, source: Resource, limit: ChildLimit) -> None:
        self._stream: IO[bytes] = source.open()
        self._limit = limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._limit.bytes_read > limits.WHOLE_FILE_BYTES:
            advice = " in one child of the root; set 'records' to the element that repeats"
            raise limits.too_large(limits.WHOLE_FILE_BYTES, advice)
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._limit.bytes_read += len(data)
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()
