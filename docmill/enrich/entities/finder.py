"""Find the entities of many documents, each with the model for its language."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from docmill.accounts import EnrichAccount
from docmill.document import Document, Entity, Field, bare_name
from docmill.enrich.entities import models, recognizer
from docmill.enrich.entities.language import languages
from docmill.enrich.entities.linking import link
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.name_lists import NameLists
from docmill.enrich.entities.prose import Passage, passages
from docmill.enrich.entities.tidy import tidy
from docmill.settings import ANY_LANGUAGE, EntitySettings


class EntityFinder:
    def __init__(self, settings: EntitySettings, base_iri: str) -> None:
        self._settings, self._base_iri = settings, base_iri
        self._names = NameLists(settings.names)
        self._engine = cache(
            lambda model: recognizer.load_engine(models.folder_of(model), settings.engine)
        )

    def in_text(self, text: str) -> list[Entity]:
        document = Document([Field("text", text)])
        self._annotate([document], [[Passage("text", 1, text)]], EnrichAccount())
        return document.entities or []

    def add_to(self, documents: Sequence[Document], account: EnrichAccount) -> None:
        asked = [list(passages(document, self._settings.fields)) for document in documents]
        self._annotate(documents, asked, account)
        account.fields_searched = sorted({passage.field for own in asked for passage in own})
        account.entity_types = dict(
            Counter(e.type for document in documents for e in document.entities or [])
        )

    def _annotate(
        self, documents: Sequence[Document], asked: list[list[Passage]], account: EnrichAccount
    ) -> None:
        wanted = self._settings.types
        for document, own, found in zip(
            documents, asked, self._recognize(documents, asked, account), strict=True
        ):
            if self._settings.tidy:
                found = tidy([passage.text for passage in own], found)
            document.entities = [
                Entity(label, text[start:end], field, start, end, occurrence)
                for (field, occurrence, text), mentions in zip(own, found, strict=True)
                for start, end, label in self._names.overlay(text, mentions)
                if wanted is None or label in wanted
            ]
            link(document.entities, document.id, self._base_iri, self._names.known)

    def _recognize(
        self, documents: Sequence[Document], asked: list[list[Passage]], account: EnrichAccount
    ) -> list[list[list[Mention]]]:
        """For each document and each of its passages, the mentions that its model finds."""
        found: list[list[list[Mention]]] = [[[] for _ in own] for own in asked]
        queues = defaultdict(list)
        for document, own, results in zip(documents, asked, found, strict=True):
            chosen = self._models_for(document, own)
            account.without_model += None in chosen
            for model, passage, result in zip(chosen, own, results, strict=True):
                if model:
                    queues[model].append((passage.text, result))
        for model, queue in queues.items():
            engine = self._engine(model)
            account.engines = sorted({*account.engines, engine.name})
            mentions = recognizer.recognize(engine, [text for text, _ in queue])
            for (_, result), own_mentions in zip(queue, mentions, strict=True):
                result += own_mentions
        return found

    def _models_for(self, document: Document, own: list[Passage]) -> list[str | None]:
        by_language = self._settings.models
        if list(by_language) == [ANY_LANGUAGE]:
            return [by_language[ANY_LANGUAGE]] * len(own)
        declared = next(
            (v for name, v in document.fields if bare_name(name) in ("language", "lang")), ""
        )
        codes = languages([passage.text for passage in own], declared, by_language)
        return [by_language.get(code) or by_language.get(ANY_LANGUAGE) for code in codes]
