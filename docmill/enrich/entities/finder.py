"""Find the entities of many documents, each with the model for its language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from docmill.accounts import EnrichAccount
from docmill.document import Document, Entity, Field, bare_name
from docmill.enrich.entities import models, recognizer
from docmill.enrich.entities.known_mentions import Findings, KnownMentions
from docmill.enrich.entities.language import languages
from docmill.enrich.entities.linking import link
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.name_lists import NameLists
from docmill.enrich.entities.prose import Passage, passages
from docmill.enrich.entities.tidy import tidy
from docmill.settings import ANY_LANGUAGE, EntitySettings


class EntityFinder:
    def __init__(
        self,
        settings: EntitySettings,
        base_iri: str,
        load_engine: Callable[[Path, str], recognizer.Engine] = recognizer.load_engine,
    ) -> None:
        self._settings, self._base_iri = settings, base_iri
        self._names = NameLists(settings.names)
        self._engine = cache(lambda model: load_engine(models.folder_of(model), settings.engine))

    def in_text(self, text: str) -> list[Entity]:
        document = Document([Field("text", text)])
        self._annotate([document], [[Passage("text", 1, text)]], EnrichAccount(), None)
        return document.entities or []

    def add_to(
        self,
        documents: Sequence[Document],
        account: EnrichAccount,
        known: KnownMentions | None = None,
    ) -> None:
        asked = [list(passages(document, self._settings.fields)) for document in documents]
        self._annotate(documents, asked, account, known)
        account.fields_searched = sorted({passage.field for own in asked for passage in own})
        account.entity_types = dict(
            Counter(e.type for document in documents for e in document.entities or [])
        )

    def _annotate(
        self,
        documents: Sequence[Document],
        asked: list[list[Passage]],
        account: EnrichAccount,
        known: KnownMentions | None,
    ) -> None:
        wanted = self._settings.types
        for document, own, found in zip(
            documents, asked, self._recognize(documents, asked, account, known), strict=True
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
        self,
        documents: Sequence[Document],
        asked: list[list[Passage]],
        account: EnrichAccount,
        known: KnownMentions | None,
    ) -> list[list[list[Mention]]]:
        """For each document and each of its passages, the mentions that its model finds."""
        found: list[list[list[Mention]]] = [[[] for _ in own] for own in asked]
        queues = defaultdict(list)
        for document, own, results in zip(documents, asked, found, strict=True):
            chosen = self._models_for(document, own)
            account.without_model += None in chosen
            for model, passage, result in zip(chosen, own, results, strict=True):
                if model:
                    queues[model].append((document.group_id, passage.text, result))
        for model, queue in queues.items():
            group_ids, texts, to_fill = zip(*queue, strict=True)
            findings = (
                known.recall_or_find(model, group_ids, texts, self._find)
                if known
                else self._find(model, texts)
            )
            account.engines = sorted({*account.engines, *(engine for engine, _ in findings)})
            for result, (_, mentions) in zip(to_fill, findings, strict=True):
                result += mentions
        return found

    def _find(self, model: str, texts: Sequence[str]) -> list[Findings]:
        engine = self._engine(model)
        return [Findings(engine.name, own) for own in recognizer.recognize(engine, texts)]

    def _models_for(self, document: Document, own: list[Passage]) -> list[str | None]:
        by_language = self._settings.models
        if list(by_language) == [ANY_LANGUAGE]:
            return [by_language[ANY_LANGUAGE]] * len(own)
        declared = next(
            (v for name, v in document.fields if bare_name(name) in ("language", "lang")), ""
        )
        codes = languages([passage.text for passage in own], declared, by_language)
        return [by_language.get(code) or by_language.get(ANY_LANGUAGE) for code in codes]
