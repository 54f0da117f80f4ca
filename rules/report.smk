# Reads the jobs' accounts. Writes summary.json, rejected.jsonl, dropped.jsonl and findings.jsonl.


rule summarize_dataset:
    """Add up what went in, what was left out and what came out."""
    input:
        part_plan="<results>/{dataset}/.work/part-plan",
        left_out="<results>/{dataset}/.work/left-out.json",
        shard_plan="<results>/{dataset}/.work/shard-plan",
        parts=parts(rules.convert_part.output.account),
        enriched=shards(rules.enrich_shard.output.account),
        mapped=mapped("account"),
        statements=mapped("graph"),
        owners=mapped("owners"),
        joins=mapped("joins"),
        graph="<results>/{dataset}/.work/graph.json",
        validation="<results>/{dataset}/.work/validation.json",
        stamps=dataset_stamps,
    output:
        summary=report(
            "<results>/{dataset}/summary.json",
            caption="captions/summary.rst",
            category="Summaries",
            labels={"dataset": "{dataset}"},
        ),
        rejected="<results>/{dataset}/rejected.jsonl",
        dropped="<results>/{dataset}/dropped.jsonl",
        findings="<results>/{dataset}/findings.jsonl",
    log:
        "<results>/{dataset}/logs/summarize_dataset.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        dataset=of_dataset("settings"),
        exports=export_paths,
    script:
        "../scripts/summarize_dataset.py"


rule enforce_verdicts:
    """Fail for `on_violation` or `max_rejected`. It comes last, so that every result is kept."""
    input:
        summaries=every_dataset([rules.summarize_dataset.output.summary]),
        page="<results>/report.html",
    output:
        passed="<results>/.work/passed",
    log:
        "<results>/.work/logs/enforce_verdicts.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        judged=judged_datasets(),
    script:
        "../scripts/enforce_verdicts.py"
