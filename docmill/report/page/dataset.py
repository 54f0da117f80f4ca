"""All that the page shows of one dataset."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from docmill.report.page import problems, stages, wording

VERDICTS = {False: "fails", None: "unchecked", True: "conforms"}  # the worst first


class DatasetFiles(NamedTuple):
    summary: Path
    findings: Path
    rejected: Path
    dropped: Path
    survey: Path
    provenance: Path


class DatasetView:
    def __init__(self, files: DatasetFiles) -> None:
        self.summary = json.loads(files.summary.read_bytes())
        self.survey = json.loads(files.survey.read_bytes())
        self.provenance = json.loads(files.provenance.read_bytes())
        self.name: str = self.summary["dataset"]
        self.verdict = VERDICTS[self.summary["conforms"]]
        self.sample_ids = {sample["id"] for sample in self.survey["samples"]}
        self.findings = problems.read_findings(
            files.findings, self.survey["prefixes"], self.sample_ids
        )
        self.rejected = problems.read_left_out(files.rejected)
        self.dropped = problems.read_left_out(files.dropped)
        self.stages = list(
            stages.stage_counts(self.summary, self.survey["fetched"], self.dropped.by_stage)
        )
        self.times = stages.stage_times(files.summary.with_name("logs"))

    def short(self, iri: str) -> str:
        return wording.short_name(iri, self.survey["prefixes"])

    @cached_property
    def samples(self) -> list[Mapping[str, Any]]:
        """Those with findings first, then those with entities."""
        faulty = self.findings.of_samples
        return sorted(
            self.survey["samples"], key=lambda s: (s["id"] not in faulty, not s["entities"])
        )

    @cached_property
    def entity_types(self) -> list[tuple[str, int]]:
        return sorted(self.summary["entity_types"].items(), key=lambda own: -own[1])

    @cached_property
    def types_of_names(self) -> list[str]:
        """Dates and numbers come last: their commonest say little."""
        labels = [label for label, _ in self.entity_types if label in self.survey["entities"]]
        return sorted(labels, key=lambda label: wording.entity_kind(label) == "figure")

    @cached_property
    def settings(self) -> str:
        return json.dumps(self.provenance["settings"], indent=2, ensure_ascii=False)
