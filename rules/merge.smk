# Reads the shards' statements. Writes graph.nq and graph.jsonld.


rule merge_graph:
    """Complete the joins, and merge all statements into one sorted file."""
    input:
        plan="<results>/{dataset}/.work/shard-plan",
        shards=mapped("graph"),
        joins=mapped("joins"),
        stamp=stamp("merge"),
    output:
        graph="<results>/{dataset}/graph.nq",
        account="<results>/{dataset}/.work/graph.json",
    log:
        "<results>/{dataset}/logs/merge_graph.log",
    conda:
        "../envs/graph.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000, 0.5),
        runtime=growing(10, 0.005),
    script:
        "../scripts/merge_graph.py"


rule write_jsonld:
    """Write the same graph as compact JSON-LD."""
    input:
        graph="<results>/{dataset}/graph.nq",
        stamp=stamp("merge"),
    output:
        jsonld="<results>/{dataset}/graph.jsonld",
    log:
        "<results>/{dataset}/logs/write_jsonld.log",
    conda:
        "../envs/graph.yaml"
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(10, 0.005),
    params:
        prefixes=of_dataset("mapping.prefixes"),
    script:
        "../scripts/write_jsonld.py"
