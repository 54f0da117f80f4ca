"""Gather one dataset's statistics and sample documents."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.report.survey import survey_dataset

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    survey_dataset(
        graph=Path(snakemake.input.graph),
        fetched=list(map(Path, snakemake.input.fetched)),
        enriched=list(map(Path, snakemake.input.enriched)),
        accounts=list(map(Path, snakemake.input.accounts)),
        statements=list(map(Path, snakemake.input.statements)),
        owners=list(map(Path, snakemake.input.owners)),
        joins=list(map(Path, snakemake.input.joins)),
        prefixes=snakemake.params.prefixes,
        destination=output.survey,
    )
