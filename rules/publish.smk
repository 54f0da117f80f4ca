# Reads graph.nq. Replaces the dataset's graph in a store, if the setting `publish` names one.


rule publish_graph:
    """Put the graph by the SPARQL Graph Store Protocol, unless the dataset fails the run."""
    input:
        graph="<results>/{dataset}/graph.nq",
        stamp=stamp("publish"),
        verdicts=verdicts_if_judged,
    output:
        receipt="<results>/{dataset}/.work/published",
    log:
        "<results>/{dataset}/logs/publish_graph.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        publication=of_dataset("settings.publish"),
    script:
        "../scripts/publish_graph.py"
