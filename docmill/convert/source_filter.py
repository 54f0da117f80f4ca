"""The setting `filter`: which captures and files to convert."""

import re
from fnmatch import fnmatchcase

from docmill.convert.content_types import canonical
from docmill.settings import FilterSettings


class SourceFilter:
    def __init__(self, settings: FilterSettings) -> None:
        self.only_latest = settings.latest
        self.names_types = bool(settings.mime)
        self._statuses = [
            status.replace("all", "*").replace("x", "?") for status in settings.status
        ]
        self._types = [canonical(mime) for mime in settings.mime]
        self._url = re.compile(settings.url)
        self._earliest, self._latest = settings.start, settings.end.ljust(14, "9")

    def takes_url(self, url: str) -> bool:
        return bool(self._url.search(url))

    def takes_capture_of(self, url: str, timestamp: str) -> bool:
        return self._earliest <= timestamp <= self._latest and self.takes_url(url)

    def takes_status(self, status: int) -> bool:
        return any(fnmatchcase(str(status), pattern) for pattern in self._statuses)

    def takes_type(self, content_type: str) -> bool:
        return not self._types or any(fnmatchcase(content_type, pattern) for pattern in self._types)
