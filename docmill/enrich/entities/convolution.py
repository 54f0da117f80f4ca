"""spaCy's window layers as Winograd convolutions, which take half the multiplications.

Four neighbouring outputs come from six products in place of twelve.
Rounding depends on a row's place in its group of four, so callers must align their texts.
"""

from collections.abc import Callable, Sequence

import numpy as np

from docmill.enrich.entities.onnx_graph import INPUT, TO_THE_END, Graph, Matrix
from docmill.enrich.entities.spacy_weights import Array, WindowLayer

GROUP = 4
_WINDOW = 3
_SPAN = GROUP + _WINDOW - 1
_POINTS = [0, 3 / 2, -3 / 2, 2 / 3, -2 / 3]  # with these, it is as exact as the plain sum


def _powers(count: int) -> Array:
    """Evaluates a polynomial at each point, and at infinity."""
    return np.vstack([np.vander(_POINTS, count, increasing=True), np.eye(count)[-1]])


def compile_layers(layers: Sequence[WindowLayer], width: int) -> Callable[[Matrix], Matrix]:
    """Output row i belongs to input row i + len(layers). Each layer gives one group less."""
    graph = Graph()
    of_inputs = np.linalg.inv(_powers(_SPAN)).T.round(12)  # its zeros must be exact
    to_outputs = _powers(GROUP).T

    def shaped(value: str, *shape: int) -> str:
        return graph.step("Reshape", value, shape)

    def mixed(matrix: Array, value: str) -> str:
        product = graph.step("MatMul", matrix, shaped(value, _SPAN, -1))
        return shaped(product, len(matrix), -1, width)

    # Values are laid out as (place in the group, group, width).
    value = graph.step("Transpose", shaped(INPUT, -1, GROUP, width), perm=[1, 0, 2])
    for layer in layers:
        own = graph.step("Slice", value, [0], [-1], [1])
        following = graph.step("Slice", value, [0, 1], [_SPAN - GROUP, TO_THE_END], [0, 1])
        spans = graph.step("Concat", own, following, axis=0)
        inputs = mixed(of_inputs, spans)
        taps = layer.weights.reshape(width, -1, _WINDOW, width)
        kernels = np.einsum("st,opti->psio", _powers(_WINDOW), taps)
        pieces = [
            graph.step("Add", mixed(to_outputs, graph.step("MatMul", inputs, kernel)), bias)
            for kernel, bias in zip(kernels, layer.bias.T, strict=True)
        ]
        largest = graph.step("Max", *pieces)
        normal = graph.step("LayerNormalization", largest, layer.gain, layer.shift, epsilon=1e-8)
        value = graph.step("Add", graph.rows(spans, 1, -1), normal)
    return graph.compile(shaped(graph.step("Transpose", value, perm=[1, 0, 2]), -1, width))
