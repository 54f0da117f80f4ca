"""Enrich one shard."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.enrich.shard import enrich_shard
from docmill.isolation.supervisor import supervise

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    job = partial(
        enrich_shard,
        source=Path(snakemake.input.documents),
        originals=Path(snakemake.input.originals),
        settings=snakemake.params.settings,
        base_iri=snakemake.params.base_iri,
        enriched=output.enriched,
        records=output.records,
        account=output.account,
    )
    supervise(job, snakemake.params.limits)
