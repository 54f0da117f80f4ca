"""Make a source from what a mapping says of it."""

from pathlib import Path

from docmill.errors import suggestion
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.rules import DOCUMENT, XHTML, Formulation, Reference, Source

_BY_SUFFIX = {"csv": "csv", "tsv": "csv", "json": "jsonpath", "jsonl": "jsonpath"}
_WHOLE = {Formulation.XPATH: "/*", Formulation.JSONPATH: "$", Formulation.CSV: ""}


def make_source(
    access: str,
    formulation: str,
    iterator: Reference,
    mapping: Path,
    delimiter: str = "",
    encoding: str = "",
) -> Source:
    """A file is looked for beside the mapping, and then in the working directory."""
    named = formulation.lower() or _BY_SUFFIX.get(access.rpartition(".")[2].lower(), "xpath")
    if named not in list(Formulation):
        advice = suggestion(named, Formulation)
        raise MappingProblem(iterator, f"sources cannot be read as '{formulation}'. {advice}")
    kind = Formulation(named)
    iterator = Reference(iterator.path or _WHOLE[kind], iterator.line)
    if access in (DOCUMENT, XHTML):
        if kind is not Formulation.XPATH:
            raise MappingProblem(iterator, f"{access} is read with xpath, not {kind}.")
        return Source(access, iterator)
    if len(delimiter) > 1:
        raise MappingProblem(iterator, "the delimiter must be one character.")
    for path in (mapping.parent / access, Path(access)):
        if path.is_file():
            return Source(access, iterator, kind, path, delimiter, encoding)
    raise MappingProblem(
        iterator,
        f"the source '{access}' is not {DOCUMENT}, {XHTML}, or a file beside the mapping or in "
        "the working directory.",
    )
