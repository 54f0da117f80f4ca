"""What a request can come to."""

from dataclasses import dataclass

from urllib3 import HTTPHeaderDict

REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 10


@dataclass
class Response:
    status: int
    headers: HTTPHeaderDict
    body: bytes = b""  # without chunks or compression
    is_too_large: bool = False  # and so has no body
    is_rendered: bool = False


class Failure(Exception):
    """The message becomes the page's line in rejected.jsonl."""

    def __init__(self, reason: str, is_passing: bool = False) -> None:
        super().__init__(reason)
        self.is_passing = is_passing  # the next run tries again


class Disallowed(Exception):
    """By robots.txt."""
