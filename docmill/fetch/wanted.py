"""What the inputs ask for."""

from typing import NamedTuple


class Wanted(NamedTuple):
    url: str
    last_change: str = ""  # a timestamp, if a sitemap gives one
    fields: tuple[tuple[str, str], ...] = ()  # the other columns of a list of URLs
    archived: tuple[str, str] | None = None  # a Wayback capture's timestamp and own URL


class Unlisted(NamedTuple):
    """A part of a listing that could not be read."""

    url: str
    reason: str
