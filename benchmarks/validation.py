"""CPU time of validation beside stock pySHACL and pyshifty: validation.py GRAPH SHAPES

GRAPH is the graph.nq of a run, without named graphs. Each engine gets a process of its own, in
which it reads the files and writes the W3C report. Times count only if the results agree.
The peers write it as N-Triples, which is rdflib's quickest way to Turtle.
"""

import argparse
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

START = "import sys; from pathlib import Path; data, shapes, report = map(Path, sys.argv[1:])\n"
ENGINES = {
    "docmill": "from docmill.validate.graph import validate_graph\n"
    "validate_graph(data, [shapes], report, report.with_suffix('.json'))",
    "pyshacl": "from pyshacl import validate\n"
    "validate(str(data), shacl_graph=str(shapes))[1].serialize(report, 'nt')",
    "shifty": "from shifty import validate\n"
    "validate(data, shapes, infer=False)[1].serialize(report, 'nt')",
}
PEERS = ["pyshacl", "shifty"]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", type=Path)
    parser.add_argument("shapes", type=Path)
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    parser.add_argument(
        "--several-findings", action="store_true", help="add shapes that each article breaks"
    )
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    arguments = parser.parse_args()
    logging.disable()  # rdflib logs each ill-typed value
    seconds, found = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        data, report = Path(folder, "graph.nt"), Path(folder, "report.ttl")
        shutil.copyfile(arguments.graph, data)
        shapes = Path(folder, "shapes.ttl")
        more = SEVERAL_FINDINGS if arguments.several_findings else ""
        shapes.write_text(arguments.shapes.read_text("utf-8") + more, "utf-8")
        for name in ["docmill", *arguments.peers]:
            if not find_spec(name):
                print(f"{name}: not installed")
                continue
            runs = range(arguments.repeat)
            seconds[name] = median(cpu_seconds(ENGINES[name], data, shapes, report) for _ in runs)
            found[name] = results(report)
            if found[name] != found["docmill"]:
                sys.exit(f"The results of {name} differ from docmill's.")
            print(
                f"{name}: {seconds[name]:.2f} s, {found[name].total()} results, "
                f"{seconds[name] / seconds['docmill']:.1f} times docmill's time",
                flush=True,
            )


if __name__ == "__main__":
    main()
