# docmill: from a pile of documents to a validated knowledge graph.
#
#     fetch -> convert -> split -> enrich -> materialize -> merge -> validate -> report
#
# Each dataset gets a folder under results/. docs/results.md describes what is in it.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/files.smk"
include: "rules/fingerprints.smk"
include: "rules/needs.smk"


# The example must not leak into a run that brings datasets of its own.
if needs_config_file():

    configfile: config_file()


DATASETS = prepare_datasets()
OUTCOME = Outcome(results(), list(DATASETS), STARTED)
OUTCOME.announce()


report: "rules/captions/workflow.rst"


wildcard_constraints:
    dataset="[A-Za-z0-9_-]+",
    extension="nt|rdf|ttl",
    fingerprint="[0-9a-f]+",
    step="[a-z]+",
    model=r"[\w.-]+",
    part="[0-9a-f]+",
    shard="[0-9a-f]+",


include: "rules/stamps.smk"
include: "rules/fetch.smk"
include: "rules/convert.smk"
include: "rules/split.smk"
include: "rules/enrich.smk"
include: "rules/materialize.smk"
include: "rules/merge.smk"
include: "rules/export.smk"
include: "rules/validate.smk"
include: "rules/report.smk"
include: "rules/report_page.smk"
include: "rules/publish.smk"


rule all:
    """Build and validate every dataset's graph."""
    default_target: True
    input:
        # Unless the plans are named here, a failed one can leave stale results looking current.
        plans=every_dataset(rules.plan_parts.output + rules.plan_shards.output),
        stamps=every_stamp,
        axml=every_part(rules.convert_part.output.axml),
        documents=every_shard(rules.split_shard.output.documents),
        enriched=every_shard(rules.enrich_shard.output.enriched),
        graphs=every_dataset([rules.merge_graph.output.graph, rules.write_jsonld.output.jsonld]),
        reports=every_dataset([rules.validate_graph.output.report, *rules.summarize_dataset.output]),
        exports=every_export,
        page=[*rules.write_report_page.output, *page_stamp()],
        verdicts=rules.enforce_verdicts.output if judged_datasets() else [],
        receipts=expand(rules.publish_graph.output, dataset=published_datasets()),


onstart:
    OUTCOME.record()
    lift_usual_rate_limit(workflow)
    if is_local(workflow):
        waiting_room.open_until_exit()


onsuccess:
    show(OUTCOME.summaries())


onerror:
    show(OUTCOME.problems())
