"""Enrich one shard."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from docmill import document_xml
from docmill.accounts import EnrichAccount
from docmill.document import Document, Entity
from docmill.enrich import models
from docmill.enrich.linking import link
from docmill.enrich.prose import passages
from docmill.enrich.tidy import tidy
from docmill.settings import EntitySettings


def enrich_shard(
    source: Path, settings: EntitySettings | None, base_iri: str, enriched: Path, account: Path
) -> None:
    documents = [
        document_xml.from_element(element) for element in document_xml.read_elements(source)
    ]
    tally = (
        add_entities(documents, settings, base_iri) if settings else EnrichAccount(len(documents))
    )
    document_xml.write_list(documents, enriched)
    tally.save(account)


def add_entities(
    documents: Sequence[Document], settings: EntitySettings, base_iri: str
) -> EnrichAccount:
    from docmill.enrich import language, recognizer  # spaCy is slow to import

    folder = models.own_folder(settings.model) or models.cached_folder(settings.model)
    engine = recognizer.choose_engine(recognizer.load_pipeline(folder), settings.engine)
    asked = [list(passages(document, settings.fields)) for document in documents]
    chosen = list(map(language.english_passages, asked)) if settings.english_only else asked
    foreign = sum(len(own) < len(all_own) for own, all_own in zip(chosen, asked, strict=True))
    searched = sorted({passage.field for own in asked for passage in own})
    results = iter(recognizer.recognize(engine, [p.text for own in chosen for p in own]))

    types: Counter[str] = Counter()
    for document, own in zip(documents, chosen, strict=True):
        found = [next(results) for _ in own]
        if settings.tidy:
            found = tidy([passage.text for passage in own], found)
        document.entities = [
            Entity(label, text[start:end], field, start, end, occurrence)
            for (field, occurrence, text), mentions in zip(own, found, strict=True)
            for start, end, label in mentions
        ]
        link(document.entities, document.id, base_iri)
        types.update(entity.type for entity in document.entities)
    return EnrichAccount(len(documents), dict(types), searched, engine.name, foreign)
