"""Validate a dataset's merged graph."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rdflib import SH, Graph

from docmill.accounts import ValidationAccount
from docmill.errors import DocmillError
from docmill.validate import engine
from docmill.validate.lean_store import LeanStore
from docmill.validate.shapes_graph import read_shapes
from docmill.validate.turtle import report_to_turtle


def validate_graph(graph: Path, shapes: Sequence[Path], report: Path, account: Path) -> None:
    with graph.open("rb") as lines:
        data = Graph(store=LeanStore(lines), bind_namespaces="core")
    try:
        outcome = engine.validate(data, read_shapes(shapes))
    except engine.CannotValidate as error:
        raise DocmillError(f"{graph} could not be validated: {error}") from error
    report.write_text(report_to_turtle(outcome.report), "utf-8", newline="\n")

    results = outcome.report.objects(None, SH.result)
    severities = Counter(outcome.report.value(result, SH.resultSeverity) for result in results)
    violations, warnings = severities[SH.Violation], severities[SH.Warning]
    infos = severities.total() - violations - warnings
    ValidationAccount(outcome.focus_nodes, violations, warnings, infos).save(account)
