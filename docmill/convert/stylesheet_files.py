"""The files that a stylesheet names: itself, its includes and imports, and its lookup tables."""

import re
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from lxml import etree

from docmill.errors import DocmillError

XSL = "http://www.w3.org/1999/XSL/Transform"
_DOCUMENT_CALL = re.compile(r"""\bdocument\(\s*(?:'([^']+)'|"([^"]+)")\s*\)""")


def named_files(stylesheet: Path) -> list[Path]:
    """The only files that the stylesheet may read, and those whose changes rerun it."""
    files: list[Path] = []
    modules = [stylesheet.resolve()]
    for module in modules:  # grows as includes are found
        for element in parse_module(module).iter("*"):
            if element.tag in (f"{{{XSL}}}include", f"{{{XSL}}}import"):
                included = _locate(element.get("href", ""), module, element)
                if included not in modules:
                    modules.append(included)
            for value in element.values():
                calls = _DOCUMENT_CALL.findall(value)
                files += [_locate("".join(call), module, element) for call in calls]
    return list(dict.fromkeys(modules + files))


def parse_module(path: Path, parser: etree.XMLParser | None = None) -> etree._ElementTree:
    try:
        root = etree.fromstring(path.read_bytes(), parser, base_url=path.resolve().as_uri())
    except etree.XMLSyntaxError as error:
        raise DocmillError(f"The stylesheet {path} is not well-formed: {error.msg}") from error
    return root.getroottree()


def local_path(url: str) -> Path | None:
    parts = urlsplit(url)
    return Path(unquote(parts.path)).resolve() if parts.scheme in ("file", "") else None


def _locate(reference: str, module: Path, element: etree._Element) -> Path:
    path = local_path(urljoin(module.as_uri(), reference))
    if path is None or not path.is_file():
        raise DocmillError(f"{module}, line {element.sourceline}: {reference} is not a local file.")
    return path
