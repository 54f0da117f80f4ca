"""Group a dataset's sources into parts."""

from pathlib import Path

from docmill import logs
from docmill.convert.part_plan import plan_parts
from docmill.drafts import drafting

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    plan_parts(
        sources=snakemake.params.sources,
        wanted=snakemake.params.filter,
        part_mb=snakemake.params.part_mb,
        plan=output.plan,
        account=output.account,
        outdated=snakemake.params.outdated,
        fetched=next(map(Path, snakemake.input.fetched), None),
    )
