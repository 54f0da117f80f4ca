"""Run the mapping over one shard."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.isolation.supervisor import supervise
from docmill.materialize.checks import needs_own_process
from docmill.materialize.shard import materialize_shard

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    job = partial(
        materialize_shard,
        enriched=Path(snakemake.input.enriched),
        originals=Path(snakemake.input.originals),
        mapping=snakemake.params.mapping,
        base_iri=snakemake.params.base_iri,
        **vars(output),
    )
    # Saxon's ids count its inputs, and its pool of names never shrinks.
    kind = None if needs_own_process(snakemake.params.mapping) else "materialize"
    supervise(job, snakemake.params.limits, kind)
