"""Mark the work on one input, so that a supervisor knows what to blame."""

import mmap
import os
from collections.abc import Hashable, Mapping
from typing import Self

from docmill.errors import UnusableInput

# An input's number, after the numbers of those that it lies in: archive, file, record.
type Position = tuple[int, ...]
OUT_OF_MEMORY = 113  # an exit status
_BEATS, _CULPRIT, _SIZE, _LARGEST, _DEPTH, _NUMBERS = range(6)


class Progress:
    """Where a worker is, in memory that it shares with its supervisor."""

    def __init__(
        self, faults: Mapping[int, str], resume_at: Position, memory: int, file: int = -1
    ) -> None:
        """A forked worker inherits the memory. Any other finds it in `file`."""
        self.cells = memoryview(mmap.mmap(file, mmap.PAGESIZE)).cast("q")
        self.faults, self.resume_at, self.memory = faults, resume_at, memory

    @property
    def position(self) -> Position:
        return tuple(self.cells[_NUMBERS : _NUMBERS + self.cells[_DEPTH]])

    @property
    def culprit(self) -> int:
        """A hash of the input's name. Its position can shift when others are left out."""
        return self.cells[_CULPRIT]

    @property
    def beats(self) -> int:
        return self.cells[_BEATS]

    @property
    def size(self) -> int:
        return self.cells[_SIZE]

    @property
    def largest_size(self) -> int:
        return self.cells[_LARGEST]

    def refusal(self) -> str | None:
        position = self.position
        has_passed = position < self.resume_at[: len(position)]
        return "it has been tried" if has_passed else self.faults.get(self.culprit)


_progress: Progress | None = None


def report_to(progress: Progress | None) -> None:
    global _progress
    _progress = progress


def beat() -> None:
    """The input has given a record, so its deadline starts anew."""
    if _progress:
        _progress.cells[_BEATS] += 1


def allow_for(size: int) -> None:
    """Memory that was freed is not always given back, so the largest input sets the allowance."""
    if _progress and size > _progress.cells[_LARGEST]:
        _progress.cells[_LARGEST] = size


class guard_series:
    """Blames one input after another, each from its `start`. It must not span a yield."""

    def __enter__(self) -> Self:
        if _progress:
            cells = _progress.cells
            self._number, self._outer = _NUMBERS + cells[_DEPTH], (cells[_CULPRIT], cells[_SIZE])
            cells[_DEPTH] += 1
            cells[_SIZE] = 0
        return self

    def start(self, name: Hashable) -> None:
        """Raises UnusableInput for an input that ended an earlier worker."""
        if not _progress:
            return
        cells = _progress.cells
        cells[_CULPRIT] = hash((self._outer[0], name))
        cells[self._number] += 1
        cells[self._number + 1] = 0
        cells[_BEATS] += 1
        if _progress.faults and (reason := _progress.refusal()):
            raise UnusableInput(reason)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if not _progress:
            return
        if kind and issubclass(kind, MemoryError) and _machine_has(_progress.memory):
            os._exit(OUT_OF_MEMORY)
        if kind is SystemExit:  # a plugin's way to give up
            os._exit(1)
        cells = _progress.cells
        cells[_BEATS] += 1
        cells[_DEPTH] -= 1
        cells[_CULPRIT], cells[_SIZE] = self._outer


class guard(guard_series):
    """Blames one input, which is allowed more time and memory by its size."""

    def __init__(self, name: Hashable, size: int = 0) -> None:
        self._name, self._size = name, size

    def __enter__(self) -> Self:
        if not _progress:
            return self
        allow_for(self._size)
        super().__enter__()
        _progress.cells[_SIZE] = self._size
        try:
            self.start(self._name)
        except UnusableInput:
            self.__exit__(None)
            raise
        return self


def _machine_has(size: int) -> bool:
    """If it has not, then the machine is to blame and not the input."""
    try:
        mmap.mmap(-1, size).close()
    except OSError:
        return False
    return True
