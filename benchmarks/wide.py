"""Time each converter, function, export and command at a usual size and at ten times that.

wide.py [GROUP...]. Each figure is CPU seconds and peak megabytes, start-up included. Under
Snakemake it is that of the rule's own jobs.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import yaml
from workloads import DOCMILL, JOINS_AND_RECURSION, measure, run_workflow

from docmill import logs
from docmill.logs import Usage

type Figures = Iterator[tuple[str, str, Usage]]  # a case, an interface, and what it took
USUAL = 1_000  # records or paragraphs
STYLESHEET = Path(__file__).with_name("flatten.xsl").read_text()
PLUGIN = """
from docmill.plugins import Converter, Document, Field

class Lines(Converter):
    def convert(self, resource):
        return (Document([Field("text", line)]) for line in resource.text().splitlines() if line)
"""
LOAD = (
    "import sys, yaml; from docmill.functions import load; "
    "own = yaml.safe_load(sys.argv[1]); assert sum(1 for _ in load(own.pop('input'), **own))"
)


class Case(NamedTuple):
    maker: str  # in samples.py
    suffix: str
    settings: Mapping[str, Any] = MappingProxyType({})


def through(**converter: str) -> dict[str, Any]:
    return {"records": "doc", "converters": [converter]}


CONVERTERS = {
    **{name: Case(name, "xml") for name in ("xml", "rss", "pubmed", "wiki", "tei")},
    **{name: Case(name, name) for name in ("csv", "html", "pdf", "docx", "pptx", "odt")},
    "json": Case("json_array", "json"),
    "jsonl": Case("json_lines", "jsonl"),
    "xlsx": Case("workbook", "xlsx"),
    "text": Case("prose", "txt"),
    "markdown": Case("prose", "md"),
    "gzip": Case("compressed", "xml.gz"),
    "zip": Case("zipped", "zip"),
    "tar": Case("tarred", "tar"),
    "warc": Case("warc", "warc.gz"),
    "xslt1": Case("xml", "xml", through(xslt="1.xsl")),
    "xslt3": Case("xml", "xml", through(xslt="3.xsl")),
    "plugin": Case("prose", "txt", through(plugin="lines.py:Lines")),
}
LINKS = [{"all": "a"}, {"attribute": "href"}]
CHAINS: dict[str, Any] = {
    "elements": [{"first": "article"}, {"nth": ["p", -1]}, "text", "lowercase"],
    "text": ["text"],
    "surt": [*LINKS, "surt"],
    "absolute_url": [*LINKS, "absolute_url"],
    "values": [{"all": "a"}, {"values": {"label": "text", "to": {"attribute": "href"}}}],
    "xpath": [{"all": "p"}, {"xpath": "//a/@href"}],
    "regex": [{"field": "text"}, {"regex_all": "[A-Z][a-z]+"}, {"regex": "[a-z]+"}],
    "date": [{"all": "p"}, "date"],
    "json_ld": ["json_ld", {"get": "name"}],
    "main_text": ["main_text"],
    "entities": ["entities"],
    "payloads": [
        {"values": {own: own for own in ("data", "url", "string", "http_payload", "warc_payload")}}
    ],
}
# Targets that end a run soon after a rule; --until does not see past a checkpoint.
NEEDED_BY = {"convert_part": "shard-plan", "enrich_shard": "graph.json"}
EXPORTS = ["jsonl", "name-finder", "ntriples", "pages", "rdfxml", "turtle"]


def write_sample(maker: str, path: Path, count: int) -> None:
    import samples

    getattr(samples, maker)(path, count)


def prepare(folder: Path, cases: dict[str, Case], count: int) -> dict[str, Any]:
    """Samples are made in another process, since a child's peak memory starts at its parent's."""
    datasets = {}
    with ProcessPoolExecutor(1) as pool:
        for name, case in cases.items():
            file = f"{name}.{case.suffix}"
            pool.submit(write_sample, case.maker, folder / file, count).result()
            datasets[name] = {"input": file, "entities": False, **case.settings}
    (folder / "config.yaml").write_text(yaml.safe_dump({"datasets": datasets}))
    return datasets


def in_all_interfaces(folder: Path, datasets: dict[str, Any], rule: str, stage: str) -> Figures:
    run_workflow(folder, 2, *(f"results/{name}/.work/{NEEDED_BY[rule]}" for name in datasets))
    for name, settings in datasets.items():
        jobs = [own for of, own in logs.usages(folder / "results" / name) if of == rule]
        seconds, cpu, peaks = zip(*jobs, strict=True)
        yield name, "snakemake", Usage(sum(seconds), sum(cpu), max(peaks))
        command: list[Any] = [DOCMILL, "try", settings["input"], f"--dataset={name}"]
        yield name, "try", measure([*command, f"--stage={stage}"], folder / "out")
        command = [sys.executable, "-W", "error::UserWarning", "-c", LOAD, yaml.safe_dump(settings)]
        yield name, "load()", measure(command, folder / "out")


def converters(folder: Path, count: int) -> Figures:
    (folder / "1.xsl").write_text(STYLESHEET)
    (folder / "3.xsl").write_text(
        STYLESHEET.replace('stylesheet version="1', 'stylesheet version="3')
    )
    (folder / "lines.py").write_text(PLUGIN)
    return in_all_interfaces(folder, prepare(folder, CONVERTERS, count), "convert_part", "axml")


def functions(folder: Path, count: int) -> Figures:
    cases = {
        name: Case("html", "html", {"enrich": {"x": chain}, "entities": name == "entities"})
        for name, chain in CHAINS.items()
    }
    return in_all_interfaces(folder, prepare(folder, cases, count // 4), "enrich_shard", "enriched")


def exports(folder: Path, count: int) -> Figures:
    prepare(folder, {"d": Case("xml", "xml", {"entities": True, "export": EXPORTS})}, count)
    run_workflow(folder, 2)
    for log in sorted(folder.glob("results/d/logs/*export*.log")):
        if usage := logs.usage_in(log):
            yield log.stem, "snakemake", usage


def commands(folder: Path, count: int) -> Figures:
    joins, shapes = Path(JOINS_AND_RECURSION["mapping"]).read_text(), JOINS_AND_RECURSION["shapes"]
    own_files = joins.replace("__DOCUMENT__~xpath, /document", "d.csv~csv").replace(
        "__ID__", "urn:$(id)"
    )
    (folder / "files.yml").write_text(own_files.replace("content[@name='", "").replace("']", ""))
    prepare(folder, {"page": Case("html", "html")}, count // 4)
    prepare(folder, {"d": Case("csv", "csv", JOINS_AND_RECURSION)}, count)
    query = ["query", "SELECT * { ?s schema:parentItem [ schema:text ?text ] }"]
    for name, arguments in {
        "run": ["run"],
        "run again": ["run"],
        "try": ["try", "d.csv", "--limit", "0"],
        "query": query,
        "query again": query,
        "map": ["map", "files.yml"],
        "validate": ["validate", "results/d/graph.nq", "--shapes", shapes],
        "validate JSON-LD": ["validate", "results/d/graph.jsonld", "--shapes", shapes],
        "draft": ["draft", "page.html", "--type", "Article"],
    }.items():
        yield name, "docmill", measure([DOCMILL, *arguments], folder / "out")
    (folder / "new").mkdir()
    yield "init", "docmill", measure([DOCMILL, "init"], folder / "new/out")


def figures(group: Callable[[Path, int], Figures], count: int) -> list[tuple[str, str, Usage]]:
    with tempfile.TemporaryDirectory() as scratch:
        return list(group(Path(scratch), count))


def main() -> None:
    groups = {own.__name__: own for own in (converters, functions, exports, commands)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join(groups))
    for group in parser.parse_args().groups or groups:
        lines: dict[str, str] = {}
        both = (figures(groups[group], count) for count in (USUAL, 10 * USUAL))
        for (case, interface, usual), (_, _, large) in zip(*both, strict=True):
            lines[case] = lines.get(case, f"{case:20}") + (
                f"  {interface} {usual.cpu_seconds:4.1f} to {large.cpu_seconds:4.1f} s,"
                f" {large.peak_mb:4.0f} MB"
            )
        print(group, *lines.values(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
