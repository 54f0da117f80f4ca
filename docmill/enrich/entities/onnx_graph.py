"""Build and run small float32 graphs on ONNX Runtime."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

Matrix = NDArray[np.float32]
INPUT = "input"
_TO_THE_END = 2**62


class Graph:
    """A graph from one matrix to another. A step takes and returns the name of a value."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def step(self, operator: str, *operands: str | ArrayLike, **attributes: Any) -> str:
        names = [name if isinstance(name, str) else self._constant(name) for name in operands]
        result = f"step{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def rows(self, value: str, start: int, stop: int = _TO_THE_END) -> str:
        return self.step("Slice", value, [start], [stop], [0])

    def affine(self, value: str, weights: NDArray[Any], bias: NDArray[Any]) -> str:
        """`weights` is (output, input), as thinc stores it."""
        return self.step("Gemm", value, weights.T, bias)

    def maxout(self, value: str, weights: NDArray[Any], bias: NDArray[Any]) -> str:
        """`weights` is (output, piece, input)."""
        pieces = range(weights.shape[1])
        return self.step("Max", *(self.affine(value, weights[:, p], bias[:, p]) for p in pieces))

    def compile(self, output: str) -> Callable[[Matrix], Matrix]:
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])]
            for name in (INPUT, output)
        )
        graph = helper.make_graph(self._nodes, "entities", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, ir_version=9, opset_imports=opsets)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # a job has one core
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        return lambda matrix: session.run(None, {INPUT: matrix})[0]

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        if array.dtype != np.int8:
            array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
