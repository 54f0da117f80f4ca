"""Convert one part to AXML."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.convert.part import convert_part
from docmill.isolation.supervisor import supervise

with logs.to_file(snakemake.log[0]):
    job = partial(
        convert_part,
        plan=Path(snakemake.input.plan),
        part=snakemake.wildcards.part,
        settings=snakemake.params.settings,
        axml=Path(snakemake.output.axml),
        index=Path(snakemake.output.entries),
        originals=Path(snakemake.output.originals),
        account=Path(snakemake.output.account),
    )
    supervise(job, snakemake.params.limits)
