"""Tell web archives and their indexes by their names."""

import re

from docmill.convert.sources import Source

ARCHIVE = re.compile(r"\.(warc|arc|wet|wat)(\.(gz|bz2|xz))?(\.open)?$", re.I)
_INDEX = re.compile(r"\.cdxj?(\.gz)?$", re.I)


def is_archive_or_index(source: Source) -> bool:
    return bool(
        source.size
        and not source.problem
        and (ARCHIVE.search(source.url) or _INDEX.search(source.url))
    )
