"""From Snakemake's `config` to checked settings."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from docmill.errors import DocmillError, suggestion
from docmill.settings import (
    DEFAULT_MAPPING,
    ConverterSettings,
    ConvertSettings,
    Dataset,
    EntitySettings,
)

BUILT_IN_SHAPES = Path(__file__).parent.parent / "validate" / "shapes"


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
    shared = _pick(config, "base_iri", "part_mb", "shard_mb")
    return {name: _dataset(name, own, shared, start) for name, own in config["datasets"].items()}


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


def _dataset(name: str, own: dict[str, Any], shared: dict[str, Any], start: Path) -> Dataset:
    converters = tuple(_converter(converter, start) for converter in own.get("converters", []))
    return Dataset(
        name=name,
        inputs=tuple(str(_path(entry, start)) for entry in _several(own["input"])),
        convert=ConvertSettings(converters, **_pick(own, "records", "key")),
        entities=_entities(own.get("entities", True), start),
        mapping=_file(own["mapping"], start, "mapping") if "mapping" in own else DEFAULT_MAPPING,
        shapes=tuple(_shapes(entry, start) for entry in _several(own.get("shapes", "default"))),
        **_pick(own, "on_violation"),
        **shared,
    )


def _converter(own: dict[str, Any], start: Path) -> ConverterSettings:
    # YAML reads an unquoted false as a boolean; a stylesheet expects the word.
    params = {
        str(name): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in own.get("params", {}).items()
    }
    types = {"type_in": _several(own["type_in"])} if "type_in" in own else {}
    return ConverterSettings(_file(own["xslt"], start, "stylesheet"), params=params, **types)


def _entities(own: bool | dict[str, Any], start: Path) -> EntitySettings | None:
    if isinstance(own, bool):
        return EntitySettings() if own else None
    chosen: dict[str, Any] = own | {"english_only": "model" not in own}
    if "fields" in own:
        chosen["fields"] = _several(own["fields"])
    if "model" in own and (folder := _path(own["model"], start)).is_dir():
        chosen["model"] = str(folder)
    return EntitySettings(**chosen)


def _shapes(entry: str, start: Path) -> Path:
    built_in = {path.stem: path for path in BUILT_IN_SHAPES.glob("*.ttl")}
    if entry in built_in:
        return built_in[entry]
    if not Path(entry).suffix and not _path(entry, start).is_file():
        raise DocmillError(f"There are no built-in shapes '{entry}'. {suggestion(entry, built_in)}")
    return _file(entry, start, "shapes file")


def _file(entry: str, start: Path, role: str) -> Path:
    path = _path(entry, start)
    if not path.is_file():
        raise DocmillError(f"The {role} {entry} was not found at {path.absolute()}.")
    return path


def _path(entry: str, start: Path) -> Path:
    return start / (Path(entry).expanduser() if entry.startswith("~/") else entry)


def _several(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _pick(mapping: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: mapping[key] for key in keys if key in mapping}
