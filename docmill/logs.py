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


def collect_garbage_rarely() -> None:
    """Jobs build millions of objects that live to the end; scanning them often is wasted time."""
    gc.freeze()
    gc.set_threshold(700_000, 50, 50)


@contextmanager
def to_file(path: str) -> Iterator[None]:
    """Run a job with messages and warnings going to its log, and exit if it fails."""
    logging.basicConfig(filename=path, filemode="w", encoding="utf-8", format="%(message)s")
    logging.getLogger("docmill").setLevel(logging.INFO)
    logging.captureWarnings(True)
    collect_garbage_rarely()
    started = time.monotonic()
    try:
        yield
    except (DocmillError, OSError) as error:
        logging.error("%s%s", _PROBLEM, error, exc_info=False)
        sys.exit(1)
    except Exception:
        logging.exception("The job failed.")
        raise
    logging.getLogger("docmill").info("%s%s", _USAGE, json.dumps(_usage(started)._asdict()))
    gc.freeze()  # spares the interpreter a last full collection on its way out


def _usage(started: float) -> Usage:
    both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return Usage(
        round(time.monotonic() - started, 2),
        round(sum(own.ru_utime + own.ru_stime for own in both), 2),
        round(max(_own_peak_kb() or both[0].ru_maxrss, both[1].ru_maxrss) / 1024),
    )


def _own_peak_kb() -> int | None:
    """On Linux, getrusage would give at least the peak of Snakemake, which started this process."""
    status = Path("/proc/self/status")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) if status.exists() else None


def usages(folder: Path) -> Iterator[tuple[str, Usage]]:
    """The rule and usage of each finished job that has its log below a folder."""
    for log in sorted(folder.rglob("*.log")):
        if usage := usage_in(log):
            yield log.stem.rpartition(".")[2], usage


def usage_in(log: Path) -> Usage | None:
    last_line = log.read_text("utf-8", "replace").rstrip().rpartition("\n")[2]
    is_finished = last_line.startswith(_USAGE)
    return Usage(**json.loads(last_line.removeprefix(_USAGE))) if is_finished else None


def problems(folder: Path, since: float) -> list[str]:
    """The distinct messages for the user that failed jobs have logged since a time."""
    recent = (log for log in sorted(folder.glob("*/logs/**/*.log")) if log.stat().st_mtime >= since)
    parts = (f"\n{log.read_text('utf-8', 'replace')}".partition(f"\n{_PROBLEM}") for log in recent)
    return list(dict.fromkeys(message.strip() for _, found, message in parts if found))
