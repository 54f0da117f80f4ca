"""ONNX's protobuf classes without the rest of `onnx`, whose import costs each job half a second.

All use of that library's internals, which is the name of its generated module, is here.
"""

from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any


def _load() -> Any:
    package = find_spec("onnx")
    assert package and package.origin  # it is a dependency
    spec = spec_from_file_location("onnx_ml_pb2", Path(package.origin).with_name("onnx_ml_pb2.py"))
    assert spec and spec.loader
    spec.loader.exec_module(module := module_from_spec(spec))
    return module


messages = _load()
