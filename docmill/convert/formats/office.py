"""Word, PowerPoint and OpenDocument text files: each is one document.

Their XML is read directly, because the libraries that edit these formats pass over text boxes,
footnotes and content controls.
"""

import posixpath
from collections.abc import Iterable, Iterator
from zipfile import ZipFile

from lxml import etree

from docmill.convert import limits
from docmill.convert.converter import Converter
from docmill.convert.formats.office_package import open_package
from docmill.convert.formats.prose_file import best_title, prose_document
from docmill.convert.resource import Resource
from docmill.convert.xml.fields import local_name
from docmill.document import Document
from docmill.errors import UnusableInput

_PARSER = etree.XMLParser(
    resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
)
_STANDS_FOR = {
    "br": "\n",
    "cr": "\n",
    "line-break": "\n",
    "tab": "\t",
    "ptab": "\t",
    "s": " ",
    "noBreakHyphen": "-",
}
# Deleted text, comments, ruby, settings, and the second copy that old programs get of a text box.
_NOT_SHOWN = [
    "del",
    "moveFrom",
    "tracked-changes",
    "annotation",
    "note-citation",
    "rt",
    "tabs",
    "tabLst",
    "Fallback",
]
_DRAWINGS = ("chart", "diagramData")
_PARAGRAPHS = ("{*}p", "{*}h")


class WordConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        with open_package(resource, "docx") as package:
            main = _main_part(package)
            body = _read(package, main)
            related = _related(package, main).values()
            notes, margins = (
                [
                    line
                    for kind, name in sorted(related)
                    if kind in kinds
                    for line in _lines(_read(package, name))
                ]
                for kinds in (("footnotes", "endnotes", *_DRAWINGS), ("header", "footer"))
            )
            styled = body.xpath("//*[*[local-name()='pPr']/*[local-name()='pStyle']/@*='Title']")
            lines = _lines(body)
            headings = (line for paragraph in styled for line in _lines(paragraph))
            yield _document(
                _properties(package), [headings, lines], [*lines, *notes, *dict.fromkeys(margins)]
            )


class SlidesConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        with open_package(resource, "pptx") as package:
            main = _main_part(package)
            related = _related(package, main)
            lines, titles = [], []
            for entry in _read(package, main).iter("{*}sldId"):
                _, name = related[
                    next(value for key, value in entry.items() if key.endswith("}id"))
                ]
                extras = [
                    part
                    for kind, part in _related(package, name).values()
                    if kind in ("notesSlide", *_DRAWINGS)
                ]
                for tree in (_read(package, part) for part in [name, *extras]):
                    for placeholder in list(tree.iter("{*}ph")):
                        shape = next(placeholder.iterancestors("{*}sp"), None)
                        if shape is not None and placeholder.get("type") in ("title", "ctrTitle"):
                            titles.append(" ".join(_lines(shape)))
                        elif shape is not None and placeholder.get("type") == "sldNum":
                            shape.clear()
                    lines += _lines(tree)
            yield _document(_properties(package), [titles, lines], lines)


class OpenTextConverter(Converter):
    parameters = ()

    def convert(self, resource: Resource) -> Iterator[Document]:
        with open_package(resource, "odt") as package:
            names = package.namelist()
            if "META-INF/manifest.xml" in names and b"encryption-data" in package.read(
                "META-INF/manifest.xml"
            ):
                raise UnusableInput("it is protected by a password")
            lines = _lines(_read(package, "content.xml"), in_runs=False)
            margins = (
                _lines(_read(package, "styles.xml"), in_runs=False) if "styles.xml" in names else []
            )
            stated = _texts(_read(package, "meta.xml").iter()) if "meta.xml" in names else {}
            stated |= {
                "created": stated.get("creation-date", ""),
                "creator": stated.get("initial-creator", ""),
            }
            yield _document(stated, [lines], [*lines, *dict.fromkeys(margins)])


def _document(stated: dict[str, str], titles: list[Iterable[str]], lines: list[str]) -> Document:
    if not lines:
        raise UnusableInput("it holds no text")
    return prose_document(
        title=best_title(stated.get("title"), *titles),
        text="\n".join(lines),
        date=stated.get("created", "")[:10],
        author=stated.get("creator"),
        language=stated.get("language"),
    )


def _read(package: ZipFile, name: str) -> etree._Element:
    if package.getinfo(name).file_size > limits.WHOLE_FILE_BYTES:
        raise limits.too_large(limits.WHOLE_FILE_BYTES, " once it is unpacked")
    root = etree.fromstring(package.read(name), _PARSER)
    etree.strip_elements(
        root, etree.Entity, *(f"{{*}}{tag}" for tag in _NOT_SHOWN), with_tail=False
    )
    return root


def _related(package: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id: the kind and the name of each part that a part refers to."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return {
        entry.get("Id", ""): (
            entry.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join("/", folder, entry.get("Target", ""))).lstrip("/"),
        )
        for entry in (_read(package, listing) if listing in package.NameToInfo else ())
        if entry.get("TargetMode") != "External"
    }


def _main_part(package: ZipFile) -> str:
    return dict(_related(package, "").values())["officeDocument"]


def _properties(package: ZipFile) -> dict[str, str]:
    name = dict(_related(package, "").values()).get("core-properties", "")
    return _texts(_read(package, name)) if name in package.NameToInfo else {}


def _texts(elements: Iterable[etree._Element]) -> dict[str, str]:
    return {local_name(element): element.text or "" for element in elements}


def _lines(root: etree._Element, in_runs: bool = True) -> list[str]:
    """A line for each paragraph. Microsoft's formats keep text `in_runs`; ODF has it anywhere."""
    lines = ("".join(_pieces(paragraph, in_runs)).strip() for paragraph in root.iter(*_PARAGRAPHS))
    return [line for line in lines if line]


def _pieces(element: etree._Element, in_runs: bool) -> Iterator[str]:
    if not in_runs or local_name(element) == "t":
        yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _STANDS_FOR:
            yield _STANDS_FOR[name]
        elif not in_runs and ":drawing:" in str(child.tag):
            yield " "  # its title and description are not shown, and its paragraphs follow
        elif name not in ("p", "h", "binary-data"):  # an inner paragraph is a line of its own
            yield from _pieces(child, in_runs)
        if not in_runs:
            yield child.tail or ""
