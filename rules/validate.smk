# Reads graph.nq, or each document's statements. Writes shacl.ttl.


rule validate_documents:
    """Check each document of one shard alone, or each file that the mapping reads."""
    input:
        graph="<results>/{dataset}/.work/{piece}.nq",
        owners="<results>/{dataset}/.work/{piece}.owners.jsonl",
        joins=joins_if_any,
        stamp=stamp("validate"),
    output:
        account="<results>/{dataset}/.work/{piece}.validation.json",
    log:
        "<results>/{dataset}/logs/{piece}.validate_documents.log",
    wildcard_constraints:
        piece="shards/[0-9a-f]+|files",
    conda:
        "../envs/graph.yaml"
    threads: 1
    resources:
        mem_mb=growing(600, 10),
        runtime=growing(10, 1),
    params:
        shapes=of_dataset("settings.shapes"),
        vocabulary=of_dataset("settings.vocabulary"),
    script:
        "../scripts/validate_documents.py"


rule validate_graph:
    """Check the merged graph against the shapes, or gather the documents' results."""
    input:
        graph="<results>/{dataset}/graph.nq",
        documents=validated_documents,
        stamp=stamp("validate"),
    output:
        report="<results>/{dataset}/shacl.ttl",
        account="<results>/{dataset}/.work/validation.json",
    log:
        "<results>/{dataset}/logs/validate_graph.log",
    conda:
        "../envs/graph.yaml"
    threads: 1
    resources:
        mem_mb=growing(600, 4),
        runtime=growing(10, 0.05),
    params:
        shapes=of_dataset("settings.shapes"),
        vocabulary=of_dataset("settings.vocabulary"),
    script:
        "../scripts/validate_graph.py"
