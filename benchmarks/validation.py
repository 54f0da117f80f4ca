"""CPU time of validation beside stock pySHACL and pyshifty: validation.py BENCH

The graph is that of a run. Each engine gets a process of its own, in which it reads the files and
writes the W3C report. Times count only if the results agree.
The peers write it as N-Triples, which is rdflib's quickest way to Turtle.
"""

import logging
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from rdflib import SH, Graph
from workloads import make_records, options, run_workflow

START = "import sys; from pathlib import Path; data, shapes, report = map(Path, sys.argv[1:])\n"
ENGINES = {
    "docmill": "from docmill.validate.graph import validate_graph\n"
    "validate_graph(data, [shapes], report, report.with_suffix('.json'))",
    "pyshacl": "from pyshacl import validate\n"
    "validate(str(data), shacl_graph=str(shapes))[1].serialize(report, 'nt')",
    "shifty": "from shifty import validate\n"
    "validate(data, shapes, infer=False)[1].serialize(report, 'nt')",
}
COMPARED = (SH.focusNode, SH.resultPath, SH.value, SH.sourceConstraintComponent, SH.resultSeverity)
# Each of the workload's articles lacks two properties, and has two values that do not fit.
SEVERAL_FINDINGS = """
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix schema: <http://schema.org/> .
<urn:docmill:benchmark> a sh:NodeShape ; sh:targetClass schema:Article ; sh:property
  [ sh:path schema:author ; sh:minCount 1 ] ,
  [ sh:path schema:image ; sh:minCount 1 ; sh:severity sh:Warning ; sh:message "No image." ] ,
  [ sh:path schema:headline ; sh:maxLength 20 ; sh:severity sh:Warning ] ,
  [ sh:path schema:datePublished ; sh:node [ sh:pattern "T" ] ] .
"""


def cpu_seconds(code: str, *files: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", START + code, *files], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def results(report: Path) -> Counter[tuple[object, ...]]:
    graph = Graph().parse(report)
    return Counter(
        tuple(graph.value(result, name) for name in COMPARED)
        for result in graph.objects(None, SH.result)
    )


def compare(data: Path, shapes: Path, repeat: int) -> None:
    seconds, found, report = {}, {}, data.with_name("report.ttl")
    for name, code in ENGINES.items():
        if not find_spec(name):
            print(f"  {name}: not installed")
            continue
        seconds[name] = median(cpu_seconds(code, data, shapes, report) for _ in range(repeat))
        found[name] = results(report)
        if found[name] != found["docmill"]:
            sys.exit(f"The results of {name} differ from docmill's.")
        print(
            f"  {name}: {seconds[name]:.2f} s, {found[name].total()} results, "
            f"{seconds[name] / seconds['docmill']:.1f} times docmill's time",
            flush=True,
        )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--records", type=int, default=10_000)
    parser.add_argument("--repeat", type=int, default=1, help="runs to take the median of")
    arguments = parser.parse_args()
    logging.disable()  # rdflib logs each ill-typed value
    with tempfile.TemporaryDirectory() as scratch:
        make_records(arguments.bench, folder := Path(scratch), arguments.records, arguments.seed)
        run_workflow(folder, arguments.cores)
        data, shapes = folder / "graph.nt", folder / "shapes.ttl"
        shutil.copyfile(folder / "results/bench/graph.nq", data)
        for title, more in (("Few findings", ""), ("Several for each document", SEVERAL_FINDINGS)):
            print(f"{title}, seed {arguments.seed}:")
            shapes.write_text(shapes.read_text("utf-8") + more, "utf-8")
            compare(data, shapes, arguments.repeat)


if __name__ == "__main__":
    main()
