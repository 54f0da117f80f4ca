"""Vectors to entities: the outcome of spaCy's greedy parse, worked out for all tokens at once.

With no entity open, the parser's move (Out, Begin or Unit) depends on the current token alone. So
every token is scored as if none were open, every Begin is grown until the parser would say Last,
and the candidates that start inside an earlier entity are dropped.
"""

from collections.abc import Iterator

import numpy as np

from docmill.enrich.entities.onnx_graph import INPUT, Graph, Matrix
from docmill.enrich.entities.spacy_weights import Array, NerWeights

_BLOCK = 1024  # tokens scored at a time


class Decoder:
    def __init__(self, weights: NerWeights) -> None:
        moves = weights.moves
        # spaCy also has a Unit move with no label, which is never valid.
        opening = [
            i for i, move in enumerate(moves) if move == "O" or (move[0] in "BU" and move[2:])
        ]
        self._labels = [moves[i][2:] for i in opening]
        self._begins = np.array([moves[i][0] == "B" for i in opening])
        self._out = self._labels.index("")

        graph = Graph()
        bias = (
            weights.hidden_bias + weights.feature_bias[0] + weights.absent_feature[1:].sum(axis=0)
        )
        hidden = graph.maxout(INPUT, weights.feature_weights[0], bias)
        self._score_openings = graph.compile(
            graph.affine(hidden, weights.move_weights[opening], weights.move_bias[opening])
        )

        inside, last = (
            [moves.index(f"{move}-{label}") if label else 0 for label in self._labels]
            for move in "IL"
        )
        graph = Graph()
        bias = weights.hidden_bias + weights.feature_bias.sum(axis=0)
        hidden = graph.maxout(INPUT, np.concatenate(weights.feature_weights, axis=-1), bias)
        self._score_inside_over_last = graph.compile(
            graph.affine(
                hidden,
                weights.move_weights[inside] - weights.move_weights[last],
                weights.move_bias[inside] - weights.move_bias[last],
            )
        )

    def decode(
        self, vectors: Matrix, is_space: Array, is_final: Array
    ) -> Iterator[tuple[int, int, str]]:
        """Each entity's first token, last token and label. None runs past a final token."""
        moves = self._opening_moves(vectors, is_final)
        moves[is_space] = self._out
        firsts = np.flatnonzero(moves != self._out)
        moves = moves[firsts]
        lasts = self._grow(vectors, firsts, moves, is_final)
        taken = -1
        for first, last, move in zip(firsts.tolist(), lasts.tolist(), moves.tolist(), strict=True):
            if first > taken:
                taken = last
                yield first, last, self._labels[move]

    def _opening_moves(self, vectors: Matrix, is_final: Array) -> Array:
        moves = np.empty(len(vectors), np.intp)
        for start in range(0, len(vectors), _BLOCK):
            block = slice(start, start + _BLOCK)
            scores = self._score_openings(vectors[block])
            scores[np.ix_(is_final[block], self._begins)] = -np.inf
            moves[block] = scores.argmax(axis=1)
        return moves

    def _grow(self, vectors: Matrix, firsts: Array, moves: Array, is_final: Array) -> Array:
        lasts = firsts.copy()
        growing = np.flatnonzero(self._begins[moves])
        while True:
            lasts[growing] += 1
            growing = growing[~is_final[lasts[growing]]]
            if not len(growing):
                return lasts
            current = lasts[growing]
            features = [vectors[current], vectors[firsts[growing]], vectors[current - 1]]
            margins = self._score_inside_over_last(np.concatenate(features, axis=1))
            growing = growing[margins[np.arange(len(growing)), moves[growing]] >= 0]
