"""A page's main text, as trafilatura finds it."""

import re

import trafilatura
from lxml import html

from docmill.document_xml import legal_text
from docmill.errors import TOO_DEEP, UnusableInput

_TABLE_ROW = re.compile(r"^\|(.*)\| ?(\n|\Z)", re.M)
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")


def parse(page: str) -> html.HtmlElement:
    """trafilatura's own parser would drop, without a word, all that lies more than 256 deep."""
    parser = html.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    tree = html.document_fromstring(legal_text(page).encode(), parser)
    if any("Excessive depth" in entry.message for entry in parser.error_log):
        raise UnusableInput(TOO_DEEP)
    return tree


def main_text(tree: html.HtmlElement) -> str | None:
    text = trafilatura.extract(tree, fast=True, include_comments=False)
    return text and without_table_markup(text)


def without_table_markup(text: str) -> str:
    """trafilatura writes tables in Markdown. Here a row is a line, with tabs between its cells."""

    def plain(row: re.Match[str]) -> str:
        if not row[0].strip("|- \n"):  # an empty row, or the rule under a header
            return ""
        cells = (cell.strip().replace("\\|", "|") for cell in _BETWEEN_CELLS.split(row[1]))
        return "\t".join(filter(None, cells)) + row[2]

    return _TABLE_ROW.sub(plain, text).strip()
