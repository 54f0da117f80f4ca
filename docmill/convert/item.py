"""What a part is made of."""

from pathlib import Path
from typing import NamedTuple

from docmill import plans
from docmill.convert.sources import Source
from docmill.convert.warc.capture import Capture

_COST_OF_AN_ITEM = 2_000  # bytes that convert in the time it takes to open a file
_USUAL_COMPRESSION = 4


class Item(NamedTuple):
    """A file, or one capture in a file."""

    source: Source
    capture: Capture | None = None

    @property
    def position(self) -> str:
        if self.capture and self.source.url.startswith("snapshot:"):  # not the order of arrival
            return f"snapshot:{self.capture.name}"
        return self.source.url + (f" {self.capture.place.offset:020}" if self.capture else "")

    @property
    def weight(self) -> int:
        """A capture counts as stored: many are worth one start-up, and they are never edited."""
        if self.capture:
            return _COST_OF_AN_ITEM + (self.capture.payload_at or self.capture.place).length
        expansion = _USUAL_COMPRESSION if self.source.url.endswith(".gz") else 1
        return _COST_OF_AN_ITEM + self.source.size * expansion

    @property
    def version(self) -> str:
        """Leaves out where the file lies and, for a capture, the rest of its archive."""
        if not self.capture:
            return f"{self.source.url} {self.source.digest} {self.source.problem}"
        places = filter(None, [self.capture.place, self.capture.payload_at])
        return repr(
            [
                self.capture.name,
                *self.capture.fields,
                *((p.archive, p.offset, p.length, p.version) for p in places),
            ]
        )


def read_part(plan: Path, name: str) -> list[Item]:
    return [
        Item(Source(*source), capture and Capture.from_json(capture))
        for source, capture in plans.read(plan, name)
    ]
