"""Tell each passage's language, since a model finds only false names in another."""

import re
from collections.abc import Container, Sequence

from resiliparse.parse.lang import detect_fast
from spacy.lang.en.stop_words import STOP_WORDS

ENGLISH = "en"
_WINDOWS, _WINDOW = 4, 500  # a long text is sampled at several places
_SHORTEST = 150  # characters; on less, the detector guesses
_WEAKEST_MATCH = 600  # the detector's rank grows as its confidence falls
# Catalogues give ISO 639-2 codes. These are the ones for languages that spaCy has models of.
_TWO_LETTERS = dict(
    pair.split(":")
    for pair in (
        "cat:ca chi:zh zho:zh hrv:hr dan:da dut:nl nld:nl eng:en fin:fi fre:fr fra:fr "
        "ger:de deu:de gre:el ell:el ita:it jpn:ja kor:ko lit:lt mac:mk mkd:mk nor:nb nob:nb "
        "no:nb pol:pl por:pt rum:ro ron:ro rus:ru slv:sl spa:es swe:sv ukr:uk"
    ).split()
)


def languages(texts: Sequence[str], declared: str, with_model: Container[str]) -> list[str]:
    """Texts that are too short to judge go with the document's longest, or with what it declares.

    The text outweighs the declaration, which many pages inherit from a template.
    """
    code = re.split(r"[-_]", declared.strip().lower())[0]
    code = _TWO_LETTERS.get(code, code if len(code) == 2 else "")

    def judge(text: str) -> str | None:
        if (found := _detect(text)) in (None, ENGLISH) or found in with_model:
            return found
        # The detector confuses close languages.
        return code if code in with_model and code != ENGLISH else found

    judged = list(map(judge, texts))
    longest = max(
        zip(map(len, texts), judged, strict=True), key=lambda pair: pair[0], default=(0, None)
    )[1]
    rest = longest or judge(" ".join(texts)) or (code if code in with_model else ENGLISH)
    return [language or rest for language in judged]


def _detect(text: str) -> str | None:
    """Three signs must agree on another language than English, lest a text lose its entities."""
    if len(text) < _SHORTEST:
        return None
    stride = max(_WINDOW, len(text) // _WINDOWS)
    sample = "".join(text[start : start + _WINDOW] for start in range(0, len(text), stride))
    words = [word for word in sample.split() if len(word) > 1 or word.isalnum()]
    # Romance and Germanic languages share a few short words with English.
    share_english = sum(map(STOP_WORDS.__contains__, map(str.lower, words))) / max(1, len(words))
    if share_english > 0.2:
        return ENGLISH
    capitalized = sum(word[0].isupper() or word[0].isdigit() for word in words)
    is_list_of_names = capitalized > 0.6 * len(words)
    language, rank = detect_fast(sample)
    if language == "unknown" or rank > _WEAKEST_MATCH or is_list_of_names:
        return None
    return str(_TWO_LETTERS.get(language, language))
