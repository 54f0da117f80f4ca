"""Publish a dataset's graph."""

from pathlib import Path

from docmill import logs
from docmill.export.graph_store import publish_graph

with logs.to_file(snakemake.log[0]):
    publish_graph(
        graph=Path(snakemake.input.graph),
        publication=snakemake.params.publication,
        receipt=Path(snakemake.output.receipt),
    )
