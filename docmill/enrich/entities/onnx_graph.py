"""Build and run small float32 graphs on ONNX Runtime."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray

from docmill.enrich.entities.onnx_messages import messages

type Matrix = NDArray[np.float32]
INPUT = "input"
TO_THE_END = 2**62
_OPERATOR_SETS = [{"domain": "", "version": 20}, {"domain": "com.microsoft", "version": 1}]
_TYPES = {
    "float32": messages.TensorProto.FLOAT,
    "int8": messages.TensorProto.INT8,
    "int64": messages.TensorProto.INT64,
}
_ATTRIBUTES = {float: ("FLOAT", "f"), int: ("INT", "i"), list: ("INTS", "ints")}


class Graph:
    """A graph from one matrix to another. A step takes and returns the name of a value."""

    def __init__(self) -> None:
        self.model = messages.ModelProto(ir_version=9, opset_import=_OPERATOR_SETS)
        self._graph = self.model.graph
        self._graph.name = "entities"

    def step(
        self, operator: str, *operands: str | ArrayLike, domain: str = "", **attributes: Any
    ) -> str:
        names = [name if isinstance(name, str) else self._constant(name) for name in operands]
        result = f"step{len(self._graph.node)}"
        node = self._graph.node.add(op_type=operator, domain=domain, input=names, output=[result])
        for name, value in attributes.items():
            kind, field = _ATTRIBUTES[type(value)]
            node.attribute.add(name=name, type=kind, **{field: value})
        return result

    def rows(self, value: str, start: int, stop: int = TO_THE_END) -> str:
        return self.step("Slice", value, [start], [stop], [0])

    def affine(self, value: str, weights: NDArray[Any], bias: NDArray[Any]) -> str:
        """`weights` is (output, input), as thinc stores it."""
        return self.step("Gemm", value, weights.T, bias)

    def maxout(self, value: str, weights: NDArray[Any], bias: NDArray[Any]) -> str:
        """`weights` is (output, piece, input)."""
        pieces = range(weights.shape[1])
        return self.step("Max", *(self.affine(value, weights[:, p], bias[:, p]) for p in pieces))

    def positions(self, name: str) -> str:
        """A further input, of integers. The compiled graph takes it as a keyword."""
        self._graph.input.add(name=name, type={"tensor_type": {"elem_type": _TYPES["int64"]}})
        return name

    def compile(self, output: str) -> Callable[..., Matrix]:
        matrix = {"tensor_type": {"elem_type": _TYPES["float32"], "shape": {"dim": [{}, {}]}}}
        self._graph.input.add(name=INPUT, type=matrix)
        self._graph.output.add(name=output, type=matrix)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # a job has one core
        session = onnxruntime.InferenceSession(
            self.model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        return lambda matrix, **positions: session.run(None, {INPUT: matrix, **positions})[0]

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        if array.dtype != np.int8:
            array = array.astype("<f4" if array.dtype.kind == "f" else "<i8")
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=_TYPES[array.dtype.name],
            raw_data=array.tobytes(),
        )
        return name
