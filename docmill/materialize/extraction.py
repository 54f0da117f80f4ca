"""The rows that one source gives one triples map."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from lxml import etree

from docmill.errors import DocmillError
from docmill.materialize import prefixes, rdf_terms
from docmill.materialize.cells import FailedCell, Row
from docmill.materialize.rules import XHTML, Mapping, Source, TriplesMap
from docmill.materialize.table import Origin
from docmill.materialize.xml_rows import ReadRows, row_reader
from docmill.materialize.xpath import FAILURES


class Extraction:
    def __init__(self, mapping: Mapping, triples_map: TriplesMap, source: Source) -> None:
        self.triples_map, self.source = triples_map, source
        self.paths = list(dict.fromkeys(own.path for own in mapping.references(triples_map)))
        self.rows: list[tuple[Origin, Row]] = []
        self.losses: list[tuple[Origin, str, str]] = []  # each with what was lost, and why
        self._prefixes = prefixes.for_xpath(mapping, source)

    @cached_property
    def _read(self) -> ReadRows:
        return row_reader(self.source.iterator.path, self.paths, self._prefixes)

    def add_tree(self, root: etree._Element, document_id: str, url: str, part: int | str) -> None:
        try:
            rows = self._read(root, url, document_id)
        except FAILURES as error:
            if self.source.path:  # it would cost the whole source
                raise DocmillError(
                    f"The iterator of mapping '{self.triples_map.name}' failed on {part}: {error}"
                ) from error
            origin = Origin(document_id, url, part, 0)
            self.losses.append((origin, self.source.iterator.path, f"the iterator failed: {error}"))
            return
        if not rows:
            return
        base = _base_of_page(root, url) if self.source.access == XHTML else url
        added = self.add(rows, document_id, url, part, base)
        if FailedCell in map(type, chain.from_iterable(rows)):
            self.losses += [
                (origin, f"$({path})", f"the XPath failed: {cell.reason}")
                for origin, row in added
                for path, cell in zip(self.paths, row, strict=True)
                if isinstance(cell, FailedCell)
            ]

    def add(
        self, rows: Iterable[Row], document_id: str, url: str, part: int | str, base: str = ""
    ) -> list[tuple[Origin, Row]]:
        if nulls := self.source.nulls:
            rows = (
                tuple(cell and tuple(text for text in cell if text not in nulls) for cell in row)
                for row in rows
            )
        make = tuple.__new__  # Origin() is Python, and takes twice as long
        added = [
            (make(Origin, (document_id, url, part, n, base)), row) for n, row in enumerate(rows, 1)
        ]
        self.rows += added
        return added


def _base_of_page(root: etree._Element, url: str) -> str:
    stated = next((own.get("href") for own in root.iter("base") if "href" in own.attrib), None)
    return (stated and rdf_terms.repair_iri(stated, url)) or url


def extractions_of(mapping: Mapping) -> list[Extraction]:
    return [
        Extraction(mapping, triples_map, source)
        for triples_map in mapping.triples_maps
        for source in triples_map.sources
    ]
