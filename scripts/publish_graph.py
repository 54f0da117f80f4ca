"""Publish a dataset's graph."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.export.graph_store import publish_graph

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    publish_graph(
        graph=Path(snakemake.input.graph),
        publication=snakemake.params.publication,
        receipt=output.receipt,
    )
