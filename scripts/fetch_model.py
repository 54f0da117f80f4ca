"""Fetch a model into the user's cache."""

from pathlib import Path

from docmill import logs
from docmill.enrich.entities.models import fetch_and_link

with logs.to_file(snakemake.log[0]):
    fetch_and_link(
        model_slug=snakemake.wildcards.model,
        link=Path(snakemake.output.link),
    )
