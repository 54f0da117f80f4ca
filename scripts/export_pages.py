"""Write one JSON-LD file for each document."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.export.page_jsonld import export_pages

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    export_pages(
        graphs=list(map(Path, snakemake.input.graphs)),
        owners=list(map(Path, snakemake.input.owners)),
        joins=list(map(Path, snakemake.input.joins)),
        folder=output.folder,
    )
