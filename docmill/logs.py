"""A job's log file."""

import gc
import json
import logging
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from docmill.errors import DocmillError

_PROBLEM = "docmill: "
_USAGE = "Done: "


class Usage(NamedTuple):
    """What a job took, from the start of its script."""

    seconds: float
    cpu_seconds: float
    peak_mb: float

    def since(self, earlier: Usage) -> Usage:
        seconds, cpu_seconds = (
            self.seconds - earlier.seconds,
            self.cpu_seconds - earlier.cpu_seconds,
        )
        return Usage(round(seconds, 2), round(cpu_seconds, 2), self.peak_mb)


_of_workers: list[Usage] = []


def collect_garbage_rarely() -> None:
    """Jobs build millions of objects that live to the end; scanning them often is wasted time."""
    gc.freeze()
    gc.set_threshold(700_000, 50, 50)


@contextmanager
def to_file(path: str) -> Iterator[None]:
    """Run a job with messages and warnings going to its log, and exit if it fails."""
    Path(path).write_bytes(b"")
    append_to(path)
    logging.getLogger("docmill").setLevel(logging.INFO)
    logging.captureWarnings(True)
    collect_garbage_rarely()
    start = Usage(time.monotonic(), 0, 0)
    try:
        yield
    except (DocmillError, OSError) as error:
        logging.error("%s%s", _PROBLEM, error, exc_info=False)
        sys.exit(1)
    except Exception:
        logging.exception("The job failed.")
        raise
    logging.getLogger("docmill").info("%s%s", _USAGE, json.dumps(usage().since(start)._asdict()))
    gc.freeze()  # spares the interpreter a last full collection on its way out


def append_to(path: str) -> None:
    logging.basicConfig(filename=path, encoding="utf-8", format="%(message)s", force=True)


def file() -> str | None:
    handlers = logging.getLogger().handlers
    return next((own.baseFilename for own in handlers if type(own) is logging.FileHandler), None)


def count_worker(spent: Usage) -> None:
    """The system counts a worker towards its job only once the worker has ended."""
    _of_workers.append(spent)


def usage() -> Usage:
    """Of this process and its workers so far. The seconds have no fixed start."""
    own, ended = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu_seconds = own.ru_utime + own.ru_stime + ended.ru_utime + ended.ru_stime
    peak_mb = round(max(_own_peak_kb() or own.ru_maxrss, ended.ru_maxrss) / 1024)
    return Usage(
        time.monotonic(),
        cpu_seconds + sum(worker.cpu_seconds for worker in _of_workers),
        max([peak_mb, *(worker.peak_mb for worker in _of_workers)]),
    )


def _own_peak_kb() -> int | None:
    """On Linux, getrusage would give at least the peak of Snakemake, which started this process."""
    status = Path("/proc/self/status")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) if status.exists() else None


def usages(folder: Path) -> Iterator[tuple[str, Usage]]:
    """The rule and usage of each finished job that has its log below a folder."""
    for log in sorted(folder.rglob("*.log")):
        if spent := usage_in(log):
            yield log.stem.rpartition(".")[2], spent


def usage_in(log: Path) -> Usage | None:
    last_line = log.read_text("utf-8", "replace").rstrip().rpartition("\n")[2]
    is_finished = last_line.startswith(_USAGE)
    return Usage(**json.loads(last_line.removeprefix(_USAGE))) if is_finished else None


def problems(folder: Path, since: float) -> list[str]:
    """The distinct messages for the user that failed jobs have logged since a time."""
    recent = (log for log in sorted(folder.glob("*/logs/**/*.log")) if log.stat().st_mtime >= since)
    parts = (f"\n{log.read_text('utf-8', 'replace')}".partition(f"\n{_PROBLEM}") for log in recent)
    return list(dict.fromkeys(message.strip() for _, found, message in parts if found))
