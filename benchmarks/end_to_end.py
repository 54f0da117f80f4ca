"""Time docmill beside the baseline script, on a fresh workload: end_to_end.py BENCH RECORDS...

BENCH is the folder that holds make_corpus.py and baseline.py. Times count only if the graphs agree.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from docmill.enrich.entities import models
from docmill.settings import DEFAULT_MODEL

SNAKEFILE = Path(__file__).parent.parent.absolute() / "Snakefile"


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-B", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def compare(bench: Path, records: int, seed: int, cores: int) -> str:
    model = models.fetch(DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as folder:
        seconds(bench / "make_corpus.py", folder, records, "--seed", seed)
        workflow = ["-m", "snakemake", "-s", SNAKEFILE, "-d", folder, "--cores", cores]
        ours, idle = seconds(*workflow), seconds(*workflow)
        theirs = seconds(bench / "baseline.py", folder, "--model", model)

        results, baseline = Path(folder, "results/bench"), Path(folder, "baseline")
        graphs = [results / "graph.nq", baseline / "graph.nt"]
        different = set.symmetric_difference(*(set(g.read_bytes().splitlines()) for g in graphs))
        violations = json.loads((results / "summary.json").read_bytes())["violations"]
        if different or violations != (baseline / "shacl.ttl").read_text().count("sh:Violation"):
            sys.exit(f"Seed {seed}: the results differ, in {len(different)} triples.")
    return (
        f"{records} records, seed {seed}: docmill {ours:.1f} s, baseline {theirs:.1f} s, "
        f"ratio {theirs / ours:.1f}; with nothing to do {idle:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("records", type=int, nargs="+")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    for records in arguments.records:
        print(compare(arguments.bench, records, arguments.seed, arguments.cores), flush=True)


if __name__ == "__main__":
    main()
