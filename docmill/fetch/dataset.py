"""Fetch all that a dataset's inputs name, and list the outcome for the offline stages."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import chain
from operator import itemgetter
from pathlib import Path

from docmill.convert.source_filter import SourceFilter
from docmill.convert.warc.capture import Capture
from docmill.fetch import sitemaps, url_lists, wayback
from docmill.fetch.addresses import Origin, normalized, origin_of, without_password
from docmill.fetch.client import Client
from docmill.fetch.crawler import Crawler
from docmill.fetch.links import LinkFinder
from docmill.fetch.outcomes import Disallowed, Failure
from docmill.fetch.rendering import Renderer
from docmill.fetch.snapshots import Snapshots
from docmill.fetch.wanted import Unlisted, Wanted
from docmill.fetch_manifest import Manifest
from docmill.settings import Dataset

_THREADS = 32


def fetch_dataset(dataset: Dataset, snapshots: Path, manifest: Path) -> None:
    settings = dataset.fetch
    listed: list[Wanted | Unlisted] = [
        Wanted(own.value) for own in dataset.web if own.kind == "url"
    ]
    listed += chain(
        *(url_lists.urls_in(Path(own.value)) for own in dataset.web if own.kind == "list")
    )
    client = Client(settings, _named_origins(dataset, listed))
    with closing(Snapshots(snapshots)) as store, Renderer(settings, client) as renderer:
        render = renderer.render if settings.render else None
        crawler = Crawler(client, store, settings.most_bytes, dataset.refresh, render)
        fetching = _Fetching(dataset, client, crawler)
        fetching.take([*listed, *fetching.listings()])
    fetching.manifest.has_passing_failures = crawler.has_passing_failures
    fetching.manifest.kept_stale = sorted(crawler.kept_stale)
    fetching.manifest.save(manifest)


def _named_origins(dataset: Dataset, listed: Sequence[Wanted | Unlisted]) -> Iterator[Origin]:
    urls = [own.url for own in listed] + list(dataset.fetch.allow)
    urls += [
        own.endpoint if own.kind == "wayback" else own.value
        for own in dataset.web
        if own.kind in ("sitemap", "wayback")
    ]
    for url in urls:
        with suppress(Failure):  # it is rejected when its turn comes
            yield origin_of(url)


def _order_of_requests(wanted: Sequence[Wanted]) -> list[Wanted]:
    by_host = defaultdict(list)
    # In a fixed order, a row of broken pages would end each run's requests at the same place.
    for own in random.sample(wanted, len(wanted)):
        by_host[tuple(own.url.split("/")[:3])].append(own)
    # Taking hosts in turn keeps the threads from all waiting for one of them.
    places = ((turn, own) for row in by_host.values() for turn, own in enumerate(row))
    return [own for _, own in sorted(places, key=itemgetter(0))]


class _Fetching:
    def __init__(self, dataset: Dataset, client: Client, crawler: Crawler) -> None:
        self.manifest = Manifest()
        self._dataset, self._client, self._crawler = dataset, client, crawler
        self._filter = SourceFilter(dataset.convert.filter)
        self._asked: set[str] = set()
        self._taken: set[str] = set()

    def listings(self) -> Iterator[Wanted | Unlisted]:
        for own in self._dataset.web:
            if own.kind == "wayback":
                captures, left_out = wayback.captures_in(
                    own, self._dataset.convert.filter, self._crawler
                )
                self.manifest.filtered += left_out
                yield from captures
            elif own.kind == "sitemap":
                yield from sitemaps.pages_in(own, self._crawler)

    def take(self, wanted: Iterable[Wanted | Unlisted]) -> None:
        """Fetch these, and then hop by hop what the stylesheets enqueue."""
        captures, finder = self._take_new(wanted), LinkFinder(self._dataset.convert)
        for _ in range(self._dataset.fetch.hops):
            captures = self._take_new(
                Wanted(url) for own in captures if own.is_live for url in finder.links(own)
            )

    def _take_new(self, wanted: Iterable[Wanted | Unlisted]) -> list[Capture]:
        new = []
        for own in wanted:
            if isinstance(own, Unlisted):
                self.manifest.rejected.append(own)
                continue
            with suppress(Failure):
                own = own._replace(url=normalized(own.url))
            if own.url not in self._asked:
                self._asked.add(own.url)
                new.append(own)
        order = _order_of_requests(new)
        outcomes = dict(zip(order, self._each(self._outcome, order), strict=True))
        captures = []
        for own in new:
            outcome = outcomes[own]
            if isinstance(outcome, Failure):
                self.manifest.rejected.append((without_password(own.url), str(outcome)))
            elif outcome is None or outcome.name in self._taken:
                self.manifest.filtered += 1
            else:
                self._taken.add(outcome.name)
                captures.append(outcome)
        self.manifest.captures += captures
        return captures

    def _each(
        self, work: Callable[[Wanted], Capture | Failure | None], wanted: Sequence[Wanted]
    ) -> list[Capture | Failure | None]:
        if self._dataset.fetch.render:  # Playwright belongs to one thread
            return list(map(work, wanted))
        pool = ThreadPoolExecutor(_THREADS)
        try:
            return list(pool.map(work, wanted))
        except BaseException:
            self._client.stop()  # or each thread would first wait for its turn
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def _outcome(self, wanted: Wanted) -> Capture | Failure | None:
        """None for what is left out on purpose."""
        try:
            if wanted.archived:
                timestamp, url = wanted.archived
                capture = self._crawler.archived(wanted.url).capture._replace(
                    url=url, timestamp=timestamp
                )
            elif self._filter.takes_url(wanted.url):
                capture = self._crawler.page(wanted.url, wanted.last_change).capture
                capture = capture._replace(is_live=True, fields=wanted.fields)
            else:
                return None
        except Disallowed:
            return None
        except Failure as failure:
            return failure
        is_wanted = self._filter.takes_status(capture.status)
        if not 200 <= capture.status < 300 and not (wanted.archived and is_wanted):
            return Failure(f"HTTP status {capture.status}")
        return capture if is_wanted and self._filter.takes_type(capture.mime) else None
