"""Keep or drop documents and fields."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import translate
from itertools import chain

from docmill.document import Document
from docmill.settings import DocumentFilterSettings


class DocumentFilter:
    def __init__(self, settings: DocumentFilterSettings) -> None:
        self._keep_if, self._drop_if = _compile(settings.keep_if), _compile(settings.drop_if)
        self._keep_fields = _any_of(settings.keep_fields)
        self._drop_fields = _any_of(settings.drop_fields)
        self._is_empty = settings == DocumentFilterSettings()

    def keeps(self, document: Document) -> bool:
        if self._is_empty:
            return True
        is_wanted = all(_holds(document, *test) for test in self._keep_if)
        return is_wanted and not any(_holds(document, *test) for test in self._drop_if)

    def drop_fields(self, document: Document) -> None:
        if not self._is_empty:
            document.fields = [field for field in document.fields if self._keeps(field[0])]

    def _keeps(self, name: str) -> bool:
        is_wanted = self._keep_fields is None or bool(self._keep_fields.match(name))
        return is_wanted and not (self._drop_fields and self._drop_fields.match(name))


def _compile(tests: Mapping[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(name.lower(), re.compile(pattern)) for name, pattern in tests.items()]


def _any_of(wildcards: Sequence[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(map(translate, wildcards)), re.I) if wildcards else None


def _holds(document: Document, wanted: str, pattern: re.Pattern[str]) -> bool:
    members = ((name, value) for name, own in document.tuples for _, value in own)
    fields = chain(document.fields, members)
    return any(name.lower() == wanted and pattern.search(value) for name, value in fields)
