"""Let Chromium build a page. It has no network of its own: docmill's client makes each request."""

import os
import shutil
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

from urllib3 import HTTPHeaderDict

from docmill.errors import DocmillError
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


class Renderer(ExitStack):
    def __init__(self, settings: FetchSettings, client: Client) -> None:
        super().__init__()
        self._settings, self._client = settings, client
        self._shared: dict[str, Response] = {}  # scripts and styles, which a site's pages share

    @cached_property
    def _browser(self) -> Any:
        try:
            from playwright.sync_api import Error, sync_playwright
        except ModuleNotFoundError as error:
            raise DocmillError(
                "Rendering needs an extra: pip install '.[render]' in docmill's folder."
            ) from error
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

        wait_for, statuses = self._settings.wait_for, list[int]()
        try:
            context.set_default_timeout(1000 * self._settings.timeout)
            page = context.new_page()
            context.route("**/*", lambda route: self._serve(route, page, response, statuses))
            page.goto(url, wait_until=wait_for if wait_for in _EVENTS else "domcontentloaded")
            if wait_for not in _EVENTS:
                page.wait_for_selector(wait_for, state="attached")
            if not page.url.startswith("http"):
                raise Failure("its script leads to a page that may not or cannot be fetched")
            body = page.content().encode("utf-8", "replace")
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
        if statuses[-1] >= 300:
            raise Failure(f"its script leads to a page with HTTP status {statuses[-1]}")
        headers = HTTPHeaderDict(response.headers)
        headers["Content-Type"] = "text/html; charset=utf-8"
        is_too_large = len(body) > self._settings.most_bytes
        return Response(200, headers, b"" if is_too_large else body, is_too_large, is_rendered=True)

    def _serve(self, route: Any, page: Any, first: Response, statuses: list[int]) -> None:
        from playwright.sync_api import Error

        request = route.request
        with suppress(Error):  # the page may have gone meanwhile
            is_main = request.is_navigation_request() and request.frame == page.main_frame
            try:
                response = first if is_main and not statuses else self._fetch(request)
            except (Failure, ValueError):
                route.abort()
                return
            if is_main:
                statuses.append(response.status)
            headers = {
                name: ("\n" if name.lower() == "set-cookie" else ", ").join(
                    response.headers.getlist(name)
                )
                for name in response.headers
                if name.lower() not in _OF_THE_TRANSFER
            }
            route.fulfill(status=response.status, headers=headers, body=response.body)

    def _fetch(self, request: Any) -> Response:
        """Redirects are followed here, because the browser would follow them past the route."""
        if request.resource_type in _ADD_NO_TEXT:
            raise Failure("it is not needed")
        if request.method == "GET" and request.url in self._shared:
            return self._shared[request.url]
        url, method, body, headers = (
            request.url,
            request.method,
            request.post_data_buffer,
            request.all_headers(),
        )
        for _ in range(MOST_REDIRECTS):
            response = self._client.request(url, headers, self._settings.most_bytes, method, body)
            if response.status not in REDIRECTS:
                if request.resource_type in ("script", "stylesheet") and len(self._shared) < 200:
                    self._shared[request.url] = response
                return response
            url = urljoin(url, response.headers.get("Location", ""))
            if origin_of(url) != origin_of(request.url):
                headers = {}
            if response.status < 307:
                method, body = "GET", None
        raise Failure("it redirects too often")
