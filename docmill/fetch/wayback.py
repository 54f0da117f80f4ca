"""The captures that a Wayback Machine's CDX API lists."""

from collections.abc import Iterator
from urllib.parse import urlencode

from docmill.convert.content_types import canonical
from docmill.convert.registry import BUILT_IN_FOR_TYPE
from docmill.convert.source_filter import SourceFilter
from docmill.errors import DocmillError
from docmill.fetch.crawler import Crawler
from docmill.fetch.outcomes import Failure
from docmill.fetch.snapshots import Snapshot, body_of
from docmill.fetch.wanted import Wanted
from docmill.settings import FilterSettings, WebInput

_LARGEST_PAGE = 200_000_000
_TYPE_UNKNOWN = ("warc/revisit", "unk", "-")


def captures_in(
    own: WebInput, settings: FilterSettings, crawler: Crawler
) -> tuple[list[Wanted], int]:
    """Those to fetch, and how many the filter leaves out before any is."""
    wanted, left_out = SourceFilter(settings), 0
    chosen: dict[tuple[str, str], Wanted] = {}
    for timestamp, url, mime, status in _rows(own, settings, crawler):
        has_type = wanted.takes_type(mime) if wanted.names_types else mime in BUILT_IN_FOR_TYPE
        has_status = not status.isdecimal() or wanted.takes_status(int(status))
        if not (
            wanted.takes_capture_of(url, timestamp)
            and has_status
            and (has_type or mime in _TYPE_UNKNOWN)
        ):
            left_out += 1
            continue
        key = url, "" if wanted.only_latest else timestamp
        if key not in chosen and len(chosen) == own.limit:
            break
        left_out += key in chosen
        new = Wanted(f"{own.endpoint}/web/{timestamp}id_/{url}", archived=(timestamp, url))
        chosen[key] = max(chosen.get(key, new), new)
    return list(chosen.values()), left_out


def _rows(own: WebInput, settings: FilterSettings, crawler: Crawler) -> Iterator[tuple[str, ...]]:
    times = {name: time for name, time in (("from", settings.start), ("to", settings.end)) if time}

    def ask(**more: object) -> list[list[str]]:
        query = urlencode({"url": own.value, **times, **more})
        try:
            url = f"{own.endpoint}/cdx/search/cdx?{query}"
            return crawler.listing(url, _LARGEST_PAGE, _read, is_vital=True)
        except Failure as error:
            raise DocmillError(f"{own.endpoint} did not list {own.value}: {error}.") from error

    first = ask(showNumPages="true")
    # A server that has no pages ignores the question, and gives its rows.
    pages = (ask(page=page) for page in range(int(first[0][0]))) if _is_count(first) else [first]
    for rows in pages:
        for _, timestamp, url, mime, status, *_ in () if _is_count(rows) else rows:
            yield timestamp, url, canonical(mime), status


def _read(snapshot: Snapshot) -> list[list[str]]:
    lines = body_of(snapshot).decode("utf-8", "replace").splitlines()
    rows = list(filter(None, map(str.split, lines)))
    for cells in () if _is_count(rows) else rows:
        if len(cells) < 5 or not cells[1].isdecimal():
            raise Failure(f"its answer is not CDX: {' '.join(cells)[:80]}")
    return rows


def _is_count(rows: list[list[str]]) -> bool:
    return len(rows) == 1 and len(rows[0]) == 1 and rows[0][0].isdecimal()
