"""The process that does a job while a supervisor watches."""

import faulthandler
import gc
import inspect
import os
import pickle
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from typing import BinaryIO, NamedTuple, NoReturn

from docmill import logs
from docmill.errors import DocmillError
from docmill.isolation import processes, waiting_room
from docmill.isolation.guard import Progress, report_to

type Job = Callable[[], object]
# A job fails with an error, and otherwise succeeds. A worker that outlives its job gives its usage,
# which the job cannot learn from the system.
type Answer = Exception | logs.Usage | None
_FRAMES = 1000
_MOST_MB_TO_WAIT = 600  # caches grow with every job, and a waiting worker is in no job's budget


class Order(NamedTuple):
    """What a job sends to a worker that it has called from the waiting room."""

    job: Job
    log: str | None
    memory: int


def start(job: Job, progress: Progress | None, kind: str | None = None) -> tuple[int, BinaryIO]:
    """The worker's process id, and the pipe on which it gives its answer."""
    read_end, write_end = os.pipe()
    if not (worker := os.fork()):
        _work(job, progress, write_end, kind)
    os.close(write_end)
    return worker, open(read_end, "rb")


def _work(job: Job, progress: Progress | None, write_end: int, kind: str | None) -> NoReturn:
    try:
        pipe = os.fdopen(write_end, "wb")
        os.register_at_fork(after_in_child=pipe.close)  # or a plugin's fork would hide our end
        processes.end_with_parent()
        processes.adopt_orphans()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        faulthandler.disable()
        answer = _do(job, progress, kind)
        if isinstance(answer, logs.Usage):
            waiting_room.sign_in()
            processes.outlive_parent()
        with pipe:
            pickle.dump(answer, pipe)
        while kind and isinstance(answer, logs.Usage) and answer.peak_mb < _MOST_MB_TO_WAIT:
            answer = _take_an_order(kind)
    finally:
        os._exit(0)


def _take_an_order(kind: str) -> Answer:
    """None if no order comes."""
    if not (line := waiting_room.wait(kind)):
        return None
    with line, line.makefile("rwb") as stream:
        if not (descriptors := socket.recv_fds(line, 1, 2)[1]):  # the run is over
            return None
        page, lifeline = descriptors
        with processes.hanging_by(lifeline):
            order: Order = pickle.load(stream)
            progress = Progress({}, (), order.memory, page)
            os.close(page)
            if order.log:
                logs.append_to(order.log)
            gc.collect()
            gc.freeze()  # what is left of earlier jobs is the libraries and the model
            answer = _do(order.job, progress, kind)
        pickle.dump(answer, stream)
    return answer


def _do(job: Job, progress: Progress | None, kind: str | None) -> Answer:
    report_to(progress)
    # What is nested too deeply must not depend on the way by which the job came here.
    sys.setrecursionlimit(len(list(traceback.walk_stack(inspect.currentframe()))) + _FRAMES)
    before = logs.usage()
    try:
        job()
    except (DocmillError, OSError) as error:
        return DocmillError(str(error))
    except MemoryError:
        return DocmillError("The machine has run out of memory. Try fewer --cores.")
    except BaseException:
        return RuntimeError(traceback.format_exc())
    finally:
        sys.stdout.flush()
        processes.end_own_programs()
    return logs.usage().since(before) if kind else None
