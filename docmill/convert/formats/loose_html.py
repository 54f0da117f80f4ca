"""Read a text that may be HTML, or may be plain and still hold `<` and `&`."""

import re
from html import unescape
from html.entities import html5

from docmill.convert.formats.prose_file import visible_text

_BRACKET = re.compile(r"<(?:(/?)([A-Za-z][\w:-]*)(\s[^<>]*|/)?>|(?=(!--))|)")
_END_TAG = re.compile(r"</([A-Za-z][\w:-]*)\s*>")
_NEVER_CLOSED = frozenset("br hr img li p".split())
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")


def without_markup(text: str) -> str:
    """`<T>` is a tag only if it is closed or has attributes."""
    tags = _NEVER_CLOSED | {name.lower() for name in _END_TAG.findall(text)}

    def is_markup(found: re.Match[str]) -> bool:
        _, name, attributes, comment = found.groups("")
        return bool(comment) or name.lower() in tags or bool(re.search(r"=[\"']|/$", attributes))

    if any(map(is_markup, _BRACKET.finditer(text))):
        return visible_text(
            _BRACKET.sub(lambda m: m[0] if is_markup(m) else f"&lt;{m[0][1:]}", text)
        )
    return _ENTITY.sub(
        lambda m: unescape(m[0]) if m[1][0] == "#" else html5.get(m[0][1:], m[0]), text
    )
