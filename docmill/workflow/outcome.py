"""Tell the user how a run ended."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from docmill import logs
from docmill.drafts import drafting
from docmill.report.verdict import describe

# `docmill run` names a file here, to learn where the run that it started puts its results.
VARIABLE = "DOCMILL_OUTCOME"
_CURRENT = ".work/datasets.json"


@dataclass
class Outcome:
    results: Path
    datasets: list[str]
    started: float

    def announce(self) -> None:
        if path := os.environ.pop(VARIABLE, ""):  # a cluster's jobs must not inherit it
            here = [str(self.results.absolute()), self.datasets, self.started]
            Path(path).write_text(json.dumps(here), "ascii")

    @classmethod
    def announced_in(cls, path: Path) -> Self | None:
        if not path.exists():
            return None
        results, datasets, started = json.loads(path.read_bytes())
        folder = Path(results)
        is_below = folder.is_relative_to(Path.cwd())
        return cls(folder.relative_to(Path.cwd()) if is_below else folder, datasets, started)

    def record(self) -> None:
        """For `docmill query`, which reads no configuration."""
        (self.results / _CURRENT).parent.mkdir(parents=True, exist_ok=True)
        with drafting({"datasets": self.results / _CURRENT}) as draft:
            draft.datasets.write_text(json.dumps(self.datasets), "ascii")

    def summaries(self) -> list[str]:
        """A summary or report that exists is current: a change removes it before any work."""
        paths = (self.results / name / "summary.json" for name in self.datasets)
        lines = [describe(path) for path in paths if path.exists()]
        present = {path.parent.name for path in self.results.glob("*/summary.json")}
        lines += [
            left_behind(self.results / name)
            for name in sorted(present - set(self.datasets))
            if lines
        ]
        if lines and (report := self.results / "report.html").exists():
            lines.append(f"Report: {report}")
        return lines

    def problems(self) -> list[str]:
        return [f"docmill: {problem}" for problem in logs.problems(self.results, self.started)]


def current_datasets(results: Path) -> list[str] | None:
    """Those of the last run that had work to do."""
    path = results / _CURRENT
    return json.loads(path.read_bytes()) if path.exists() else None


def left_behind(dataset: Path) -> str:
    return f"{dataset} is from an earlier configuration, and is not kept current."
