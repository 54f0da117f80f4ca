"""The rows that one source gives one triples map."""

from collections.abc import Iterable
from functools import cached_property

from lxml import etree

from docmill.errors import DocmillError
from docmill.materialize.rules import Mapping, Source, TriplesMap
from docmill.materialize.table import Origin
from docmill.materialize.templates import PREDEFINED
from docmill.materialize.xml_rows import ReadRows, row_reader
from docmill.materialize.xpath import FAILURES, Row


class Extraction:
    def __init__(self, mapping: Mapping, triples_map: TriplesMap, source: Source) -> None:
        self.triples_map, self.source = triples_map, source
        self.paths = list(dict.fromkeys(own.path for own in mapping.references(triples_map)))
        self.rows: list[tuple[Origin, Row]] = []
        self._prefixes = PREDEFINED | mapping.prefixes

    @cached_property
    def _read(self) -> ReadRows:
        return row_reader(self.source.iterator.path, self.paths, self._prefixes)

    def add_tree(self, root: etree._Element, document_id: str, url: str, part: int | str) -> None:
        try:
            self.add(self._read(root, url, document_id), document_id, url, part)
        except FAILURES as error:
            raise DocmillError(
                f"An XPath of mapping '{self.triples_map.name}' failed on {url or part}: {error}"
            ) from error

    def add(self, rows: Iterable[Row], document_id: str, url: str, part: int | str) -> None:
        self.rows += [(Origin(document_id, url, part, n), row) for n, row in enumerate(rows, 1)]


def extractions_of(mapping: Mapping) -> list[Extraction]:
    return [
        Extraction(mapping, triples_map, source)
        for triples_map in mapping.triples_maps
        for source in triples_map.sources
    ]
