"""Let Chromium build a page. It has no network of its own: docmill's client makes each request."""

import os
import re
import shutil
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from urllib3 import HTTPHeaderDict

from docmill.errors import DocmillError, needing_extra
from docmill.fetch.addresses import origin_of
from docmill.fetch.client import Client
from docmill.fetch.outcomes import MOST_REDIRECTS, REDIRECTS, Failure, Response
from docmill.settings import FetchSettings

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_CUT_OFF = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_EVENTS = ("domcontentloaded", "load", "networkidle")
_ADD_NO_TEXT = ("font", "image", "media", "ping")
_OF_THE_TRANSFER = ("content-encoding", "content-length", "transfer-encoding")
_BUILD_THE_PAGE = ("fetch", "script", "xhr")
_SHARED_BYTES = 100_000_000
_NOT_FOR_ALL = re.compile("private|no-store|no-cache", re.I)
_SERIALIZED = """() =>
  (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '')
  + document.documentElement.outerHTML"""


@dataclass
class _Visit:
    url: str
    response: Response
    page: Any
    statuses: list[int] = field(default_factory=list)  # of each page that the window has shown
    lacking: Failure | None = None  # a script or data of the site's own that failed in passing


class Renderer(ExitStack):
    def __init__(self, settings: FetchSettings, client: Client) -> None:
        super().__init__()
        self._settings, self._client = settings, client
        # Scripts and styles, which a site's pages share, by URL and whether they were signed for.
        self._shared: dict[tuple[str, bool], Response] = {}
        self._room = _SHARED_BYTES

    @cached_property
    def _browser(self) -> Any:
        with needing_extra("render", "Rendering"):
            from playwright.sync_api import Error, sync_playwright
        names = [self._settings.browser] if self._settings.browser else _BROWSERS
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            raise DocmillError(f"Rendering needs {names[0]}. Install it, or set fetch.browser.")
        try:
            return self.enter_context(sync_playwright()).chromium.launch(
                executable_path=path,
                headless=not self._settings.headed,
                chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root
                args=_CUT_OFF,
            )
        except Error as error:
            raise DocmillError(f"The browser {path} did not start: {error.message}") from error

    def render(self, url: str, response: Response) -> Response:
        context = self._browser.new_context(user_agent=self._client.agent, service_workers="block")
        from playwright.sync_api import Error, TimeoutError

        wait_for = self._settings.wait_for
        try:
            context.set_default_timeout(1000 * self._settings.timeout)
            page = context.new_page()
            visit = _Visit(url, response, page)
            context.route("**/*", lambda route: self._serve(route, visit))
            page.goto(url, wait_until=wait_for if wait_for in _EVENTS else "domcontentloaded")
            if wait_for not in _EVENTS:
                page.wait_for_selector(wait_for, state="attached")
            if not page.url.startswith("http"):
                raise Failure("its script leads to a page that may not or cannot be fetched")
            # page.content() has no time-out, and waits for ever on a script that never ends.
            body = page.wait_for_function(_SERIALIZED).json_value().encode("utf-8", "replace")
        except TimeoutError as error:
            raise Failure(
                f"it did not reach '{wait_for}' within {self._settings.timeout:g} s",
                is_passing=True,
            ) from error
        except Error as error:
            raise Failure(
                f"the browser failed on it: {error.message.splitlines()[0]}", is_passing=True
            ) from error
        finally:
            with suppress(Error):
                context.close()
        if visit.statuses[-1] >= 300:
            raise Failure(f"its script leads to a page with HTTP status {visit.statuses[-1]}")
        if visit.lacking and wait_for in _EVENTS:  # a selector shows that the page is complete
            raise visit.lacking
        headers = HTTPHeaderDict(response.headers)
        headers["Content-Type"] = "text/html; charset=utf-8"
        is_too_large = len(body) > self._settings.most_bytes
        return Response(200, headers, b"" if is_too_large else body, is_too_large, is_rendered=True)

    def _serve(self, route: Any, visit: _Visit) -> None:
        from playwright.sync_api import Error

        request = route.request
        with suppress(Error):  # the page may have gone meanwhile
            is_main = request.is_navigation_request() and request.frame == visit.page.main_frame
            try:
                is_first = is_main and not visit.statuses
                response = visit.response if is_first else self._fetch(request, visit)
            except (Failure, ValueError) as error:
                if isinstance(error, Failure) and error.is_passing and _builds(request, visit):
                    needed = request.url.partition("?")[0]  # a query may hold a token
                    visit.lacking = Failure(f"it needs {needed}: {error}", is_passing=True)
                route.abort()
                return
            if is_main:
                visit.statuses.append(response.status)
            headers = {
                name: ("\n" if name.lower() == "set-cookie" else ", ").join(
                    response.headers.getlist(name)
                )
                for name in response.headers
                if name.lower() not in _OF_THE_TRANSFER
            }
            route.fulfill(status=response.status, headers=headers, body=response.body)

    def _fetch(self, request: Any, visit: _Visit) -> Response:
        """Redirects are followed here, because the browser would follow them past the route."""
        if request.resource_type in _ADD_NO_TEXT:
            raise Failure("it is not needed")
        url, method, body = request.url, request.method, request.post_data_buffer
        headers, most_bytes = request.all_headers(), self._settings.most_bytes
        # Any page could otherwise read a site behind a login, and pass on what it finds.
        signs_in = self._client.has_credentials(visit.url)
        may_share = request.resource_type in ("script", "stylesheet") and "cookie" not in headers
        if may_share and (url, signs_in) in self._shared:
            return self._shared[url, signs_in]
        for _ in range(MOST_REDIRECTS):
            response = self._client.request(url, headers, most_bytes, method, body, signs_in)
            if response.is_too_large:
                raise Failure("it is too large")
            if response.status not in REDIRECTS:
                if may_share and _is_the_same_for_all(response) and len(response.body) < self._room:
                    self._shared[request.url, signs_in] = response
                    self._room -= len(response.body) + 1000
                return response
            url = urljoin(url, response.headers.get("Location", ""))
            if origin_of(url) != origin_of(request.url):
                headers = {}
            if response.status < 307:
                method, body = "GET", None
        raise Failure("it redirects too often")


def _builds(request: Any, visit: _Visit) -> bool:
    is_read = request.method == "GET" and request.resource_type in _BUILD_THE_PAGE
    return is_read and origin_of(request.url) == origin_of(visit.url)


def _is_the_same_for_all(response: Response) -> bool:
    headers = response.headers
    varies = set(headers.get("Vary", "").lower().replace(",", " ").split()) - {"accept-encoding"}
    is_private = "Set-Cookie" in headers or _NOT_FOR_ALL.search(headers.get("Cache-Control", ""))
    return response.status == 200 and not varies and not is_private
