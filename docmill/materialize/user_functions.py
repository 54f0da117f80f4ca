"""A user's Python functions for mappings, declared as for morph-kgc."""

import runpy
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from docmill.loading import blaming

type Declared = dict[str, tuple[Callable[..., Any], dict[str, str]]]


@cache
def declared_in(path: Path) -> Declared:
    """By IRI: each function that the file marks with `@udf`, and its parameters' IRIs."""
    declared: Declared = {}

    def udf(fun_id: str, **parameters: str) -> Callable[[Any], Any]:
        return lambda function: declared.setdefault(fun_id, (function, parameters))[0]

    with blaming(f"The functions in {path}"), redirect_stdout(sys.stderr):
        runpy.run_path(str(path), {"udf": udf})
    return declared
