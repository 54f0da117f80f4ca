"""`ama:crawlEnqueueUrl`, which does nothing unless the fetch job is collecting links."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LINKS: ContextVar[list[str]] = ContextVar("links")


def add(url: str) -> str:
    _LINKS.get([]).append(str(url))
    return ""


@contextmanager
def collecting() -> Iterator[list[str]]:
    token = _LINKS.set([])
    try:
        yield _LINKS.get()
    finally:
        _LINKS.reset(token)
