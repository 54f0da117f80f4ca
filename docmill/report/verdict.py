"""Tell the user how a run ended."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError


def describe(summary_path: Path) -> str:
    summary = json.loads(summary_path.read_bytes())
    counts = ", ".join(
        [
            _count(summary["documents"], "document"),
            _count(summary["entities"], "entity", "entities"),
            _count(summary["triples"], "triple"),
        ]
    )
    lines = [f"{summary['dataset']}: {counts} in {summary_path.parent}", _verdict(summary)]
    if summary["rejected"]:
        lines.append(f"{_count(summary['rejected'], 'input')} rejected: see rejected.jsonl.")
    if summary["dropped_values"]:
        lines.append(f"{_count(summary['dropped_values'], 'value')} left out: see dropped.jsonl.")
    return "\n  ".join(lines + summary["messages"])


def enforce_verdicts(summaries: Iterable[Path], strict: Iterable[str], passed: Path) -> None:
    """Fail unless each of the `strict` datasets conforms."""
    failures = [
        f"{describe(path)}\n  The run fails because on_violation is 'fail'."
        for path in summaries
        if (summary := json.loads(path.read_bytes()))["dataset"] in strict
        and not summary["conforms"]
    ]
    if failures:
        raise DocmillError("\n".join(failures))
    passed.touch()


def _verdict(summary: dict[str, Any]) -> str:
    if summary["conforms"] is None:
        return "No verdict."
    verdict = "Conforms" if summary["conforms"] else "Does not conform"
    findings = [
        _count(summary[f"{kind}s"], kind)
        for kind in ("violation", "warning")
        if summary[f"{kind}s"]
    ]
    return (
        f"{verdict}, with {' and '.join(findings)}: see shacl.ttl." if findings else f"{verdict}."
    )


def _count(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
