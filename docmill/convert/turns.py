"""Divide one file's records, or an archive's members, among processes that all read it.

The work is a sequence of turns, and each falls to the process that reaches it first.
"""

import fcntl
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import NamedTuple, Self, TypeVar

_Record = TypeVar("_Record")
_LONGEST_RUN = 128  # records
_SLOW_START = 64  # records for each one that a run grows by, since a few may be large


class Written(NamedTuple):
    """How much a process has written."""

    axml_bytes: int = 0
    index_bytes: int = 0
    rejections: int = 0


class Claims(NamedTuple):
    """A file whose bytes name the process of each turn. Appending is atomic, so it needs no lock.

    It outlasts a process that crashes, which then does the same turns again.
    """

    descriptor: int
    processes: int

    @classmethod
    @contextmanager
    def among(cls, processes: int) -> Iterator[Self]:
        with TemporaryFile() as file:
            fcntl.fcntl(file, fcntl.F_SETFL, os.O_APPEND)
            os.write(file.fileno(), bytes(2))  # the file's opening, and its first record
            yield cls(file.fileno(), processes)

    def owner(self, turn: int, claimant: int) -> int:
        if not os.pread(self.descriptor, 1, turn):
            os.write(self.descriptor, bytes([claimant]))  # if another was quicker, for the next
        return os.pread(self.descriptor, 1, turn)[0]


class Turns:
    """One process's view. Without claims, it is alone and has every turn."""

    def __init__(
        self,
        claims: Claims | None = None,
        process: int = 0,
        written: Callable[[], Written] = Written,
    ) -> None:
        self.processes = claims.processes if claims else 1
        self.is_first = self.is_mine = process == 0
        self.is_spoiled = False  # if so, only one process alone can give the right result
        self.count = 0
        self.spans: dict[int, tuple[Written, Written]] = {}  # of its own turns
        self._claims, self._process, self._written = claims, process, written
        self._start = Written()

    def take(self) -> bool:
        """Begin the next turn, and say whether it falls to this process."""
        if self._claims:
            self.end()
            self.is_mine = self._claims.owner(self.count, self._process) == self._process
        return self.is_mine

    def runs(self, records: Iterable[_Record]) -> Iterator[Iterator[tuple[int, _Record]]]:
        """This process's records, turn by turn, each with its number among all."""
        numbered = enumerate(records, 1)
        for number, first in numbered:
            length = min(1 + number // _SLOW_START, _LONGEST_RUN)
            run = chain([(number, first)], islice(numbered, length - 1))
            if self.take():
                yield run
            deque(run, maxlen=0)

    def end(self) -> None:
        end = self._written()
        if self.is_mine:
            self.spans[self.count] = self._start, end
        self._start = end
        self.count += 1

    def spoil(self) -> None:
        self.is_spoiled = self.count > 0


ALONE = Turns()
