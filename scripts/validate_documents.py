"""Validate each document of one shard alone."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.validate.graph import validate_documents

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    validate_documents(
        graph=Path(snakemake.input.graph),
        owners=Path(snakemake.input.owners),
        joins=list(map(Path, snakemake.input.joins)),
        shapes=snakemake.params.shapes,
        vocabulary=snakemake.params.vocabulary,
        account=output.account,
    )
