"""Run the mapping over its file sources."""

from functools import partial
from pathlib import Path

from docmill import logs
from docmill.isolation.supervisor import supervise
from docmill.materialize.files import materialize_files

with logs.to_file(snakemake.log[0]):
    job = partial(
        materialize_files,
        mapping=snakemake.params.mapping,
        base_iri=snakemake.params.base_iri,
        **{name: Path(path) for name, path in snakemake.output.items()},
    )
    supervise(job, snakemake.params.limits)
