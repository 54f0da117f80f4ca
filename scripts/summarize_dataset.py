"""Write a dataset's summary and its lists of what was left out."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.report.summary import summarize_dataset

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    summarize_dataset(
        dataset=snakemake.params.dataset,
        part_plan=Path(snakemake.input.part_plan),
        parts=list(map(Path, [snakemake.input.left_out, *snakemake.input.parts])),
        enriched=list(map(Path, snakemake.input.enriched)),
        mapped=list(map(Path, snakemake.input.mapped)),
        statements=list(map(Path, snakemake.input.statements)),
        owners=list(map(Path, snakemake.input.owners)),
        joins=list(map(Path, snakemake.input.joins)),
        graph=Path(snakemake.input.graph),
        validation=Path(snakemake.input.validation),
        summary=output.summary,
        rejected=output.rejected,
        dropped=output.dropped,
        findings=output.findings,
        exports=snakemake.params.exports,
    )
