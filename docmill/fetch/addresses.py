"""Decide where a URL may lead: to public addresses, and to private ones that the user named."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from docmill.fetch.outcomes import Failure

_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @property
    def upgraded(self) -> Origin:
        return Origin("https", self.host, 443) if self[::2] == ("http", 80) else self


def normalized(url: str) -> str:
    """The URL as it is requested: encoded, and without its fragment."""
    try:
        parts = parse_url(url.strip())
    except LocationParseError as error:
        raise Failure("it is not a URL") from error
    if parts.scheme not in _PORTS or not parts.host:
        raise Failure("it is not an http or https URL")
    if parts.auth:
        raise Failure("it holds a user name or password; use fetch.credentials")
    port = None if parts.port == _PORTS[parts.scheme] else parts.port
    return parts._replace(port=port, path=parts.path or "/", fragment=None).url


def without_password(url: str) -> str:
    scheme, slashes, rest = url.partition("//")
    authority, slash, path = rest.partition("/")
    return scheme + slashes + authority.rpartition("@")[2] + slash + path


def origin_of(url: str) -> Origin:
    parts = parse_url(normalized(url))
    assert parts.scheme and parts.host  # or it would not have been normalized
    return Origin(parts.scheme, parts.host.strip("[]"), parts.port or _PORTS[parts.scheme])


class AddressGuard:
    def __init__(self, named: Iterable[Origin]) -> None:
        self._named = {variant for origin in named for variant in (origin, origin.upgraded)}

    def addresses(self, origin: Origin) -> list[str]:
        """The caller connects to these, so that a second lookup cannot give others."""
        try:
            found = socket.getaddrinfo(origin.host, origin.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise Failure(f"its host cannot be found ({error})", is_passing=True) from error
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if origin not in self._named and not all(map(is_public, addresses)):
            place = f"{origin.host}:{origin.port}"
            raise Failure(f"{place} is a private address that no input names")
        return addresses


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if address.is_site_local:
            return False
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)
