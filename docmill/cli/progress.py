"""Turn Snakemake's messages into one line of progress."""

import re
import shutil
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Self, TextIO

_BEGUN = re.compile(r"(?:local)?(?:rule|checkpoint) (\w+):")
_FINISHED = re.compile(r"Finished jobid: \d+ \(Rule: (\w+)\)")
_STEPS = re.compile(r"(\d+) of (\d+) steps")
_SECONDS_BETWEEN_LINES = 10  # in a log file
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
        self._steps = ""

    def __enter__(self) -> Self:
        self._show("Checking the settings and listing the inputs")
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_terminal:
            self._show("")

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
            if self.has_begun and (begun or _STEPS.match(line)):
                self._show(self._status())

    def _status(self) -> str:
        minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
        doing = dict.fromkeys(word for rule, word in _ACTIVITIES.items() if self._running[rule] > 0)
        return f"{minutes}:{seconds:02}  " + ", ".join(filter(None, [self._steps, *doing]))

    def _show(self, text: str) -> None:
        if self._is_terminal:
            width = shutil.get_terminal_size().columns - 1  # a wrapped line cannot be erased
            self._stream.write(f"\r\x1b[K{text[:width]}")
        elif time.monotonic() - self._last_shown >= _SECONDS_BETWEEN_LINES:
            self._last_shown = time.monotonic()
            self._stream.write(f"{text}\n")
        self._stream.flush()
