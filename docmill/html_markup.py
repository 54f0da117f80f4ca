"""Rewrite what an HTML5 parser serializes as XML. Most tags are XML already, and stay."""

import re
from html import escape

from docmill.document_xml import legal_text

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9._-]*+")
_VOID = (
    "area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source"
    "|track|wbr"
)
_VOID_TAGS = frozenset(_VOID.split("|"))
_RAW_TEXT = "script|style|iframe|noembed|noframes|xmp|plaintext"
_ATTRIBUTE = re.compile(r' ([^ >][^ =>]*+)(?:="([^"]*+)")?')
_ATTRIBUTES = r'(?: [^ >][^ =>]*+(?:="[^"]*+")?)*+'
_XML_ATTRIBUTES = rf'(?: (?!xmlns=){_NAME.pattern}="[^"<\t\n]*+")*+'
_NOT_XML = re.compile(
    rf"<(?!(?!(?:{_VOID}|{_RAW_TEXT})[ >])/?[a-z][a-z0-9._-]*+{_XML_ATTRIBUTES}>)"
    rf"(?:!--.*?-->|(/?)(({_RAW_TEXT})(?=[ >])|[^ >]++)(?:({_XML_ATTRIBUTES})|({_ATTRIBUTES}))>"
    r"(?(3)(.*?)(?=</\3>)))",
    re.S,
)


def xml_tag(name: str) -> str:
    tag = name.rpartition(":")[2]
    return tag if _NAME.fullmatch(tag) else "span"


def is_attribute(name: str) -> bool:
    return name != "xmlns" and bool(_NAME.fullmatch(name))


def as_xml(markup: str) -> str:
    xml = _NOT_XML.sub(_rewritten, markup)
    return legal_text(xml).replace("&nbsp;", "\xa0").replace("\r", "&#13;")


def _rewritten(found: re.Match[str]) -> str:
    slash, tag, _, attributes, unfit, raw_text = found.groups("")
    if not tag:  # a comment
        return ""
    for name, value in _ATTRIBUTE.findall(unfit):
        if is_attribute(name):
            text = value.replace("<", "&lt;").replace("\t", "&#9;").replace("\n", "&#10;")
            attributes += f' {name}="{text}"'
    end = "/>" if tag in _VOID_TAGS else ">"
    return f"<{slash}{xml_tag(tag).lower()}{attributes}{end}{escape(raw_text, quote=False)}"
