"""Tell a file's content type from its first bytes and its name."""

import mimetypes
import re
from functools import cache
from pathlib import PurePosixPath

AXML = "application/axml"
METADATA = "application/metadata"
UNKNOWN = "application/octet-stream"

BZIP2 = "application/x-bzip2"
CSV = "text/csv"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
GZIP = "application/gzip"
HTML = "text/html"
JSON = "application/json"
JSON_LINES = "application/jsonl"
MARKDOWN = "text/markdown"
ODT = "application/vnd.oasis.opendocument.text"
OLD_OFFICE = "application/x-ole-storage"
PDF = "application/pdf"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
TAR = "application/x-tar"
TEXT = "text/plain"
TSV = "text/tab-separated-values"
WARC = "application/warc"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XML = "text/xml"
XZ = "application/x-xz"
ZIP = "application/zip"

HEAD_BYTES = 1024
_SUFFIXES = {
    BZIP2: "bz2 tbz2",
    CSV: "csv",
    DOCX: "docx docm",
    GZIP: "gz tgz",
    HTML: "htm html xhtml",
    JSON: "json geojson",
    JSON_LINES: "jsonl ndjson",
    MARKDOWN: "md markdown",
    ODT: "odt",
    PDF: "pdf",
    PPTX: "pptx pptm",
    TAR: "tar",
    TEXT: "txt text",
    TSV: "tsv tab",
    XLSX: "xlsx xlsm",
    XML: "xml axml atom nxml rss",
    XZ: "xz txz",
    ZIP: "zip wacz",
}
_BY_SUFFIX = {f".{suffix}": kind for kind, own in _SUFFIXES.items() for suffix in own.split()}
_ALIASES = {
    "application/atom+xml": XML,
    "application/rss+xml": XML,
    "application/x-pdf": PDF,
    "application/x-gzip": GZIP,
    "application/x-ndjson": JSON_LINES,
    "application/xhtml+xml": HTML,
    "application/xml": XML,
}
# These outweigh the name: files are often compressed, or saved, under the wrong one.
_SIGNATURES = {
    GZIP: re.compile(rb"\x1f\x8b\x08"),
    BZIP2: re.compile(rb"BZh[1-9]1AY&SY"),
    XZ: re.compile(rb"\xfd7zXZ\x00"),
    PDF: re.compile(rb"%PDF-\d"),
    WARC: re.compile(rb"WARC/\d\.\d+\r?\n|filedesc://"),
    TAR: re.compile(rb".{257}ustar(\x00|  \x00)", re.S),
}
KNOWN_BY_SIGNATURE = _SIGNATURES.keys()
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_COMMENTS = rb"(?:<\?[^>]*>|<!--(?:(?!-->).)*-->|\s)*"
_STARTS = {
    HTML: re.compile(_COMMENTS + rb"<(?:!doctype\s+html|html)\b", re.I | re.S),
    XML: re.compile(
        rb"\s*<\?xml\s|" + _COMMENTS + rb"<(?:!DOCTYPE\s|[A-Za-z_][\w:.-]*[\s>])", re.S
    ),
    JSON: re.compile(rb'\s*(?:\[\s*)?\{\s*"'),
}


def canonical(content_type: str) -> str:
    bare = re.split(r"[;,\s]", content_type.strip(), maxsplit=1)[0].lower()
    return _ALIASES.get(bare, bare)


def detect(name: str, head: bytes) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    for kind, signature in _SIGNATURES.items():
        if signature.match(head):
            return kind
    if suffix in _BY_SUFFIX:
        return OLD_OFFICE if head.startswith(_OLE) else _BY_SUFFIX[suffix]
    registered = canonical(_registered().get(suffix, UNKNOWN))
    if registered.startswith("image/") or suffix in (".dtd", ".ent", ".xsd", ".xsl", ".xslt"):
        return UNKNOWN if registered == XML else registered
    text = head.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")  # sees through UTF-16 too
    sniffed = next((kind for kind, start in _STARTS.items() if start.match(text)), None)
    if sniffed is None and registered == UNKNOWN and head.startswith(_OLE):
        return OLD_OFFICE
    return sniffed or (UNKNOWN if registered == TEXT else registered)


@cache
def _registered() -> dict[str, str]:
    """Python's own table, without the machine's, so that every machine agrees."""
    return mimetypes.MimeTypes().types_map[True]
