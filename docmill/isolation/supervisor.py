"""Run a job in a worker process, and run it again without each input that ends the worker."""

import logging
import mmap
import os
import pickle
import select
import signal
import socket
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from docmill import logs
from docmill.errors import DocmillError
from docmill.isolation import processes, waiting_room
from docmill.isolation.guard import OUT_OF_MEMORY, Position, Progress
from docmill.isolation.worker import Answer, Job, Order, start
from docmill.settings import Limits

NO_LIMITS = Limits(seconds=1e9, memory_mb=1e9)
_POLL_SECONDS = 0.2
_SECONDS_PER_BYTE = 5 / 1e6
_MEMORY_PER_BYTE = 20
_CRASHES = (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV)
log = logging.getLogger(__name__)


def supervise(job: Job, limits: Limits, kind: str | None = None) -> None:
    """`job` must write its outputs from the start each time.

    After a fault it runs on from there, only to find further faults, and then once more in full.
    So new workers convert an input at most twice, however many of its neighbours are bad.

    Jobs of one `kind` share their workers. Such a job must be picklable, and its result must not
    depend on what the worker has done before.
    """
    room = waiting_room.folder()
    if room and kind and _is_done_by_waiting_worker(job, limits, room, kind):
        return
    faults: dict[int, str] = {}
    resume_at: Position = ()
    while True:
        progress = Progress(faults, resume_at, int(limits.memory_mb * 1e6))
        if reason := _attempt(job, progress, limits, kind if room and not resume_at else None):
            if not progress.position:
                raise DocmillError(f"A job ended between two inputs: {reason}.")
            resume_at, faults[progress.culprit] = progress.position, reason
        elif resume_at:
            resume_at = ()
        else:
            return


def supervise_side_by_side(jobs: Iterable[Job], limits: Limits) -> None:
    """Each job has a supervisor of its own, so a fault in one does not hold up the others."""
    with ExitStack() as stack:
        running, temporary = {}, stack.enter_context(tempfile.TemporaryDirectory())

        def supervise_one(job: Job) -> None:
            tempfile.tempdir = temporary  # a worker that is killed cannot remove its own files
            supervise(job, limits)

        for job in jobs:
            supervisor, pipe = start(partial(supervise_one, job), None)
            running[stack.enter_context(pipe)] = supervisor
        try:
            while running:
                pipe, *_ = select.select(list(running), [], [])[0]
                answer = pipe.read()
                status = os.waitpid(running.pop(pipe), 0)[1]
                if not answer:
                    cause = _cause_of_death(os.waitstatus_to_exitcode(status), limits)
                    raise DocmillError(f"A job's supervisor ended: {cause}.")
                if error := pickle.loads(answer):
                    raise error
        finally:
            for supervisor in running.values():
                processes.end(supervisor)
                os.waitpid(supervisor, 0)


def _attempt(job: Job, progress: Progress, limits: Limits, kind: str | None) -> str | None:
    """Why the input at the worker's position is unusable, or None if the job came to its end."""
    processes.adopt_orphans()
    worker, pipe = start(job, progress, kind)
    with pipe:
        try:
            excess = _watch(worker, pipe, progress, limits)
        except BaseException:
            processes.end(worker)
            raise
        if excess:
            processes.end(worker)
        said = b"" if excess else pipe.read()
    if not said:
        status = processes.reap_with_orphans(worker)
        return excess or _cause_of_death(status, limits)
    answer: Answer = pickle.loads(said)
    if isinstance(answer, logs.Usage):
        logs.count_worker(answer)
        return None
    os.waitpid(worker, 0)
    if answer:
        raise answer
    return None


def _is_done_by_waiting_worker(job: Job, limits: Limits, room: Path, kind: str) -> bool:
    """No input is blamed for what happens there, since earlier jobs may have had a part in it."""
    if not (called := waiting_room.call(room, kind)):
        return False
    log.info("An earlier job's worker takes this one.")
    with suppress(OSError, EOFError, pickle.UnpicklingError):  # the worker has ended
        if isinstance(answer := _order(job, limits, *called), logs.Usage):
            logs.count_worker(answer)
            return True
    log.info("It has not succeeded, so a new worker starts again.")
    return False


def _order(job: Job, limits: Limits, worker: int, line: socket.socket) -> Answer:
    with line, line.makefile("rb") as pipe, tempfile.TemporaryFile("w+b", 0) as page:
        page.write(bytes(mmap.PAGESIZE))
        progress = Progress({}, (), int(limits.memory_mb * 1e6), page.fileno())
        with processes.lifeline() as lifeline:
            socket.send_fds(line, [b"."], [page.fileno(), lifeline])
            line.sendall(pickle.dumps(Order(job, logs.file(), progress.memory)))
            if _watch(worker, pipe, progress, limits):
                processes.end(worker)
            answer: Answer = pickle.load(pipe)
    return answer


def _watch(worker: int, pipe: BinaryIO, progress: Progress, limits: Limits) -> str | None:
    """Wait until the worker ends, or say which limit its input has passed."""
    beats, silence = 0, 0.0
    while not select.select([pipe], [], [], None if limits is NO_LIMITS else _POLL_SECONDS)[0]:
        import psutil  # most short jobs never get here

        process = psutil.Process(worker)
        # Polls count, not the clock: a sleeping laptop or a slow disk is not the input's fault.
        is_held_up = process.status() in (psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
        silence = silence + _POLL_SECONDS * (not is_held_up) if progress.beats == beats else 0
        beats = progress.beats
        if not progress.position:
            continue
        if silence > limits.seconds + _SECONDS_PER_BYTE * progress.size:
            return f"it gave nothing within the deadline, max_seconds: {limits.seconds:g}"
        allowed = progress.memory + _MEMORY_PER_BYTE * progress.largest_size
        if process.memory_info().rss > allowed:
            return _too_much_memory(limits)
    return None


def _cause_of_death(status: int, limits: Limits) -> str:
    if status == OUT_OF_MEMORY:
        return _too_much_memory(limits)
    if status >= 0:
        return f"it crashed the code that read it, with exit status {status}"
    name = signal.Signals(-status).name
    if -status in _CRASHES:
        return f"it crashed the code that read it, with {name}"
    raise DocmillError(  # from outside, so it says nothing about the input
        f"A job was killed by {name}. Run again. If the machine ran out of memory, set "
        "max_memory_mb below what it has, so that the input to blame is rejected."
    )


def _too_much_memory(limits: Limits) -> str:
    return f"it needs more memory than allowed, max_memory_mb: {limits.memory_mb:g}"
