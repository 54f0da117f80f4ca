"""Time awkward shapes of work at one size and at ten times that: awkward.py [CASE...]

Each case is a real run. A rule whose time grows much more than tenfold has a slow corner.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import samples
import yaml
from workloads import JOINS_AND_RECURSION, run_workflow

from docmill import logs

type Settings = dict[str, Any]
CHAINS = {
    "heading": [{"first": "h1"}, "text", "lowercase"],
    "links": [{"all": "a"}, {"attribute": "href"}, "surt"],
    "pairs": [
        {"all": "a"},
        {"values": {"label": "text", "to": [{"attribute": "href"}, "absolute_url"]}},
    ],
    "year": [{"xpath": "//time"}, {"regex": r"\d{4}"}],
    "data": ["json_ld", {"get": "name"}],
}


def table(folder: Path, size: int) -> Settings:
    samples.csv(folder / "a.csv", 10_000 * size)
    return {}


def huge_text(folder: Path, size: int) -> Settings:
    samples.prose(folder / "a.md", 3_000 * size)
    return {"entities": True}


def huge_page(folder: Path, size: int) -> Settings:
    samples.html(folder / "a.html", 2_000 * size)
    return {"enrich": CHAINS}


def huge_group(folder: Path, size: int) -> Settings:
    return table(folder, size) | {"key": "kind"}


def tiny_files(folder: Path, size: int) -> Settings:
    for number in range(10_000 * size):
        (folder / f"{number}.txt").write_text(samples.text(12))
    return {}


def archived_pages(folder: Path, size: int) -> Settings:
    samples.package(folder / "a.zip", {f"{n}.html": samples.page(40) for n in range(500 * size)})
    return {}


def joins_and_recursion(folder: Path, size: int) -> Settings:
    return table(folder, size) | JOINS_AND_RECURSION


def exports(folder: Path, size: int) -> Settings:
    chosen = ["jsonl", "ntriples", "pages", "rdfxml", "turtle"]
    return table(folder, size) | {"export": chosen, "validate": "documents", "shapes": "schemaorg"}


CASES = [
    table,
    huge_text,
    huge_page,
    huge_group,
    tiny_files,
    archived_pages,
    joins_and_recursion,
    exports,
]


def measure(case: Callable[[Path, int], Settings], size: int) -> tuple[float, Counter[str], float]:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "in")).mkdir()
        dataset = {"input": "in", "entities": False} | case(folder, size)
        (folder.parent / "config.yaml").write_text(yaml.safe_dump({"datasets": {"d": dataset}}))
        seconds = run_workflow(folder.parent, 2)
        summary = json.loads((folder.parent / "results/d/summary.json").read_bytes())
        if summary["rejected"] or summary["dropped_values"]:
            raise SystemExit(f"{case.__name__}: some of the work was left out.")
        jobs, cpu = list(logs.usages(folder.parent / "results")), Counter[str]()
    for rule, usage in jobs:
        cpu[rule] += round(1000 * usage.cpu_seconds)
    return seconds, cpu, max(usage.peak_mb for _, usage in jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=", ".join(case.__name__ for case in CASES))
    wanted = parser.parse_args().cases
    for case in (own for own in CASES if not wanted or own.__name__ in wanted):
        (small, small_cpu, _), (large, cpu, peak) = measure(case, 1), measure(case, 10)
        rules = ", ".join(
            f"{rule} {small_cpu[rule] / 1000:.1f} to {own / 1000:.1f}"
            for rule, own in cpu.most_common(4)
        )
        print(
            f"{case.__name__}: {small:.1f} to {large:.1f} s, {peak:.0f} MB; CPU: {rules}",
            flush=True,
        )


if __name__ == "__main__":
    main()
