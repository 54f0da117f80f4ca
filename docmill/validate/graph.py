"""Validate a dataset: its merged graph, or each of its documents alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docmill.accounts import ValidationAccount
from docmill.document_graphs import read_document_graphs
from docmill.validate.turtle import report_to_turtle
from docmill.validate.validator import Validator


def validate_dataset(
    graph: Path,
    documents: Sequence[Path],
    shapes: Sequence[Path],
    vocabulary: Path | None,
    report: Path,
    account: Path,
) -> None:
    """If the documents have been validated alone, their accounts stand for the graph."""
    if not documents:
        validate_graph(graph, shapes, report, account, vocabulary)
        return
    total = ValidationAccount()
    for path in documents:
        total.add(ValidationAccount.load(path))
    _write(total, report, account)


def validate_graph(
    graph: Path, shapes: Sequence[Path], report: Path, account: Path, vocabulary: Path | None = None
) -> None:
    with graph.open("rb", 1 << 20) as lines:
        _write(Validator(shapes, vocabulary).validate(str(graph), lines), report, account)


def validate_documents(
    graph: Path,
    owners: Path,
    joins: Sequence[Path],
    shapes: Sequence[Path],
    vocabulary: Path | None,
    account: Path,
) -> None:
    validator, total = Validator(shapes, vocabulary), ValidationAccount()
    for document in read_document_graphs([(graph, owners)], joins):
        own = validator.validate(document.url, document.lines)
        for finding in own.findings:
            finding["documents"] = [{"id": document.id, "url": document.url}]
        total.add(own)
    total.save(account)


def _write(own: ValidationAccount, report: Path, account: Path) -> None:
    text = report_to_turtle(own.results, own.definitions, own.prefixes)
    report.write_text(text, "utf-8", newline="\n")
    replace(own, results=[], definitions=[], prefixes={}).save(account)
