"""robots.txt, as RFC 9309 has it."""

import threading
from collections import defaultdict
from urllib.parse import urljoin

from protego import Protego

from docmill.fetch.addresses import Origin, origin_of
from docmill.fetch.client import AGENT_NAME, Client
from docmill.fetch.outcomes import MOST_REDIRECTS, REDIRECTS, Disallowed, Failure

_LARGEST = 5_000_000


class Robots:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._rules: dict[Origin, Protego | Failure] = {}
        self._locks: dict[Origin, threading.Lock] = defaultdict(threading.Lock)

    def check(self, url: str) -> None:
        """While a site's file cannot be had, nothing on it may be fetched."""
        origin = origin_of(url)
        with self._locks[origin]:
            if origin not in self._rules:
                self._rules[origin] = self._read(urljoin(url, "/robots.txt"), origin)
        if isinstance(rules := self._rules[origin], Failure):
            reason = (
                f"its robots.txt could not be read: {rules}" if rules.is_passing else str(rules)
            )
            raise Failure(reason, rules.is_passing)
        if not rules.can_fetch(url, AGENT_NAME):
            raise Disallowed

    def _read(self, url: str, origin: Origin) -> Protego | Failure:
        try:
            for _ in range(MOST_REDIRECTS):
                response = self._client.request(url, {}, _LARGEST)
                if response.status not in REDIRECTS:
                    break
                url = urljoin(url, response.headers.get("Location", ""))
        except Failure as failure:
            return failure
        except ValueError:
            return Failure("its robots.txt redirects to something that is not a URL")
        rules = Protego.parse(
            response.body.decode("utf-8-sig", "replace") if response.status == 200 else ""
        )
        self._client.pacer(origin).delay = rules.crawl_delay(AGENT_NAME) or 0
        return rules
