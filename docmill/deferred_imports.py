"""Import a library without the parts that docmill does not call. Every job pays for its imports."""

import gc
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from types import ModuleType
from typing import Any


@contextmanager
def deferring(*functions: str) -> Iterator[None]:
    """Each is MODULE:NAME. Meanwhile, importing it gives one that loads the module if called."""
    stand_ins = {
        module: _stand_in(module, name)
        for module, name in (function.split(":") for function in functions)
        if module not in sys.modules
    }
    sys.modules.update(stand_ins)
    collects = gc.isenabled()
    gc.disable()  # an import leaves no garbage, and looking for it takes a fifth of the time
    try:
        yield
    finally:
        if collects:
            gc.enable()
        for module in stand_ins:
            del sys.modules[module]
    for library in {module.partition(".")[0] for module in stand_ins}:
        vars(sys.modules[library]).setdefault("__getattr__", partial(_part_of, library))


def _part_of(library: str, name: str) -> ModuleType:
    """A user's code may expect `spacy.cli` to be there after `import spacy`."""
    if not name.startswith("_") and find_spec(f"{library}.{name}"):
        return importlib.import_module(f"{library}.{name}")
    raise AttributeError(f"module '{library}' has no attribute '{name}'")


def _stand_in(module: str, name: str) -> ModuleType:
    def call(*arguments: Any, **keywords: Any) -> Any:
        return getattr(importlib.import_module(module), name)(*arguments, **keywords)

    stand_in = ModuleType(module)
    setattr(stand_in, name, call)
    return stand_in
