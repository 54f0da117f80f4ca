"""A web archive that lies inside another archive, such as a WACZ file, or under another name."""

from collections.abc import Iterator
from contextlib import nullcontext

from docmill.convert.converter import Converter, Output, Rejected
from docmill.convert.resource import Resource
from docmill.convert.source_filter import SourceFilter
from docmill.convert.warc import records
from docmill.convert.warc.capture import Capture
from docmill.convert.warc.opening import open_capture
from docmill.convert.warc.selection import select
from docmill.errors import UnusableInput


class WebArchiveConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Output]:
        with resource.seekable() as stream:
            found = list(records.scan(stream, resource.url, ""))
            if not found:
                raise UnusableInput(records.NO_CAPTURES)
            yield from (item for item in found if isinstance(item, Rejected))
            captures = [item for item in found if isinstance(item, Capture)]
            for item in select(captures, SourceFilter(self.dataset.filter)):
                yield (
                    open_capture(item, lambda _: nullcontext(stream))
                    if isinstance(item, Capture)
                    else item
                )
