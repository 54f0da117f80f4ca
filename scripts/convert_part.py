"""Convert one part to AXML."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.convert.part import convert_part
from docmill.drafts import drafting
from docmill.isolation.supervisor import supervise

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    job = partial(
        convert_part,
        plan=Path(snakemake.input.plan),
        part=snakemake.wildcards.part,
        settings=snakemake.params.settings,
        axml=output.axml,
        index=output.entries,
        originals=output.originals,
        account=output.account,
    )
    supervise(job, snakemake.params.limits)
