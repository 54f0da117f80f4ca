"""What each job reports about its work. summary.json adds these up."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, TypedDict

_BLOCK = 1 << 15


class Rejection(TypedDict):
    source: str
    stage: str
    reason: str
    file: str  # the URL of the file that it is, or is in, until the report gives its path


class DroppedValue(TypedDict):
    source: str
    stage: str
    rule: str  # the mapping, or the field of `enrich`
    value: str
    reason: str


class Finding(TypedDict):
    severity: str
    message: str
    focus: str
    path: str | None
    value: str | None
    shape: str
    constraint: str
    documents: list[dict[str, str]]  # with `id` and `url`; empty until it is known


@dataclass
class Account:
    """One line of JSON. A long list may follow it, which `load` does not have to read."""

    def save(self, path: Path, appendix: Iterable[bytes] = ()) -> None:
        with path.open("wb") as stream:
            stream.write(json.dumps(vars(self)).encode() + b"\n")
            stream.writelines(appendix)

    @classmethod
    def load(cls, path: Path) -> Self:
        with path.open("rb") as stream:
            return cls(**json.loads(stream.readline()))


def read_appendix(path: Path) -> Iterator[bytes]:
    """The file is closed between blocks, so that any number can be read side by side."""
    with path.open("rb") as stream:
        position = len(stream.readline())
    while True:
        with path.open("rb") as stream:
            stream.seek(position)
            lines, position = stream.readlines(_BLOCK), stream.tell()
        if not lines:
            return
        yield from lines


@dataclass
class PartAccount(Account):
    """Also for what is left out before any part."""

    position: str = ""  # orders the parts
    files: dict[str, str] = field(default_factory=dict)  # each source's path, by its URL
    captures: int = 0
    sources: int = 0
    filtered: int = 0
    records: int = 0  # documents before they are joined
    keyed: int = 0  # records that have the dataset's key
    converters_used: list[int] = field(default_factory=list)  # places in `converters`
    record_rules: dict[str, int] = field(default_factory=dict)
    rejected: list[Rejection] = field(default_factory=list)
    kept_stale: list[str] = field(default_factory=list)  # pages that a refresh could not reach

    def add(self, other: PartAccount) -> None:
        self.filtered += other.filtered
        self.records += other.records
        self.keyed += other.keyed
        self.rejected += other.rejected
        self.converters_used = sorted({*self.converters_used, *other.converters_used})
        for rule, count in other.record_rules.items():
            self.record_rules[rule] = self.record_rules.get(rule, 0) + count


@dataclass
class EnrichAccount(Account):
    documents: int = 0
    entity_types: dict[str, int] = field(default_factory=dict)
    fields_searched: list[str] = field(default_factory=list)
    engines: list[str] = field(default_factory=list)
    without_model: int = 0  # documents with text in a language that has none
    filtered: int = 0
    dropped: list[DroppedValue] = field(default_factory=list)


@dataclass
class MappingAccount(Account):
    matched: list[str] = field(default_factory=list)  # references that found a value
    unmatched: list[str] = field(default_factory=list)
    dropped: list[DroppedValue] = field(default_factory=list)


def never_matched(*accounts: MappingAccount) -> list[str]:
    unmatched = {reference for account in accounts for reference in account.unmatched}
    return sorted(unmatched.difference(*(account.matched for account in accounts)))


@dataclass
class GraphAccount(Account):
    triples: int = 0


@dataclass
class ValidationAccount(Account):
    focus_nodes: int = 0
    shapes: dict[str, int] = field(default_factory=dict)  # the focus nodes of each
    findings: list[Finding] = field(default_factory=list)
    # Pieces of shacl.ttl, until it is written.
    results: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)

    @property
    def violations(self) -> int:
        return sum(finding["severity"] == "Violation" for finding in self.findings)

    @property
    def warnings(self) -> int:
        return sum(finding["severity"] == "Warning" for finding in self.findings)

    @property
    def infos(self) -> int:
        return len(self.findings) - self.violations - self.warnings

    def add(self, other: ValidationAccount) -> None:
        self.focus_nodes += other.focus_nodes
        for shape, count in other.shapes.items():
            self.shapes[shape] = self.shapes.get(shape, 0) + count
        self.findings += other.findings
        self.results += other.results
        self.definitions = sorted({*self.definitions, *other.definitions})
        self.prefixes |= other.prefixes


@dataclass
class Accounts:
    """Those of all of a dataset's jobs."""

    parts: list[PartAccount]
    enriched: list[EnrichAccount]
    mapped: list[MappingAccount]
    graph: GraphAccount
    validation: ValidationAccount
