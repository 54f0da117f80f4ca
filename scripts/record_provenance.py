"""Write a dataset's provenance."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.report.provenance import record_provenance

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    record_provenance(
        dataset=snakemake.params.dataset,
        sources=snakemake.params.sources,
        fetched=list(map(Path, snakemake.input.fetched)),
        files=snakemake.params.files,
        models=snakemake.params.models,
        libraries=snakemake.params.libraries,
        destination=output.provenance,
        excerpt=output.excerpt,
    )
