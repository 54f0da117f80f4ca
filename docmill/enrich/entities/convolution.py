"""spaCy's window layers, with three eighths of the multiplications.

The first layer sees only word types, so its products are worked out once for each type. The others
are Winograd convolutions: four neighbouring outputs come from six products in place of twelve.
Rounding depends on a row's place in its group of four, so callers must align their texts.
"""

from collections.abc import Sequence

import numpy as np

from docmill.enrich.entities.onnx_graph import INPUT, TO_THE_END, Graph, Matrix
from docmill.enrich.entities.spacy_weights import Array, WindowLayer

GROUP = 4
TILE = 1024  # the most vectors made at a time; more would not stay in the CPU's cache
_WINDOW = 3
_SPAN = GROUP + _WINDOW - 1
_POINTS = [0, 3 / 2, -3 / 2, 2 / 3, -2 / 3]  # with these, it is as exact as the plain sum


def _powers(count: int) -> Array:
    """Evaluates a polynomial at each point, and at infinity."""
    return np.vstack([np.vander(_POINTS, count, increasing=True), np.eye(count)[-1]])


class Convolution:
    def __init__(self, layers: Sequence[WindowLayer], width: int) -> None:
        first, *others = layers
        self.reach = len(layers)  # how many neighbours on each side a vector depends on
        self.rows_lost = _WINDOW - 1 + GROUP * len(others)
        self._width, self._pieces = width, first.weights.shape[1]
        self._entry_rows = _WINDOW * self._pieces + 1

        graph = Graph()
        taps = first.weights.reshape(width, self._pieces, _WINDOW, width).transpose(2, 1, 0, 3)
        bias = np.zeros(taps.shape[:-1])
        bias[0] = first.bias.T
        products = graph.affine(INPUT, taps.reshape(-1, width), bias.ravel())
        self._entries = graph.compile(graph.step("Concat", products, INPUT, axis=1))

        graph = Graph()
        value = self._look_up(graph, first)
        value = graph.step("Transpose", self._shaped(graph, value, -1, GROUP), perm=[1, 0, 2])
        for layer in others:
            value = self._convolve(graph, value, layer)
        in_order = graph.step("Transpose", value, perm=[1, 0, 2])
        self._run = graph.compile(self._shaped(graph, in_order, -1))

    def entries(self, embeddings: Matrix) -> Matrix:
        """Each type's row of the table: its products for each tap and piece, and its embedding."""
        return self._entries(embeddings)

    def __call__(self, table: Matrix, rows: Array) -> Matrix:
        """Output row i belongs to `rows[i + reach]`."""
        return self._run(table.reshape(-1, self._width), starts=rows * self._entry_rows)

    def _look_up(self, graph: Graph, layer: WindowLayer) -> str:
        starts = graph.positions("starts")

        def part(tap: int, number: int) -> str:
            neighbours = graph.rows(starts, tap, tap + 1 - _WINDOW or TO_THE_END)
            return graph.step("Gather", INPUT, graph.step("Add", neighbours, number))

        pieces = [
            graph.step("Sum", *(part(tap, tap * self._pieces + piece) for tap in range(_WINDOW)))
            for piece in range(self._pieces)
        ]
        return _finish(graph, pieces, part(1, self._entry_rows - 1), layer)

    def _convolve(self, graph: Graph, value: str, layer: WindowLayer) -> str:
        """Values are laid out as (place in the group, group, width). One group is lost."""

        def mixed(matrix: Array, value: str, bias: Array | None = None) -> str:
            operands = [graph.step("Reshape", value, [_SPAN, -1])]
            if bias is not None:  # a separate Add would take as long as the product
                for_all_groups = np.tile(bias, (TILE + self.rows_lost) // GROUP)
                length = graph.step("Shape", operands[0], start=1)
                operands.append(graph.step("Slice", for_all_groups, [0], length))
            return self._shaped(graph, graph.step("Gemm", matrix, *operands), len(matrix), -1)

        own = graph.step("Slice", value, [0], [-1], [1])
        following = graph.step("Slice", value, [0, 1], [_SPAN - GROUP, TO_THE_END], [0, 1])
        spans = graph.step("Concat", own, following, axis=0)
        inputs = mixed(np.linalg.inv(_powers(_SPAN)).T.round(12), spans)  # zeros must be exact
        taps = layer.weights.reshape(self._width, -1, _WINDOW, self._width)
        kernels = np.einsum("st,opti->psio", _powers(_WINDOW), taps)
        pieces = [
            mixed(_powers(GROUP).T, graph.step("MatMul", inputs, kernel), bias)
            for kernel, bias in zip(kernels, layer.bias.T, strict=True)
        ]
        return _finish(graph, pieces, graph.rows(spans, 1, -1), layer)

    def _shaped(self, graph: Graph, value: str, *shape: int) -> str:
        return graph.step("Reshape", value, [*shape, self._width])


def _finish(graph: Graph, pieces: list[str], residual: str, layer: WindowLayer) -> str:
    largest = graph.step("Max", *pieces)
    normal = graph.step("LayerNormalization", largest, layer.gain, layer.shift, epsilon=1e-8)
    return graph.step("Add", residual, normal)
