"""End a worker and the programs that a plugin started, which would hold the run's output open.

psutil is imported late, because most jobs never need it.
"""

import ctypes
import fcntl
import os
import select
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def end_with_parent() -> None:
    _set_on_linux(_PR_SET_PDEATHSIG, signal.SIGKILL)


def outlive_parent() -> None:
    _set_on_linux(_PR_SET_PDEATHSIG, 0)


@contextmanager
def lifeline() -> Iterator[int]:
    """A pipe that stays silent. It breaks when this process leaves the block, or is killed."""
    read_end, write_end = os.pipe()
    with open(read_end), open(write_end, "w"):
        yield read_end


@contextmanager
def hanging_by(lifeline: int) -> Iterator[None]:
    """The system ends this process, whatever it is doing, once the lifeline breaks."""
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    if select.select([lifeline], [], [], 0)[0]:  # it already has
        signal.raise_signal(signal.SIGIO)
    yield
    fcntl.fcntl(lifeline, fcntl.F_SETFL, 0)  # closing it would not do: the other side has a copy
    os.close(lifeline)


def adopt_orphans() -> None:
    """A program whose parent has gone, such as a crashed worker, then passes to this process."""
    _set_on_linux(_PR_SET_CHILD_SUBREAPER, 1)


def end(worker: int) -> None:
    os.kill(worker, signal.SIGSTOP)  # so that it starts no more programs, and sees none die
    _kill(_descendants(worker))
    os.kill(worker, signal.SIGKILL)


def end_own_programs() -> None:
    with suppress(ChildProcessError):  # it has none
        os.waitpid(-1, os.WNOHANG)
        _kill(_descendants(os.getpid()))


def reap_with_orphans(worker: int) -> int:
    """The exit status of a worker that has died."""
    import psutil

    born = psutil.Process(worker).create_time()
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    _kill(own for own in _descendants(os.getpid()) if own.create_time() >= born)
    return status


def _descendants(process: int) -> list[Any]:
    import psutil

    return psutil.Process(process).children(recursive=True)


def _kill(processes: Iterable[Any]) -> None:
    import psutil

    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _set_on_linux(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value)
