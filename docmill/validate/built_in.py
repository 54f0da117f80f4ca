"""The shapes that come with docmill. rdflib is loaded only once their text is asked for."""

import re
from collections.abc import Iterator
from pathlib import Path

from docmill.errors import DocmillError, suggestion

NAMESPACE = "urn:docmill:shapes:"
HTTPS_TWIN = f"{NAMESPACE}https:"
_FOLDER = Path(__file__).parent / "shapes"
_RICH_RESULTS = _FOLDER / "rich-results"
_VALUES = _RICH_RESULTS / "_values.ttl"
SCHEMA_ORG = _FOLDER / "schemaorg.ttl"
_TARGET = re.compile(r"(?<=sh:targetClass )schema:(\w+)")


def shapes_files(entry: str, path: Path) -> list[Path]:
    """The files of the built-in shapes that `entry` names, or else `path`, where it points."""
    types = sorted(set(_RICH_RESULTS.glob("*.ttl")) - {_VALUES})
    named = {own.stem: [own] for own in _FOLDER.glob("*.ttl")}
    named |= {own.stem: [own, _VALUES] for own in types} | {"rich-results": [*types, _VALUES]}
    for name, files in named.items():
        if name.lower() == entry.lower():
            return files
    if path.is_file():
        return [path]
    if not path.suffix:
        raise DocmillError(f"There are no built-in shapes '{entry}'. {suggestion(entry, named)}")
    raise DocmillError(f"The shapes file {entry} was not found at {path.absolute()}.")


def texts(path: Path, release: Path | None) -> Iterator[str]:
    """A file's Turtle. That of a rich result also targets subclasses, and has a twin for https."""
    text = path.read_text("utf-8-sig")
    if path.parent != _RICH_RESULTS:
        yield text
        return
    from docmill.validate.vocabulary import NAMESPACES, read_vocabulary

    subclasses = read_vocabulary(release).subclasses
    text = _TARGET.sub(lambda own: ", ".join(f"schema:{n}" for n in subclasses(own[1])), text)
    yield text
    yield text.replace(*NAMESPACES).replace(NAMESPACE, HTTPS_TWIN)
