"""Time docmill beside the baseline script, on a fresh workload: end_to_end.py BENCH RECORDS...

Times count only if the graphs agree.
"""

import ast
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from workloads import (
    make_records,
    options,
    require_equal,
    run_after_an_edit,
    run_baseline,
    run_workflow,
)

from docmill.enrich.entities import models
from docmill.logs import collect_garbage_rarely
from docmill.materialize.reading import read_mapping
from docmill.materialize.shard import materialize_shard
from docmill.merge.jsonld import write_jsonld
from docmill.merge.nquads import merge_graph
from docmill.settings import DEFAULT_MODEL, Dataset


def stage_seconds(workload: Path) -> dict[str, float]:
    """CPU time of the stages that the baseline also times, run again on the workflow's files."""
    results, scratch = workload / "results/bench", Path(tempfile.mkdtemp(dir=workload))
    collect_garbage_rarely()  # as each job does
    start = time.process_time()
    mapping = read_mapping(workload / "mapping.yarrrml.yml", Dataset.base_iri)
    graphs, joins = [], []
    for shard in (results / "enriched").glob("*.xml"):
        outputs = [scratch / f"{shard.stem}.{kind}" for kind in ("nq", "joins", "owners", "json")]
        originals = results / f".work/shards/{shard.stem}.originals"
        materialize_shard(shard, originals, mapping, Dataset.base_iri, *outputs)
        graphs.append(outputs[0])
        joins.append(outputs[1])
    merge_graph(graphs, joins, scratch / "graph.nq", scratch / "graph.json")
    mapped = time.process_time()
    write_jsonld(scratch / "graph.nq", mapping.prefixes, scratch / "graph.jsonld")
    return {"mapping": mapped - start, "jsonld": time.process_time() - mapped}


def compare(bench: Path, records: int, seed: int, cores: int) -> str:
    model = models.fetch(DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as scratch:
        folder, single, again = (Path(scratch, name) for name in ("work", "single", "again"))
        for own in (folder, single, again):
            make_records(bench, own, records, seed)
        # The machine's speed drifts within minutes, so docmill is timed before and after the peer.
        before, on_one_core = run_workflow(folder, cores), run_workflow(single, 1)
        samples = [stage_seconds(folder) for _ in range(2)]
        theirs, printed = run_baseline(bench, folder, model)
        ours = mean([before, run_workflow(again, cores)])
        samples += [stage_seconds(folder) for _ in range(2)]
        our_stages = {name: median(own[name] for own in samples) for name in samples[0]}
        require_equal(folder / "results/bench", folder / "baseline")
        their_stages = ast.literal_eval(printed.rpartition("; ")[2])
        stages = "".join(
            f"\n  {name}, CPU: docmill {own:.2f} s, baseline {their_stages[name]:.1f} s, "
            f"ratio {their_stages[name] / own:.1f}"
            for name, own in our_stages.items()
        )
        edit = median(run_after_an_edit(folder, seed + number, cores) for number in range(3))
    return (
        f"{records} records, seed {seed}: docmill {ours:.1f} s, baseline {theirs:.1f} s, "
        f"ratio {theirs / ours:.1f}\n"
        f"  one edit: {edit:.1f} s, ratio {theirs / edit:.1f}\n"
        f"  one core: {on_one_core:.1f} s, {on_one_core / ours:.2f} times as long{stages}"
    )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("records", type=int, nargs="+")
    arguments = parser.parse_args()
    for records in arguments.records:
        print(compare(arguments.bench, records, arguments.seed, arguments.cores), flush=True)


if __name__ == "__main__":
    main()
