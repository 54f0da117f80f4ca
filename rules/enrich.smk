# Reads documents/. Writes enriched/, one file for each shard.


rule fetch_model:
    """Fetch a model into the user's cache."""
    output:
        link="<results>/.work/models/{model}",
    log:
        "<results>/.work/logs/{model}.fetch_model.log",
    localrule: True
    conda:
        "../envs/entities.yaml"
    script:
        "../scripts/fetch_model.py"


rule enrich_shard:
    """Derive fields and find entities in one shard's documents."""
    input:
        documents="<results>/{dataset}/documents/{shard}.xml",
        originals="<results>/{dataset}/.work/shards/{shard}.originals",
        # The plan has what the model found in the shards that this one replaces.
        plan=ancient("<results>/{dataset}/.work/shard-plan"),
        models=fetched_models,
        stamp=stamp("enrich"),
    output:
        enriched="<results>/{dataset}/enriched/{shard}.xml",
        records="<results>/{dataset}/.work/shards/{shard}.records.jsonl",
        mentions="<results>/{dataset}/.work/shards/{shard}.mentions",
        account="<results>/{dataset}/.work/shards/{shard}.enrich.json",
    log:
        "<results>/{dataset}/logs/shards/{shard}.enrich_shard.log",
    priority: 1  # the longest jobs go first, so that short ones fill the gaps at the end
    group:
        "shard"
    conda:
        "../envs/entities.yaml"
    threads: 1
    resources:
        mem_mb=enrich_memory,
        runtime=enrich_minutes,
    params:
        settings=of_dataset("settings.enrich"),
        base_iri=of_dataset("settings.base_iri"),
        limits=of_dataset("settings.limits"),
    script:
        "../scripts/enrich_shard.py"
