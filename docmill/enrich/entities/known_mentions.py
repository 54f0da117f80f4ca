"""Spare the model the texts that it has read in an earlier run."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from docmill import mention_files
from docmill.digests import digest
from docmill.enrich.entities import models
from docmill.enrich.entities.mention import Mention

log = logging.getLogger(__name__)


class Findings(NamedTuple):
    engine: str
    mentions: list[Mention]


@dataclass
class KnownMentions:
    fingerprint: str  # of the code and the settings
    inherited: Path
    destination: Path
    _lines: list[bytes] = field(default_factory=list, init=False)

    @cached_property
    def _findings(self) -> dict[str, bytes]:
        return mention_files.findings_by_key(self.inherited) if self.inherited.exists() else {}

    def save(self) -> None:
        self.destination.write_bytes(b"".join(self._lines))

    def recall_or_find(
        self,
        model: str,
        group_ids: Sequence[str],
        texts: Sequence[str],
        find: Callable[[str, list[str]], list[Findings]],
    ) -> list[Findings]:
        # A fetched model is not in the fingerprint, and its name may come to mean another.
        reader = digest(self.fingerprint, *_file_states(models.folder_of(model)))
        keys = [digest(reader, text) for text in texts]
        recalled = list(map(self._recall, keys))
        new = [text for text, known in zip(texts, recalled, strict=True) if not known]
        log.info("New to the model %s: %d of %d texts.", model, len(new), len(texts))
        found = iter(find(model, new) if new else ())
        findings = [known or next(found) for known in recalled]
        self._lines += map(mention_files.line, group_ids, keys, findings, strict=True)
        return findings

    def _recall(self, key: str) -> Findings | None:
        try:
            engine, mentions = json.loads(self._findings[key])
            return Findings(engine, list(map(Mention._make, mentions)))
        except KeyError, ValueError, TypeError:  # unknown, or damaged
            return None


def _file_states(folder: Path) -> list[str]:
    states = ((path, path.stat()) for path in models.files_in(folder))
    return [f"{path} {state.st_size} {state.st_mtime_ns}" for path, state in states]
