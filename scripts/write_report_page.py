"""Write report.html."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.report.page.writing import write_page

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    write_page(
        summaries=list(map(Path, snakemake.input.summaries)),
        findings=list(map(Path, snakemake.input.findings)),
        rejected=list(map(Path, snakemake.input.rejected)),
        dropped=list(map(Path, snakemake.input.dropped)),
        surveys=list(map(Path, snakemake.input.surveys)),
        provenance=list(map(Path, snakemake.input.provenance)),
        destination=output.page,
    )
