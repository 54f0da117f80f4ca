"""Make the benchmark's workloads with fresh seeds, and time commands on them.

BENCH is the folder that holds make_corpus.py and baseline.py.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from docmill.logs import Usage

SNAKEFILE = Path(__file__).parent.parent.absolute() / "Snakefile"
JOINS_AND_RECURSION = {
    "mapping": str(SNAKEFILE.parent / "benchmarks/joins.yarrrml.yml"),
    "shapes": str(SNAKEFILE.parent / "benchmarks/recursive.ttl"),
}
DOCMILL = Path(sys.executable).with_name("docmill")
FORKING = """
import multiprocessing, runpy, sys
multiprocessing.set_start_method("fork")
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("bench", type=Path)
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    return parser


def run(*arguments: object) -> tuple[float, str]:
    """The seconds that a Python command takes, and what it prints."""
    start = time.perf_counter()
    command = [sys.executable, "-B", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, done.stdout


def run_baseline(bench: Path, folder: Path, model: Path) -> tuple[float, str]:
    """Its workers are forked, as it was written for. By default they would import all again."""
    return run("-c", FORKING, bench / "baseline.py", folder, "--model", model)


def measure(command: Sequence[str | Path], output: Path) -> Usage:
    """What a whole process takes. It runs in the folder of its output."""
    with output.open("wb") as stream, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stream, stderr=errors, cwd=output.parent)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_workflow(folder: Path, cores: int, *more: str, snakefile: Path = SNAKEFILE) -> float:
    return run("-m", "snakemake", "-s", snakefile, "-d", folder, "--cores", cores, *more)[0]


def make_records(bench: Path, folder: Path, records: int, seed: int) -> None:
    run(bench / "make_corpus.py", folder, records, "--seed", seed)


def run_after_an_edit(folder: Path, seed: int, cores: int) -> float:
    path = random.Random(seed).choice(sorted(folder.glob("records/**/*.xml")))
    text = re.sub("<text>", "<text>Mia Roth wrote from Oslo. ", path.read_text("utf-8"), count=1)
    path.write_text(text, "utf-8")
    return run_workflow(folder, cores)


def require_equal(results: Path, baseline: Path) -> None:
    graphs = [results / "graph.nq", baseline / "graph.nt"]
    # N-Triples may spell a tab either way.
    ours, theirs = (set(own.read_bytes().replace(b"\t", b"\\t").splitlines()) for own in graphs)
    different = [line[:200] for line in ours ^ theirs]
    violations = {
        (own / "shacl.ttl").read_text().count("sh:Violation") for own in (results, baseline)
    }
    if different or len(violations) > 1:
        sys.exit(
            f"The results differ, in {len(different)} triples, such as {sorted(different)[:3]}"
        )
