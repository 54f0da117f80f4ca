"""Group a dataset's sources into parts."""

from pathlib import Path

from docmill import logs
from docmill.convert.part_plan import plan_parts

with logs.to_file(snakemake.log[0]):
    plan_parts(
        sources=snakemake.params.sources,
        wanted=snakemake.params.filter,
        part_mb=snakemake.params.part_mb,
        plan=Path(snakemake.output.plan),
        account=Path(snakemake.output.account),
        outdated=snakemake.params.outdated,
        fetched=next(map(Path, snakemake.input.fetched), None),
    )
