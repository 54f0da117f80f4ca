"""Write shacl.ttl."""

from pathlib import Path

from docmill import logs
from docmill.validate.graph import validate_graph

with logs.to_file(snakemake.log[0]):
    validate_graph(
        graph=Path(snakemake.input.graph),
        shapes=snakemake.params.shapes,
        report=Path(snakemake.output.report),
        account=Path(snakemake.output.account),
    )
