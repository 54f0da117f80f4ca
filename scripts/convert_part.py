"""Convert one part to AXML."""

from pathlib import Path

from docmill import logs
from docmill.convert.divided_part import convert_on_cores
from docmill.drafts import drafting
from docmill.part_files import PartFiles

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    convert_on_cores(
        plan=Path(snakemake.input.plan),
        part=snakemake.wildcards.part,
        settings=snakemake.params.settings,
        outputs=PartFiles(output.axml, output.entries, output.originals, output.account),
        limits=snakemake.params.limits,
        cores=snakemake.threads,
    )
