import ctypes
import errno
import os
import select
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docmill.errors import DocmillError, UnusableInput
from docmill.isolation.guard import beat, guard, guard_series
from docmill.isolation.supervisor import supervise, supervise_side_by_side
from docmill.settings import Limits


def outcomes(folder, inputs, **limits):
    """Each input is a function, or a list of inputs, as a file is of its records."""

    def attempt(own, name, stream):
        try:
            with guard(name):
                if isinstance(own, list):
                    for number, inner in enumerate(own):
                        attempt(inner, number, stream)
                else:
                    own()
                    print("ok", file=stream)
        except UnusableInput as error:
            print(error, file=stream)

    def job():
        with (folder / "out").open("w") as stream:
            for number, own in enumerate(inputs):
                attempt(own, number, stream)

    supervise(job, Limits(**limits))
    return (folder / "out").read_text().splitlines()


def fine():
    pass


def devour():
    held = []
    for _ in range(300):
        held.append(b"x" * 10_000_000)
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (lambda: ctypes.string_at(0), "SIGSEGV"),
        (os.abort, "SIGABRT"),
        (lambda: os._exit(0), "exit status 0"),
        (lambda: exit(3), "exit status"),
        (lambda: bytearray(10**15), "max_memory_mb: 1500"),
        (devour, "max_memory_mb: 1500"),
    ],
)
def test_a_bad_input_costs_itself(tmp_path, bad, reason):
    first, second, third = outcomes(tmp_path, [fine, bad, fine], memory_mb=1500)
    assert first == third == "ok" and reason in second


def test_the_deadline_is_for_silence_and_not_for_long_work(tmp_path):
    def steady():
        for _ in range(60):
            time.sleep(0.05)
            beat()

    hung, kept = outcomes(tmp_path, [lambda: time.sleep(1000), steady], seconds=2)
    assert "max_seconds: 2" in hung and kept == "ok"


@settings(max_examples=15)
@given(
    st.lists(
        st.recursive(st.booleans(), lambda own: st.lists(own, max_size=3), max_leaves=5), max_size=4
    )
)
def test_every_crash_is_pinned_on_its_own_input(tmp_path_factory, crashes):
    def inputs(own):
        if isinstance(own, list):
            return list(map(inputs, own))
        return (lambda: os._exit(1)) if own else fine

    def flat(own):
        return [leaf for inner in own for leaf in flat(inner)] if isinstance(own, list) else [own]

    found = outcomes(tmp_path_factory.mktemp("job"), inputs(crashes))
    assert [own != "ok" for own in found] == flat(crashes)


def test_many_crashes_do_not_multiply_the_work(tmp_path):
    def counted():
        with (tmp_path / "calls").open("a") as calls:
            calls.write(".")

    assert outcomes(tmp_path, [[counted, lambda: os._exit(1)] * 20]).count("ok") == 20
    assert len((tmp_path / "calls").read_text()) == 40


@pytest.mark.parametrize("length", [1, 3, 20])
def test_a_series_blames_each_input_wherever_it_is_broken_off(tmp_path, length):
    def job():
        kept = []
        for first in range(0, 12, length):
            with guard_series() as series:
                for number in range(12)[first : first + length]:
                    with suppress(UnusableInput):
                        series.start(number)
                        with (tmp_path / "calls").open("a") as calls:
                            calls.write(".")
                        number % 3 or os._exit(1)
                        kept.append(number)
        (tmp_path / "out").write_text(str(kept))

    supervise(job, Limits())
    assert (tmp_path / "out").read_text() == "[1, 2, 4, 5, 7, 8, 10, 11]"
    assert len((tmp_path / "calls").read_text()) == 12 + 8


def test_blame_is_right_where_one_step_feeds_the_next(tmp_path):
    def job():
        kept = []
        for number in range(6):
            with suppress(UnusableInput):
                with guard(("first", number)):
                    number != 1 or os._exit(1)
                with guard(("second", number)):
                    number != 4 or os._exit(1)
                kept.append(number)
        (tmp_path / "out").write_text(str(kept))

    supervise(job, Limits())
    assert (tmp_path / "out").read_text() == "[0, 2, 3, 5]"


def test_trouble_from_outside_is_not_blamed_on_the_input(tmp_path):
    def disk_is_full():
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(DocmillError, match="killed by SIGKILL"):
        outcomes(tmp_path, [lambda: os.kill(os.getpid(), signal.SIGKILL)])
    with pytest.raises(DocmillError, match="No space"):
        outcomes(tmp_path, [disk_is_full])


@pytest.mark.parametrize(("last", "outcome"), [(fine, "ok"), (os.abort, "SIGABRT")])
def test_programs_that_a_job_leaves_running_are_ended(tmp_path, last, outcome):
    read_end, write_end = os.pipe()

    def leave_three():
        subprocess.Popen(["sleep", "600"], stdout=write_end)
        subprocess.run("sleep 600 &", shell=True, stdout=write_end)
        if not os.fork():
            time.sleep(600)
            os._exit(0)
        last()

    [found] = outcomes(tmp_path, [leave_three])
    assert found.endswith(outcome)
    os.close(write_end)
    assert select.select([read_end], [], [], 60)[0], "a program still holds the pipe open"
    os.close(read_end)


def test_jobs_side_by_side_run_at_once_and_survive_their_own_faults(tmp_path):
    def job(own, other):
        (tmp_path / own).touch()
        while not (tmp_path / other).exists():
            time.sleep(0.01)
        try:
            with guard(own):
                own == "a" or os.abort()
            (tmp_path / own).write_text("ok")
        except UnusableInput as error:
            (tmp_path / own).write_text(str(error))

    supervise_side_by_side([lambda: job("a", "b"), lambda: job("b", "a")], Limits())
    assert (tmp_path / "a").read_text() == "ok" and "SIGABRT" in (tmp_path / "b").read_text()


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (lambda: Path("/dev/full").write_bytes(b"x"), "No space"),
        (lambda: os.kill(os.getppid(), signal.SIGKILL), "killed by SIGKILL"),
    ],
)
def test_a_job_that_fails_ends_those_beside_it(trouble, message):
    read_end, write_end = os.pipe()
    with pytest.raises(DocmillError, match=message):
        supervise_side_by_side([lambda: time.sleep(600), trouble], Limits())
    os.close(write_end)
    assert select.select([read_end], [], [], 60)[0], "a job still holds the pipe open"
    os.close(read_end)


def test_a_crashed_job_beside_others_leaves_no_temporary_file(tmp_path, monkeypatch):
    def job():
        with suppress(UnusableInput), guard("input"), tempfile.NamedTemporaryFile():
            os.abort()

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    supervise_side_by_side([job, job], Limits())
    assert not list(tmp_path.iterdir())
