"""Plans: folders that say what each part or shard holds, in one file named by its hash."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from docmill import digests, drafts

SUFFIX = ".jsonl"
_SIZES = "sizes.json"
_BATCH_FILE = re.compile(rf"(?:{re.escape(drafts.PREFIX)})?([0-9a-f]{{{digests.LENGTH}}})\.")


def names(plan: Path) -> list[str]:
    return sorted(path.stem for path in plan.glob(f"*{SUFFIX}"))


def write(plan: Path, name: str, items: Iterable[object]) -> None:
    plan.mkdir(parents=True, exist_ok=True)
    with drafts.drafting({"batch": plan / f"{name}{SUFFIX}"}) as draft:
        draft.batch.write_text("".join(f"{json.dumps(item)}\n" for item in items), "ascii")


def read(plan: Path, name: str) -> list[Any]:
    return list(map(json.loads, (plan / f"{name}{SUFFIX}").read_text("ascii").splitlines()))


def write_sizes(plan: Path, sizes: Mapping[str, int]) -> None:
    (plan / _SIZES).write_text(json.dumps(sizes, sort_keys=True), "ascii")


def megabytes(plan: Path, name: str) -> float:
    """0 for a batch that is not planned, as may be asked while a plan is being replaced."""
    return _sizes(plan)[0].get(name, 0) / 1e6


def fraction(plan: Path, name: str) -> float:
    """A batch's share of the whole plan, by size."""
    sizes, total = _sizes(plan)
    return sizes.get(name, 0) / (total or 1)


def _sizes(plan: Path) -> tuple[dict[str, int], int]:
    path = plan / _SIZES
    return _read_sizes(path, path.stat().st_mtime_ns) if path.exists() else ({}, 0)


@lru_cache
def _read_sizes(path: Path, _version: int) -> tuple[dict[str, int], int]:
    sizes = json.loads(path.read_bytes())
    return sizes, sum(sizes.values())


def remove_superseded(plan: Path, folders: Iterable[Path]) -> None:
    """Delete the files of parts or shards that the plan no longer has, and no others."""
    drafts.remove(superseded(plan, folders))


def superseded(plan: Path, folders: Iterable[Path]) -> list[Path]:
    return _all_but(set(names(plan)), folders)


def remove_all_but(current: set[str], folders: Iterable[Path]) -> None:
    drafts.remove(_all_but(current, folders))


def _all_but(current: set[str], folders: Iterable[Path]) -> list[Path]:
    return [
        path
        for folder in folders
        for path in folder.glob("*")
        if (match := _BATCH_FILE.match(path.name)) and match[1] not in current
    ]
