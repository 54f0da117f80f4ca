"""Materialize one shard: read each document once, then run the rules over the rows."""

import copy
from pathlib import Path

from docmill import document_xml, xhtml
from docmill.materialize.extraction import extractions_of
from docmill.materialize.rules import DOCUMENT, XHTML, Mapping
from docmill.materialize.statements import Statements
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
    with OriginalStore(originals) as store:
        for element in document_xml.read_elements(enriched):
            url, document_id = element.get("url", ""), element.get("id", "")
            pages = store.of_document(document_id) if reads_pages else []
            trees = {
                DOCUMENT: [copy.deepcopy(element)],  # a tree of its own, with the root /document
                XHTML: [xhtml.parse(own.text) for own in pages if own.is_page],
            }
            for extraction in extractions:
                for page, root in enumerate(trees[extraction.source.access]):
                    extraction.add_tree(root, document_id, url, page)
    Statements(mapping, extractions, base_iri).save(graph, joins, owners, account)
