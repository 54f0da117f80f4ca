"""Time docmill beside the baseline script, on a fresh workload: end_to_end.py BENCH RECORDS...

BENCH is the folder that holds make_corpus.py and baseline.py. Times count only if the graphs agree.
"""

import argparse
import ast
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from docmill.enrich.entities import models
from docmill.logs import collect_garbage_rarely
from docmill.materialize.reading import read_mapping
from docmill.materialize.shard import materialize_shard
from docmill.merge.jsonld import write_jsonld
from docmill.merge.nquads import merge_graph
from docmill.settings import DEFAULT_MODEL, Dataset

SNAKEFILE = Path(__file__).parent.parent.absolute() / "Snakefile"


def run(*arguments: object) -> tuple[float, str]:
    """The seconds that a Python command takes, and what it prints."""
    start = time.perf_counter()
    command = [sys.executable, "-B", *map(str, arguments)]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return time.perf_counter() - start, done.stdout


def stage_seconds(workload: Path) -> dict[str, float]:
    """CPU time of the stages that the baseline also times, run again on the workflow's files."""
    results, scratch = workload / "results/bench", Path(tempfile.mkdtemp(dir=workload))
    collect_garbage_rarely()  # as each job does
    start = time.process_time()
    mapping = read_mapping(workload / "mapping.yarrrml.yml", Dataset.base_iri)
    graphs, joins = [], []
    for shard in (results / "enriched").glob("*.xml"):
        outputs = [scratch / f"{shard.stem}.{kind}" for kind in ("nq", "joins", "owners", "json")]
        originals = results / f".work/shards/{shard.stem}.originals.zip"
        materialize_shard(shard, originals, mapping, Dataset.base_iri, *outputs)
        graphs.append(outputs[0])
        joins.append(outputs[1])
    merge_graph(graphs, joins, scratch / "graph.nq", scratch / "graph.json")
    mapped = time.process_time()
    write_jsonld(scratch / "graph.nq", mapping.prefixes, scratch / "graph.jsonld")
    return {"mapping": mapped - start, "jsonld": time.process_time() - mapped}


def compare(bench: Path, records: int, seed: int, cores: int) -> str:
    model = models.fetch(DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as folder:
        run(bench / "make_corpus.py", folder, records, "--seed", seed)
        workflow = ["-m", "snakemake", "-s", SNAKEFILE, "-d", folder, "--cores", cores]
        (ours, _), (idle, _) = run(*workflow), run(*workflow)
        theirs, printed = run(bench / "baseline.py", folder, "--model", model)
        their_stages = ast.literal_eval(printed.rpartition("; ")[2])
        stages = "".join(
            f"\n  {name}, CPU: docmill {own:.2f} s, baseline {their_stages[name]:.1f} s, "
            f"ratio {their_stages[name] / own:.1f}"
            for name, own in stage_seconds(Path(folder)).items()
        )

        results, baseline = Path(folder, "results/bench"), Path(folder, "baseline")
        graphs = [results / "graph.nq", baseline / "graph.nt"]
        different = set.symmetric_difference(*(set(g.read_bytes().splitlines()) for g in graphs))
        violations = json.loads((results / "summary.json").read_bytes())["violations"]
        if different or violations != (baseline / "shacl.ttl").read_text().count("sh:Violation"):
            sys.exit(f"Seed {seed}: the results differ, in {len(different)} triples.")
    return (
        f"{records} records, seed {seed}: docmill {ours:.1f} s, baseline {theirs:.1f} s, "
        f"ratio {theirs / ours:.1f}; with nothing to do {idle:.1f} s{stages}"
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
