"""Write the page."""

import json
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader


def write_page(
    summaries: Sequence[Path],
    findings: Sequence[Path],
    rejected: Sequence[Path],
    dropped: Sequence[Path],
    surveys: Sequence[Path],
    provenance: Sequence[Path],
    destination: Path,
) -> None:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    template = Environment(loader=loader, autoescape=True).get_template("page.html")
    datasets = [json.loads(path.read_bytes()) for path in summaries]
    destination.write_text(template.render(datasets=datasets), "utf-8")
