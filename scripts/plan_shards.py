"""Group a dataset's documents into shards."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.part_files import PartFiles
from docmill.split.shard_plan import plan_shards

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    files = snakemake.input
    of_parts = zip(files.axml, files.entries, files.originals, files.accounts, strict=True)
    plan_shards(
        dataset=snakemake.wildcards.dataset,
        parts=[PartFiles(*map(Path, own)) for own in of_parts],
        left_out=Path(files.left_out),
        key=snakemake.params.key,
        shard_mb=snakemake.params.shard_mb,
        plan=output.plan,
        outdated=snakemake.params.outdated,
    )
