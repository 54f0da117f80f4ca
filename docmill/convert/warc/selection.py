"""Choose among captures: resolve revisits, apply the filter, and drop repeats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from docmill.convert.converter import Filtered
from docmill.convert.source_filter import SourceFilter
from docmill.convert.warc.capture import CONVERSION, REVISIT, Capture

# What crawlers record about their own work.
_NOT_CONTENT = ("dns:", "whois:", "ntp:", "metadata:", "urn:", "filedesc:")


def select(captures: Sequence[Capture], wanted: SourceFilter) -> Iterator[Capture | Filtered]:
    """One outcome for each capture."""
    originals = _Originals(captures)
    chosen = []
    for capture in captures:
        if capture.url.startswith(_NOT_CONTENT) or not wanted.takes_capture_of(
            capture.url, capture.timestamp
        ):
            yield Filtered(capture.url)
            continue
        if capture.kind == REVISIT and (original := originals.find(capture)):
            capture = capture._replace(
                status=original.status, mime=original.mime, payload_at=original.place
            )
        says_nothing = capture.is_orphan and capture.status in (0, 304)
        if not says_nothing and not (
            wanted.takes_status(capture.status) and wanted.takes_type(capture.mime)
        ):
            yield Filtered(capture.url)
        else:
            chosen.append(capture)
    yield from _distinct(chosen, wanted.only_latest)


def _distinct(captures: Iterable[Capture], only_latest: bool) -> Iterator[Capture | Filtered]:
    groups = defaultdict(list)
    for capture in captures:
        groups[capture.url, "" if only_latest else capture.timestamp].append(capture)
    for group in groups.values():
        # The newest that can be read; in a tie, a response before a revisit or an extracted text.
        best = min(
            group,
            key=lambda c: (c.is_orphan, -int(c.timestamp), c.kind == CONVERSION, c.kind == REVISIT),
        )
        yield best
        digests = {best.digest}
        for other in group:
            is_comparable = (
                other.digest and len(other.digest) == len(best.digest) and other.kind == best.kind
            )
            if not only_latest and is_comparable and other.digest not in digests:
                digests.add(other.digest)
                yield other._replace(copy=len(digests))
            elif other is not best:
                yield Filtered(other.url)


class _Originals:
    def __init__(self, captures: Iterable[Capture]) -> None:
        self._by_key: dict[object, Capture] = {}
        self._by_url: dict[str, list[Capture]] = defaultdict(list)
        for capture in captures:
            if capture.kind not in (REVISIT, CONVERSION):
                self._by_url[capture.url].append(capture)
                for key in (
                    capture.name,
                    capture.record_id,
                    (capture.url, capture.digest),
                    capture.digest,
                ):
                    self._by_key.setdefault(key, capture)

    def find(self, revisit: Capture) -> Capture | None:
        keys = [revisit.refers_to, revisit.digest and (revisit.url, revisit.digest), revisit.digest]
        if known := next((self._by_key[key] for key in keys if key and key in self._by_key), None):
            return known
        if revisit.status != 304:
            return None
        earlier = (
            own
            for own in self._by_url[revisit.url]
            if own.timestamp <= revisit.timestamp and own.status == 200
        )
        return max(earlier, key=lambda own: own.timestamp, default=None)
