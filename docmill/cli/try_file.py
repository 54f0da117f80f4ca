"""`docmill try`: the workflow's own stages on one file, in a scratch folder."""

import logging
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from docmill import plans
from docmill.accounts import PartAccount
from docmill.cli.try_settings import choose_dataset
from docmill.convert.part import convert_part
from docmill.convert.sources import Source
from docmill.digests import file_digest
from docmill.settings import Dataset

_RECORDS_SHOWN = 3
_ONE_SHARD = 1e9  # megabytes


def try_file(arguments: Namespace) -> int:
    dataset, url = choose_dataset(arguments)
    only = arguments.stage or ("axml" if arguments.converter else None)
    limit = arguments.limit if arguments.limit is not None else 0 if only else _RECORDS_SHOWN
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    logging.getLogger("docmill.convert.xslt").setLevel(logging.INFO)
    logging.captureWarnings(True)

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        account = _convert(arguments.file, url, dataset, limit, work)
        for stage, path in _stages(dataset, work) if account.records else ():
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


def _convert(file: Path, url: str, dataset: Dataset, limit: int, work: Path) -> PartAccount:
    plans.write(work, "part", [Source(url, str(file), file.stat().st_size, file_digest(file))])
    outputs = {name: work / name for name in ("axml", "index", "pages", "account")}
    convert_part(work, "part", dataset.convert, **outputs, most_records=limit or None)
    return PartAccount.load(outputs["account"])


def _stages(dataset: Dataset, work: Path) -> Iterator[tuple[str, Path]]:
    """Each stage is imported and run only when the one before it has been shown."""
    yield "axml", work / "axml"

    from docmill.split.shard import split_shard
    from docmill.split.shard_plan import PartFiles, plan_shards

    part = PartFiles(*(str(work / name) for name in ("axml", "pages", "index", "account")))
    plan_shards(dataset.name, [part], dataset.convert.key, _ONE_SHARD, work / "plan", [])
    [shard] = plans.names(work / "plan")
    split_shard(
        work / "plan",
        shard,
        dataset.name,
        dataset.base_iri,
        work / "documents",
        work / "shard-pages",
    )
    yield "documents", work / "documents"

    from docmill.enrich import models
    from docmill.enrich.shard import enrich_shard

    if dataset.entities and not models.own_folder(dataset.entities.model):
        models.fetch(dataset.entities.model)
    enrich_shard(
        work / "documents", dataset.entities, dataset.base_iri, work / "enriched", work / "counts"
    )
    yield "enriched", work / "enriched"

    from docmill.materialize.shard import materialize_shard
    from docmill.materialize.yarrrml import read_mapping
    from docmill.merge.nquads import merge_graph

    mapping = read_mapping(dataset.mapping, dataset.base_iri)
    statements, joins = work / "statements", work / "joins"
    materialize_shard(
        work / "enriched",
        work / "shard-pages",
        mapping,
        dataset.base_iri,
        statements,
        joins,
        work / "counts",
    )
    merge_graph([statements], [joins], work / "graph", work / "counts")
    yield "graph", work / "graph"

    from docmill.validate.graph import validate_graph

    validate_graph(work / "graph", dataset.shapes, work / "shacl", work / "counts")
    yield "shacl", work / "shacl"


def _notes(account: PartAccount, dataset: Dataset, limit: int) -> Iterator[str]:
    for rejection in account.rejected:
        yield f"Rejected {rejection['source']}: {rejection['reason']}"
    rules = f" ({'; '.join(account.record_rules)})" if account.record_rules else ""
    filtered = f", filtered: {account.filtered}" if account.filtered else ""
    yield f"Dataset '{dataset.name}'. Records: {account.records}{rules}{filtered}."
    if limit and account.records + account.filtered + len(account.rejected) >= limit:
        yield f"It stopped at {limit} records; --limit 0 takes them all."
