"""Merge the shards' statements into graph.nq."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.merge.nquads import merge_graph

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    merge_graph(
        shards=list(map(Path, snakemake.input.shards)),
        joins=list(map(Path, snakemake.input.joins)),
        graph=output.graph,
        account=output.account,
    )
