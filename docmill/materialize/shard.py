"""Materialize one shard: read each document once, then run the rules over the rows."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from docmill import document_xml, xhtml
from docmill.accounts import MappingAccount
from docmill.errors import DocmillError
from docmill.materialize.rules import DOCUMENT, XHTML, Mapping, Source, TriplesMap
from docmill.materialize.statements import Statements
from docmill.materialize.table import Origin, Table
from docmill.materialize.templates import PREDEFINED
from docmill.materialize.xpath import FAILURES, Row, RowReader
from docmill.original_store import OriginalStore


@dataclass
class _Extraction:
    triples_map: TriplesMap
    source: Source
    xpaths: list[str]
    reader: RowReader
    rows: list[tuple[Origin, Row]] = field(default_factory=list)


def materialize_shard(
    enriched: Path,
    originals: Path,
    mapping: Mapping,
    base_iri: str,
    graph: Path,
    joins: Path,
    account: Path,
) -> None:
    with OriginalStore(originals) as store:
        extractions = _extract(mapping, document_xml.read_elements(enriched), store)
    statements, tally = Statements(mapping), MappingAccount()
    for extraction in extractions:
        name = extraction.triples_map.name
        table = Table(name, extraction.xpaths, extraction.rows, base_iri, mapping.base)
        statements.add(extraction.triples_map, table)
        tally.dropped += table.dropped
        found = {f"$({xpath})": any(column) for xpath, column in table.columns.items() if column}
        for path, matched in {
            extraction.source.iterator.xpath: bool(table.origins),
            **found,
        }.items():
            (tally.matched if matched else tally.unmatched).append(f"{name}: {path}")
    with graph.open("wb") as stream:
        stream.writelines(sorted(line.encode() for line in statements.lines))
    statements.joins.save(joins)
    tally.save(account)


def _extract(
    mapping: Mapping, elements: Iterable[etree._Element], store: OriginalStore
) -> list[_Extraction]:
    extractions = []
    for triples_map in mapping.triples_maps:
        xpaths = list(
            dict.fromkeys(reference.xpath for reference in mapping.references(triples_map))
        )
        for source in triples_map.sources:
            reader = RowReader(source.iterator, xpaths, PREDEFINED | mapping.prefixes)
            extractions.append(_Extraction(triples_map, source, xpaths, reader))
    reads_pages = any(extraction.source.access == XHTML for extraction in extractions)

    for element in elements:
        url, document_id = element.get("url", ""), element.get("id", "")
        trees = {
            DOCUMENT: [
                copy.deepcopy(element)
            ],  # a copy is a tree of its own, with the root /document
            XHTML: [xhtml.parse(own.text) for own in store.of_document(document_id) if own.is_page]
            if reads_pages
            else [],
        }
        for extraction in extractions:
            for page, root in enumerate(trees[extraction.source.access]):
                try:
                    rows = extraction.reader.read(root, url, document_id)
                except FAILURES as error:
                    name = extraction.triples_map.name
                    raise DocmillError(
                        f"An XPath of the mapping '{name}' failed on {url}: {error}"
                    ) from error
                extraction.rows += [
                    (Origin(document_id, url, page, n), row) for n, row in enumerate(rows, 1)
                ]
    return extractions
