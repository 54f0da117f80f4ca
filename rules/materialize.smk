# Reads enriched/. Writes each shard's sorted statements, and its halves of the joins.


rule materialize_shard:
    """Run the mapping over one shard."""
    input:
        enriched="<results>/{dataset}/enriched/{shard}.xml",
        originals="<results>/{dataset}/.work/shards/{shard}.originals.zip",
        stamp=stamp("materialize"),
    output:
        graph="<results>/{dataset}/.work/shards/{shard}.nq",
        joins="<results>/{dataset}/.work/shards/{shard}.joins.json",
        account="<results>/{dataset}/.work/shards/{shard}.mapping.json",
    log:
        "<results>/{dataset}/logs/shards/{shard}.materialize_shard.log",
    conda:
        "../envs/graph.yaml"
    params:
        mapping=of_dataset("mapping"),
        base_iri=of_dataset("settings.base_iri"),
    script:
        "../scripts/materialize_shard.py"
