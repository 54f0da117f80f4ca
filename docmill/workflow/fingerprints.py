"""Hashes of all that a stage's output depends on besides its input files.

As a rule's `params`, they make Snakemake rerun a stage when, and only when, one of these changes.
"""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from docmill.digests import digest, file_digest

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = {
    "convert": ["lxml", "resiliparse", "trafilatura", "htmldate"],
    "enrich": ["spacy", "onnxruntime"],
    "materialize": ["lxml", "resiliparse", "morph-kgc", "python-dateutil"],
    "validate": ["pyshacl", "rdflib"],
}


def fingerprint(stage: str, *settings: object, files: Iterable[Path] = ()) -> str:
    return digest(_code(stage), repr(settings), *map(file_digest, files))


@cache
def _code(stage: str) -> str:
    modules = [*sorted(_PACKAGE.glob("*.py")), *sorted((_PACKAGE / stage).rglob("*.py"))]
    return digest(*map(file_digest, modules), *map(version, _LIBRARIES.get(stage, [])))
