"""`docmill try`: the workflow's own stages on one file, in a scratch folder."""

import logging
import os
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from docmill.accounts import DroppedValue, EnrichAccount, MappingAccount, PartAccount, never_matched
from docmill.cli.try_settings import choose_dataset
from docmill.convert.sources import Source
from docmill.digests import file_digest
from docmill.logs import collect_garbage_rarely
from docmill.settings import Dataset
from docmill.workflow.local_run import ONE_BATCH, LocalRun

_RECORDS_SHOWN = 3


def try_file(arguments: Namespace) -> int:
    dataset, url = choose_dataset(arguments)
    only = arguments.stage or ("axml" if arguments.converter else None)
    limit = arguments.limit if arguments.limit is not None else 0 if only else _RECORDS_SHOWN
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    logging.getLogger("docmill.convert.xslt").setLevel(logging.INFO)
    logging.captureWarnings(True)
    collect_garbage_rarely()

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run, file = LocalRun(dataset, work), arguments.file
        source = Source(url, str(file), file.stat().st_size, file_digest(file))
        account = run.convert([source], limit or None, _cores())
        for stage, path in _stages(run, dataset, work) if account.records else ():
            if not only:
                print(f"\n==> {stage} <==" if stage != "axml" else "==> axml <==", flush=True)
            if only in (None, stage):
                with path.open("rb") as content:
                    shutil.copyfileobj(content, sys.stdout.buffer)
                sys.stdout.flush()
            if only == stage:
                break
    for note in _notes(account, dataset, limit):
        print(note, file=sys.stderr)
    return 0 if account.records else 1


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _stages(run: LocalRun, dataset: Dataset, work: Path) -> Iterator[tuple[str, Path]]:
    """Each stage is imported and run only when the one before it has been shown."""
    yield "axml", run.axml

    documents, originals = next(run.split(shard_mb=ONE_BATCH))
    yield "documents", documents

    from docmill.enrich.entities import models
    from docmill.enrich.shard import enrich_shard

    if dataset.enrich.entities:
        models.fetch_missing(dataset.enrich.entities.models.values())
    enriched, counts = work / "enriched", work / "counts"
    enrich_shard(
        documents, originals, dataset.enrich, dataset.base_iri, enriched, work / "records", counts
    )
    _show_dropped(EnrichAccount.load(counts).dropped)
    yield "enriched", work / "enriched"

    _materialize(dataset, enriched, originals, work)
    yield "graph", work / "graph"

    from docmill.validate.graph import validate_graph

    validate_graph(
        work / "graph", dataset.shapes, work / "shacl", work / "counts", dataset.vocabulary
    )
    yield "shacl", work / "shacl"


def _materialize(dataset: Dataset, enriched: Path, originals: Path, work: Path) -> None:
    from docmill.materialize.checks import check
    from docmill.materialize.files import materialize_files
    from docmill.materialize.reading import read_mapping
    from docmill.materialize.shard import materialize_shard
    from docmill.merge.nquads import merge_graph

    check(mapping := read_mapping(dataset.mapping, dataset.base_iri, dataset.functions))
    of_shard, of_files = (
        [work / f"{job}.{kind}" for kind in ("nq", "joins", "owners", "account")]
        for job in ("shard", "files")
    )
    materialize_shard(enriched, originals, mapping, dataset.base_iri, *of_shard)
    materialize_files(mapping, dataset.base_iri, *of_files)
    merge_graph(
        [of_shard[0], of_files[0]], [of_shard[1], of_files[1]], work / "graph", work / "counts"
    )

    accounts = [MappingAccount.load(outputs[-1]) for outputs in (of_shard, of_files)]
    _show_dropped(dropped for account in accounts for dropped in account.dropped)
    if dataset.has_own_mapping:
        for reference in never_matched(*accounts):
            print(f"Matched nothing: {reference}", file=sys.stderr)


def _show_dropped(values: Iterable[DroppedValue]) -> None:
    for dropped in values:
        print(f"{dropped['source']}, {dropped['rule']}: {dropped['reason']}", file=sys.stderr)


def _notes(account: PartAccount, dataset: Dataset, limit: int) -> Iterator[str]:
    for rejection in account.rejected:
        yield f"Rejected {rejection['source']}: {rejection['reason']}"
    rules = f" ({'; '.join(account.record_rules)})" if account.record_rules else ""
    filtered = f", filtered: {account.filtered}" if account.filtered else ""
    yield f"Dataset '{dataset.name}'. Records: {account.records}{rules}{filtered}."
    if limit and account.records >= limit:
        yield f"It stopped at {limit} records; --limit 0 takes them all."
