"""Add up the jobs' accounts into summary.json and the lists beside it."""

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from docmill.accounts import (
    EnrichAccount,
    GraphAccount,
    MappingAccount,
    PartAccount,
    ValidationAccount,
)
from docmill.document_graphs import read_document_graphs
from docmill.errors import DocmillError
from docmill.report.findings import traced
from docmill.report.source_files import SourceFiles
from docmill.settings import Dataset
from docmill.validate import built_in


@dataclass
class Accounts:
    parts: list[PartAccount]
    enriched: list[EnrichAccount]
    mapped: list[MappingAccount]
    graph: GraphAccount
    validation: ValidationAccount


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
    shards = [shard.dropped for shard in accounts.enriched] + [
        shard.dropped for shard in accounts.mapped
    ]
    return {tuple(value.values()): value for values in shards for value in values}.values()


def _remove_export(path: Path, log: Path) -> None:
    """It is no longer asked for, and would go out of date. Without a log, it is the user's own."""
    if log.exists():
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        log.unlink()


def _write_lines(records: Iterable[Mapping[str, object]], path: Path) -> int:
    lines = sorted(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_text("".join(lines), "utf-8", errors="backslashreplace")
    return len(lines)


def _summary(
    dataset: Dataset, accounts: Accounts, rejected: int, dropped: int
) -> dict[str, object]:
    validation = accounts.validation
    entity_types = _total(shard.entity_types for shard in accounts.enriched)
    matched = {path for shard in accounts.mapped for path in shard.matched}
    unmatched = {path for shard in accounts.mapped for path in shard.unmatched} - matched
    return {
        "dataset": dataset.name,
        "sources": sum(part.sources for part in accounts.parts),
        "captures": sum(part.captures for part in accounts.parts),
        "filtered": sum(part.filtered for part in accounts.parts)
        + sum(shard.filtered for shard in accounts.enriched),
        "filtered_after_enrichment": sum(shard.filtered for shard in accounts.enriched),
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
        "messages": list(_messages(dataset, accounts)),
        "record_rules": _total(part.record_rules for part in accounts.parts),
        "entity_engine": ", ".join(
            sorted({name for shard in accounts.enriched for name in shard.engines})
        )
        or None,
        "entity_types": entity_types,
        "unmatched_references": sorted(unmatched) if dataset.has_own_mapping else [],
    }


def _total(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, counts), Counter[str]()).items()))


def idle_converters(dataset: Dataset, parts: Iterable[PartAccount]) -> Iterator[str]:
    used = {index for part in parts for index in part.converters_used}
    for index, own in enumerate(dataset.convert.converters):
        if index not in used:
            yield (
                f"Converter {index + 1}, {own.name}, took no input. Check its type_in and url; "
                "without type_in, a stylesheet takes only XML."
            )


def _messages(dataset: Dataset, accounts: Accounts) -> Iterator[str]:
    if not accounts.graph.triples:
        yield "The mapping gave no triple. See unmatched_references in summary.json."
    if not accounts.validation.focus_nodes:
        yield (
            "The shapes targeted no node, so nothing was checked. Compare their targets with the "
            "classes in the graph, and mind http:// and https://."
        )
    elif idle := sorted(
        shape
        for shape, count in accounts.validation.shapes.items()
        if not count and not shape.startswith(built_in.NAMESPACE)
    ):
        yield f"Shapes that targeted no node, and so checked nothing: {', '.join(idle)}."
    if stale := [url for part in accounts.parts for url in part.kept_stale]:
        yield (
            f"Pages that the refresh could not reach, and whose old snapshot stands: {len(stale)}, "
            f"such as {stale[0]}."
        )
    yield from idle_converters(dataset, accounts.parts)
    if dataset.convert.key and (keyless := sum(p.records - p.keyed for p in accounts.parts)):
        yield f"Records that lack the key '{dataset.convert.key}', and so joined none: {keyless}."
    if foreign := sum(shard.without_model for shard in accounts.enriched):
        yield (
            f"Documents with text in a language that has no model, and so not searched: {foreign}. "
            "Name one in entities.model."
        )
    entities = dataset.enrich.entities
    found = {name for shard in accounts.enriched for name in shard.entity_types}
    for name in sorted(set((entities and entities.types) or ()) - found):
        yield f"No entity has the type '{name}', which entities.types names."
    searched = {field.lower() for shard in accounts.enriched for field in shard.fields_searched}
    for field in (entities and entities.fields) or ():
        if field.lower() not in searched:
            yield f"No document has the field '{field}', which entities.fields names."
