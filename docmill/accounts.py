"""What each job reports about its work. summary.json adds these up."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self, TypedDict


class Rejection(TypedDict):
    source: str
    stage: str
    reason: str
    file: str  # the URL of the file that it is, or is in, until the report gives its path


class DroppedValue(TypedDict):
    source: str
    mapping: str
    value: str
    reason: str


@dataclass
class Account:
    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)), "utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))


@dataclass
class PartAccount(Account):
    first_url: str = ""
    sources: int = 0
    filtered: int = 0
    records: int = 0  # documents before they are joined
    keyed: int = 0  # records that have the dataset's key
    record_rules: dict[str, int] = field(default_factory=dict)
    rejected: list[Rejection] = field(default_factory=list)


@dataclass
class EnrichAccount(Account):
    documents: int = 0
    entity_types: dict[str, int] = field(default_factory=dict)
    fields_searched: list[str] = field(default_factory=list)
    engine: str = ""
    not_english: int = 0


@dataclass
class MappingAccount(Account):
    matched: list[str] = field(default_factory=list)  # references that found a value
    unmatched: list[str] = field(default_factory=list)
    dropped: list[DroppedValue] = field(default_factory=list)


@dataclass
class GraphAccount(Account):
    triples: int = 0


@dataclass
class ValidationAccount(Account):
    focus_nodes: int = 0
    violations: int = 0
    warnings: int = 0
    infos: int = 0
