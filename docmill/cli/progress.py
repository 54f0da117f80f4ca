"""Turn Snakemake's messages into one line of progress."""

import re
import shutil
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Self, TextIO

_BEGUN = re.compile(r"(?:local)?(?:rule|checkpoint) (\w+):")
_FINISHED = re.compile(r"Finished jobid: \d+ \(Rule: (\w+)\)")
_STEPS = re.compile(r"(\d+) of (\d+) steps")
_SECONDS_BETWEEN_LINES = 10  # in a log file
_ERASE = "\r\x1b[K"
_ACTIVITIES = {
    "fetch_pages": "fetching pages",
    "fetch_model": "fetching the model",
    "convert_part": "converting",
    "split_shard": "splitting",
    "enrich_shard": "enriching",
    "materialize_shard": "mapping",
    "materialize_files": "mapping",
    "merge_graph": "merging",
    "validate_documents": "validating",
    "validate_graph": "validating",
    "publish_graph": "publishing",
}


class Progress:
    def __init__(self, stream: TextIO) -> None:
        self.has_begun = False
        self.interrupted_by = 0  # a signal's number
        self._stream, self._is_terminal = stream, stream.isatty()
        self._started = self._last_shown = time.monotonic()
        self._running = Counter[str]()
        self._steps = "starting"
        self._lock, self._has_ended = threading.RLock(), threading.Event()
        self._clock = threading.Thread(target=self._tick)

    def __enter__(self) -> Self:
        self._show()
        self._clock.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._has_ended.set()
        self._clock.join()
        self._erase()

    def interrupt(self, signal: int) -> None:
        self.interrupted_by = signal

    def follow(self, lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            yield line
            self.has_begun |= line.startswith(("Execute ", "Finished jobid"))
            if begun := _BEGUN.search(line):
                self._running[begun[1]] += 1
            elif finished := _FINISHED.search(line):
                self._running[finished[1]] -= 1
            elif steps := _STEPS.match(line):
                self._steps = f"{steps[1]} of {steps[2]} jobs done"
            if begun or _STEPS.match(line):
                self._show()

    def relay(self, lines: Iterable[str], stream: TextIO) -> None:
        """Pass on what a plugin prints, above the line of progress."""
        for line in lines:
            with self._lock:
                self._erase()
                print(line.removesuffix("\n"), file=stream, flush=True)

    def _tick(self) -> None:
        while not self._has_ended.wait(1):
            self._show()

    def _status(self) -> str:
        if not self.has_begun:
            return "Checking the settings and listing the inputs"
        minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
        doing = dict.fromkeys(word for rule, word in _ACTIVITIES.items() if self._running[rule] > 0)
        return f"{minutes}:{seconds:02}  " + ", ".join(filter(None, [self._steps, *doing]))

    def _show(self) -> None:
        with self._lock:
            if self._is_terminal:
                width = shutil.get_terminal_size().columns - 1  # a wrapped line cannot be erased
                self._write(_ERASE + self._status()[:width])
            elif self.has_begun and time.monotonic() - self._last_shown >= _SECONDS_BETWEEN_LINES:
                self._last_shown = time.monotonic()
                self._write(f"{self._status()}\n")

    def _erase(self) -> None:
        if self._is_terminal:
            self._write(_ERASE)

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()
