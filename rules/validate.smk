# Reads graph.nq. Writes shacl.ttl.


rule validate_graph:
    """Check the merged graph against the shapes."""
    input:
        graph="<results>/{dataset}/graph.nq",
        stamp=stamp("validate"),
    output:
        report="<results>/{dataset}/shacl.ttl",
        account="<results>/{dataset}/.work/validation.json",
    log:
        "<results>/{dataset}/logs/validate_graph.log",
    conda:
        "../envs/graph.yaml"
    params:
        shapes=of_dataset("settings.shapes"),
    script:
        "../scripts/validate_graph.py"
