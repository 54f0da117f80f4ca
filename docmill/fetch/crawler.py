"""Get a URL from the snapshots, or else from the web and into them."""

import threading
from collections import defaultdict
from collections.abc import Callable
from urllib.parse import quote, urljoin

from docmill.convert.content_types import HTML, canonical
from docmill.fetch.addresses import normalized, without_password
from docmill.fetch.client import Client
from docmill.fetch.outcomes import MOST_REDIRECTS, REDIRECTS, Failure, Response
from docmill.fetch.robots import Robots
from docmill.fetch.snapshots import Snapshot, Snapshots
from docmill.surt import surt

_ASCII = bytes(range(0x21, 0x7F)).decode()
type Render = Callable[[str, Response], Response]


class Crawler:
    def __init__(
        self,
        client: Client,
        snapshots: Snapshots,
        most_bytes: int,
        refresh: bool,
        render: Render | None,
    ) -> None:
        self.has_passing_failures = False
        self.kept_stale: list[str] = []  # pages that a refresh could not reach
        self._client, self._snapshots, self._robots = client, snapshots, Robots(client)
        self._most_bytes, self._refresh, self._render = most_bytes, refresh, render
        self._refreshed: set[str] = set()
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def page(self, url: str, last_change: str = "") -> Snapshot:
        """`last_change` is a timestamp, from a sitemap."""
        return self._follow(
            url, lambda own: self._one(own, self._most_bytes, last_change, is_page=True)
        )

    def listing[Listing](
        self, url: str, most_bytes: int, read: Callable[[Snapshot], Listing], is_vital: bool
    ) -> Listing:
        """A sitemap or an archive's index, which is there for robots.

        A stored one that the run cannot do without is asked for again if it is of no use.
        """

        def attempt(anew: bool) -> Listing:
            snapshot = self._follow(url, lambda own: self._one(own, most_bytes, anew=anew))
            if snapshot.capture.status != 200:
                raise Failure(f"HTTP status {snapshot.capture.status}")
            return read(snapshot)

        try:
            return attempt(anew=False)
        except Failure as failure:
            if failure.is_passing or not is_vital:
                raise
        return attempt(anew=True)

    def archived(self, url: str) -> Snapshot:
        """A Wayback capture never changes. An archived redirect or error is kept as it is."""
        snapshot = self._one(normalized(url), self._most_bytes, last_change="0")
        asked, offered = (surt(own.partition("id_/")[2] or "-") for own in (url, snapshot.location))
        if asked == offered:  # the same page, at the nearest time
            return self._follow(url, lambda own: self._one(own, self._most_bytes, last_change="0"))
        return snapshot

    def _follow(self, url: str, get: Callable[[str], Snapshot]) -> Snapshot:
        for hop in range(MOST_REDIRECTS + 1):
            try:
                snapshot = get(url := normalized(url))
            except Failure as failure:
                where = f"it redirects to {without_password(url)}: " if hop else ""
                raise Failure(f"{where}{failure}", failure.is_passing) from failure
            if snapshot.capture.status not in REDIRECTS or not snapshot.location:
                return snapshot
            try:
                url = urljoin(url, snapshot.location)
            except ValueError as error:
                raise Failure("it redirects to something that is not a URL") from error
        raise Failure(f"it redirects more than {MOST_REDIRECTS} times")

    def _one(
        self,
        url: str,
        most_bytes: int,
        last_change: str = "",
        is_page: bool = False,
        anew: bool = False,
    ) -> Snapshot:
        with self._locks[url]:  # several URLs may redirect to one
            stored = self._snapshots.latest.get(url)
            is_doubted = anew and url not in self._refreshed
            if stored and (is_doubted or not self._suits(stored, most_bytes, is_page)):
                stored = None
            if not stored or self._may_be_stale(stored, last_change):
                try:
                    stored = self._request(url, stored, most_bytes, is_page)
                except Failure as failure:
                    self.has_passing_failures |= failure.is_passing
                    if not (stored and failure.is_passing):
                        raise
                    self.kept_stale.append(url)
                self._refreshed.add(url)
        assert stored
        if stored.exceeded:
            raise Failure(f"it is larger than the limit of {stored.exceeded / 1e6:g} MB")
        return stored

    def _suits(self, stored: Snapshot, most_bytes: int, is_page: bool) -> bool:
        if stored.exceeded:
            return stored.exceeded >= most_bytes
        return stored.is_rendered == self._renders(
            stored.capture.status, stored.capture.mime, is_page
        )

    def _renders(self, status: int, content_type: str, is_page: bool) -> bool:
        return bool(self._render) and is_page and status == 200 and canonical(content_type) == HTML

    def _may_be_stale(self, stored: Snapshot, last_change: str) -> bool:
        is_known_current = (
            bool(last_change)
            and last_change < stored.capture.timestamp
            and stored.capture.status == 200
        )
        return self._refresh and stored.capture.url not in self._refreshed and not is_known_current

    def _request(
        self, url: str, stored: Snapshot | None, most_bytes: int, is_page: bool
    ) -> Snapshot:
        if is_page:
            self._robots.check(url)
        # A rendered page may change while its HTML does not.
        is_comparable = stored and stored.capture.status == 200 and not stored.is_rendered
        response = self._client.request(
            url, stored.conditions if stored and is_comparable else {}, most_bytes
        )
        if stored and response.status == 304:
            return stored
        if location := response.headers.get("Location"):  # Python reads headers as Latin-1
            encoded = quote(location, safe=_ASCII, encoding="latin-1")
            response.headers["Location"] = without_password(encoded)
        content_type = response.headers.get("Content-Type", "")
        if (
            self._render
            and self._renders(response.status, content_type, is_page)
            and not response.is_too_large
        ):
            response = self._render(url, response)
        return self._snapshots.add(url, response, most_bytes)
