"""Tell the user how a run ended."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from docmill import logs
from docmill.report.verdict import describe

# `docmill run` names a file here, to learn where the run that it started puts its results.
VARIABLE = "DOCMILL_OUTCOME"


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

    def summaries(self) -> list[str]:
        """A summary or report that exists is current: a change removes it before any work."""
        paths = (self.results / name / "summary.json" for name in self.datasets)
        lines = [describe(path) for path in paths if path.exists()]
        present = {path.parent.name for path in self.results.glob("*/summary.json")}
        lines += [
            f"{self.results / name} is from an earlier configuration, and is not kept current."
            for name in sorted(present - set(self.datasets))
            if lines
        ]
        if lines and (report := self.results / "report.html").exists():
            lines.append(f"Report: {report}")
        return lines

    def problems(self) -> list[str]:
        return [f"docmill: {problem}" for problem in logs.problems(self.results, self.started)]
