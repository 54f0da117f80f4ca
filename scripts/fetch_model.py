"""Fetch a model into the user's cache."""

from docmill import logs
from docmill.drafts import drafting
from docmill.enrich.entities.models import fetch_and_link

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    fetch_and_link(
        model_slug=snakemake.wildcards.model,
        link=output.link,
    )
