"""Tell text that is plainly not English, in which an English model finds only false names."""

from resiliparse.parse.lang import detect_fast
from spacy.lang.en.stop_words import STOP_WORDS

_SAMPLE = 2_000
_SHORTEST = 150  # characters; on less, the detector guesses
_WEAKEST_MATCH = 600  # the detector's rank grows as its confidence falls


def is_foreign(text: str) -> bool:
    """Three signs must agree, because a wrong yes would lose a document's entities."""
    sample = text[:_SAMPLE]
    words = sample.split()
    if (
        len(sample) < _SHORTEST
        or sum(word.lower() in STOP_WORDS for word in words) > len(words) / 10
    ):
        return False
    is_list_of_names = sum(word[0].isupper() or word[0].isdigit() for word in words) > 0.6 * len(
        words
    )
    language, rank = detect_fast(sample)
    return language not in ("en", "unknown") and rank <= _WEAKEST_MATCH and not is_list_of_names
