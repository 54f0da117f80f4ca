"""BERT's tokenizer, keeping each word's place in the text."""

import json
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

# Each punctuation mark and each Chinese character is a word. Control characters belong to none.
_ALONE = r"\p{P}!-/:-@\[-`{-~\p{Han}"
_WORD = regex.compile(rf"[{_ALONE}]|[^\s\p{{C}}{_ALONE}]+")
_LONGEST_WORD = 100


class Word(NamedTuple):
    start: int
    end: int
    pieces: tuple[int, ...]


class WordPieces:
    def __init__(self, model: Path) -> None:
        lines = (model / "vocab.txt").read_text("utf-8").split("\n")
        self._ids = {piece: number for number, piece in enumerate(lines)}
        settings = model / "tokenizer_config.json"
        self._is_uncased = (
            json.loads(settings.read_bytes()).get("do_lower_case", True)
            if settings.exists()
            else True
        )
        self.opening, self.closing, self._unknown = (
            self._ids[mark] for mark in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._pieces = lru_cache(maxsize=200_000)(self._split)

    def words(self, text: str) -> Iterator[Word]:
        for word in _WORD.finditer(text):
            yield Word(word.start(), word.end(), self._pieces(word[0]))

    def _split(self, word: str) -> tuple[int, ...]:
        word = unicodedata.normalize("NFC", word)
        if self._is_uncased:
            word = regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", word.lower()))
        pieces, start = [], 0
        while start < len(word) <= _LONGEST_WORD:
            mark = "##" if start else ""
            end = next(
                (end for end in range(len(word), start, -1) if mark + word[start:end] in self._ids),
                None,
            )
            if end is None:
                return (self._unknown,)
            pieces.append(self._ids[mark + word[start:end]])
            start = end
        return tuple(pieces) or (self._unknown,)
