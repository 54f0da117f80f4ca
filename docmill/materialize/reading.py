"""Read a mapping in either syntax."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docmill.materialize.rml import read_rml
from docmill.materialize.rules import Mapping
from docmill.materialize.yarrrml import read_yarrrml

_TURTLE_SUFFIXES = (".ttl", ".rml", ".n3", ".nt")


def read_mapping(path: Path, base_iri: str, function_files: Sequence[Path] = ()) -> Mapping:
    """`$(_base_iri)` is defined in all YARRRML."""
    is_rml = path.suffix.lower() in _TURTLE_SUFFIXES
    mapping = read_rml(path) if is_rml else read_yarrrml(path, {"base_iri": base_iri})
    return replace(mapping, function_files=tuple(function_files))
