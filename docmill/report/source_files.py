"""Which file a document came from."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from docmill import plans
from docmill.iris import document_iri
from docmill.settings import Dataset


class SourceFiles:
    def __init__(self, dataset: Dataset, paths_by_url: Mapping[str, str], part_plan: Path) -> None:
        self._dataset, self._paths_by_url, self._part_plan = dataset, paths_by_url, part_plan

    def of(self, document_id: str, url: str) -> str | None:
        if not document_id:  # a file that the mapping reads
            return url
        # A file's URL may be followed by a place in an archive, and by a record.
        if path := self._paths_by_url.get(url.partition("?")[0].partition("!/")[0]):
            return path
        whole = url[: max(url.rfind("?"), url.rfind("&"))]
        return next(filter(None, map(self._archives.get, (document_id, url, whole))), None)

    @cached_property
    def _archives(self) -> dict[str, str]:
        """By each capture's id, and by its URL for documents that have another id."""
        from docmill.convert.item import read_part

        parts = (read_part(self._part_plan, name) for name in plans.names(self._part_plan))
        captured = sorted(
            (item.capture.name, item.capture.url, item.source.path)
            for part in parts
            for item in part
            if item.capture
        )
        archives: dict[str, str] = {}
        for name, url, path in captured:
            archives[document_iri(self._dataset.base_iri, self._dataset.name, name)] = path
            archives.setdefault(url, path)
        return archives
