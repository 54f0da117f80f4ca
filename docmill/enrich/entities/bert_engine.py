"""A BERT token classifier from Hugging Face, run on ONNX Runtime with 8-bit weights."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.onnx_graph import INPUT, Graph
from docmill.enrich.entities.word_pieces import Word, WordPieces
from docmill.errors import DocmillError

_WINDOW = 126  # pieces, besides the opening and closing marks
_LARGEST_WEIGHT = 63  # with a full 8 bits, products overflow on CPUs that lack VNNI


class BertEngine:
    name = "bert"

    def __init__(self, model: Path) -> None:
        config = json.loads((model / "config.json").read_bytes())
        if (
            config.get("architectures") != ["BertForTokenClassification"]
            or config.get("hidden_act", "gelu") != "gelu"
        ):
            raise DocmillError(
                f"The model at {model} is a {config.get('architectures')}, "
                "and only BertForTokenClassification is supported."
            )
        self._labels = [
            config["id2label"][str(number)] for number in range(len(config["id2label"]))
        ]
        self._tokenizer = WordPieces(model)
        weights = {
            name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): own
            for name, own in load_file(model / "model.safetensors").items()
        }
        self._pieces, self._positions, segments = (
            weights[f"embeddings.{kind}_embeddings.weight"].astype(np.float32)
            for kind in ("word", "position", "token_type")
        )
        self._positions += segments[0]
        self._score = _Network(config, weights).compile()

    def find(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        for text in texts:
            mentions: list[Mention] = []
            # One window in each call, so that the rounding cannot depend on other texts.
            for window in _windows(text, self._tokenizer.words(text)):
                mentions += _mentions(window, self._tags(window))
            yield mentions

    def _tags(self, window: list[Word]) -> list[str]:
        """A word has the tag of its first piece."""
        pieces = [
            self._tokenizer.opening,
            *(piece for word in window for piece in word.pieces),
            self._tokenizer.closing,
        ]
        best = self._score(self._pieces[pieces] + self._positions[: len(pieces)]).argmax(axis=1)
        firsts = np.cumsum([1, *(len(word.pieces) for word in window[:-1])])
        return [self._labels[number] for number in best[firsts]]


def _windows(text: str, words: Iterable[Word]) -> Iterator[list[Word]]:
    """As many whole sentences as fit, or else as many words."""
    window: list[Word] = []
    size = sentences_end = 0
    for word in words:
        if window and _ends_sentence(text, window, word):
            sentences_end = len(window)
        while size + len(word.pieces) > _WINDOW:
            cut, sentences_end = sentences_end or len(window), 0
            yield window[:cut]
            window = window[cut:]
            size = sum(len(own.pieces) for own in window)
        window.append(word)
        size += len(word.pieces)
    if window:
        yield window


def _ends_sentence(text: str, window: list[Word], following: Word) -> bool:
    last, gap = window[-1], text[window[-1].end : following.start]
    after_initial = len(window) > 1 and window[-2].end - window[-2].start < 3  # J. Smith, St. Louis
    return "\n" in gap or (bool(gap) and text[last.start] in ".!?" and not after_initial)


def _mentions(words: list[Word], tags: list[str]) -> list[Mention]:
    mentions: list[Mention] = []
    previous = ""
    for word, tag in zip(words, tags, strict=True):
        position, _, label = (
            tag.partition("-") if tag[1:2] == "-" else ("I", "", "" if tag == "O" else tag)
        )
        if label and label == previous and (position in "IEL" or word.start == mentions[-1].end):
            mentions[-1] = mentions[-1]._replace(end=word.end)
        elif label:
            mentions.append(Mention(word.start, word.end, label))
        previous = label
    return mentions


class _Network:
    """From summed embeddings to each piece's scores."""

    def __init__(self, config: dict[str, Any], weights: dict[str, Any]) -> None:
        self._config, self._weights, self._graph = config, weights, Graph()

    def compile(self) -> Any:
        value = self._normalize(INPUT, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            value = self._add(
                value, self._attend(value, f"{layer}.attention.self"), f"{layer}.attention.output"
            )
            wide = self._graph.step("Gelu", self._dense(value, f"{layer}.intermediate.dense"))
            value = self._add(value, wide, f"{layer}.output")
        return self._graph.compile(self._graph.affine(value, *self._pair("classifier")))

    def _attend(self, value: str, name: str) -> str:
        step = self._graph.step
        width, heads = self._config["hidden_size"], self._config["num_attention_heads"]
        query, key, content = (
            step(
                "Transpose",
                step("Reshape", self._dense(value, f"{name}.{part}"), [-1, heads, width // heads]),
                perm=order,
            )
            for part, order in (("query", [1, 0, 2]), ("key", [1, 2, 0]), ("value", [1, 0, 2]))
        )
        shares = step("Softmax", step("Mul", step("MatMul", query, key), (width // heads) ** -0.5))
        return step(
            "Reshape",
            step("Transpose", step("MatMul", shares, content), perm=[1, 0, 2]),
            [-1, width],
        )

    def _add(self, value: str, change: str, name: str) -> str:
        return self._normalize(
            self._graph.step("Add", value, self._dense(change, f"{name}.dense")), name
        )

    def _normalize(self, value: str, name: str) -> str:
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self._graph.step(
            "LayerNormalization", value, *self._pair(f"{name}.LayerNorm"), epsilon=epsilon
        )

    def _dense(self, value: str, name: str) -> str:
        weights, bias = self._pair(name)
        scales = np.maximum(np.abs(weights).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        rounded, zeros = np.rint(weights.T / scales).astype(np.int8), np.zeros(len(scales), np.int8)
        return self._graph.step(
            "DynamicQuantizeMatMul", value, rounded, scales, zeros, bias, domain="com.microsoft"
        )

    def _pair(self, name: str) -> tuple[Any, Any]:
        return self._weights[f"{name}.weight"].astype(np.float32), self._weights[f"{name}.bias"]
