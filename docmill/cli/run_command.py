"""`docmill run`: the workflow in the current folder, with Snakemake's chatter left out."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the workflow inside the package. In a checkout it lies beside it.
_HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
_CHOOSES_EXECUTOR = ("--profile", "--executor", "-e", "--jobs", "-j")
_SHOW_EVERYTHING = ("--verbose", "--debug", "--printshellcmds", "-p")
_READS_CONFIG = ("--configfile", "--configfiles")
_TAKE_NO_VALUE = ("-n", "--dry-run", "-F", "--forceall", "-k", "--keep-going", *_SHOW_EVERYTHING)
_ERROR = re.compile(r"^\w*(Error|Exception)\b", re.M)
_LOCKED = (
    "docmill: Another run is using this folder, or one was killed. If none is running, "
    "run `docmill run --unlock` and then start again."
)


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "run",
        help="build and validate the graph",
        usage="%(prog)s [PATH] [snakemake options]",
        description="Build results/ from config.yaml, or from PATH with every default. "
        "Only what has changed is redone. "
        "Exit status: 0, 1 if the run fails, 2 if it cannot start.",
        epilog="Other options go to Snakemake, such as -n (show what would be done), --cores N "
        "(default: all), --config KEY=VALUE, --configfile FILE, --profile slurm, and --verbose "
        "(show its own messages).",
    )
    parser.set_defaults(run=run)
    parser.add_argument("input", nargs="?", metavar="PATH", help="a file, folder, glob or URL")


def paths_and_options(words: list[str]) -> tuple[list[str], list[str]]:
    """Only Snakemake knows which options take values, so PATH comes first or plainly last."""
    paths = list(takewhile(lambda word: not word.startswith("-"), words))
    if not paths and len(words) > 1:
        before, last = words[-2:]
        is_value = before.startswith("-") and before not in _TAKE_NO_VALUE and "=" not in before
        if os.path.exists(last) and not (is_value or re.search(r"^results/|\.ya?ml$", last)):
            return [last], words[:-1]
    return paths, words[len(paths) :]


def run(arguments: Namespace) -> int:
    from docmill.cli.progress import Progress
    from docmill.workflow.outcome import VARIABLE, Outcome

    _check_config_files(arguments.options)
    command = [sys.executable, "-m", "snakemake", *_options(arguments.input, arguments.options)]
    if set(arguments.options) & set(_SHOW_EVERYTHING):
        os.execv(sys.executable, command)
    if arguments.input and Path("config.yaml").exists():
        print("config.yaml is not read, because a PATH is given.", file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder, Progress(sys.stderr) as progress:
        announcement = Path(folder, "outcome")
        # A terminal sends Ctrl-C to both. Snakemake then ends its jobs and unlocks the folder.
        signal.signal(signal.SIGINT, lambda number, _: progress.interrupt(number))
        snakemake = subprocess.Popen(
            command,
            stdout=subprocess.PIPE if sys.stdout.isatty() else None,
            stderr=subprocess.PIPE,
            errors="replace",
            env=os.environ | {VARIABLE: str(announcement), "PYTHONUNBUFFERED": "1"},
        )

        def terminate(number: int, _: object) -> None:
            progress.interrupt(number)
            _press_ctrl_c(snakemake.pid)

        signal.signal(signal.SIGTERM, terminate)
        assert snakemake.stderr
        relay = threading.Thread(target=progress.relay, args=(snakemake.stdout or (), sys.stdout))
        relay.start()
        said = "".join(progress.follow(snakemake.stderr))
        relay.join()
        has_failed = snakemake.wait() != 0
        outcome = Outcome.announced_in(announcement)

    if progress.interrupted_by:
        print("docmill: Interrupted. Run again to go on from here.", file=sys.stderr)
        return 128 + progress.interrupted_by
    if has_failed:
        problems = outcome.problems() if outcome else []
        print("\n".join(problems) or _error_in(said), file=sys.stderr)
        return 1 if progress.has_begun else 2
    if outcome and progress.has_begun:
        print("\n".join(outcome.summaries()))
    elif outcome and "Nothing to be done" in said:
        print("\n".join(["Nothing to be done.", *outcome.summaries()]))
    else:  # a dry run, --unlock, --dag and their like
        sys.stderr.write(said)
    return 0


def _check_config_files(options: Sequence[str]) -> None:
    """Snakemake reads these before the workflow can explain a mistake in them."""
    from docmill.workflow.config_file import read_config

    for at, word in enumerate(options):
        name, _, value = word.partition("=")
        if name in _READS_CONFIG:
            for path in [value] if value else options[at + 1 : at + 2]:
                read_config(Path(path))


def _press_ctrl_c(snakemake: int) -> None:
    """Interrupted alone, Snakemake would wait for its running jobs."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(snakemake)
        for own in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                own.send_signal(signal.SIGINT)


def _options(path: str | None, given: Sequence[str]) -> list[str]:
    options = list(given)
    if path:
        place = next((at for at, word in enumerate(options) if word in ("--config", "-C")), None)
        setting = f"input={json.dumps([path], ensure_ascii=False)}"  # Snakemake reads it as YAML
        if place is None:
            options += ["--config", setting]
        else:  # a second --config would replace the first
            options.insert(place + 1, setting)
    for at, word in enumerate(options[1:], 1):
        shipped = _HOME / "profiles" / word
        if options[at - 1] == "--profile" and not Path(word).exists() and shipped.is_dir():
            options[at] = str(shipped)
    is_local = not any(word.partition("=")[0] in _CHOOSES_EXECUTOR for word in options)
    return [*(["--cores", "all"] if is_local else []), "-s", str(_HOME / "Snakefile"), *options]


def _error_in(said: str) -> str:
    if "LockException" in said:
        return _LOCKED
    if mistake := re.search(r"^\S+ -m snakemake: error: (.*)", said, re.M):
        return f"docmill: {mistake[1]}"
    # A plugin may have printed something that looks like an error.
    start = re.search(r"^docmill: ", said, re.M) or _ERROR.search(said)
    return said[start.start() if start else 0 :].rstrip()
