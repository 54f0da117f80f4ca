"""The user's own lists of names, with their IRIs."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from docmill.convert.formats.delimited import DelimitedConverter
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.name_matcher import NameMatcher
from docmill.errors import DocmillError, UnusableInput
from docmill.iris import is_iri

_TYPES = {
    spelling: label
    for label, spellings in {
        "PERSON": "PER PEOPLE",
        "ORG": "COMPANY ORGANISATION ORGANIZATION",
        "GPE": "CITY COUNTRY",
        "LOC": "LOCATION PLACE",
    }.items()
    for spelling in spellings.split()
}


class Known(NamedTuple):
    iri: str
    type: str  # "" leaves it to the model
    name: str  # the first that the list gives for the IRI


class NameLists:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.known: dict[str, Known] = {}
        first_names: dict[str, str] = {}
        for path in paths:
            for row in _rows(path):
                name = normalize("NFC", " ".join((row.first("name") or "").split()))
                iri = row.first("iri") or row.first("uri") or row.first("id") or ""
                where = f"The name list {path}, row {row.url.rpartition('=')[2]}"
                if not name or not is_iri(iri):
                    raise DocmillError(
                        f"{where}, needs a 'name' and an absolute 'iri'; "
                        f"it has '{name}' and '{iri}'."
                    )
                kind = (row.first("type") or "").upper()
                entry = Known(iri, _TYPES.get(kind, kind), first_names.setdefault(iri, name))
                if self.known.setdefault(name, entry).iri != iri:
                    raise DocmillError(
                        f"{where}, gives '{name}' a second IRI, so it could be either."
                    )
        for name, entry in list(self.known.items()):
            for apostrophe in "'’":
                self.known.setdefault(re.sub("['’]", apostrophe, name), entry)
        self._matcher = NameMatcher([*self.known, *(normalize("NFD", name) for name in self.known)])

    def overlay(self, text: str, mentions: list[Mention]) -> list[Mention]:
        """A listed name replaces the mentions it overlaps, unless it is part of a longer one."""
        if not self.known:
            return mentions
        starts = [mention.start for mention in mentions]
        listed, replaced = [], set()
        for start, end, name in self._matcher.find(text):
            nearby = mentions[max(0, bisect_left(starts, start) - 1) : bisect_left(starts, end)]
            overlapping = [own for own in nearby if own.end > start]
            if not any(
                own.start <= start and end <= own.end and own.end - own.start > end - start
                for own in overlapping
            ):
                label = self.known[normalize("NFC", name)].type or next(
                    (own.label for own in overlapping), "MISC"
                )
                listed.append(Mention(start, end, label))
                replaced.update(overlapping)
        return sorted([*listed, *(own for own in mentions if own not in replaced)])


def _rows(path: Path) -> Iterator[Document]:
    reader = DelimitedConverter()
    reader.configure({"header": "true"})
    try:
        yield from reader.convert(Resource.of_file("", path))
    except UnusableInput as error:
        raise DocmillError(f"The name list {path} cannot be read: {error}.") from error
