"""Materialize one shard: read each document once, then run the rules over the rows."""

from pathlib import Path

from lxml import etree

from docmill import document_xml, xhtml
from docmill.errors import UnusableInput
from docmill.isolation.guard import guard
from docmill.materialize.extraction import Extraction, extractions_of
from docmill.materialize.rules import DOCUMENT, XHTML, Mapping
from docmill.materialize.statements import Statements
from docmill.materialize.table import Origin
from docmill.original import Original
from docmill.original_store import OriginalStore


def materialize_shard(
    enriched: Path,
    originals: Path,
    mapping: Mapping,
    base_iri: str,
    graph: Path,
    joins: Path,
    owners: Path,
    account: Path,
) -> None:
    extractions = [own for own in extractions_of(mapping) if not own.source.path]
    reads_pages = any(extraction.source.access == XHTML for extraction in extractions)
    size_of_all = enriched.stat().st_size  # a shard may be one huge document
    with OriginalStore(originals) as store:
        for element in document_xml.read_elements(enriched):
            url, document_id = element.get("url", ""), element.get("id", "")
            pages = store.of_document(document_id) if reads_pages else []
            pages = [own for own in pages if own.is_page]
            try:
                with guard(document_id, sum(len(own.payload) for own in pages) + size_of_all):
                    _extract(element, pages, extractions)
            except UnusableInput as error:
                for own in extractions:
                    origin = Origin(document_id, url, 0, 0)
                    own.losses.append((origin, own.source.iterator.path, str(error)))
    Statements(mapping, extractions, base_iri).save(graph, joins, owners, account)


def _extract(
    document: etree._Element, pages: list[Original], extractions: list[Extraction]
) -> None:
    trees = {
        DOCUMENT: [document],
        XHTML: [xhtml.parse(own.text) for own in pages],
    }
    for extraction in extractions:
        for page, root in enumerate(trees[extraction.source.access]):
            extraction.add_tree(root, document.get("id", ""), document.get("url", ""), page)
