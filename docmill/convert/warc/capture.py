"""What is known of a capture before its payload is read."""

from collections.abc import Sequence
from typing import Any, NamedTuple

RESPONSE, REVISIT, CONVERSION = "response", "revisit", "conversion"


class Place(NamedTuple):
    archive: str  # its URL
    path: str
    offset: int
    length: int
    version: str  # changes when the bytes there do
    cdx: str = ""  # the CDX file that says so, if the archive was not scanned


class Capture(NamedTuple):
    url: str
    timestamp: str  # 14 digits
    kind: str
    status: int  # 0 if unknown
    mime: str
    digest: str
    place: Place
    record_id: str = ""
    refers_to: str = ""  # a revisit's original, as a record id or as TIMESTAMP/URL
    payload_at: Place | None = None  # of a revisit's original
    copy: int = 1  # tells apart different responses from one URL in one second
    is_live: bool = False  # docmill fetched it, and a later capture will take its place
    fields: Sequence[tuple[str, str]] = ()  # for its documents, from a list of URLs

    @property
    def name(self) -> str:
        if self.is_live:
            return self.url
        return f"{self.timestamp}/{self.url}" + (f"#{self.copy}" if self.copy > 1 else "")

    @property
    def is_orphan(self) -> bool:
        return self.kind == REVISIT and not self.payload_at

    @classmethod
    def from_json(cls, values: list[Any]) -> Capture:
        own = cls(*values)
        return own._replace(
            place=Place(*own.place), payload_at=own.payload_at and Place(*own.payload_at)
        )


def bare_digest(digest: str | None) -> str:
    """CDX files leave out the algorithm, which is SHA-1 unless it is named."""
    return (digest or "").removeprefix("sha1:").strip("-")


def timestamp_of(date: str | None) -> str:
    digits = "".join(filter(str.isdigit, date or ""))[:14]
    return digits + "00000101000000"[len(digits) :]


def capture_time(timestamp: str) -> str:
    pairs = (timestamp[start : start + 2] for start in range(0, 14, 2))
    return "{}{}-{}-{}T{}:{}:{}Z".format(*pairs)


def of_capture(timestamp: str, reason: str) -> str:
    return f"the capture of {capture_time(timestamp)}: {reason}"
