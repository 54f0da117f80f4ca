"""Cut a sequence into batches whose boundaries stay put when their neighbours change."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

type Numbers = Sequence[int] | NDArray[Any]


def rank(key: str) -> int:
    """A 64-bit hash of an item's name."""
    return int.from_bytes(hashlib.sha256(key.encode("utf-8", "surrogatepass")).digest()[:8])


def batches(item_ranks: Numbers, weights: Numbers, limit: int) -> list[slice]:
    """Runs that weigh at most `limit`, unless one item alone weighs more.

    A run that is too heavy is cut before its item of lowest rank. Cuts keep a third of the limit
    away from both ends where they can, because a tiny job is mostly start-up.
    """
    if len(item_ranks) < 2:
        return [slice(0, 1)] if len(item_ranks) else []
    import numpy as np  # slow to import, and `docmill try` has only one file

    ranks = np.asarray(item_ranks, np.uint64)
    before = np.concatenate([[0], np.cumsum(np.asarray(weights, np.int64))])
    if limit // 5 < before[-1] <= limit:  # one job of this size would leave a core idle for long
        limit = int(before[-1]) - 1
    margin = limit // 3
    done, pending = [], [(0, len(ranks))]
    while pending:
        start, stop = pending.pop()
        if before[stop] - before[start] <= limit or stop - start == 1:
            done.append(slice(start, stop))
            continue
        first = max(start + 1, int(before.searchsorted(before[start] + margin, "left")))
        last = min(stop, int(before.searchsorted(before[stop] - margin, "right")))
        if first >= last:
            first, last = start + 1, stop
        cut = first + int(ranks[first:last].argmin())
        pending += [(cut, stop), (start, cut)]
    return done
