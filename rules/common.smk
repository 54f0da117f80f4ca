# The functions through which rules reach the settings and the plans.

import atexit
import gc
import sys
import time
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace

HOME = Path(str(workflow.current_basedir)).parent
# A checkout runs its own package, installed or not. Scripts inherit this path.
sys.path.insert(0, str(HOME))

from docmill import plans
from docmill.errors import DocmillError
from docmill.workflow.config_file import read_config
from docmill.workflow.fingerprints import library_versions, page_fingerprint
from docmill.workflow.outcome import Outcome
from docmill.workflow.preparation import STEPS, prepare
from docmill.workflow.scheduler import lift_usual_rate_limit

STARTED = time.time()
atexit.register(gc.freeze)  # spares every run a last full collection
BRINGS_DATASETS = "datasets" in config or "input" in config or bool(workflow.overwrite_configfiles)
IS_EXAMPLE = not BRINGS_DATASETS and not Path("config.yaml").exists()


def needs_config_file():
    return not BRINGS_DATASETS


def config_file():
    if IS_EXAMPLE and not (HOME / "config.yaml").exists():  # a wheel has no example
        refuse("This folder has no config.yaml. Name your documents, or run `docmill init`.")
    return well_formed(HOME / "config.yaml" if IS_EXAMPLE else Path("config.yaml"))


def well_formed(path):
    """Snakemake names no line for a syntax error, and takes a repeated key without a word."""
    try:
        read_config(path)
    except DocmillError as error:
        refuse(error)
    return path


def results():
    return Path(workflow.pathvars.apply("<results>"))


def refuse(error):
    """End with the message alone: a traceback would bury it."""
    sys.exit(f"docmill: {error}")


def prepare_datasets():
    for path in workflow.overwrite_configfiles:
        well_formed(Path(path))
    try:
        return prepare(config, HOME if IS_EXAMPLE else Path(), results())
    except DocmillError as error:
        refuse(error)


def of_dataset(path):
    """A function that gives a rule an attribute of its dataset, such as 'settings.base_iri'."""
    return lambda wildcards: attrgetter(path)(DATASETS[wildcards.dataset])


def stamp_of(dataset, step):
    try:
        fingerprint = DATASETS[dataset].fingerprint(step)
    except DocmillError as error:
        refuse(error)
    return expand(
        rules.stamp_step.output.stamp, dataset=dataset, step=step, fingerprint=fingerprint
    )


def stamp(step):
    return lambda wildcards: stamp_of(wildcards.dataset, step)


def every_stamp(_):
    return [
        path for dataset in DATASETS for path in dataset_stamps(SimpleNamespace(dataset=dataset))
    ]


def conclusions(wildcards):
    own = [
        Path(wildcards.dataset, name)
        for name in ("summary.json", ".work/store")
        if wildcards.get("dataset")
    ]
    return [results() / path for path in (*own, "report.html")]


def dataset_stamps(wildcards):
    return [path for step in STEPS for path in stamp_of(wildcards.dataset, step)]


def page_stamp():
    return expand(rules.stamp_report_page.output.stamp, fingerprint=page_fingerprint(DATASETS))


def folders(*names):
    return lambda wildcards: [results() / wildcards.dataset / name for name in names]


def fetched_models(wildcards):
    models = DATASETS[wildcards.dataset].models_to_fetch
    return ancient(expand(rules.fetch_model.output.link, model=models))


def fetched_pages(wildcards):
    has_any = DATASETS[wildcards.dataset].settings.web
    return expand(rules.fetch_pages.output.manifest, dataset=wildcards.dataset) if has_any else []


def export_paths(wildcards):
    """Each export's output and log."""
    extensions = {"ntriples": "nt", "rdfxml": "rdf", "turtle": "ttl"}
    makers = {
        "jsonl": rules.export_records,
        "name-finder": rules.export_name_finder,
        "pages": rules.export_pages,
        **dict.fromkeys(extensions, rules.export_rdf),
    }
    return {
        name: tuple(
            Path(pattern.format(dataset=wildcards.dataset, extension=extensions.get(name)))
            for pattern in map(str, [*maker.output, *maker.log])
        )
        for name, maker in makers.items()
    }


def every_export(_):
    return [
        str(export_paths(SimpleNamespace(dataset=name))[export][0])
        for name, dataset in DATASETS.items()
        for export in dataset.settings.exports
    ]


def judged_datasets():
    return [dataset.settings for dataset in DATASETS.values() if dataset.settings.can_fail]


def verdicts_if_judged(wildcards):
    return rules.enforce_verdicts.output if DATASETS[wildcards.dataset].settings.can_fail else []


def published_datasets():
    return [name for name, dataset in DATASETS.items() if dataset.settings.publish]


def planned(checkpoint, wildcard, pattern, datasets):
    files = []
    for dataset in datasets:
        plan = getattr(checkpoints, checkpoint).get(dataset=dataset).output.plan
        files += expand(pattern, dataset=dataset, **{wildcard: plans.names(Path(plan))})
    return files


def parts(pattern):
    return lambda wildcards: planned("plan_parts", "part", pattern, [wildcards.dataset])


def shards(pattern):
    return lambda wildcards: planned("plan_shards", "shard", pattern, [wildcards.dataset])


def mapped(output):
    """One output of every job that runs the mapping."""

    def files(wildcards):
        of_shards = shards(getattr(rules.materialize_shard.output, output))(wildcards)
        of_files = expand(
            getattr(rules.materialize_files.output, output), dataset=wildcards.dataset
        )
        return of_shards + (of_files if DATASETS[wildcards.dataset].mapping.source_files else [])

    return files


def joins_if_any(wildcards):
    """Without joins, a shard's job need not run again when another shard changes."""
    mapping = DATASETS[wildcards.dataset].mapping
    return mapped("joins")(wildcards) if any(map(mapping.joins_to, mapping.triples_maps)) else []


def validated_documents(wildcards):
    if DATASETS[wildcards.dataset].settings.validate != "documents":
        return []
    return [Path(graph).with_suffix(".validation.json") for graph in mapped("graph")(wildcards)]


def every_part(pattern):
    return lambda _: planned("plan_parts", "part", pattern, DATASETS)


def every_shard(pattern):
    return lambda _: planned("plan_shards", "shard", pattern, DATASETS)


def every_dataset(patterns):
    return [f for name in DATASETS for f in expand([str(p) for p in patterns], dataset=name)]


def show(lines):
    for line in lines:
        print(line, file=sys.stderr)
