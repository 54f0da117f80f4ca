"""Give each of a document's entities the IRI of the thing that it names."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from docmill.document import Entity
from docmill.iris import entity_iri

_entity_iri = lru_cache(maxsize=100_000)(entity_iri)


def link(entities: Sequence[Entity], document_id: str, base_iri: str) -> None:
    """Equal names of one type share an IRI everywhere, except people known by a single word.

    "Roth" is the document's Mia Roth if it has just one such person, and is otherwise nobody
    outside the document.
    """
    names = [normalize("NFC", " ".join(entity.text.split())) for entity in entities]
    full_names = defaultdict(set)
    for entity, name in zip(entities, names, strict=True):
        if entity.type == "PERSON" and len(words := name.split()) > 1:
            full_names[words[0]].add(name)
            full_names[words[-1]].add(name)

    for entity, name in zip(entities, names, strict=True):
        within = ""
        if entity.type == "PERSON" and " " not in name:
            if len(full_names[name]) == 1:
                [name] = full_names[name]
            else:
                within = document_id
        entity.id = _entity_iri(base_iri, entity.type, name, within)
        entity.name = name if name != entity.text else ""
