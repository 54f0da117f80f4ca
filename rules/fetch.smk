# Reads the web. Adds to snapshots/, which no rule may name as output: Snakemake deletes outputs.


rule fetch_pages:
    """Fetch what is not in the snapshots yet, and list the dataset's captures."""
    input:
        stamp=stamp("fetch"),
    output:
        manifest="<results>/{dataset}/.work/fetched.json",
    log:
        "<results>/{dataset}/logs/fetch_pages.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        dataset=of_dataset("settings"),
        snapshots=of_dataset("snapshots"),
        # A new value makes the job run again, although no setting has changed.
        occasion=of_dataset("fetch_occasion"),
    script:
        "../scripts/fetch_pages.py"
