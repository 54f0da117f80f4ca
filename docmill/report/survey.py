"""Gather what the page shows of a dataset's content. None of it waits for the validation."""

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from docmill import entity_counts
from docmill.accounts import read_appendix
from docmill.entity_counts import EntityCount
from docmill.fetch_manifest import Manifest
from docmill.report.census import take_census
from docmill.report.samples import choose_samples

_TOP_OF_A_TYPE = 10


def survey_dataset(
    graph: Path,
    fetched: Sequence[Path],
    enriched: Sequence[Path],
    accounts: Sequence[Path],
    statements: Sequence[Path],
    owners: Sequence[Path],
    joins: Sequence[Path],
    prefixes: Mapping[str, str],
    destination: Path,
) -> None:
    with graph.open("rb") as lines:
        classes = take_census(lines)
    survey = {
        "prefixes": prefixes,
        "fetched": next(map(_fetch_counts, fetched), None),
        "classes": classes,
        "entities": top_entities(entity_counts.totals(map(read_appendix, accounts))),
        "samples": choose_samples(enriched, statements, owners, joins),
    }
    destination.write_text(json.dumps(survey), "utf-8")


def top_entities(counts: Iterable[EntityCount]) -> dict[str, Any]:
    """For each type, how many different entities it has, and the most mentioned."""
    distinct = Counter[str]()
    best: dict[str, list[tuple[int, int, int, str]]] = defaultdict(list)
    for place, own in enumerate(counts):
        distinct[own.type] += 1
        heap = best[own.type]
        push = heapq.heappush if len(heap) < _TOP_OF_A_TYPE else heapq.heappushpop
        push(heap, (own.mentions, own.documents, -place, own.name))
    return {
        kind: {
            "distinct": distinct[kind],
            "top": [
                {"name": name, "mentions": mentions, "documents": documents}
                for mentions, documents, _, name in sorted(heap, reverse=True)
            ],
        }
        for kind, heap in best.items()
    }


def _fetch_counts(path: Path) -> dict[str, int]:
    own = Manifest.load(path)
    return {"pages": len(own.captures), "filtered": own.filtered, "rejected": len(own.rejected)}
