"""Each original XML record with its names appended, as MarkLogic's enrichment job leaves it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from lxml import etree

from docmill import document_xml
from docmill.digests import digest
from docmill.original import NAME_FINDER, Original
from docmill.original_store import OriginalStore

_PARSER = etree.XMLParser(huge_tree=True)
_LONGEST_NAME = 200  # bytes; most file systems allow 255


def export_name_finder(
    enriched: Sequence[Path], originals: Sequence[Path], types: Sequence[str], folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # A stylesheet may have made several documents of one original, in different shards.
    names: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for original, document in _xml_originals(enriched, originals):
        found = [
            entity.text or ""
            for entity in document.iterfind("entities/entity")
            if entity.get("type") in types
        ]
        names[original.digest].append((document.get("url", ""), found))
    taken: set[Path] = set()
    for original, _ in _xml_originals(enriched, originals):
        if own := names.pop(original.digest, None):
            in_order = sorted(own, key=lambda pair: (len(pair[0]), pair[0]))  # row 2 before row 10
            path = folder / _path(original.url)
            if path in taken:  # records of one file that share a key
                path = path.with_suffix(f".{original.digest[:8]}.xml")
            taken.add(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                with_names(original.payload, [name for _, found in in_order for name in found])
            )


def with_names(record: bytes, names: Sequence[str]) -> bytes:
    root = etree.fromstring(record, _PARSER)
    for block in root.findall(f"{{*}}{NAME_FINDER}"):
        before = block.getprevious()
        if block.tail:
            owner, place = (root, "text") if before is None else (before, "tail")
            setattr(owner, place, (getattr(owner, place) or "") + block.tail)
        root.remove(block)
    # Under a default namespace, the block must say that it has none.
    block = etree.SubElement(root, NAME_FINDER, nsmap={None: ""} if root.nsmap.get(None) else None)
    for name in names:
        etree.SubElement(block, "name").text = " ".join(name.split())
    return document_xml.DECLARATION + etree.tostring(root.getroottree(), encoding="utf-8") + b"\n"


def _xml_originals(
    enriched: Sequence[Path], stores: Sequence[Path]
) -> Iterator[tuple[Original, etree._Element]]:
    for shard, path in zip(enriched, stores, strict=True):
        with OriginalStore(path) as store:
            for document in document_xml.read_elements(shard):
                for original in store.of_document(document.get("id", "")):
                    if original.is_xml_record:
                        yield original, document


def _path(url: str) -> Path:
    """The source's own path; for one record of many, with its row or key before the extension."""
    location, _, query = url.partition("?")
    steps = [unquote(step).replace("/", "%2F") for step in location.split("/")[4:]]
    *folders, name = [step if step.strip(".") else "_" for step in steps] or ["_"]
    name = re.sub(r"(?<=.)\.(gz|bz2|xz)$", "", name, flags=re.I)
    if query:
        record = quote(unquote(query).replace("=", "-", 1), safe="")
        name = f"{name.removesuffix('.xml')}.{record}.xml"
    if len(name.encode()) > _LONGEST_NAME:
        name = f"{digest(name)}.xml"
    return Path(*folders, name)
