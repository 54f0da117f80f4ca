# Reads enriched/ and the graph. Writes what the setting `export` asks for.


rule export_records:
    """Merge the shards' records into one JSON Lines file."""
    input:
        plan="<results>/{dataset}/.work/shard-plan",
        shards=shards(rules.enrich_shard.output.records),
    output:
        records="<results>/{dataset}/enriched.jsonl",
    log:
        "<results>/{dataset}/logs/export_records.log",
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10, 0.05),
    script:
        "../scripts/export_records.py"


rule export_name_finder:
    """Write each XML record with its names appended."""
    input:
        plan="<results>/{dataset}/.work/shard-plan",
        enriched=shards(rules.enrich_shard.output.enriched),
        originals=shards(rules.split_shard.output.originals),
        stamp=stamp("export"),
    output:
        folder=directory("<results>/{dataset}/name-finder"),
    log:
        "<results>/{dataset}/logs/export_name_finder.log",
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10, 0.05),
    params:
        types=of_dataset("exported_types"),
    script:
        "../scripts/export_name_finder.py"


rule export_rdf:
    """Write the graph as N-Triples, RDF/XML or Turtle."""
    input:
        graph="<results>/{dataset}/graph.nq",
        stamp=stamp("export"),
    output:
        graph="<results>/{dataset}/graph.{extension}",
    log:
        "<results>/{dataset}/logs/{extension}.export_rdf.log",
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10, 0.05),
    params:
        prefixes=of_dataset("mapping.prefixes"),
    script:
        "../scripts/export_rdf.py"


rule export_pages:
    """Write each document's statements as nested JSON-LD."""
    input:
        plan="<results>/{dataset}/.work/shard-plan",
        graphs=mapped("graph"),
        owners=mapped("owners"),
        joins=mapped("joins"),
        stamp=stamp("export"),
    output:
        folder=directory("<results>/{dataset}/pages"),
    log:
        "<results>/{dataset}/logs/export_pages.log",
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10, 0.05),
    script:
        "../scripts/export_pages.py"
