"""Group a dataset's sources into parts, each named by a hash of what it holds."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from docmill import plans
from docmill.convert.sources import Source
from docmill.digests import digest

_COST_OF_A_FILE = 2_000  # bytes that convert in the time it takes to open one


def plan_parts(
    sources: Sequence[Source], part_mb: float, plan: Path, outdated: Iterable[Path]
) -> None:
    urls = [source.url for source in sources]
    weights = [source.size + _COST_OF_A_FILE for source in sources]
    parts = [sources[batch] for batch in plans.batches(urls, weights, int(part_mb * 1e6))]
    plans.write(plan, {_name(part): part for part in parts})
    plans.remove_superseded(plan, outdated)


def _name(part: Sequence[Source]) -> str:
    return digest(*(piece for s in part for piece in (s.url, s.digest, s.problem)))


def read_part(plan: Path, name: str) -> list[Source]:
    return [Source(*source) for source in plans.read(plan, name)]
