"""Group findings, rejections and dropped values. Each list is streamed, and a few examples kept."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from docmill.report.page.explanations import explain
from docmill.report.page.wording import short_name

_MOST_GROUPS = 2_000
_MOST_EXAMPLES = 20
_SEVERITIES = {"Violation": "violation", "Warning": "warning"}
_WORST_FIRST = ("violation", "warning", "note")
_OF_A_CAPTURE = re.compile(r"the capture of \S+: ")
_PARTICULARS = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*")|\w+://\S+|(?<!status )(?<![\w-])\d[\d,.]*\b"""
)

type Record = dict[str, Any]


@dataclass
class Group:
    key: tuple[str, ...]
    count: int = 0
    examples: list[Record] = field(default_factory=list)

    def shared(self, name: str) -> str:
        """A value that all examples have, and that need be said only once."""
        values = {example[name] for example in self.examples}
        return values.pop() if len(values) == 1 else ""


@dataclass
class Grouping:
    groups: dict[tuple[str, ...], Group] = field(default_factory=dict)
    by_stage: Counter[str] = field(default_factory=Counter)
    total: int = 0

    def add(self, key: tuple[str, ...], record: Record) -> None:
        self.total += 1
        if key not in self.groups and len(self.groups) < _MOST_GROUPS:
            self.groups[key] = Group(key)
        if group := self.groups.get(key):
            group.count += 1
            if group.count <= _MOST_EXAMPLES:
                group.examples.append(record)

    @property
    def largest_first(self) -> list[Group]:
        return sorted(self.groups.values(), key=lambda group: (-group.count, group.key))


@dataclass
class Findings(Grouping):
    """A group's key is its severity, shape, property and sentence."""

    of_samples: Counter[str] = field(default_factory=Counter)

    def by_shape(self, most: int) -> dict[str, list[Group]]:
        worst = sorted(self.largest_first, key=lambda group: _WORST_FIRST.index(group.key[0]))
        shapes: dict[str, list[Group]] = {}
        for group in worst[:most]:
            shapes.setdefault(group.key[1], []).append(group)
        return shapes


def read_findings(path: Path, prefixes: Mapping[str, str], samples: Collection[str]) -> Findings:
    findings = Findings()
    subject = cache(lambda own: f"“{short_name(own, prefixes)}”" if own else "The thing")
    explained = lru_cache(maxsize=1_000)(explain)
    for own in _records(path):
        shape, documents = own["shape"], own["documents"]
        sentence, own["note"] = explained(
            shape, own["constraint"], own["message"], subject(own["path"])
        )
        findings.of_samples.update(d["id"] for d in documents if d["id"] in samples)
        own["documents"], own["document_count"] = documents[:3], len(documents)
        severity = _SEVERITIES.get(own["severity"], "note")
        findings.add((severity, shape, own["path"] or "", sentence), own)
    return findings


def read_left_out(path: Path) -> Grouping:
    """Rejections or dropped values. A group's key is its stage, its rule if any, and its cause."""
    grouping, cause = Grouping(), lru_cache(maxsize=1_000)(_cause)
    for own in _records(path):
        grouping.by_stage[own["stage"]] += 1
        grouping.add((own["stage"], own.get("rule", ""), cause(own["reason"])), own)
    return grouping


def _cause(reason: str) -> str:
    """A reason without the details, names and numbers that belong to one input."""
    return _PARTICULARS.sub("…", _OF_A_CAPTURE.sub("", reason).partition(": ")[0])


def _records(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        yield from map(json.loads, lines)
