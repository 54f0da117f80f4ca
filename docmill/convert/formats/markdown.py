"""A Markdown file is one document: its text without the markup, and its front matter."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from docmill.convert.formats.decoding import DecodingConverter
from docmill.convert.formats.prose_file import prose_document, visible_text
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.json_fields import json_fields

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_HEADING = re.compile(r"<h[1-6][ >].*?</h[1-6]>", re.S)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class MarkdownConverter(DecodingConverter):
    parameters = ("encoding",)

    def convert(self, resource: Resource) -> Iterator[Document]:
        stated, body = _split_front_matter(resource.text(encoding=self.encoding))
        html = _MARKDOWN.render(body)
        heading = _HEADING.search(html)
        document = Document(json_fields(stated))
        title = None if document.first("title") or not heading else visible_text(heading[0])
        document.fields += prose_document(title=title, text=visible_text(html)).fields
        yield document


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """What stands between two rules at the top is text, unless it is YAML with keys."""
    if found := _FRONT_MATTER.match(text):
        try:
            # Aliases could make a few lines stand for billions of values.
            if not any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(found[1])):
                stated = yaml.load(found[1], yaml.BaseLoader)  # every value stays text
                if isinstance(stated, dict):
                    return stated, text[found.end() :]
        except yaml.YAMLError:
            pass
    return {}, text
