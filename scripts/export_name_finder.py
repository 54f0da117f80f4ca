"""Write name-finder/."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.export.name_finder import export_name_finder

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    export_name_finder(
        enriched=list(map(Path, snakemake.input.enriched)),
        originals=list(map(Path, snakemake.input.originals)),
        types=snakemake.params.types,
        folder=output.folder,
    )
