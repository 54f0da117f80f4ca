"""Read the weights out of a spaCy `ner` component. All use of spaCy's internals is here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import NORM
from spacy.language import Language
from spacy.tokens import Doc

from docmill.enrich.entities.vector_rows import VectorRows

type Array = NDArray[Any]

_ARCHITECTURES = [
    "spacy.TransitionBasedParser.v2",
    "spacy.Tok2Vec.v2",
    "spacy.MultiHashEmbed.v2",
    "spacy.MaxoutWindowEncoder.v2",
]
# Attributes that follow from a token's spelling and norm, so that a word type has one embedding.
LEXICAL = {"ORTH", "NORM", "LOWER", "PREFIX", "SUFFIX", "SHAPE", "IS_SPACE"}


@dataclass
class WindowLayer:
    weights: Array
    bias: Array
    gain: Array
    shift: Array


@dataclass
class NerWeights:
    embed: Callable[[Array], Array]  # rows of (ORTH, NORM) to their vectors
    width: int
    layers: list[WindowLayer]
    # The parser looks at three tokens: the current one, the entity's first, and the previous one.
    feature_weights: Array  # (feature, hidden, piece, width)
    feature_bias: Array  # (feature, hidden, piece)
    absent_feature: Array  # (feature, hidden, piece): stands for a token that is not there
    hidden_bias: Array
    moves: list[str]
    move_weights: Array
    move_bias: Array


def load_vectors(nlp: Language, model: Path) -> None:
    """For a pipeline that only looks words up, and never adds one."""
    vectors: Any = nlp.vocab.vectors
    vectors.from_disk(model / "vocab", exclude=["strings", "key2row"])
    vectors.key2row = VectorRows(model / "vocab/key2row")


def is_supported(nlp: Language) -> bool:
    """Whether the pipeline is one greedy CNN recognizer with an encoder of its own."""
    if nlp.pipe_names != ["ner"]:
        return False
    ner: Any = nlp.get_pipe("ner")
    try:
        parser = nlp.config.interpolate()["components"]["ner"]["model"]
        tok2vec = parser["tok2vec"]
        parts = [parser, tok2vec, tok2vec["embed"], tok2vec["encode"]]
        return (
            [part["@architectures"] for part in parts] == _ARCHITECTURES
            and parser["state_type"] == "ner"
            and parser["use_upper"]
            and parser["maxout_pieces"] == 2
            and not parser["extra_state_tokens"]
            and tok2vec["encode"]["window_size"] == 1
            and set(tok2vec["embed"]["attrs"]) <= LEXICAL
            and ner.cfg["beam_width"] == 1
            and not ner.model.attrs["unseen_classes"]
        )
    except KeyError:
        return False


def read_weights(nlp: Language) -> NerWeights:
    ner: Any = nlp.get_pipe("ner")
    tok2vec, _, projection = ner.model.get_ref("tok2vec").layers
    lower, upper = ner.model.get_ref("lower"), ner.model.get_ref("upper")
    nodes = list(tok2vec.get_ref("encode").walk(order="dfs_pre"))
    maxouts = [node for node in nodes if node.name == "maxout"]
    norms = [node for node in nodes if node.name == "layernorm"]

    def embed(types: Array) -> Array:
        words: Any = Doc(
            nlp.vocab, words=[nlp.vocab.strings[orth] for orth in types[:, 0].tolist()]
        )
        words.from_array([NORM], np.ascontiguousarray(types[:, 1]))
        return np.asarray(tok2vec.get_ref("embed").predict([words])[0])

    # Nothing non-linear stands between the projection and the features, so they fold into one.
    features = lower.get_param("W").astype(np.float64)
    return NerWeights(
        embed=embed,
        width=projection.get_dim("nI"),
        layers=[
            WindowLayer(m.get_param("W"), m.get_param("b"), n.get_param("G"), n.get_param("b"))
            for m, n in zip(maxouts, norms, strict=True)
        ],
        feature_weights=features @ projection.get_param("W"),
        feature_bias=features @ projection.get_param("b"),
        absent_feature=lower.get_param("pad")[0],
        hidden_bias=lower.get_param("b"),
        moves=[ner.moves.get_class_name(move) for move in range(ner.moves.n_moves)],
        move_weights=upper.get_param("W"),
        move_bias=upper.get_param("b"),
    )


def stock_vectors(nlp: Language, doc: Doc) -> Array:
    """What spaCy's own encoder makes of a document, to compare with."""
    ner: Any = nlp.get_pipe("ner")
    return np.asarray(ner.model.get_ref("tok2vec").layers[0].predict([doc])[0])
