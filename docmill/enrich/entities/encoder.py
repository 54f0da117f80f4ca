"""Tokens to vectors in context: spaCy's CNN, with each word type embedded only once."""

import numpy as np

from docmill.enrich.entities.convolution import GROUP, compile_layers
from docmill.enrich.entities.onnx_graph import Matrix
from docmill.enrich.entities.spacy_weights import Array, NerWeights

_TILE = 512  # rows encoded at a time; more would not stay in the CPU's cache
_PADDING = 0  # the row of the type table that holds zeros
_MIX = np.uint64(0x9E3779B97F4A7C15)  # makes one key of two hashes


class Encoder:
    def __init__(self, weights: NerWeights, max_types: int = 200_000) -> None:
        self._embed = weights.embed
        self._max_types = max_types
        self._row_of_type: dict[int, int] = {}
        self._embeddings = np.zeros((1, weights.width), np.float32)
        self._reach = len(weights.layers)  # how many neighbours on each side a vector depends on
        self._convolve = compile_layers(weights.layers, weights.width)

    def encode(self, types: Array, lengths: Array) -> Matrix:
        """Encode texts that lie end to end. `types` has a token's (ORTH, NORM) in each row."""
        reach, lost = self._reach, GROUP * self._reach
        stride = _TILE - lost
        # As in thinc, rows of padding keep texts apart. There are enough of them, and each text
        # starts a group, so that no bit of a text's vectors depends on its neighbours.
        room = -(-lengths // GROUP) * GROUP + max(lost - GROUP, GROUP)
        shifts = (np.cumsum(room) - room) - (np.cumsum(lengths) - lengths)
        places = np.arange(len(types)) + np.repeat(shifts, lengths)
        total = (places[-1] // stride + 1) * stride
        rows = np.full(total + lost, _PADDING)
        rows[places + reach] = self._rows_of(types)
        vectors = np.empty((total, self._embeddings.shape[1]), np.float32)
        for start in range(0, total, stride):
            tile = self._embeddings.take(rows[start : start + _TILE], axis=0)
            vectors[start : start + stride] = self._convolve(tile)
        return np.asarray(vectors[places])

    def _rows_of(self, types: Array) -> Array:
        if len(self._row_of_type) > self._max_types:
            self._row_of_type.clear()
        keys = types[:, 0] * _MIX + types[:, 1]
        distinct, first_token, of_token = np.unique(keys, return_index=True, return_inverse=True)
        rows = np.array([self._row_of_type.get(key, _PADDING) for key in distinct.tolist()])
        if len(unseen := np.flatnonzero(rows == _PADDING)):
            start = len(self._row_of_type) + 1
            stop = start + len(unseen)
            if stop > len(self._embeddings):
                self._embeddings = np.pad(self._embeddings, ((0, stop), (0, 0)))
            self._embeddings[start:stop] = self._embed(types[first_token[unseen]])
            rows[unseen] = np.arange(start, stop)
            self._row_of_type.update(
                zip(distinct[unseen].tolist(), range(start, stop), strict=True)
            )
        return rows[of_token]
