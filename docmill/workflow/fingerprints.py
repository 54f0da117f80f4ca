"""Hashes of all that a stage's output depends on besides its input files."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from docmill.digests import digest, file_digest

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = {
    "fetch": ["protego", "warcio"],
    "convert": (
        "lxml resiliparse trafilatura htmldate saxonche pypdfium2 openpyxl ijson "
        "markdown-it-py mwparserfromhell regex warcio chardet"
    ).split(),
    "enrich": ["spacy", "onnxruntime", "resiliparse", "trafilatura", "lxml"],
    "materialize": ["lxml", "resiliparse", "morph-kgc", "saxonche", "jsonpath-rfc9535"],
    "validate": ["pyshacl", "rdflib"],
}


def fingerprint(stage: str, settings: object, files: Iterable[Path]) -> str:
    return digest(_code(stage), repr(settings), *map(file_digest, files))


def page_fingerprint(datasets: Iterable[str]) -> str:
    return fingerprint("report", list(datasets), sorted(_PACKAGE.glob("report/page/templates/*")))


@cache
def library_versions() -> dict[str, str]:
    names = {"snakemake", *(name for own in _LIBRARIES.values() for name in own)}
    return {name: version(name) for name in sorted(names)}


@cache
def _code(stage: str) -> str:
    modules = [
        *sorted(_PACKAGE.glob("*.py")),
        *sorted((_PACKAGE / "isolation").glob("*.py")),
        *sorted((_PACKAGE / stage).rglob("*.py")),
        *sorted((_PACKAGE / stage).rglob("*.xsl")),
    ]
    return digest(*map(file_digest, modules), *map(version, _LIBRARIES.get(stage, [])))
