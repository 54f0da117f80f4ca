"""Write shacl.ttl."""

from pathlib import Path

from docmill import logs
from docmill.validate.graph import merge_reports, validate_graph

with logs.to_file(snakemake.log[0]):
    report, account = Path(snakemake.output.report), Path(snakemake.output.account)
    if snakemake.params.scope == "documents":
        merge_reports(list(map(Path, snakemake.input.documents)), report, account)
    else:
        validate_graph(
            graph=Path(snakemake.input.graph),
            shapes=snakemake.params.shapes,
            report=report,
            account=account,
            vocabulary=snakemake.params.vocabulary,
        )
