"""Write shacl.ttl."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.validate.graph import validate_dataset

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    validate_dataset(
        graph=Path(snakemake.input.graph),
        documents=list(map(Path, snakemake.input.documents)),
        shapes=snakemake.params.shapes,
        vocabulary=snakemake.params.vocabulary,
        report=output.report,
        account=output.account,
    )
