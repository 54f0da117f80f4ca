"""Check a dataset's files and take its fingerprints, before any job starts."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from docmill.convert.pipeline import Pipeline
from docmill.convert.sources import Source, find_sources
from docmill.convert.stylesheet_files import named_files
from docmill.enrich import models
from docmill.materialize.yarrrml import read_mapping
from docmill.settings import Dataset
from docmill.validate.shapes_graph import check_shapes
from docmill.workflow.config import load_datasets
from docmill.workflow.fingerprints import fingerprint

_DIGESTS = Path(".snakemake", "docmill")


class PreparedDataset:
    def __init__(self, settings: Dataset, results: Path) -> None:
        self.settings = settings
        self._results = results
        Pipeline(settings.convert)  # compiles the stylesheets
        self.mapping = read_mapping(settings.mapping, settings.base_iri)
        check_shapes(settings.shapes)
        model = settings.entities and settings.entities.model
        self._own_model = models.own_folder(model) if model else None
        self.model_to_fetch = None if self._own_model else model

    @cached_property
    def sources(self) -> list[Source]:
        """Listed on first use, so that a job on a cluster node does not list them again."""
        name = self.settings.name
        return find_sources(name, self.settings.inputs, self._results, _DIGESTS / f"{name}.json")

    @cached_property
    def parts_fingerprint(self) -> str:
        return fingerprint("convert", self.settings.part_mb, self.sources)

    @cached_property
    def convert_fingerprint(self) -> str:
        convert = self.settings.convert
        files = [path for converter in convert.converters for path in named_files(converter.xslt)]
        return fingerprint("convert", convert, files=files)

    @cached_property
    def enrich_fingerprint(self) -> str:
        entities, files = self.settings.entities, []
        if entities and self._own_model:
            entities = replace(entities, model="")  # what counts is its content, not its place
            files = sorted(path for path in self._own_model.rglob("*") if path.is_file())
        return fingerprint("enrich", entities, self.settings.base_iri, files=files)

    @cached_property
    def materialize_fingerprint(self) -> str:
        return fingerprint("materialize", self.settings.base_iri, files=[self.settings.mapping])

    @cached_property
    def validate_fingerprint(self) -> str:
        shapes = self.settings.shapes
        return fingerprint("validate", [path.name for path in shapes], files=shapes)


def prepare(config: Mapping[str, Any], start: Path, results: Path) -> dict[str, PreparedDataset]:
    return {
        name: PreparedDataset(own, results) for name, own in load_datasets(config, start).items()
    }
