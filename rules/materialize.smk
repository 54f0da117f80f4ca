# Reads enriched/ and the mapping's files. Writes sorted statements, and halves of the joins.


rule materialize_shard:
    """Run the mapping over one shard."""
    input:
        enriched="<results>/{dataset}/enriched/{shard}.xml",
        originals="<results>/{dataset}/.work/shards/{shard}.originals",
        stamp=stamp("materialize"),
    output:
        graph="<results>/{dataset}/.work/shards/{shard}.nq",
        joins="<results>/{dataset}/.work/shards/{shard}.joins.json",
        owners="<results>/{dataset}/.work/shards/{shard}.owners.jsonl",
        account="<results>/{dataset}/.work/shards/{shard}.mapping.json",
    log:
        "<results>/{dataset}/logs/shards/{shard}.materialize_shard.log",
    group:
        "shard"
    conda:
        "../envs/graph.yaml"
    threads: 1
    resources:
        mem_mb=growing(600, 80, shard_mb),
        runtime=growing(5, 1, shard_mb),
    params:
        mapping=of_dataset("mapping"),
        base_iri=of_dataset("settings.base_iri"),
        limits=of_dataset("settings.limits"),
    script:
        "../scripts/materialize_shard.py"


rule materialize_files:
    """Run the mapping over the sources that are files."""
    input:
        stamp=stamp("files"),
    output:
        graph="<results>/{dataset}/.work/files.nq",
        joins="<results>/{dataset}/.work/files.joins.json",
        owners="<results>/{dataset}/.work/files.owners.jsonl",
        account="<results>/{dataset}/.work/files.mapping.json",
    log:
        "<results>/{dataset}/logs/materialize_files.log",
    conda:
        "../envs/graph.yaml"
    threads: 1
    resources:
        mem_mb=growing(600, 40, mapped_files_mb),
        runtime=growing(10, 0.5, mapped_files_mb),
    params:
        mapping=of_dataset("mapping"),
        base_iri=of_dataset("settings.base_iri"),
        limits=of_dataset("settings.limits"),
    script:
        "../scripts/materialize_files.py"
