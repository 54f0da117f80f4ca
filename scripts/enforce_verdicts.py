"""Fail if a dataset that must conform does not."""

from pathlib import Path

from docmill import logs
from docmill.drafts import drafting
from docmill.report.verdict import enforce_verdicts

with logs.to_file(snakemake.log[0]), drafting(snakemake.output) as output:
    enforce_verdicts(
        summaries=list(map(Path, snakemake.input.summaries)),
        judged=snakemake.params.judged,
        passed=output.passed,
    )
