"""Enrich one shard."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.enrich.shard import enrich_shard
from docmill.isolation.supervisor import supervise

with logs.to_file(snakemake.log[0]):
    job = partial(
        enrich_shard,
        source=Path(snakemake.input.documents),
        originals=Path(snakemake.input.originals),
        settings=snakemake.params.settings,
        base_iri=snakemake.params.base_iri,
        enriched=Path(snakemake.output.enriched),
        records=Path(snakemake.output.records),
        account=Path(snakemake.output.account),
    )
    supervise(job, snakemake.params.limits)
