"""Group a dataset's sources into parts, each named by a hash of what it holds."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from docmill import plans
from docmill.batching import batches, rank
from docmill.convert.sources import Source
from docmill.digests import digest

_COST_OF_A_FILE = 2_000  # bytes that convert in the time it takes to open one


def plan_parts(
    sources: Sequence[Source], part_mb: float, plan: Path, outdated: Iterable[Path]
) -> None:
    ranks = [rank(source.url) for source in sources]
    weights = [source.size + _COST_OF_A_FILE for source in sources]
    for batch in batches(ranks, weights, int(part_mb * 1e6)):
        plans.write(plan, _name(sources[batch]), sources[batch])
    plans.remove_superseded(plan, outdated)


def _name(part: Sequence[Source]) -> str:
    return digest(*(piece for s in part for piece in (s.url, s.digest, s.problem)))
