"""The URLs that a dataset's stylesheets pass to `ama:crawlEnqueueUrl`."""

from collections import deque
from contextlib import suppress
from functools import cached_property
from urllib.parse import urljoin

from docmill.convert.failures import rejection_for
from docmill.convert.pipeline import Pipeline
from docmill.convert.resource import Resource
from docmill.convert.warc.capture import Capture
from docmill.convert.warc.opening import open_capture
from docmill.convert.xslt import enqueued
from docmill.convert.xslt.files import StylesheetFiles
from docmill.settings import ConvertSettings

_NOT_PAGES = ("javascript:", "mailto:", "tel:")


class LinkFinder:
    def __init__(self, settings: ConvertSettings) -> None:
        self._settings = settings

    @cached_property
    def _pipeline(self) -> Pipeline | None:
        stylesheets = (StylesheetFiles(own.xslt) for own in self._settings.converters if own.xslt)
        modules = (path for files in stylesheets for path in files.modules)
        enqueues = any(
            b"crawlEnqueueUrl" in path.read_bytes().replace(b"\0", b"") for path in modules
        )
        return Pipeline(self._settings) if enqueues else None

    def links(self, capture: Capture) -> list[str]:
        if not self._pipeline:
            return []
        page = open_capture(capture)
        if not isinstance(page, Resource):
            return []
        with enqueued.collecting() as found:
            try:
                deque(self._pipeline.convert(page), 0)
            except Exception as error:
                rejection_for(page, error)  # the convert stage reports it
        links = []
        for link in filter(None, map(str.strip, found)):
            with suppress(ValueError):
                link = urljoin(capture.url, link)
            links += [] if link.lower().startswith(_NOT_PAGES) else [link]
        return links
