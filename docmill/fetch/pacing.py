"""Keep the requests to one host few, and fewer when it struggles."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from docmill.fetch.outcomes import Failure

LONGEST_WAIT = 120  # seconds
_FAILURES_IN_A_ROW = 20
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 8


class Pacer:
    def __init__(self, most: int) -> None:
        self.delay = 0.0  # between requests, from robots.txt
        self._most = most
        self._allowed, self._running, self._failures, self._not_before = float(most), 0, 0, 0.0
        self._changed = threading.Condition()
        self._is_stopped = False

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            while True:
                if self._is_stopped:
                    raise Failure("the fetch was stopped", is_passing=True)
                wait = self._not_before - time.monotonic()
                if wait > LONGEST_WAIT:
                    raise Failure(
                        f"its host asks for a pause of {wait / 60:.0f} minutes", is_passing=True
                    )
                if self._failures >= _FAILURES_IN_A_ROW:
                    raise Failure("its host failed too many requests in a row", is_passing=True)
                if wait <= 0 and self._running < int(self._allowed):
                    break
                self._changed.wait(wait if wait > 0 else None)
            self._running += 1
            self._not_before = time.monotonic() + self.delay
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()

    def succeeded(self) -> None:
        with self._changed:
            self._failures = 0
            self._allowed = min(self._most, self._allowed + 0.25)

    def failed(self, attempt: int, retry_after: float | None) -> None:
        with self._changed:
            self._failures += 1
            self._allowed = max(1, self._allowed / 2)
            pause = (
                min(_FIRST_PAUSE * 2**attempt, _LONGEST_PAUSE)
                if retry_after is None
                else retry_after
            )
            self._not_before = max(self._not_before, time.monotonic() + pause)
