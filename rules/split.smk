# Reads axml/. Writes documents/, one file for each shard.


checkpoint plan_shards:
    """Group the documents by group-id, and the groups into shards."""
    input:
        plan="<results>/{dataset}/.work/part-plan",
        left_out="<results>/{dataset}/.work/left-out.json",
        axml=parts(rules.convert_part.output.axml),
        originals=parts(rules.convert_part.output.originals),
        entries=parts(rules.convert_part.output.entries),
        accounts=parts(rules.convert_part.output.account),
        stamp=stamp("shards"),
        # Snakemake decides whether the old plan stands before it looks at the parts.
        converted_with=stamp("convert"),
    output:
        plan=directory("<results>/{dataset}/.work/shard-plan"),
    log:
        "<results>/{dataset}/logs/plan_shards.log",
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000, 0.05),
        runtime=growing(10, 0.002),
    params:
        key=of_dataset("settings.convert.key"),
        shard_mb=of_dataset("settings.shard_mb"),
        outdated=folders("documents", "enriched", ".work/shards", "logs/shards"),
    script:
        "../scripts/plan_shards.py"


rule split_shard:
    """Cut one shard's documents out of the AXML files, and join them."""
    input:
        # A shard's name is a hash of its documents, so it matters not which parts hold them now.
        plan=ancient("<results>/{dataset}/.work/shard-plan"),
        stamp=stamp("split"),
    output:
        documents="<results>/{dataset}/documents/{shard}.xml",
        originals="<results>/{dataset}/.work/shards/{shard}.originals",
    log:
        "<results>/{dataset}/logs/shards/{shard}.split_shard.log",
    priority: 2  # so that the long jobs which follow can all be chosen first
    group:
        "shard"
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(300, 10, shard_mb),
        runtime=growing(5, 0.1, shard_mb),
    params:
        base_iri=of_dataset("settings.base_of_ids"),
    script:
        "../scripts/split_shard.py"
