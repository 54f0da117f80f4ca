"""Group a dataset's documents into shards."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.split.shard_plan import PartFiles, plan_shards

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    files = snakemake.input
    plan_shards(
        dataset=snakemake.wildcards.dataset,
        parts=list(map(PartFiles, files.axml, files.originals, files.entries, files.accounts)),
        left_out=Path(files.left_out),
        key=snakemake.params.key,
        shard_mb=snakemake.params.shard_mb,
        plan=output.plan,
        outdated=snakemake.params.outdated,
    )
