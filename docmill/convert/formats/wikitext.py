"""MediaWiki's markup as plain text."""

import re

import mwparserfromhell
from mwparserfromhell.nodes import Tag, Wikilink

_NOT_PROSE = re.compile(r"\s*(category|file|image)\s*:", re.I)
_OTHER_LANGUAGE = re.compile(r"\s*([a-z]{2,3}(-[a-z]+)*|simple):")
_QUOTES = re.compile(r"''+")


def plain_text(wikitext: str) -> str:
    """Without templates, footnotes, pictures and categories."""
    # Unbalanced quotes for italics are common, and would keep the parser from reading on.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    for node in code.filter():
        if isinstance(node, Wikilink) and _is_beside_the_text(node):
            node.title, node.text = "", None
        elif isinstance(node, Tag) and node.tag.lower() == "ref":
            node.contents = ""
    lines = (line.strip() for line in _QUOTES.sub("", code.strip_code()).splitlines())
    return "\n".join(filter(None, lines))


def _is_beside_the_text(link: Wikilink) -> bool:
    title = str(link.title)
    return bool(_NOT_PROSE.match(title) or (link.text is None and _OTHER_LANGUAGE.match(title)))
