"""Trim mentions to the name itself, and give a name one type throughout a document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.name_matcher import NameMatcher

# Dates and amounts are left alone: "the" belongs to "the next day".
NAME_TYPES = frozenset(
    "PERSON ORG GPE LOC FAC NORP PRODUCT EVENT WORK_OF_ART LAW LANGUAGE MISC".split()
)
_SPREADING_TYPES = frozenset({"PERSON", "ORG", "GPE", "LOC", "FAC"})
_LEADING = re.compile(r"(?:[\s\-–—|•*,:;]+|(?:[Tt]he|Dear|Hello|Hi)\s+(?=\S))*")
_TRAILING = re.compile(r"(?:['’]s|[\s\-–—|•*,:;]|(?<=s)['’])+$")
_LONGEST_WRAPPED_LINE = 120
_INSIDE = re.compile(r"\b(?:[Ii]n|[Nn]ear|[Aa]cross|[Oo]utside)\s$")
_SURNAME_WEIGHT = 4  # mentions of another type that one mention as a person outweighs
_WORD = re.compile(r"\w+")


def tidy(texts: Sequence[str], found: Sequence[list[Mention]]) -> list[list[Mention]]:
    """`texts` are one document's, and `found` holds the mentions in each."""
    trimmed = [_trim_all(text, mentions) for text, mentions in zip(texts, found, strict=True)]
    types = _agreed_types(texts, trimmed)
    spreading = NameMatcher(
        name
        for name, label in types.items()
        if label in _SPREADING_TYPES and len(name) > 2 and name[0].isupper()
    )

    tidied = []
    for text, mentions in zip(texts, trimmed, strict=True):
        retyped = [
            Mention(start, end, types[text[start:end]] if label in NAME_TYPES else label)
            for start, end, label in mentions
        ]
        tidied.append(sorted([*retyped, *_missed_repeats(text, mentions, spreading, types)]))
    return tidied


def _trim_all(text: str, mentions: list[Mention]) -> list[Mention]:
    # A name may run over the end of a wrapped line, but not over the end of a paragraph.
    is_wrapped = max(map(len, text.split("\n"))) <= _LONGEST_WRAPPED_LINE
    paragraph_end = "\n\n" if is_wrapped else "\n"
    return [short for mention in mentions if (short := _trim(text, mention, paragraph_end))]


def _trim(text: str, mention: Mention, paragraph_end: str) -> Mention | None:
    start, end, label = mention
    if label in NAME_TYPES and (leading := _LEADING.match(text, start, end)):
        start = leading.end()
    end = start + len(text[start:end].partition(paragraph_end)[0].rstrip())
    if label not in NAME_TYPES:
        return Mention(start, end, label)
    if trailing := _TRAILING.search(text, start, end):
        end = trailing.start()
    return Mention(start, end, label) if _WORD.search(text, start, end) else None


def _agreed_types(texts: Sequence[str], found: Sequence[list[Mention]]) -> dict[str, str]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    places = set()
    for text, mentions in zip(texts, found, strict=True):
        for start, end, label in mentions:
            if label in NAME_TYPES:
                votes[text[start:end]][label] += 1
                if label != "PERSON" and _INSIDE.search(text, max(0, start - 10), start):
                    places.add(text[start:end])
    # The commonest type wins; in a tie, the first.
    types = {name: labels.most_common(1)[0][0] for name, labels in votes.items()}

    for name in types:
        words = name.split()
        if len(words) == 2 and types.get(words[1]) == "PERSON":
            types[name] = "PERSON"
    bearers: Counter[str] = Counter()
    for name, label in types.items():
        if label == "PERSON" and len(words := name.split()) > 1:
            bearers[words[-1]] += votes[name].total()
    for surname, count in bearers.items():
        # Jack London does not make a person of "in London", nor one stray span of a common word.
        as_person = votes[surname]["PERSON"]
        against = votes[surname].total() - as_person
        if surname not in places and against <= _SURNAME_WEIGHT * (count + as_person):
            types[surname] = "PERSON"
    return types


def _missed_repeats(
    text: str, mentions: list[Mention], names: NameMatcher, types: dict[str, str]
) -> Iterator[Mention]:
    """Known names that stand in the gaps between the model's mentions."""
    gap_starts = [0, *(mention.end for mention in mentions)]
    gap_ends = [*(mention.start for mention in mentions), len(text)]
    for gap in zip(gap_starts, gap_ends, strict=True):
        for start, end, name in names.find(text, *gap):
            if text[start:end] == name:  # and so not across a line end
                yield Mention(start, end, types[name])
