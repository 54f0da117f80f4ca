# Reads every dataset's results. Writes provenance.json for each, and report.html for all.


rule record_provenance:
    """Record the versions, settings and files that a dataset's results come from."""
    input:
        stamps=dataset_stamps,
        fetched=fetched_pages,
        models=fetched_models,
    output:
        provenance=report(
            "<results>/{dataset}/provenance.json",
            caption="captions/provenance.rst",
            category="Provenance",
            labels={"dataset": "{dataset}"},
        ),
        excerpt="<results>/{dataset}/.work/provenance-excerpt.json",
    log:
        "<results>/{dataset}/logs/record_provenance.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    params:
        dataset=of_dataset("settings"),
        sources=of_dataset("sources"),
        files=of_dataset("user_files"),
        models=of_dataset("model_folders"),
        libraries=lambda _: library_versions(),
    script:
        "../scripts/record_provenance.py"


rule survey_dataset:
    """Gather the page's statistics and samples, while the validation runs."""
    input:
        plan="<results>/{dataset}/.work/shard-plan",
        graph="<results>/{dataset}/graph.nq",
        fetched=fetched_pages,
        enriched=shards(rules.enrich_shard.output.enriched),
        accounts=shards(rules.enrich_shard.output.account),
        statements=shards(rules.materialize_shard.output.graph),
        owners=shards(rules.materialize_shard.output.owners),
        joins=mapped("joins"),
        stamp=stamp("report"),
        nested_with=stamp("export"),
    output:
        survey="<results>/{dataset}/.work/survey.json",
    log:
        "<results>/{dataset}/logs/survey_dataset.log",
    priority: -1  # the validation takes longer, so it gets a core first
    conda:
        "../envs/documents.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000, 0.2),
        runtime=growing(10, 0.005),
    params:
        prefixes=of_dataset("mapping.prefixes"),
    script:
        "../scripts/survey_dataset.py"


use rule stamp_step as stamp_report_page with:
    output:
        stamp="<results>/.work/stamps/page/{fingerprint}",
    log:
        "<results>/.work/stamps/page/{fingerprint}.log",
    localrule: True


rule write_report_page:
    """Show all datasets on one self-contained page."""
    input:
        summaries=every_dataset([rules.summarize_dataset.output.summary]),
        findings=every_dataset([rules.summarize_dataset.output.findings]),
        rejected=every_dataset([rules.summarize_dataset.output.rejected]),
        dropped=every_dataset([rules.summarize_dataset.output.dropped]),
        surveys=every_dataset([rules.survey_dataset.output.survey]),
        provenance=every_dataset([rules.record_provenance.output.excerpt]),
        # The page gives the time of these jobs too.
        graphs=every_dataset([rules.write_jsonld.output.jsonld]),
        exports=every_export,
        stamp=page_stamp(),
    output:
        page=report(
            "<results>/report.html",
            caption="captions/page.rst",
            category="Report",
            labels={"page": "All datasets"},
        ),
    log:
        "<results>/.work/logs/write_report_page.log",
    localrule: True
    conda:
        "../envs/documents.yaml"
    script:
        "../scripts/write_report_page.py"
