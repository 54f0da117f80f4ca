# The functions through which rules name the files that depend on settings or on a plan.

from types import SimpleNamespace

from docmill import plans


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
