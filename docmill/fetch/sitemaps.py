"""The pages that a sitemap lists, through indexes and gzip."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone
from urllib.parse import urljoin

from docmill.convert import content_types
from docmill.convert.formats.archives import Decompressor
from docmill.convert.resource import Resource
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.reading import XmlReader
from docmill.errors import DocmillError, UnusableInput
from docmill.fetch.addresses import without_password
from docmill.fetch.crawler import Crawler
from docmill.fetch.outcomes import Failure
from docmill.fetch.snapshots import Snapshot, body_of
from docmill.fetch.wanted import Unlisted, Wanted
from docmill.settings import WebInput

_LARGEST = 100_000_000  # twice what the protocol allows
_DEEPEST = 5


def pages_in(sitemap: WebInput, crawler: Crawler) -> Iterator[Wanted | Unlisted]:
    """A sitemap within an index may fail alone. The one that the user names must be readable."""
    pattern, seen, count = re.compile(sitemap.match), set[str](), 0

    def walk(url: str, depth: int) -> Iterator[Wanted | Unlisted]:
        try:
            if depth > _DEEPEST:
                raise Failure(f"sitemaps are nested more than {_DEEPEST} deep")
            is_index, entries = crawler.listing(url, _LARGEST, _read, is_vital=not depth)
        except Failure as error:
            if not depth:
                raise DocmillError(f"The sitemap {url} cannot be used: {error}.") from error
            yield Unlisted(without_password(url), f"the sitemap cannot be used: {error}")
            return
        for entry in entries:
            if entry.url not in seen:
                seen.add(entry.url)
                if is_index:
                    yield from walk(entry.url, depth + 1)
                elif pattern.search(entry.url):
                    yield entry

    for found in walk(sitemap.value, 0):
        yield found
        count += isinstance(found, Wanted)
        if count == sitemap.limit:
            return
    if not count:
        matching = f" that matches '{sitemap.match}'" if sitemap.match else ""
        raise DocmillError(f"The sitemap {sitemap.value} gives no page{matching}.")


def _read(snapshot: Snapshot) -> tuple[bool, list[Wanted]]:
    """Whether it is an index, and its entries."""
    try:
        return _parse(snapshot)
    except UnusableInput as error:
        raise Failure(str(error)) from error


def _parse(snapshot: Snapshot) -> tuple[bool, list[Wanted]]:
    resource = Resource.of_bytes(snapshot.capture.url, "", "", body_of(snapshot)).named("")
    if resource.content_type == content_types.GZIP:
        [resource] = Decompressor().convert(resource)
    if re.match(rb"(\xef\xbb\xbf)?\s*https?://", resource.read(_LARGEST)):
        lines = map(str.strip, resource.text().splitlines())
        return False, [Wanted(line) for line in lines if line]
    root = XmlReader(Entities((), ())).parse(resource, _LARGEST)
    kind = str(root.tag).rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex"):
        raise Failure(f"its root is <{kind}>, not <urlset> or <sitemapindex>")
    entries = [
        Wanted(
            _absolute(snapshot.capture.url, location),
            _timestamp(entry.findtext("{*}lastmod") or ""),
        )
        for entry in root
        if (location := (entry.findtext("{*}loc") or "").strip())
    ]
    return kind == "sitemapindex", entries


def _absolute(base: str, location: str) -> str:
    try:
        return urljoin(base, location)
    except ValueError:
        return location


def _timestamp(lastmod: str) -> str:
    """The latest moment that it can mean. A day ends last at noon of the next, in UTC."""
    text = lastmod.strip()
    try:
        moment = datetime.fromisoformat(text if "T" in text else f"{text}T23:59:59")
        moment = moment if moment.tzinfo else moment.replace(tzinfo=timezone(timedelta(hours=-12)))
        return f"{moment.astimezone(UTC):%Y%m%d%H%M%S}"
    except ValueError, OverflowError:
        return ""
