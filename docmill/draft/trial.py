"""Run a drafted mapping on the samples, as the workflow would, and say what is wrong with it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from rdflib import RDF

from docmill.accounts import never_matched
from docmill.document_graphs import DocumentGraph, read_document_graphs
from docmill.draft.guard import refuse_overreach
from docmill.draft.samples import Sample
from docmill.draft.target import Target
from docmill.errors import DocmillError
from docmill.export.page_jsonld import export_pages
from docmill.materialize.checks import check
from docmill.materialize.extraction import extractions_of
from docmill.materialize.reading import read_mapping
from docmill.materialize.statements import Statements
from docmill.nquads import split_statement
from docmill.settings import Dataset
from docmill.validate.turtle import report_to_turtle
from docmill.validate.validator import Validator
from docmill.validate.vocabulary import NAMESPACES

MAPPING = "mapping.yarrrml.yml"


@dataclass
class Trial:
    mapping: str
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    empty_selectors: list[str] = field(default_factory=list)
    files: dict[Path, bytes] = field(default_factory=dict)  # none if it could not run

    def save(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def try_mapping(text: str, target: Target, samples: Sequence[Sample]) -> Trial:
    trial = Trial(text)
    with TemporaryDirectory() as name:
        work = Path(name)
        results = work / "results"
        results.mkdir()
        (results / MAPPING).write_text(text, "utf-8", "replace")
        try:
            statements = _run(results / MAPPING, samples)
        except (DocmillError, RecursionError) as error:  # YAML's aliases can form a loop
            trial.errors.append(str(error).replace(str(results / MAPPING), MAPPING))
            return trial
        graph, joins, owners = work / "graph", work / "joins", work / "owners"
        statements.save(graph, joins, owners, work / "account")
        export_pages([graph], [owners], [joins], results / "pages")
        documents = list(read_document_graphs([(graph, owners)], [joins]))
        (results / "shacl.ttl").write_text(_judge(trial, documents, target, samples), "utf-8")
        written = sorted(filter(Path.is_file, results.rglob("*")))
        trial.files = {path.relative_to(results): path.read_bytes() for path in written}
    account = statements.account
    trial.empty_selectors = never_matched(account)
    trial.warnings += [f"Left out {own['value']!r}: {own['reason']}" for own in account.dropped]
    return trial


def _run(path: Path, samples: Sequence[Sample]) -> Statements:
    mapping = read_mapping(path, Dataset.base_iri)
    refuse_overreach(mapping)
    check(mapping)
    extractions = extractions_of(mapping)
    for extraction in extractions:
        for sample in samples:
            extraction.add_tree(sample.tree, sample.id, sample.url, 0)
    return Statements(mapping, extractions, Dataset.base_iri)


def _judge(
    trial: Trial, documents: Sequence[DocumentGraph], target: Target, samples: Sequence[Sample]
) -> str:
    """Note the findings, and give them as a W3C report."""
    lines = {document.id: document.lines for document in documents}
    everything = sorted({line for own in lines.values() for line in own})
    account = Validator(target.shapes, None).validate("The draft", everything)
    pages_of: dict[str, set[str]] = defaultdict(set)
    for sample in samples:
        triples = [
            [term.decode().strip("<>") for term in split_statement(line)[:3]]
            for line in lines.get(sample.id, [])
        ]
        for subject, _, _ in triples:
            pages_of[subject].add(str(sample.path))
        if not any([sample.id, str(RDF.type), own + target.name] in triples for own in NAMESPACES):
            trial.errors.append(f"{sample.path}: __ID__ is not given the type {target.name}.")
        elif all(term in (sample.id, sample.url) or p == str(RDF.type) for _, p, term in triples):
            names = ", ".join(dict.fromkeys(path[0] for path in target.wanted))
            trial.errors.append(f"{sample.path}: none of these was found: {names}.")
    for finding in account.findings:
        pages = ", ".join(sorted(pages_of[finding["focus"]])) or finding["focus"]
        listing = trial.errors if finding["severity"] == "Violation" else trial.warnings
        listing.append(f"{pages}: {finding['message']}")
    trial.errors.sort()
    trial.warnings.sort()
    return report_to_turtle(account.results, account.definitions, account.prefixes)
