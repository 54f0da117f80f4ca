"""From Snakemake's `config` to checked settings."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from docmill.convert.content_types import canonical
from docmill.convert.registry import BUILT_IN, BUILT_IN_FOR_TYPE
from docmill.errors import DocmillError, suggestion
from docmill.settings import (
    DEFAULT_MAPPING,
    ConverterSettings,
    ConvertSettings,
    Dataset,
    DocumentFilterSettings,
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


def _dataset(name: str, own: dict[str, Any], shared: dict[str, Any], start: Path) -> Dataset:
    return Dataset(
        name=name,
        inputs=tuple(str(_path(entry, start)) for entry in _several(own["input"])),
        convert=_convert(own, start),
        entities=_entities(own.get("entities", True), start),
        mapping=_file(own["mapping"], start, "mapping") if "mapping" in own else DEFAULT_MAPPING,
        shapes=tuple(_shapes(entry, start) for entry in _several(own.get("shapes", "default"))),
        **_pick(own, "on_violation"),
        **shared,
    )


def _convert(own: dict[str, Any], start: Path) -> ConvertSettings:
    document_filter = {
        key: _several(value) if key.endswith("fields") else _patterns(_words(value))
        for key, value in own.get("document_filter", {}).items()
    }
    return ConvertSettings(
        converters=tuple(_converter(converter, start) for converter in own.get("converters", [])),
        dtds=tuple(_file(entry, start, "DTD") for entry in _several(own.get("dtd", []))),
        catalogs=tuple(
            _file(entry, start, "catalog") for entry in _several(own.get("catalog", []))
        ),
        document_filter=DocumentFilterSettings(**document_filter),  # type: ignore[arg-type]
        **_pick(own, "records", "key"),
    )


def _converter(own: dict[str, Any], start: Path) -> ConverterSettings:
    chosen: dict[str, Any] = own | {
        key: _several(own[key]) for key in ("type_in", "type_meta") if key in own
    }
    chosen["params"] = _words(own.get("params", {}))
    _patterns(_pick(own, "url"))
    for content_type in [
        *chosen.get("type_in", ()),
        *chosen.get("type_meta", ()),
        own.get("type_out", "/"),
    ]:
        if "/" not in content_type and content_type != "all":
            _, [example, *_] = BUILT_IN.get(content_type.lower(), BUILT_IN["xml"])
            raise DocmillError(f"'{content_type}' is not a content type, such as {example}.")
    if "xslt" in own and "plugin" in own:
        raise DocmillError(
            "A converter has either 'xslt' or 'plugin'. List the two one after the other."
        )
    if "xslt" in own:
        chosen["xslt"] = _file(own["xslt"], start, "stylesheet")
    elif "plugin" not in own:
        built_in = {BUILT_IN_FOR_TYPE.get(canonical(kind)) for kind in chosen.get("type_in", ())}
        if len(built_in) != 1 or None in built_in:
            raise DocmillError(
                "A converter needs 'xslt', 'plugin', or the 'type_in' of one built-in converter."
            )
        chosen["plugin"] = built_in.pop()
    elif (file := own["plugin"].rpartition(":")[0]).endswith(".py"):
        chosen["plugin"] = str(_file(file, start, "plugin")) + own["plugin"].removeprefix(file)
    return ConverterSettings(**chosen)


def _words(values: Mapping[Any, Any]) -> dict[str, str]:
    """YAML reads an unquoted false as a boolean, where a stylesheet expects the word."""
    return {
        str(name): str(v).lower() if isinstance(v, bool) else str(v) for name, v in values.items()
    }


def _patterns(patterns: dict[str, str]) -> dict[str, str]:
    for name, pattern in patterns.items():
        try:
            re.compile(pattern)
        except re.error as error:
            raise DocmillError(
                f"{name}: '{pattern}' is not a regular expression: {error}."
            ) from error
    return patterns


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
