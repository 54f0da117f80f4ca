"""What went into each stage and came out of it, and what its jobs took."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from docmill import logs
from docmill.report.page.wording import counted, noun

# By the verb that starts a rule's name, unless the whole name is here.
_STAGE_OF_RULE = {
    "fetch": "Fetch",
    "plan_parts": "Convert",
    "convert": "Convert",
    "plan_shards": "Split",
    "split": "Split",
    "enrich": "Enrich",
    "materialize": "Map",
    "merge": "Merge",
    "write_jsonld": "Merge",
    "validate": "Validate",
    "export": "Export",
    "summarize": "Report",
    "survey": "Report",
    "record": "Report",
}


class Stage(NamedTuple):
    name: str
    taken: str
    given: int
    unit: str
    filtered: int = 0
    rejected: int = 0
    dropped: int = 0
    remark: str = ""


class StageTime(NamedTuple):
    name: str
    seconds: float
    jobs: int


def stage_counts(
    summary: Mapping[str, Any], fetched: Mapping[str, int] | None, dropped: Mapping[str, int]
) -> Iterator[Stage]:
    sources, rejected = summary["sources"], summary["rejected"]
    late = summary["filtered_after_enrichment"]
    filtered, records, kept = summary["filtered"] - late, summary["records"], summary["documents"]
    if fetched:
        pages, unwanted, failed = fetched["pages"], fetched["filtered"], fetched["rejected"]
        asked = counted(pages + unwanted + failed, "URL")
        yield Stage("Fetch", asked, pages, noun(pages, "page"), unwanted, failed)
        sources -= unwanted + failed
        filtered, rejected = filtered - unwanted, rejected - failed
    taken = counted(sources, "input" if fetched else "file")
    if summary["captures"]:
        taken += f" with {counted(summary['captures'], 'capture')}"
    yield Stage("Convert", taken, records, noun(records, "record"), filtered, rejected)
    joined = kept + late
    yield Stage(
        "Split",
        counted(records, "record"),
        joined,
        noun(joined, "document"),
        remark=f"{records - joined:,} joined to others" if records > joined else "",
    )
    yield Stage(
        "Enrich",
        counted(joined, "document"),
        kept,
        noun(kept, "document"),
        filtered=late,
        dropped=dropped.get("enrich", 0),
        remark=counted(summary["entities"], "entity", "entities") if summary["entities"] else "",
    )
    triples, checked = summary["triples"], summary["focus_nodes"]
    yield Stage(
        "Map",
        counted(kept, "document"),
        triples,
        noun(triples, "triple"),
        dropped=dropped.get("materialize", 0),
    )
    yield Stage(
        "Validate", counted(triples, "triple"), checked, f"{noun(checked, 'thing')} checked"
    )


def stage_times(log_folder: Path) -> list[StageTime]:
    jobs: dict[str, list[logs.Usage]] = defaultdict(list, {s: [] for s in _STAGE_OF_RULE.values()})
    for rule, usage in logs.usages(log_folder):
        stage = _STAGE_OF_RULE.get(rule) or _STAGE_OF_RULE.get(rule.partition("_")[0], "Other")
        jobs[stage].append(usage)
    return [
        StageTime(name, sum(job.seconds for job in own), len(own))
        for name, own in jobs.items()
        if own
    ]
