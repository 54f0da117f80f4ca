"""Plans: folders that say what each part or shard holds, in one file named by its hash."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from docmill import digests

_BATCH_FILE = re.compile(rf"([0-9a-f]{{{digests.LENGTH}}})\.")


def batches(keys: Sequence[str], weights: Sequence[int], limit: int) -> list[slice]:
    """Cut a sequence into runs that weigh at most `limit`, unless one item alone weighs more.

    A run that is too heavy is cut before the item whose key has the lowest hash, so a cut stays
    where it is when items come and go around it. Cuts keep a third of the limit away from both
    ends where they can, because a tiny job is mostly start-up.
    """
    ranks = [digests.digest(key) for key in keys]
    before = [0, *accumulate(weights)]
    margin = limit // 3
    done, pending = [], [(0, len(keys))] if keys else []
    while pending:
        start, stop = pending.pop()
        if before[stop] - before[start] <= limit or stop - start == 1:
            done.append(slice(start, stop))
            continue
        first = bisect_left(before, before[start] + margin, start + 1, stop)
        last = bisect_right(before, before[stop] - margin, start + 1, stop)
        cut = min(range(first, last) or range(start + 1, stop), key=ranks.__getitem__)
        pending += [(cut, stop), (start, cut)]
    return done


def write(plan: Path, contents: Mapping[str, object]) -> None:
    plan.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (plan / f"{name}.json").write_text(json.dumps(content), "utf-8")


def names(plan: Path) -> list[str]:
    return sorted(path.stem for path in plan.glob("*.json"))


def read(plan: Path, name: str) -> Any:
    return json.loads((plan / f"{name}.json").read_bytes())


def remove_superseded(plan: Path, folders: Iterable[Path]) -> None:
    """Delete the files of parts or shards that the plan no longer has, and no others."""
    current = set(names(plan))
    for folder in folders:
        for path in folder.glob("*"):
            if (match := _BATCH_FILE.match(path.name)) and match[1] not in current:
                path.unlink()
