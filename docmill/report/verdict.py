"""A dataset's verdict in words, and whether it fails the run."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError
from docmill.report.page.wording import counted
from docmill.settings import Dataset


def describe(summary_path: Path) -> str:
    summary = json.loads(summary_path.read_bytes())
    counts = ", ".join(
        [
            counted(summary["documents"], "document"),
            counted(summary["entities"], "entity", "entities"),
            counted(summary["triples"], "triple"),
        ]
    )
    lines = [f"{summary['dataset']}: {counts} in {summary_path.parent}", _verdict(summary)]
    if summary["rejected"]:
        lines.append(f"{counted(summary['rejected'], 'input')} rejected: see rejected.jsonl.")
    if summary["dropped_values"]:
        lines.append(f"{counted(summary['dropped_values'], 'value')} left out: see dropped.jsonl.")
    return "\n  ".join(lines + summary["messages"])


def enforce_verdicts(summaries: Iterable[Path], judged: Iterable[Dataset], passed: Path) -> None:
    paths = {path.parent.name: path for path in summaries}
    failures = []
    for dataset in judged:
        summary = paths[dataset.name]
        if reasons := list(_reasons_to_fail(dataset, json.loads(summary.read_bytes()))):
            failures.append("\n  ".join([describe(summary), *reasons]))
    if failures:
        raise DocmillError("\n".join(failures))
    passed.touch()


def _reasons_to_fail(dataset: Dataset, summary: dict[str, Any]) -> Iterator[str]:
    if dataset.on_violation == "fail" and not summary["conforms"]:
        yield "The run fails because on_violation is 'fail'."
    if (most := dataset.max_rejected) is not None:
        rejected, inputs = summary["rejected"], summary["rejected"] + summary["records"]
        is_share = 0 < most < 1
        if (rejected / inputs if is_share else rejected) > most:
            allowed = f"{most * 100:g}%" if is_share else f"{most:,.0f}"
            yield (
                f"The run fails because {rejected:,} of {inputs:,} inputs were rejected, "
                f"and max_rejected is {allowed}."
            )


def _verdict(summary: dict[str, Any]) -> str:
    if summary["conforms"] is None:
        return "No verdict."
    verdict = "Conforms" if summary["conforms"] else "Does not conform"
    findings = [
        counted(summary[f"{kind}s"], kind)
        for kind in ("violation", "warning")
        if summary[f"{kind}s"]
    ]
    return (
        f"{verdict}, with {' and '.join(findings)}: see shacl.ttl." if findings else f"{verdict}."
    )
