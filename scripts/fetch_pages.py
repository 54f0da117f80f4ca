"""Fetch a dataset's pages."""

from pathlib import Path

from docmill import logs
from docmill.fetch.dataset import fetch_dataset

with logs.to_file(snakemake.log[0]):
    fetch_dataset(
        dataset=snakemake.params.dataset,
        snapshots=snakemake.params.snapshots,
        manifest=Path(snakemake.output.manifest),
    )
