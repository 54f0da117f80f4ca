"""Write enriched.jsonl."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.merge.nquads import merge_lines

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    merge_lines(
        shards=list(map(Path, snakemake.input.shards)),
        destination=output.records,
    )
