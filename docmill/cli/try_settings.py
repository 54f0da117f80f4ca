"""The dataset that `docmill try` takes a file to belong to."""

import os
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from docmill.convert.pipeline import Pipeline
from docmill.convert.registry import BUILT_IN_FOR_TYPE
from docmill.convert.resource import Resource
from docmill.convert.sources import list_files
from docmill.errors import DocmillError, suggestion
from docmill.settings import ConvertSettings, Dataset, DocumentFilterSettings
from docmill.workflow.dataset_settings import read_dataset


def choose_dataset(arguments: Namespace) -> tuple[Dataset, str]:
    """The settings, and the URL that the file has under them."""
    file = arguments.file
    if not file.is_file():
        raise DocmillError(f"{file} is not a file.")
    if (arguments.limit or 0) < 0:
        raise DocmillError("--limit must be 0 or more.")
    dataset = _configured(arguments) or _alone(file)
    [url] = _urls(dataset, file) or _urls(replace(dataset, inputs=(str(file),)), file)

    convert = replace(
        dataset.convert,
        records=arguments.records or dataset.convert.records,
        key=arguments.key or dataset.convert.key,
    )
    if arguments.converter or arguments.params:
        alone = _alone(file, _converter(arguments))
        convert = replace(
            convert, converters=alone.convert.converters, document_filter=DocumentFilterSettings()
        )
    return replace(dataset, convert=convert), url


def _alone(file: Path, *converters: dict[str, Any]) -> Dataset:
    return read_dataset("default", {"input": str(file), "converters": converters}, {}, Path())


def _configured(arguments: Namespace) -> Dataset | None:
    path = arguments.configfile or Path("config.yaml")
    if not (arguments.configfile or arguments.dataset or path.exists()):
        return None
    from docmill.workflow.config import load_datasets  # its libraries are a third of the start-up
    from docmill.workflow.config_file import read_config

    datasets = load_datasets(read_config(path))
    if arguments.dataset:
        if arguments.dataset not in datasets:
            advice = suggestion(arguments.dataset, datasets)
            raise DocmillError(f"{path} has no dataset '{arguments.dataset}'. {advice}")
        return datasets[arguments.dataset]
    holding = [dataset for dataset in datasets.values() if _urls(dataset, arguments.file)]
    if not holding and arguments.configfile and len(datasets) > 1:
        raise DocmillError(f"No dataset in {path} holds {arguments.file}. Name one with --dataset.")
    return next(iter(holding or (datasets.values() if arguments.configfile else [])), None)


def _urls(dataset: Dataset, file: Path) -> list[str]:
    try:
        files = list_files(dataset.name, dataset.inputs, Path("results"))
    except DocmillError:
        return []
    return [url for url, path in files.items() if os.path.abspath(path) == os.path.abspath(file)]


def _converter(arguments: Namespace) -> dict[str, Any]:
    params = dict(word.split("=", 1) for word in arguments.params)
    files = Pipeline(ConvertSettings()).files_in(Resource.of_file("", arguments.file))
    types = (file.content_type for file in files if isinstance(file, Resource))
    name = arguments.converter or BUILT_IN_FOR_TYPE.get(next(types, ""))
    if not name:
        raise DocmillError(
            f"No built-in converter takes {arguments.file}. Name one with --converter."
        )
    kind = "xslt" if name.lower().endswith((".xsl", ".xslt")) else "plugin"
    return {kind: name, "type_in": "all", "params": params}
