"""Write graph.jsonld."""

from pathlib import Path

from docmill import logs
from docmill.merge.jsonld import write_jsonld

with logs.to_file(snakemake.log[0]):
    write_jsonld(
        graph=Path(snakemake.input.graph),
        prefixes=snakemake.params.prefixes,
        destination=Path(snakemake.output.jsonld),
    )
