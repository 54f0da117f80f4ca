"""Fetch a dataset's pages."""

from docmill import logs
from docmill.drafts import drafting
from docmill.fetch.dataset import fetch_dataset

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    fetch_dataset(
        dataset=snakemake.params.dataset,
        snapshots=snakemake.params.snapshots,
        manifest=output.manifest,
    )
