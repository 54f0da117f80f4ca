"""Load a spaCy model, and run it on the fastest engine that gives its entities."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import spacy
from spacy.language import Language

from docmill.enrich.entities import spacy_weights
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.models import needing_the_extra
from docmill.errors import DocmillError

log = logging.getLogger(__name__)

_UNRELATED = [
    "tok2vec",
    "tagger",
    "morphologizer",
    "parser",
    "senter",
    "attribute_ruler",
    "lemmatizer",
]
_ENGLISH_LABELS = {"PER": "PERSON"}
_LONGEST_PIECE = 1_000_000  # spaCy's own limit on a text
_SHORTEST_RUN = 200
# spaCy's tokenizer takes quadratic time over a run without spaces. A long one of marks is left out,
# and any other is cut, unless its script has no spaces.
_LONG_RUN = re.compile(
    rf"(?P<marks>(?:[^\w\s]|_){{{_SHORTEST_RUN},}})" r"|[^\s\u0e00-\u0eff\u3040-\u9fff]{1000}"
)


class Engine(Protocol):
    name: str

    def find(self, texts: Iterable[str]) -> Iterator[list[Mention]]: ...


class StockEngine:
    name = "spacy"

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp

    def find(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        for doc in self._nlp.pipe(texts, batch_size=16):
            yield [Mention(span.start_char, span.end_char, span.label_) for span in doc.ents]


def load_pipeline(model: Path) -> Language:
    try:
        config = spacy.util.load_config(model / "config.cfg", interpolate=False)
        components = {name: config["components"][name] for name in config["nlp"]["pipeline"]}
        unloaded = _not_needed(components)
        if "strings" in unloaded and (model / "vocab/key2row").exists():
            nlp = spacy.load(model, exclude=[*unloaded, "vectors"])
            spacy_weights.load_vectors(nlp, model)
        else:
            nlp = spacy.load(model, exclude=unloaded)
    except (OSError, ValueError, KeyError, ImportError) as error:
        raise DocmillError(f"spaCy cannot load the model at {model}: {error}") from error
    if not any("doc.ents" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise DocmillError(f"The model at {model} has no component that finds entities.")
    return nlp


def _not_needed(components: dict[str, dict[str, Any]]) -> list[str]:
    """What can be left unloaded without changing the entities."""
    needed = {name: c for name, c in components.items() if c.get("factory") not in _UNRELATED}
    if [component.get("factory") for component in needed.values()] != ["ner"]:
        return []  # rules and custom components may read tags or lemmas
    if "Listener" in str(needed):
        return [n for n, c in components.items() if c["factory"] not in ("ner", "tok2vec")]
    # The string store takes most of the loading time, and a recognizer needs only hashes.
    return [*(name for name in components if name not in needed), "strings"]


def load_engine(model: Path, wanted: str = "fast") -> Engine:
    if (model / "config.cfg").exists():
        return choose_engine(load_pipeline(model), wanted)
    with needing_the_extra():
        from docmill.enrich.entities.bert_engine import BertEngine
    try:
        return BertEngine(model)
    except (OSError, KeyError) as error:
        raise DocmillError(
            f"The model at {model} needs config.json, vocab.txt and model.safetensors: {error}"
        ) from error


def choose_engine(nlp: Language, wanted: str = "fast") -> Engine:
    if wanted == "fast" and spacy_weights.is_supported(nlp):
        from docmill.enrich.entities.fast_engine import FastEngine  # brings in ONNX

        try:
            if (engine := FastEngine(nlp)).agrees_with_spacy():
                return engine
            log.warning("The fast engine disagrees with spaCy on this model.")
        except Exception:
            log.warning("The fast engine cannot run this model.", exc_info=True)
    return StockEngine(nlp)


def recognize(engine: Engine, texts: Sequence[str]) -> list[list[Mention]]:
    """The mentions in texts of any length, under spaCy's English labels."""
    pieces = [(index, *span) for index, text in enumerate(texts) for span in _pieces(text)]
    results = engine.find(texts[index][start:end] for index, start, end in pieces)
    found: list[list[Mention]] = [[] for _ in texts]
    for (index, shift, _), mentions in zip(pieces, results, strict=True):
        found[index] += [
            _moved(own, shift) if shift or own.label in _ENGLISH_LABELS else own for own in mentions
        ]
    return found


def _moved(mention: Mention, shift: int) -> Mention:
    start, end, label = mention
    return Mention(start + shift, end + shift, _ENGLISH_LABELS.get(label, label))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for run in _LONG_RUN.finditer(text) if _may_have_long_run(text) else ():
        yield from _short_pieces(text, start, run.start() if run["marks"] else run.end())
        start = run.end()
    yield from _short_pieces(text, start, len(text))


def _may_have_long_run(text: str) -> bool:
    """Any run covers one of these stretches. They are far quicker to search than all the text."""
    half = _SHORTEST_RUN // 2
    return any(
        text.find(" ", start, start + half) < 0 for start in range(0, len(text) - half + 1, half)
    )


def _short_pieces(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    while stop - start > _LONGEST_PIECE:
        window = (start + _LONGEST_PIECE // 2, start + _LONGEST_PIECE)
        breaks = (text.rfind(gap, *window) for gap in ("\n", ". ", " "))
        end = next((place + 1 for place in breaks if place >= 0), window[1])
        yield start, end
        start = end
    yield start, stop
