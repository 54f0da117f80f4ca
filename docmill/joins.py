"""The two sides of a mapping's joins, which shards write and the merge matches up."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A key, and the text of a statement before and after the place of the parent's subject.
type Child = tuple[str, str, str]


@dataclass
class JoinSides:
    children: set[Child]
    parents: set[tuple[str, str]]  # keys, each with a subject

    def save(self, path: Path) -> None:
        sides = {"children": sorted(self.children), "parents": sorted(self.parents)}
        path.write_text(json.dumps(sides), "utf-8")

    def statements(self) -> Iterator[str]:
        return completed(self.children, _by_key(self.parents))


def joined_statements(paths: Sequence[Path]) -> Iterator[str]:
    return completed(_side(paths, "children"), parent_subjects(paths))


def parent_subjects(paths: Iterable[Path]) -> dict[str, set[str]]:
    return _by_key(_side(paths, "parents"))


def completed(children: Iterable[Child], subjects: dict[str, set[str]]) -> Iterator[str]:
    for key, before, after in children:
        for subject in subjects.get(key, ()):
            yield before + subject + after


def _side(paths: Iterable[Path], name: str) -> Iterator[Any]:
    for path in paths:
        yield from json.loads(path.read_bytes())[name]


def _by_key(parents: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    subjects = defaultdict(set)
    for key, subject in parents:
        subjects[key].add(subject)
    return subjects
