"""Spare the model the texts that it has read in an earlier run."""

import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from docmill import mention_files
from docmill.digests import digest
from docmill.enrich.entities.mention import Mention

log = logging.getLogger(__name__)


class Findings(NamedTuple):
    engine: str
    mentions: list[Mention]


class KnownMentions:
    def __init__(self, fingerprint: str, inherited: Path) -> None:
        """`fingerprint` is of the code, the settings and the models."""
        self._fingerprint = fingerprint
        self._inherited = mention_files.findings_by_key(inherited) if inherited.exists() else {}
        self.lines: list[bytes] = []

    def recall_or_find(
        self,
        model: str,
        group_ids: Sequence[str],
        texts: Sequence[str],
        find: Callable[[str, list[str]], list[Findings]],
    ) -> list[Findings]:
        keys = [digest(self._fingerprint, model, text) for text in texts]
        new = [text for key, text in zip(keys, texts, strict=True) if key not in self._inherited]
        log.info("New to the model %s: %d of %d texts.", model, len(new), len(texts))
        found = iter(find(model, new) if new else ())
        findings = [self._recall(key) if key in self._inherited else next(found) for key in keys]
        self.lines += map(mention_files.line, group_ids, keys, findings, strict=True)
        return findings

    def _recall(self, key: str) -> Findings:
        engine, mentions = json.loads(self._inherited[key])
        return Findings(engine, list(map(Mention._make, mentions)))
