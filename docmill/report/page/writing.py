"""Put the page together, within its size and under its Content-Security-Policy."""

import base64
import hashlib
import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from docmill import __version__
from docmill.report.page import wording
from docmill.report.page.dataset import VERDICTS, DatasetFiles, DatasetView

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_DATASETS = 40
_MOST_OTHERS = 300  # datasets that get only a line
_BYTES_FOR_DATASETS = 4_400_000
_DATASETS_IN_FULL = 4
_FILTERS = (
    *(wording.clip, wording.location, wording.counted, wording.duration, wording.number),
    *(wording.entity_kind, wording.entity_type, wording.percent, wording.size),
)


def write_page(
    summaries: Sequence[Path],
    findings: Sequence[Path],
    rejected: Sequence[Path],
    dropped: Sequence[Path],
    surveys: Sequence[Path],
    provenance: Sequence[Path],
    destination: Path,
) -> None:
    files = map(
        DatasetFiles, summaries, findings, rejected, dropped, surveys, provenance, strict=True
    )
    datasets = [(json.loads(own.summary.read_bytes()), own) for own in files]
    datasets.sort(key=lambda own: list(VERDICTS).index(own[0]["conforms"]))
    shown, others = datasets[:_MOST_DATASETS], datasets[_MOST_DATASETS:]

    templates = _environment()
    sections = [
        _section(templates.get_template("dataset.html"), DatasetView(own), len(shown))
        for _, own in shown
    ]
    style, script = ((_TEMPLATES / name).read_text("utf-8") for name in ("page.css", "page.js"))
    page = templates.get_template("page.html").render(
        version=__version__,
        written=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        verdicts=Counter(VERDICTS[summary["conforms"]] for summary, _ in datasets),
        verdict_of=VERDICTS,
        shown=[summary for summary, _ in shown],
        others=[summary for summary, _ in others[:_MOST_OTHERS]],
        sections=sections,
        style=Markup(style),
        script=Markup(script),
        policy=(
            f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
            "base-uri 'none'; form-action 'none'"
        ),
    )
    destination.write_bytes(page.encode("utf-8", "replace"))


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {function.__name__: function for function in _FILTERS}
    return environment


def _section(template: Template, dataset: DatasetView, dataset_count: int) -> Markup:
    """Every list is shortened by the same factor, until the dataset fits its share of the page."""
    room = _BYTES_FOR_DATASETS // dataset_count
    detail = min(1, _DATASETS_IN_FULL / dataset_count)
    while True:
        text = template.render(d=dataset, detail=detail)
        if not detail or len(text.encode("utf-8", "replace")) <= room:
            return Markup(text)
        detail = detail / 2 if detail > 0.02 else 0


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
