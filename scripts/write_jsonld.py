"""Write graph.jsonld."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.merge.jsonld import write_jsonld

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    write_jsonld(
        graph=Path(snakemake.input.graph),
        prefixes=snakemake.params.prefixes,
        destination=output.jsonld,
    )
