import logging
import os
import signal
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from docmill import logs
from docmill.errors import DocmillError, UnusableInput
from docmill.isolation import waiting_room
from docmill.isolation.guard import guard
from docmill.isolation.supervisor import supervise
from docmill.settings import Limits

done_here = []


@pytest.fixture
def room(monkeypatch):
    folder = Path(tempfile.mkdtemp())  # a socket's path must be short
    monkeypatch.setenv(waiting_room.VARIABLE, str(folder))
    # A worker starts as a copy of this process, with all that other tests have left in it.
    monkeypatch.setattr(logs, "_of_workers", [])
    own_mb = psutil.Process().memory_info().rss / 2**20
    monkeypatch.setattr("docmill.isolation.worker._MOST_MB_TO_WAIT", own_mb + 300)
    yield folder
    waiting_room.close(folder)


def note(path, work):
    try:
        with guard("input"):
            work()
        outcome = "ok"
    except UnusableInput as error:
        outcome = error
    done_here.append(path)
    path.write_text(f"{os.getpid()} {outcome}")


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def has_ended(worker):
    return not psutil.pid_exists(worker) or psutil.Process(worker).status() == "zombie"


@pytest.fixture
def run(room, tmp_path):
    """Gives the worker and the outcome, once that worker is waiting or has gone."""

    def one_job(work=int, kind="a", **limits):
        supervise(partial(note, tmp_path / "out", work), Limits(**limits), kind)
        number, outcome = (tmp_path / "out").read_text().split(" ", 1)
        until(lambda: (room / f"{kind}.{number}").exists() or has_ended(int(number)))
        return int(number), outcome

    return one_job


def hang():
    time.sleep(1000)


def fail():
    raise DocmillError("The disk is full.")


def only_when_used(trouble):
    return trouble() if done_here else None


def hold(megabytes, seconds=0):
    done_here.append(b"x" * megabytes * 2**20)
    time.sleep(seconds)


def compute():
    start = time.process_time()
    while time.process_time() < start + 0.3:
        pass
    logging.warning("Computed.")


def test_only_jobs_of_one_kind_share_a_worker(run):
    workers = [run(kind=kind)[0] for kind in ("a", "b", None, "a", "b", None)]
    assert workers[:2] == workers[3:5] and len(set(workers)) == 4


@pytest.mark.parametrize("trouble", [os.abort, hang, fail, partial(hold, 2000, 1000)])
def test_an_input_is_not_blamed_for_a_used_workers_trouble(run, trouble):
    used, _ = run()
    worker, outcome = run(partial(only_when_used, trouble), seconds=2, memory_mb=1500)
    assert outcome == "ok" and worker != used
    until(lambda: has_ended(used))


@pytest.mark.parametrize(("trouble", "reason"), [(os.abort, "SIGABRT"), (hang, "max_seconds: 1")])
def test_a_bad_input_is_rejected_as_ever(run, trouble, reason):
    run()
    assert reason in run(trouble, seconds=1)[1]
    assert run()[1] == "ok"


def refuse_with_depth(depth=0):
    try:
        refuse_with_depth(depth + 1)
    except RecursionError:
        raise UnusableInput(str(depth)) from None


def test_every_worker_allows_the_same_nesting(run):
    first, second, alone = (run(refuse_with_depth, kind) for kind in ("a", "a", None))
    assert first == second and first[1] == alone[1]


def test_a_jobs_error_reaches_it(run):
    run()
    with pytest.raises(DocmillError, match="disk is full"):
        run(fail)


def test_a_worker_that_was_killed_while_it_waited_is_replaced(run):
    first, _ = run()
    os.kill(first, signal.SIGKILL)
    second, outcome = run()
    assert outcome == "ok" and second != first


def test_a_large_worker_does_not_wait(run, room):
    worker, _ = run(partial(hold, 700))
    assert has_ended(worker) and not list(room.glob("a.*"))
    waiting_room.reap(room)
    assert not psutil.pid_exists(worker) and not list(room.iterdir())


def test_a_worker_leaves_when_no_job_comes_or_the_room_closes(run, room):
    first, _ = run()
    until(lambda: has_ended(first))
    assert not list(room.glob("a.*"))
    second, _ = run()
    waiting_room.close(room)
    assert not psutil.pid_exists(second) and not room.exists()


def hang_after_touching(path):
    path.write_text(str(os.getpid()))
    hang()


def test_a_busy_worker_ends_with_the_job_that_called_it(run, tmp_path):
    worker, _ = run()
    if not (job := os.fork()):
        try:
            supervise(partial(hang_after_touching, tmp_path / "begun"), Limits(), "a")
        finally:
            os._exit(0)
    until(lambda: (tmp_path / "begun").exists() and (tmp_path / "begun").read_text())
    os.kill(job, signal.SIGKILL)
    os.waitpid(job, 0)
    assert (tmp_path / "begun").read_text() == str(worker)
    until(lambda: has_ended(worker))


def test_each_job_has_its_own_messages_and_cpu_time_in_its_log(room, tmp_path):
    for name in "abc":
        if not (job := os.fork()):
            try:
                with logs.to_file(str(tmp_path / name)):
                    supervise(compute, Limits(), "a")
            finally:
                os._exit(0)
        os.waitpid(job, 0)
        until(lambda: any(room.glob("a.*")))
    for name in "abc":
        said = (tmp_path / name).read_text()
        assert said.count("Computed.") == 1 and ("earlier job" in said) == (name != "a")
        assert logs.usage_in(tmp_path / name).cpu_seconds >= 0.3


def test_without_a_room_no_worker_stays(tmp_path):
    supervise(partial(note, tmp_path / "out", int), Limits(), "a")
    assert not psutil.pid_exists(int((tmp_path / "out").read_text().split()[0]))
