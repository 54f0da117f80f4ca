"""Tokens to vectors in context: spaCy's CNN, with each word type embedded only once."""

import numpy as np

from docmill.enrich.entities.convolution import GROUP, TILE, Convolution
from docmill.enrich.entities.onnx_graph import Matrix
from docmill.enrich.entities.spacy_weights import Array, NerWeights

_PADDING = 0  # the row of the type table for an embedding of zeros
_MIX = np.uint64(0x9E3779B97F4A7C15)  # makes one key of two hashes


class Encoder:
    def __init__(self, weights: NerWeights, max_types: int = 50_000) -> None:
        self._embed = weights.embed
        self._max_types = max_types
        self._row_of_type: dict[int, int] = {}
        self._width = weights.width
        self._convolve = Convolution(weights.layers, weights.width)
        self._table = self._convolve.entries(np.zeros((1, weights.width), np.float32))

    def encode(self, types: Array, lengths: Array) -> Matrix:
        """Encode texts that lie end to end. `types` has a token's (ORTH, NORM) in each row."""
        reach, lost = self._convolve.reach, self._convolve.rows_lost
        # As in thinc, rows of padding keep texts apart. There are enough of them, and each text
        # starts a group, so that no bit of a text's vectors depends on its neighbours.
        room = -(-lengths // GROUP) * GROUP + GROUP * max(reach - 1, 1)
        shifts = (np.cumsum(room) - room) - (np.cumsum(lengths) - lengths)
        places = np.arange(len(types)) + np.repeat(shifts, lengths)
        total = room.sum()
        rows = np.full(total + lost, _PADDING)
        rows[places + reach] = self._rows_of(types)
        vectors = np.empty((total, self._width), np.float32)
        for start in range(0, total, TILE):
            stop = start + TILE
            vectors[start:stop] = self._convolve(self._table, rows[start : stop + lost])
        return np.asarray(vectors[places])

    def _rows_of(self, types: Array) -> Array:
        if len(self._row_of_type) > self._max_types:
            self._row_of_type.clear()
        keys = types[:, 0] * _MIX + types[:, 1]
        distinct, of_token = np.unique(keys, return_inverse=True)
        rows = np.array([self._row_of_type.get(key, _PADDING) for key in distinct.tolist()])
        if len(unseen := np.flatnonzero(rows == _PADDING)):
            start = len(self._row_of_type) + 1
            stop = start + len(unseen)
            if stop > len(self._table):  # memory that is never written costs nothing
                old, room = self._table, stop + self._max_types
                self._table = np.empty((room, old.shape[1]), np.float32)
                self._table[:start] = old[:start]
            a_token = np.empty(len(distinct), np.intp)  # `return_index` would sort more slowly
            a_token[of_token] = np.arange(len(keys))
            new_types, new_entries = types[a_token[unseen]], self._table[start:stop]
            for first in range(0, len(unseen), TILE):  # making entries takes ten times their room
                tile = slice(first, first + TILE)
                new_entries[tile] = self._convolve.entries(self._embed(new_types[tile]))
            rows[unseen] = np.arange(start, stop)
            self._row_of_type.update(
                zip(distinct[unseen].tolist(), range(start, stop), strict=True)
            )
        return rows[of_token]
