"""Find known names in a text, as whole words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

_WORD = re.compile(r"\w+")


class NameMatcher:
    def __init__(self, names: Iterable[str]) -> None:
        """Names have single spaces; in a text, any white space will do."""
        self._names = set(names)
        self._lengths: dict[str, set[tuple[int, int, int]]] = defaultdict(set)
        for name in self._names:
            if words := list(_WORD.finditer(name)):
                # Its words, and the punctuation before the first and after the last.
                self._lengths[words[0][0]].add(
                    (len(words), words[0].start(), len(name) - words[-1].end())
                )

    def find(
        self, text: str, start: int = 0, stop: int | None = None
    ) -> Iterator[tuple[int, int, str]]:
        """The longest at each place, from left to right."""
        stop = len(text) if stop is None else stop
        words = list(_WORD.finditer(text, start, stop))
        for index, word in enumerate(words):
            if word[0] not in self._lengths:
                continue
            for count, before, after in sorted(self._lengths[word[0]], reverse=True):
                first = word.start() - before
                last = words[min(index + count, len(words)) - 1].end() + after
                if (
                    start <= first
                    and last <= stop
                    and (name := " ".join(text[first:last].split())) in self._names
                ):
                    yield first, last, name
                    start = last
                    break
