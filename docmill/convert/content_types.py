"""Tell a file's content type from its name or, failing that, from its first bytes."""

import re
from pathlib import PurePosixPath

from docmill.convert.converter import HTML, TEXT, XML

UNKNOWN = "application/octet-stream"
HEAD_BYTES = 1024

_BY_SUFFIX = {
    ".htm": HTML,
    ".html": HTML,
    ".xhtml": HTML,
    ".text": TEXT,
    ".txt": TEXT,
    ".xml": XML,
}
_ALIASES = {"application/xml": XML, "application/xhtml+xml": HTML}
_HTML_START = re.compile(
    rb"(?:<\?xml[^>]*>|<!--.*?-->|\s)*<(?:!doctype\s+html|html)\b", re.I | re.S
)
_XML_START = re.compile(rb"\s*<(?:\?xml\s|!DOCTYPE\s|[A-Za-z_][\w:.-]*[\s>])")


def canonical(content_type: str) -> str:
    bare = content_type.partition(";")[0].strip().lower()
    return _ALIASES.get(bare, bare)


def detect(name: str, head: bytes) -> str:
    if known := _BY_SUFFIX.get(PurePosixPath(name).suffix.lower()):
        return known
    markup = head.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")  # sees through UTF-16 too
    if _HTML_START.match(markup):
        return HTML
    return XML if _XML_START.match(markup) else UNKNOWN
