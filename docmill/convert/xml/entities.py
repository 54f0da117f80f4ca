"""What an input gets when it asks for a DTD or an external entity: declarations, never a file."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html.entities import html5
from pathlib import Path
from typing import Any

from lxml import etree

from docmill.convert.xml.catalog import Catalog, local_path
from docmill.errors import DocmillError

_PREDEFINED = {"amp", "apos", "gt", "lt", "quot"}
# ISO 8879's Greek letters (&agr; for alpha), in the order of the alphabet. HTML lacks them.
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()
_GENERAL_ENTITY = re.compile(r"""<!ENTITY ([^%\s]\S*) ["']""")


class Entities:
    def __init__(self, dtds: Sequence[Path] = (), catalogs: Sequence[Path] = ()) -> None:
        self._catalog = Catalog(catalogs)
        self._modules = _DtdModules(self._catalog)
        self._declared_in = cache(self._read)
        self._named = b"".join(map(self._declared_in, dtds))

    def declarations(self, system: str, public: str | None) -> bytes:
        """Those of the catalog's DTD, then of the DTDs that the user named, then the standard."""
        known = self._catalog.find(system, public)
        return (self._declared_in(known) if known else b"") + self._named + _standard()

    def files(self) -> list[Path]:
        return [*self._modules.read, *self._catalog.files()]

    def _read(self, dtd: Path) -> bytes:
        parser = etree.XMLParser(load_dtd=True, resolve_entities=True)
        parser.resolvers.add(self._modules)
        wrapper = f'<!DOCTYPE x [<!ENTITY % whole SYSTEM "{dtd.resolve().as_uri()}"> %whole;]><x/>'
        try:
            tree = etree.fromstring(wrapper, parser).getroottree()
        except etree.XMLSyntaxError as error:
            raise DocmillError(f"The DTD {dtd} cannot be read: {error}") from error
        # lxml lists parameter entities among the others; only its serializer tells them apart.
        general = set(_GENERAL_ENTITY.findall(etree.tostring(tree, encoding="unicode")))
        subset: Any = tree.docinfo.internalDTD
        return _declare(
            (entity.name, entity.content or "")
            for entity in subset.iterentities()
            if entity.name in general
        )


class _DtdModules(etree.Resolver):
    """Reads the user's own DTD and its modules, and keeps a list of them."""

    def __init__(self, catalog: Catalog) -> None:
        self.read: list[Path] = []
        self._catalog = catalog

    def resolve(self, url: str | None, public: str | None, context: Any, /) -> Any:
        path = self._catalog.find(url or "", public) or local_path(url or "")
        if path is None or not path.is_file():  # mostly a standard set of entities on the web
            return self.resolve_string(_standard(), context)
        self.read.append(path)
        return self.resolve_string(path.read_bytes(), context, base_url=path.as_uri())


def _declare(entities: Iterable[tuple[str, str]]) -> bytes:
    escapes = {ord(mark): f"&#{ord(mark)};" for mark in '&%"'}
    lines = (
        f'<!ENTITY {name} "{text.translate(escapes)}">'
        for name, text in entities
        if name not in _PREDEFINED
    )
    return "".join(lines).encode()


@cache
def _standard() -> bytes:
    characters = {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
    for index, letter in enumerate(_GREEK):
        small = chr(ord("α") + index)
        characters |= {f"{letter.upper()}gr": small.upper(), f"{letter}gr": small}
    # As references, so that "<" and "&" are not taken for markup where the entity is used.
    return _declare(
        (name, "".join(f"&#{ord(c)};" for c in text)) for name, text in characters.items()
    )
