"""Run the mapping over its file sources."""

from functools import partial

from docmill import logs
from docmill.drafts import drafting
from docmill.isolation.supervisor import supervise
from docmill.materialize.files import materialize_files

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    job = partial(
        materialize_files,
        mapping=snakemake.params.mapping,
        base_iri=snakemake.params.base_iri,
        **vars(output),
    )
    supervise(job, snakemake.params.limits)
