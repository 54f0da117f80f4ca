"""Write one shard's joined documents."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.split.shard import split_shard

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    split_shard(
        plan=Path(snakemake.input.plan),
        shard=snakemake.wildcards.shard,
        dataset=snakemake.wildcards.dataset,
        base_iri=snakemake.params.base_iri,
        documents=output.documents,
        originals=output.originals,
    )
