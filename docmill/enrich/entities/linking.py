"""Give each of a document's entities the IRI of the thing that it names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from docmill.document import Entity
from docmill.enrich.entities.name_lists import Known
from docmill.iris import entity_iri

_entity_iri = lru_cache(maxsize=100_000)(entity_iri)


def link(
    entities: Sequence[Entity], document_id: str, base_iri: str, known: Mapping[str, Known]
) -> None:
    """Equal names of one type share an IRI everywhere, except people known by a single word.

    "Roth" is the document's Mia Roth if it has just one such person, and is otherwise nobody
    outside the document.
    """
    names = [normalize("NFC", " ".join(entity.text.split())) for entity in entities]
    bearers = defaultdict(set)
    for entity, name in zip(entities, names, strict=True):
        if entity.type == "PERSON" and len(words := name.split()) > 1:
            for word in (words[0], words[-1]):
                bearers[word].add(known[name].name if name in known else name)

    for entity, name in zip(entities, names, strict=True):
        within = ""
        if entity.type == "PERSON" and " " not in name and name not in known:
            if len(bearers[name]) == 1:
                [name] = bearers[name]
            else:
                within = document_id
        if name in known:
            entity.id, _, name = known[name]
        else:
            entity.id = _entity_iri(base_iri, entity.type, name, within)
        entity.name = name if name != entity.text else ""
