"""A job's log file."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from docmill.errors import DocmillError

_PROBLEM = "docmill: "


def collect_garbage_rarely() -> None:
    """Jobs build millions of objects that live to the end; scanning them often is wasted time."""
    gc.set_threshold(200_000, 50, 50)


@contextmanager
def to_file(path: str) -> Iterator[None]:
    """Run a job with messages and warnings going to its log, and exit if it fails."""
    logging.basicConfig(filename=path, filemode="w", encoding="utf-8", format="%(message)s")
    logging.getLogger("docmill").setLevel(logging.INFO)
    logging.captureWarnings(True)
    collect_garbage_rarely()
    try:
        yield
    except (DocmillError, OSError) as error:
        logging.error("%s%s", _PROBLEM, error, exc_info=False)
        sys.exit(1)
    except Exception:
        logging.exception("The job failed.")
        raise
    gc.freeze()  # spares the interpreter a last full collection on its way out


def problems(folder: Path, since: float) -> list[str]:
    """The distinct messages for the user that failed jobs have logged since a time."""
    recent = (log for log in sorted(folder.glob("*/logs/**/*.log")) if log.stat().st_mtime >= since)
    parts = (f"\n{log.read_text('utf-8', 'replace')}".partition(f"\n{_PROBLEM}") for log in recent)
    return list(dict.fromkeys(message.strip() for _, found, message in parts if found))
