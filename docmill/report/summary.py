"""Add up the jobs' accounts into summary.json and the lists beside it."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from docmill import drafts
from docmill.accounts import (
    Accounts,
    EnrichAccount,
    GraphAccount,
    MappingAccount,
    PartAccount,
    ValidationAccount,
    never_matched,
)
from docmill.document_graphs import read_document_graphs
from docmill.errors import DocmillError
from docmill.report.findings import traced
from docmill.report.messages import messages
from docmill.report.source_files import SourceFiles
from docmill.settings import Dataset


def summarize_dataset(
    dataset: Dataset,
    part_plan: Path,
    parts: Sequence[Path],
    enriched: Sequence[Path],
    mapped: Sequence[Path],
    statements: Sequence[Path],
    owners: Sequence[Path],
    joins: Sequence[Path],
    graph: Path,
    validation: Path,
    summary: Path,
    rejected: Path,
    dropped: Path,
    findings: Path,
    exports: Mapping[str, tuple[Path, Path]],
) -> None:
    accounts = Accounts(
        [PartAccount.load(path) for path in parts],
        [EnrichAccount.load(path) for path in enriched],
        [MappingAccount.load(path) for path in mapped],
        GraphAccount.load(graph),
        ValidationAccount.load(validation),
    )
    files = {url: path for part in accounts.parts for url, path in part.files.items()}
    rejections = [
        {**rejection, "file": files[rejection["file"]]}
        for part in accounts.parts
        for rejection in part.rejected
    ]
    if not any(shard.documents for shard in accounts.enriched):
        raise DocmillError(
            f"Dataset '{dataset.name}' gave no document: document_filter left out every one."
        )
    for name in exports.keys() - set(dataset.exports):
        _remove_export(*exports[name])
    rejected_count = _write_lines(rejections, rejected)
    dropped_count = _write_lines(_dropped(accounts), dropped)
    documents = partial(read_document_graphs, list(zip(statements, owners, strict=True)), joins)
    source_files = SourceFiles(dataset, files, part_plan)
    _write_lines(traced(accounts.validation.findings, documents, source_files), findings)
    content = _summary(dataset, accounts, rejected_count, dropped_count)
    summary.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _dropped(accounts: Accounts) -> Iterable[Mapping[str, object]]:
    """Each once, however many rules tried to use it."""
    shards: list[EnrichAccount | MappingAccount] = [*accounts.enriched, *accounts.mapped]
    return {tuple(value.values()): value for shard in shards for value in shard.dropped}.values()


def _remove_export(path: Path, log: Path) -> None:
    """It is no longer asked for, and would go out of date. Without a log, it is the user's own."""
    if log.exists():
        drafts.remove([path, log])


def _write_lines(records: Iterable[Mapping[str, object]], path: Path) -> int:
    lines = sorted(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), "utf-8", errors="backslashreplace")
    return len(lines)


def _summary(
    dataset: Dataset, accounts: Accounts, rejected: int, dropped: int
) -> dict[str, object]:
    validation = accounts.validation
    entity_types = _total(shard.entity_types for shard in accounts.enriched)
    filtered_late = sum(shard.filtered for shard in accounts.enriched)
    engines = sorted({name for shard in accounts.enriched for name in shard.engines})
    return {
        "dataset": dataset.name,
        "sources": sum(part.sources for part in accounts.parts),
        "captures": sum(part.captures for part in accounts.parts),
        "filtered": sum(part.filtered for part in accounts.parts) + filtered_late,
        "filtered_after_enrichment": filtered_late,
        "rejected": rejected,
        "records": sum(part.records for part in accounts.parts),
        "documents": sum(shard.documents for shard in accounts.enriched),
        "entities": sum(entity_types.values()),
        "triples": accounts.graph.triples,
        "dropped_values": dropped,
        "conforms": validation.violations == 0 if validation.focus_nodes else None,
        "violations": validation.violations,
        "warnings": validation.warnings,
        "infos": validation.infos,
        "focus_nodes": validation.focus_nodes,
        "shapes": dict(sorted(validation.shapes.items())),
        "messages": list(messages(dataset, accounts)),
        "record_rules": _total(part.record_rules for part in accounts.parts),
        "entity_engine": ", ".join(engines) or None,
        "entity_types": entity_types,
        "unmatched_references": never_matched(*accounts.mapped) if dataset.has_own_mapping else [],
    }


def _total(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, counts), Counter[str]()).items()))
