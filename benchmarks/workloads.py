"""Make the benchmark's workloads with fresh seeds, and time commands on them.

BENCH is the folder that holds make_corpus.py and baseline.py.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from pathlib import Path

SNAKEFILE = Path(__file__).parent.parent.absolute() / "Snakefile"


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


def run_workflow(folder: Path, cores: int, snakefile: Path = SNAKEFILE) -> float:
    return run("-m", "snakemake", "-s", snakefile, "-d", folder, "--cores", cores)[0]


def make_records(bench: Path, folder: Path, records: int, seed: int) -> None:
    run(bench / "make_corpus.py", folder, records, "--seed", seed)


def edit_one_record(folder: Path, seed: int) -> None:
    path = random.Random(seed).choice(sorted(folder.glob("records/**/*.xml")))
    text = re.sub("<text>", "<text>Mia Roth wrote from Oslo. ", path.read_text("utf-8"), count=1)
    path.write_text(text, "utf-8")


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
