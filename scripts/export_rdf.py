"""Write the graph in another syntax."""

from pathlib import Path

from docmill import logs
from docmill.export.rdf_files import write_rdf

with logs.to_file(snakemake.log[0]):
    write_rdf(
        graph=Path(snakemake.input.graph),
        prefixes=snakemake.params.prefixes,
        destination=Path(snakemake.output.graph),
    )
