"""Enrich one shard."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docmill import document_xml, entity_counts
from docmill.accounts import EnrichAccount
from docmill.deferred_imports import deferring
from docmill.document import Document
from docmill.document_filter import DocumentFilter
from docmill.enrich.derived import derive
from docmill.enrich.entities.known_mentions import KnownMentions
from docmill.enrich.functions.chains import read_chains
from docmill.enrich.functions.record import Record
from docmill.original_store import OriginalStore
from docmill.settings import EnrichSettings, EntitySettings

if TYPE_CHECKING:
    from docmill.enrich.entities.finder import EntityFinder
    from docmill.enrich.entities.recognizer import Engine


def enrich_shard(
    source: Path,
    originals: Path,
    settings: EnrichSettings,
    base_iri: str,
    enriched: Path,
    records: Path,
    account: Path,
    known: KnownMentions | None = None,
) -> None:
    @cache
    def finder() -> EntityFinder:
        with deferring("spacy.cli.info:info"):  # spaCy is slow to import, its commands above all
            from docmill.enrich.entities.finder import EntityFinder

        return EntityFinder(settings.entities or EntitySettings(), base_iri, _shared_engine)

    functions, wanted = read_chains(settings.chains), DocumentFilter(settings.filter)
    tally = EnrichAccount()
    kept: list[tuple[Document, dict[str, Any]]] = []
    with OriginalStore(originals) as store:
        for document in map(document_xml.from_element, document_xml.read_elements(source)):
            tree = {}
            if functions or settings.exports_records:
                record = Record(
                    document, store.of_document(document.id), lambda text: finder().in_text(text)
                )
                tally.dropped += derive(record, functions)
                tree = record.to_json() if settings.exports_records else {}
            if wanted.keeps(document):
                wanted.drop_fields(document)
                kept.append((document, tree))
            else:
                tally.filtered += 1

    documents = [document for document, _ in kept]
    tally.documents = len(documents)
    if settings.entities:
        finder().add_to(documents, tally, known)
    if known:
        known.save()
    document_xml.write_list(documents, enriched)
    records.write_bytes(b"".join(sorted(_json_lines(kept))) if settings.exports_records else b"")
    tally.save(account, entity_counts.to_lines(documents))


@cache
def _shared_engine(model: Path, wanted: str) -> Engine:
    """It stays loaded for the worker's next shard."""
    from docmill.enrich.entities.recognizer import load_engine

    return load_engine(model, wanted)


def _json_lines(kept: list[tuple[Document, dict[str, Any]]]) -> Iterator[bytes]:
    for document, tree in kept:
        fields: dict[str, list[str]] = {}
        for name, value in document.fields:
            fields.setdefault(name, []).append(value)
        entities = [
            document_xml.entity_attributes(own)
            | {"start": own.start, "end": own.end, "text": own.text}
            for own in document.entities or []
        ]
        line = tree | {"document": {"fields": fields, "entities": entities}}
        yield json.dumps(line, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
