"""A page's main text, as trafilatura finds it."""

import trafilatura
from lxml import html

from docmill.document_xml import legal_text
from docmill.errors import TOO_DEEP, UnusableInput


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
    return trafilatura.extract(tree, fast=True, include_comments=False)
