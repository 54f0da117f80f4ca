"""Time awkward shapes of work at one size and at ten times that: awkward.py [CASE...]

Each case is a real run. A rule whose time grows much more than tenfold has a slow corner.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import openpyxl
import yaml
from workloads import run_workflow

from docmill import logs

Settings = dict[str, Any]
WORDS = "Mia Roth wrote from Oslo that the ferry of Acme Corporation was late again .".split()
JOINS = """
prefixes: {schema: "http://schema.org/", grel: "http://users.ugent.be/~bjdmeest/function/grel.ttl#"}
mappings:
  note:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [a, schema:Comment]
      - p: schema:text
        o:
          function: grel:toUpperCase
          parameters: [[grel:valueParameter, "$(content[@name='text'])"]]
      - p: schema:parentItem
        o:
          mapping: note
          condition:
            function: equal
            parameters: [[str1, "$(content[@name='parent'])"], [str2, "$(content[@name='id'])"]]
"""
RECURSIVE = """
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <http://schema.org/> .
s:Chain sh:targetClass s:Comment ; sh:property
  [ sh:path s:text ; sh:minCount 1 ] , [ sh:path s:parentItem ; sh:node s:Chain ] .
"""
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


def text(words: int) -> str:
    return " ".join(random.choices(WORDS, k=words))


def rows(count: int) -> list[dict[str, str]]:
    return [
        {"id": str(n), "parent": str(n // 2), "kind": "a", "text": text(12)} for n in range(count)
    ]


def page(paragraphs: int) -> str:
    body = "".join(f"<p>{text(60)} <a href='/{n}'>more</a></p>" for n in range(paragraphs))
    data = '<script type="application/ld+json">{"name": "Note"}</script>'
    return f"<html>{data}<article><h1>{text(5)}</h1><time>2024-03-02</time>{body}</article></html>"


def json_lines(folder: Path, size: int) -> Settings:
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, rows(10_000 * size))))
    return {}


def table(folder: Path, size: int) -> Settings:
    lines = (",".join(row.values()) for row in rows(10_000 * size))
    (folder / "a.csv").write_text("\n".join(["id,parent,kind,text", *lines]))
    return {}


def workbook(folder: Path, size: int) -> Settings:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [
        ["id", "parent", "kind", "text"],
        *([*row.values()] for row in rows(5_000 * size)),
    ]:
        sheet.append(cells)
    book.save(folder / "a.xlsx")
    return {}


def huge_text(folder: Path, size: int) -> Settings:
    (folder / "a.md").write_text("\n\n".join(text(100) for _ in range(2_000 * size)))
    return {"entities": True}


def huge_page(folder: Path, size: int) -> Settings:
    (folder / "a.html").write_text(page(2_000 * size))
    return {"enrich": CHAINS}


def huge_group(folder: Path, size: int) -> Settings:
    return table(folder, size) | {"key": "kind"}


def tiny_files(folder: Path, size: int) -> Settings:
    for number in range(10_000 * size):
        (folder / f"{number}.txt").write_text(text(12))
    return {}


def functions(folder: Path, size: int) -> Settings:
    for number in range(200 * size):
        (folder / f"{number}.html").write_text(page(20))
    return {"enrich": CHAINS, "export": "jsonl"}


def joins_and_recursion(folder: Path, size: int) -> Settings:
    (folder.parent / "m.yml").write_text(JOINS)
    (folder.parent / "s.ttl").write_text(RECURSIVE)
    return table(folder, size) | {"mapping": "m.yml", "shapes": "s.ttl"}


def exports(folder: Path, size: int) -> Settings:
    chosen = ["jsonl", "ntriples", "pages", "rdfxml", "turtle"]
    return table(folder, size) | {"export": chosen, "validate": "documents", "shapes": "schemaorg"}


CASES = [json_lines, table, workbook, huge_text, huge_page, huge_group, tiny_files]
CASES += [functions, joins_and_recursion, exports]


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
