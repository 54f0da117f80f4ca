"""A page's main text and metadata, as trafilatura finds them. All use of its internals is here."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from importlib import import_module
from typing import Any

from lxml import etree, html

from docmill.document_xml import legal_bytes
from docmill.errors import TOO_DEEP, UnusableInput

with warnings.catch_warnings(action="ignore"):  # it asks for a proxy library that is not used
    import trafilatura
    from trafilatura import xpaths
    from trafilatura.utils import INVALID_XML_CHARREFS

_TABLE_ROW = re.compile(r"^\|(.*)\| ?(\n|\Z)", re.M)
_ONE_CLASS = etree.ElementDefaultClassLookup(html.HtmlElement)  # the usual lookup calls Python
# The date finder's default limit is today, which would make results depend on the day of the run.
DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2099-12-31"}
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
_ANY_OF_TAGS = re.compile(r"\s*\.//\*\[self::(\w+(?: or self::\w+)+)\](\[.*)", re.S)


def _tag_by_tag(search: etree.XPath) -> etree.XPath:
    """libxml2 walks a page once for each tag sooner than it asks each element for its tag."""
    found = _ANY_OF_TAGS.fullmatch(search.path)
    assert found
    each = (f"descendant::{tag}{found[2]}" for tag in found[1].split(" or self::"))
    return etree.XPath("|".join(each), namespaces={"re": xpaths.REGEXP_NS})


# These cover the whole page, and none of their predicates depends on a position.
_SEARCHES = {
    name: list(map(_tag_by_tag, getattr(xpaths, name)))
    for name in ("RAW_TREE_PRUNE_XPATH", "REMOVE_COMMENTS_AND_LISTS_XPATH")
}


def parse(page: str) -> html.HtmlElement:
    """trafilatura's own parser would drop, without a word, all that lies more than 256 deep."""
    parser = html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    parser.set_element_class_lookup(_ONE_CLASS)
    tree = html.document_fromstring(legal_bytes(INVALID_XML_CHARREFS.sub(" ", page)), parser)
    if any("Excessive depth" in entry.message for entry in parser.error_log):
        raise UnusableInput(TOO_DEEP)
    return tree


def metadata(tree: html.HtmlElement) -> Any:
    """Without categories, tags and licence, which take a third of the time."""
    with _replacing("metadata", extract_catstags=_nothing, extract_license=_nothing):
        return trafilatura.extract_metadata(tree, date_config=DATE_SEARCH, extensive=False)


def main_text(tree: html.HtmlElement) -> str | None:
    """Uses up a tree from `parse`, which trafilatura need not clean of comments and controls."""
    with (
        _replacing("core", copy_clean_tree=lambda own: own, **_SEARCHES),
        _replacing("baseline", copy_clean_tree=copy),
    ):
        text = trafilatura.extract(tree, fast=True, include_comments=False)
    return text and without_table_markup(text)


@contextmanager
def _replacing(module: str, **replacements: object) -> Iterator[None]:
    """Only for a while, since a plugin may call trafilatura too."""
    names = vars(import_module(f"trafilatura.{module}"))
    stock = {name: names[name] for name in replacements}
    names.update(replacements)
    try:
        yield
    finally:
        names.update(stock)


def _nothing(*_: object) -> None:
    return None


def without_table_markup(text: str) -> str:
    """trafilatura writes tables in Markdown. Here a row is a line, with tabs between its cells."""

    def plain(row: re.Match[str]) -> str:
        if not row[0].strip("|- \n"):  # an empty row, or the rule under a header
            return ""
        cells = (cell.strip().replace("\\|", "|") for cell in _BETWEEN_CELLS.split(row[1]))
        return "\t".join(filter(None, cells)) + row[2]

    return _TABLE_ROW.sub(plain, text).strip()
