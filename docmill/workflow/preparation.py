"""Check a dataset's files and take its fingerprints, before any job starts."""

import os
import time
from collections import UserList
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from docmill.convert.sources import Source, find_sources
from docmill.convert.warc.capture import Capture
from docmill.digests import digest
from docmill.enrich.entities import models
from docmill.fetch_manifest import Manifest
from docmill.materialize.reading import read_mapping
from docmill.settings import SNAPSHOTS, Dataset
from docmill.validate.shapes_graph import check_shapes
from docmill.workflow import user_code
from docmill.workflow.config import load_datasets
from docmill.workflow.fingerprints import fingerprint

STEPS = (
    "fetch",
    "sources",
    "convert",
    "shards",
    "split",
    "enrich",
    "materialize",
    "files",
    "merge",
    "export",
    "validate",
    "report",
    "provenance",
    "publish",
)
_DIGESTS = Path(".snakemake", "docmill")


class PreparedDataset:
    def __init__(self, settings: Dataset, results: Path) -> None:
        self.settings = settings
        self._results = results
        self.snapshots = SNAPSHOTS / settings.name
        self._fingerprints: dict[str, str] = {}
        self._converter_files = user_code.check(settings.convert)
        self._enrich_files = user_code.check(settings.enrich)
        self.mapping = read_mapping(settings.mapping, settings.base_iri, settings.functions)
        user_code.check(self.mapping)
        check_shapes(settings.shapes, settings.vocabulary)
        entities = settings.enrich.entities
        wanted = entities.models.values() if entities else ()
        self._own_models = {name: models.own_folder(name) for name in wanted}
        self.models_to_fetch = [
            models.slug(name) for name, folder in self._own_models.items() if not folder
        ]
        self.has_large_model = any(map(models.is_transformer, self._own_models))
        self.exported_types = (entities and entities.types) or ("PERSON",)

    @cached_property
    def sources(self) -> Sequence[Source]:
        """Listed on first use, so that a job on a cluster node does not list them again."""
        name = self.settings.name
        found = find_sources(name, self.settings.inputs, self._results, _DIGESTS / f"{name}.json")
        return UserList(found)  # Snakemake would record a plain list, and compare it in every run

    @cached_property
    def fetch_occasion(self) -> int:
        """0, unless the web must be asked again: to refresh, to retry, or for lost snapshots."""
        path = self._results / self.settings.name / ".work/fetched.json"
        last = Manifest.load(path) if path.exists() else Manifest()
        files = {Capture.from_json(own).place.path for own in last.captures}
        is_due = last.has_passing_failures or not all(map(os.path.exists, files))
        return time.time_ns() if self.settings.refresh or is_due else 0

    @property
    def model_folders(self) -> dict[str, Path]:
        return {name: own or models.cached_folder(name) for name, own in self._own_models.items()}

    @property
    def user_files(self) -> dict[str, list[Path]]:
        """What the results depend on besides the inputs and the models, by purpose."""
        own = self.settings
        return {
            "url list": [Path(web.value) for web in own.web if web.kind == "list"],
            "converter": self._converter_files,
            "enrichment": self._enrich_files,
            "mapping": [own.mapping, *own.functions],
            "mapping source": self.mapping.source_files,
            "shapes": [*own.shapes, *filter(None, [own.vocabulary])],
        }

    def fingerprint(self, step: str) -> str:
        """Of everything but its input files that one of the `STEPS` depends on."""
        if step not in self._fingerprints:
            stage, settings, files = self._dependencies(step)
            self._fingerprints[step] = fingerprint(stage, settings, files)
        return self._fingerprints[step]

    def _dependencies(self, step: str) -> tuple[str, object, Sequence[Path]]:
        own = self.settings
        match step:
            case "fetch":
                files = [*self.user_files["url list"], *self._converter_files]
                return step, (own.web, own.fetch, own.convert), files
            case "sources":
                listed = digest(*(f"{s.url} {s.path} {s.digest} {s.problem}" for s in self.sources))
                return "convert", (own.part_mb, own.convert.filter, listed, own.web), []
            case "convert":
                return step, (own.convert, own.limits), self._converter_files
            case "shards":
                return "split", own.shard_mb, []
            case "split":
                return step, own.base_of_ids, []
            case "enrich":
                folders = filter(None, self._own_models.values())
                files = sorted(path for f in folders for path in models.files_in(f))
                return (
                    step,
                    (own.enrich, own.enrich.chains and own.limits),
                    [*self._enrich_files, *files],
                )
            case "materialize":
                return step, (own.base_iri, own.limits), self.user_files["mapping"]
            case "files":
                files = self.mapping.source_files
                return "convert", self.fingerprint("materialize"), files
            case "merge":
                return step, self.mapping.prefixes, []
            case "export":
                return step, (self.mapping.prefixes, self.exported_types), []
            case "validate":
                names = [path.name for path in own.shapes]
                return step, (names, own.validate), self.user_files["shapes"]
            case "provenance":
                return "report", replace(own, refresh=False), []
            case "publish":
                return "export", own.publish, []
        return "report", (own.has_own_mapping, own.exports, own.on_violation, own.max_rejected), []


def prepare(config: Mapping[str, Any], start: Path, results: Path) -> dict[str, PreparedDataset]:
    return {
        name: PreparedDataset(own, results) for name, own in load_datasets(config, start).items()
    }
