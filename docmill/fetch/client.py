"""One guarded, paced HTTP request. Redirects are the caller's to follow."""

import ssl
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from email.utils import mktime_tz, parsedate_tz
from functools import cache

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError
from urllib3.util import parse_url

from docmill import __version__
from docmill.credentials import secret_headers
from docmill.fetch.addresses import AddressGuard, Origin, normalized, origin_of
from docmill.fetch.outcomes import Failure, Response
from docmill.fetch.pacing import Pacer
from docmill.settings import FetchSettings

AGENT_NAME = "docmill"
_BLOCK = 1 << 16


class Client:
    def __init__(self, settings: FetchSettings, named: Iterable[Origin]) -> None:
        self._settings, self._guard = settings, AddressGuard(named)
        contact = f" (+{settings.contact})" if settings.contact else ""
        self.agent = f"{AGENT_NAME}/{__version__}{contact}"
        self._credentials = _credentials(settings.credentials)
        self._pools = urllib3.PoolManager(num_pools=100, maxsize=settings.per_host)
        self._pacers: dict[Origin, Pacer] = defaultdict(lambda: Pacer(settings.per_host))
        self._lock = threading.Lock()

    def pacer(self, origin: Origin) -> Pacer:
        with self._lock:
            return self._pacers[origin]

    def stop(self) -> None:
        """Fail the requests that wait for their turn."""
        with self._lock:
            for pacer in self._pacers.values():
                pacer.stop()

    def has_credentials(self, url: str) -> bool:
        return origin_of(url) in self._credentials

    def request(
        self,
        url: str,
        headers: Mapping[str, str],
        most_bytes: int,
        method: str = "GET",
        body: bytes | None = None,
        signs_in: bool = True,
    ) -> Response:
        """Time-outs, broken connections, 429 and 5xx are tried again, and then are a Failure."""
        origin = origin_of(url)
        addresses, pacer = self._guard.addresses(origin), self.pacer(origin)
        sent = urllib3.HTTPHeaderDict(headers)
        sent.update(urllib3.make_headers(accept_encoding=True, user_agent=self.agent))
        sent["Host"] = parse_url(normalized(url)).netloc or ""
        sent.update(self._credentials.get(origin, {}) if signs_in else {})
        for attempt in range(self._settings.retries + 1):
            with pacer.turn():
                try:
                    response = self._once(url, origin, addresses, method, sent, body, most_bytes)
                except (HTTPError, OSError) as error:
                    reason, pause = _cause(error, self._settings.timeout), None
                else:
                    if response.status not in (408, 429) and response.status < 500:
                        pacer.succeeded()
                        return response
                    reason, pause = f"HTTP status {response.status}", _retry_after(response)
                pacer.failed(attempt, pause)
        raise Failure(reason, is_passing=True)

    def _once(
        self,
        url: str,
        origin: Origin,
        addresses: list[str],
        method: str,
        headers: urllib3.HTTPHeaderDict,
        body: bytes | None,
        most_bytes: int,
    ) -> Response:
        deadline = time.monotonic() + self._settings.timeout
        secure = (
            {"server_hostname": origin.host, "ssl_context": _certificates()}
            if origin.scheme == "https"
            else {}
        )
        for address in addresses:
            pool = self._pools.connection_from_host(address, origin.port, origin.scheme, secure)
            try:
                answer = pool.urlopen(
                    method,
                    parse_url(normalized(url)).request_uri,
                    body,
                    headers,
                    retries=False,
                    redirect=False,
                    timeout=self._settings.timeout,
                    preload_content=False,
                )
                break
            except ConnectTimeoutError:  # also a refused connection
                if address == addresses[-1]:
                    raise
        content = bytearray()
        try:
            while len(content) <= most_bytes and (
                block := answer.read1(_BLOCK, decode_content=True)
            ):
                content += block
                if time.monotonic() > deadline:
                    raise TimeoutError
        finally:
            if not answer.closed:
                answer.close()
            answer.release_conn()
        is_too_large = len(content) > most_bytes
        return Response(
            answer.status, answer.headers, b"" if is_too_large else bytes(content), is_too_large
        )


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()


def _credentials(variables: Mapping[str, Mapping[str, str]]) -> dict[Origin, dict[str, str]]:
    headers = {}
    for site, own in variables.items():
        values = secret_headers(own, site)
        headers[origin_of(site)] = headers[origin_of(site).upgraded] = values
    return headers


def _retry_after(response: Response) -> float | None:
    stated = response.headers.get("Retry-After", "").strip()
    if stated.isdecimal():
        return float(stated[:9])
    return mktime_tz(date) - time.time() if (date := parsedate_tz(stated)) else None


def _cause(error: BaseException, timeout: float) -> str:
    while inner := error.__cause__:
        error = inner
    if isinstance(error, TimeoutError):
        return f"it did not arrive within {timeout:g} s"
    return f"the connection failed: {error}"
