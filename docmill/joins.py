"""The two sides of a mapping's joins, which shards write and the merge matches up."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class JoinSides:
    # A key, and the text of a statement before and after the place of the parent's subject.
    children: set[tuple[str, str, str]] = field(default_factory=set)
    parents: set[tuple[str, str]] = field(default_factory=set)

    def save(self, path: Path) -> None:
        sides = {"children": sorted(self.children), "parents": sorted(self.parents)}
        path.write_text(json.dumps(sides), "utf-8")


def joined_statements(paths: Iterable[Path]) -> Iterator[str]:
    paths = list(paths)
    subjects = defaultdict(set)
    for path in paths:
        for key, subject in json.loads(path.read_bytes())["parents"]:
            subjects[key].add(subject)
    for path in paths:
        for key, before, after in json.loads(path.read_bytes())["children"]:
            for subject in subjects.get(key, ()):
                yield before + subject + after
