"""From Snakemake's `config` to checked settings."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from docmill.errors import DocmillError, suggestion
from docmill.settings import Dataset
from docmill.workflow.dataset_settings import pick, read_dataset


@cache
def schema() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.safe_load(
        Path(__file__).with_name("config.schema.yaml").read_bytes()
    )
    return loaded


def load_datasets(config: Mapping[str, Any], start: Path = Path()) -> dict[str, Dataset]:
    """Check a configuration, whose relative paths begin at `start`."""
    config = _with_default_dataset(dict(config))
    errors = Draft202012Validator(schema()).iter_errors(config)
    if problems := [f"  {problem}" for error in errors for problem in _explain(error)]:
        raise DocmillError("\n".join(["The configuration is not valid:", *problems]))
    shared = pick(config, "base_iri", "part_mb", "shard_mb")
    shared["refresh"] = config.get("refresh") in (True, "true")
    return {
        name: read_dataset(name, own, shared, start) for name, own in config["datasets"].items()
    }


def _with_default_dataset(config: dict[str, Any]) -> dict[str, Any]:
    """Without `datasets`, a dataset's keys may stand at the top, as `--config` gives them."""
    if "datasets" in config:
        if "input" in config:
            raise DocmillError("The configuration has both 'input' and 'datasets'. Keep one.")
        return config
    dataset_keys = schema()["$defs"]["dataset"]["properties"]
    default = {key: config.pop(key) for key in dataset_keys if key in config}
    if isinstance(default.get("input"), int):  # --config reads a folder called 2024 as a number
        default["input"] = str(default["input"])
    if default.get("entities") in ("true", "false"):  # and only True and False as booleans
        default["entities"] = default["entities"] == "true"
    return config | {"datasets": {"default": default}}


def _explain(error: ValidationError) -> list[str]:
    where = ".".join(map(str, error.absolute_path)) or "top level"
    rule: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        known = set(rule["properties"])
        dataset_keys = set(schema()["$defs"]["dataset"]["properties"])
        offered = known if error.absolute_path else known | dataset_keys
        return [
            f"{where}: '{key}' belongs inside a dataset."
            if key in offered
            else f"{where}: unknown key '{key}'. {suggestion(str(key), offered)}"
            for key in found
            if key not in known
        ]
    if error.validator == "pattern":
        return [f"{where}: {found!r} is not allowed. {rule['description']}"]
    return [f"{where}: {error.message}. {rule.get('description', '')}".strip()]
