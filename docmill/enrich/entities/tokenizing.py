"""spaCy's tokenizer, with a cache that fills and only the word features that a recognizer reads."""

from typing import Any

from spacy.attrs import IDS
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from docmill.enrich.entities.spacy_weights import LEXICAL

_MOST_WORDS = 200_000  # spaCy's usual cache holds 10,000


class Tokenizing:
    def __init__(self, nlp: Any) -> None:
        self._nlp: Language = nlp
        self._seen = set[str]()
        self._has_cache = isinstance(nlp.tokenizer, Tokenizer)
        if self._has_cache:
            nlp.tokenizer.max_cache_size = _MOST_WORDS
            getters, read = nlp.vocab.lex_attr_getters, {IDS[name] for name in LEXICAL}
            nlp.vocab.lex_attr_getters = {key: getters[key] for key in getters.keys() & read}

    def __call__(self, text: str) -> Doc:
        if self._has_cache and len(self._seen) < _MOST_WORDS:
            # Within a text, spaCy caches no word after the first that is a special case.
            new = set(text.split()) - self._seen
            self._seen |= new
            for word in new:
                self._nlp.tokenizer(word)
        return self._nlp.make_doc(text)
