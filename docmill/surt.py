"""The Internet Archive's SURT keys: `http://www.Example.org/a/` is `org,example)/a`."""

import re
from contextlib import suppress
from ipaddress import IPv4Address
from urllib.parse import quote, unquote_to_bytes

_URL = re.compile(
    r"(?:(?P<scheme>[a-z][a-z0-9+.-]*):/{2,})?(?:[^/?@]*@)?(?P<host>\[[^]]*\]|[^/?:]*)"
    r"(?::(?P<port>\d*))?(?P<path>[^?]*)(?:\?(?P<query>.*))?",
    re.I | re.S,
)
_OPAQUE_OR_SURT = re.compile(r"[a-z][a-z0-9+-]*:(?!//|\d+(?:[/?]|$))|[\w,:%-]+\)/", re.I)
_DEFAULT_PORTS = {"http": "80", "https": "443"}
_UNESCAPED = "".join(map(chr, range(0x21, 0x7F))).replace("#", "").replace("%", "")
_SESSION_IN_PATH = re.compile(r"\((?:(?:[a-z]\([0-9a-z]{24}\))+|[0-9a-z]{24})\)/(?=[^?]+\.aspx)")
_SESSION_IN_QUERY = re.compile(
    r"(?:^|(?<=&))(?:(?:jsessionid|phpsessid|sid)=[0-9a-z]{32}|aspsessionid[a-z]{8}=[a-z]{24}"
    r"|cfid=[^&]+&cftoken=[^&]+)(?:&|$)"
)


def surt(url: str) -> str:
    """A URL with no host, such as `mailto:`, stays as it is."""
    url = re.sub(r"[\t\r\n]", "", url.strip())
    parts = _URL.fullmatch(url.partition("#")[0])
    if not parts or not parts["host"] or _OPAQUE_OR_SURT.match(url) or url[:5].lower() == "file:":
        return url
    usual_port = _DEFAULT_PORTS.get((parts["scheme"] or "http").lower())
    port = "" if parts["port"] in (None, "", usual_port) else f":{parts['port']}"
    query = _SESSION_IN_QUERY.sub("", _escape(_unescape(parts["query"] or "")))
    arguments = "&".join(sorted(query.split("&"), key=lambda argument: argument.split("=", 1)))
    return f"{_host(parts['host'])}{port}){_path(parts['path'])}{'?' if query else ''}{arguments}"


def _host(written: str) -> str:
    host = _unescape(written)
    if not host.isascii():
        with suppress(UnicodeError):  # it is escaped instead
            host = host.decode().encode("idna")
    if host.isdigit():
        host = str(IPv4Address(int(host[:20]) % 2**32)).encode()
    labels = [label for label in _escape(host).split(".") if label]
    has_www = len(labels) > 1 and re.fullmatch(r"www\d*", labels[0])
    return ",".join(reversed(labels[1:] if has_www else labels))


def _path(written: str) -> str:
    segments: list[str] = []
    for segment in _SESSION_IN_PATH.sub("", _escape(_unescape(written))).split("/"):
        if segment == ".." and segments:
            segments.pop()
        elif segment not in ("", "."):
            segments.append(segment)
    return "/" + "/".join(segments)


def _unescape(text: str) -> bytes:
    data = text.encode("utf-8", "replace")
    while (plainer := unquote_to_bytes(data)) != data:
        data = plainer
    return data


def _escape(data: bytes) -> str:
    return quote(data, safe=_UNESCAPED).lower()
