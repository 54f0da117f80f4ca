"""Write shacl.ttl."""

from pathlib import Path

from docmill import logs
from docmill.validate.graph import validate_dataset

with logs.to_file(snakemake.log[0]):
    validate_dataset(
        graph=Path(snakemake.input.graph),
        documents=list(map(Path, snakemake.input.documents)),
        shapes=snakemake.params.shapes,
        vocabulary=snakemake.params.vocabulary,
        report=Path(snakemake.output.report),
        account=Path(snakemake.output.account),
    )
