"""Divide one file's records, or an archive's members, among processes that all read it.

The work is a sequence of turns, and each falls to the process that reaches it first.
"""

import fcntl
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import NamedTuple, Self

from docmill.isolation.guard import allow_for

_LONGEST_RUN = 256  # records
_SLOW_START = 64  # records for each one that a run grows by, so that a few are divided too


class Written(NamedTuple):
    """How much a process has written."""

    axml_bytes: int = 0
    index_bytes: int = 0
    rejections: int = 0


@dataclass
class Taken:
    """The turns that one process has seen."""

    count: int = 0
    spans: dict[int, tuple[Written, Written]] = field(default_factory=dict)  # of its own turns
    were_records: bool = False
    spoiled_by: str = ""  # why only one process alone can give the right result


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
            # If another process has just been quicker, this byte claims the next turn.
            os.write(self.descriptor, bytes([claimant]))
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
        self.has_first_record = self.is_mine = process == 0
        self.taken = Taken()
        self._claims, self._process, self._written = claims, process, written
        self._start = Written()

    def take(self, size: int = 0) -> bool:
        """Begin the next turn, and say whether it falls to this process."""
        if self._claims:
            allow_for(size)  # as one process would, so that the same inputs pass the limit
            self.end()
            self.is_mine = self._claims.owner(self.taken.count, self._process) == self._process
        return self.is_mine

    def runs[Record](
        self, batches: Iterable[list[Record]]
    ) -> Iterator[Iterable[tuple[int, Record]]]:
        """This process's records, turn by turn, each with its number among all."""
        before = 0
        for batch in batches:
            start = 0
            while start < len(batch):
                number = before + start + 1
                end = start + min(1 + number // _SLOW_START, _LONGEST_RUN)
                if self.take():
                    yield enumerate(batch[start:end], number)
                start = end
            before += len(batch)

    def end(self) -> None:
        end = self._written()
        if self.is_mine:
            self.taken.spans[self.taken.count] = self._start, end
        self._start = end
        self.taken.count += 1

    def spoil(self, reason: str) -> None:
        """Before the first turn, all that counts is the first process's, and needs no joining."""
        if self.taken.count:
            self.taken.spoiled_by = reason


ALONE = Turns()
