"""Fetch a model into the user's cache."""

from pathlib import Path

from docmill import logs
from docmill.enrich.models import fetch_and_link

with logs.to_file(snakemake.log[0]):
    fetch_and_link(
        name=snakemake.wildcards.model,
        link=Path(snakemake.output.link),
    )
