"""Write the graph in another syntax."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.export.rdf_files import write_rdf

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    write_rdf(
        graph=Path(snakemake.input.graph),
        prefixes=snakemake.params.prefixes,
        destination=output.graph,
    )
