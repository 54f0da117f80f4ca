"""Tell text that is plainly not English, in which an English model finds only false names."""

from resiliparse.parse.lang import detect_fast
from spacy.lang.en.stop_words import STOP_WORDS

from docmill.enrich.prose import Passage

_WINDOWS, _WINDOW = 4, 500  # a long text is sampled at several places
_SHORTEST = 150  # characters; on less, the detector guesses
_WEAKEST_MATCH = 600  # the detector's rank grows as its confidence falls


def english_passages(passages: list[Passage]) -> list[Passage]:
    """Passages that are too short to judge go with the document's others."""
    kept = [passage for passage in passages if not _is_foreign(passage.text)]
    if any(len(passage.text) >= _SHORTEST for passage in kept):
        return kept
    is_foreign = len(kept) < len(passages) or _is_foreign(" ".join(p.text for p in kept))
    return [] if is_foreign else kept


def _is_foreign(text: str) -> bool:
    """Three signs must agree, because a wrong yes would lose a text's entities."""
    if len(text) < _SHORTEST:
        return False
    stride = max(_WINDOW, len(text) // _WINDOWS)
    sample = "".join(text[start : start + _WINDOW] for start in range(0, len(text), stride))
    words = sample.split()
    if sum(word.lower() in STOP_WORDS for word in words) > len(words) / 10:
        return False
    is_list_of_names = sum(word[0].isupper() or word[0].isdigit() for word in words) > 0.6 * len(
        words
    )
    language, rank = detect_fast(sample)
    return language not in ("en", "unknown") and rank <= _WEAKEST_MATCH and not is_list_of_names
