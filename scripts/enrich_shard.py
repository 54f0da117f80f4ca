"""Enrich one shard."""

from functools import partial
from pathlib import Path

from docmill import logs, mention_files
from docmill.drafts import drafting
from docmill.enrich.entities.known_mentions import KnownMentions
from docmill.enrich.functions.chains import are_built_in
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
        known=KnownMentions(
            fingerprint=Path(snakemake.input.stamp[0]).name,
            inherited=Path(snakemake.input.plan, snakemake.wildcards.shard + mention_files.SUFFIX),
            destination=output.mentions,
        ),
    )
    kind = "enrich" if are_built_in(snakemake.params.settings.chains) else None
    supervise(job, snakemake.params.limits, kind)
