"""Run the mapping over one shard."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.isolation.supervisor import supervise
from docmill.materialize.shard import materialize_shard

with logs.to_file(snakemake.log[0]):
    job = partial(
        materialize_shard,
        enriched=Path(snakemake.input.enriched),
        originals=Path(snakemake.input.originals),
        mapping=snakemake.params.mapping,
        base_iri=snakemake.params.base_iri,
        **{name: Path(path) for name, path in snakemake.output.items()},
    )
    supervise(job, snakemake.params.limits)
