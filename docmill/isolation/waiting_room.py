"""Where a worker waits for the next job of its kind, with its libraries and its model loaded.

The room is a private folder that lasts for one run. A worker that outlives its job leaves an empty
file there, `_PID`, and while it waits it has a socket, `KIND.PID`. A caller renames that to `PID`.
"""

import atexit
import os
import shutil
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from docmill.isolation import processes

VARIABLE = "DOCMILL_WAITING_ROOM"
_PATIENCE_SECONDS = 5  # Snakemake starts the next job sooner, if there is one


def open_until_exit() -> None:
    if sys.platform == "linux":  # elsewhere, nothing would end a worker whose job was killed
        os.environ[VARIABLE] = room = tempfile.mkdtemp(prefix="docmill-")
        processes.adopt_orphans()  # so that `time` counts the workers as part of the run
        threading.Thread(target=_keep_reaping, args=[Path(room)], daemon=True).start()
        atexit.register(close, Path(room))


def folder() -> Path | None:
    """None if the run has no room, or has lost it and another user has taken its name."""
    room = os.environ.get(VARIABLE, "")
    return Path(room) if os.path.isdir(room) and os.stat(room).st_uid == os.getuid() else None


def sign_in() -> None:
    if room := folder():
        with suppress(OSError):  # the run is ending
            (room / f"_{os.getpid()}").touch()


def wait(kind: str) -> socket.socket | None:
    """The line to the next job, or None if none has come."""
    if not (room := folder()):
        return None
    seat = room / f"{kind}.{os.getpid()}"
    try:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(seat))
            listener.listen()
            listener.settimeout(_PATIENCE_SECONDS)
            return listener.accept()[0]
    except OSError:
        return None
    finally:
        seat.unlink(missing_ok=True)


def call(room: Path, kind: str) -> tuple[int, socket.socket] | None:
    """A waiting worker's process id, and the line to it."""
    for seat in room.glob(f"{kind}.*"):
        line = socket.socket(socket.AF_UNIX)
        try:
            taken = seat.rename(seat.with_name(seat.suffix[1:]))  # only one job can succeed
            line.connect(str(taken))
            taken.unlink()
        except OSError:
            line.close()
        else:
            return int(taken.name), line
    return None


def close(room: Path) -> None:
    while called := call(room, "*"):
        worker, line = called
        line.close()
        with suppress(ChildProcessError):  # its first job is still ending
            os.waitpid(worker, 0)
    reap(room)
    shutil.rmtree(room, ignore_errors=True)


def reap(room: Path) -> None:
    """Only workers: Snakemake needs the exit status of its other children."""
    for signature in room.glob("_*"):
        with suppress(ChildProcessError):
            if os.waitpid(int(signature.name[1:]), os.WNOHANG)[0]:
                signature.unlink(missing_ok=True)


def _keep_reaping(room: Path) -> None:
    while True:
        time.sleep(_PATIENCE_SECONDS)
        reap(room)
