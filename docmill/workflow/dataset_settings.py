"""From one dataset's keys, which the schema has passed, to its settings."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from docmill.convert.content_types import canonical
from docmill.convert.registry import BUILT_IN, BUILT_IN_FOR_TYPE
from docmill.errors import DocmillError
from docmill.settings import (
    ANY_LANGUAGE,
    DEFAULT_MAPPING,
    ConverterSettings,
    ConvertSettings,
    Dataset,
    DocumentFilterSettings,
    EnrichSettings,
    EntitySettings,
    FilterSettings,
    Limits,
    Publication,
)
from docmill.validate.built_in import shapes_files
from docmill.workflow.web_settings import fetch_settings, is_on_the_web, web_inputs

_TIME = re.compile(
    r"\d{4}([-/]?(0[1-9]|1[0-2])([-/]?(0[1-9]|[12]\d|3[01])"
    r"([T ]?\d\d(:?\d\d){0,2}(Z|\+00:00)?)?)?)?"
)


def read_dataset(name: str, own: dict[str, Any], shared: dict[str, Any], start: Path) -> Dataset:
    exports = _several(own.get("export", []))
    before, after = _document_filters(own.get("document_filter", {}), own.get("enrich", {}))
    entities = _entities(own.get("entities", True), start)
    chains = {
        field: _chain(steps, start, entities) for field, steps in own.get("enrich", {}).items()
    }
    if "name-finder" in exports and not entities:
        raise DocmillError("The export name-finder needs entities, which are turned off.")
    if "id" in own and "key" in own:
        raise DocmillError("Set either 'id' or 'key'. Documents with equal ids join as well.")
    keeps_xml_records = "name-finder" in exports or bool(chains)
    entries = own["input"] if isinstance(own["input"], list) else [own["input"]]
    return Dataset(
        name=name,
        inputs=tuple(str(_path(entry, start)) for entry in entries if not is_on_the_web(entry)),
        web=tuple(
            found
            for entry in filter(is_on_the_web, entries)
            for found in web_inputs(entry, lambda file: _file(file, start, "list of URLs"))
        ),
        fetch=fetch_settings(own.get("fetch", {}) | pick(own, "render")),
        convert=replace(
            _convert(own, start), document_filter=before, keeps_xml_records=keeps_xml_records
        ),
        enrich=EnrichSettings(chains, after, entities, "jsonl" in exports),
        exports=exports,
        functions=tuple(
            _file(entry, start, "functions file") for entry in _several(own.get("functions", []))
        ),
        vocabulary=_file(own["vocabulary"], start, "vocabulary") if "vocabulary" in own else None,
        mapping=_file(own["mapping"], start, "mapping") if "mapping" in own else DEFAULT_MAPPING,
        shapes=_shapes(_several(own.get("shapes", "default")), start),
        limits=Limits(
            own.get("max_seconds", Limits.seconds), own.get("max_memory_mb", Limits.memory_mb)
        ),
        max_rejected=_share_or_count(own.get("max_rejected")),
        publish=_publication(own.get("publish"), name, shared.get("base_iri", Dataset.base_iri)),
        **pick(own, "on_violation", "validate"),
        **shared,
    )


def _share_or_count(value: float | str | None) -> float | None:
    return float(value.removesuffix("%")) / 100 if isinstance(value, str) else value


def _publication(own: dict[str, Any] | None, dataset: str, base_iri: str) -> Publication | None:
    return Publication(**{"graph": f"{base_iri}graph/{dataset}", **own}) if own else None


def _convert(own: dict[str, Any], start: Path) -> ConvertSettings:
    return ConvertSettings(
        converters=tuple(_converter(converter, start) for converter in own.get("converters", [])),
        dtds=tuple(_file(entry, start, "DTD") for entry in _several(own.get("dtd", []))),
        catalogs=tuple(
            _file(entry, start, "catalog") for entry in _several(own.get("catalog", []))
        ),
        filter=_filter(own.get("filter", {})),
        **pick(own, "records", "key", "id"),
    )


def _filter(own: dict[str, Any]) -> FilterSettings:
    statuses = own.get("status", "2xx")
    times = {key: str(own.get(key, "")) for key in ("from", "to")}  # YAML may have made dates
    for key, time in times.items():
        if time and not _TIME.fullmatch(time):
            raise DocmillError(
                f"filter.{key}: '{time}' is not a time such as 2020, 2020-05 or 2020-05-01."
            )
    start, end = (re.sub(r"\D", "", time)[:14] for time in times.values())
    return FilterSettings(
        status=tuple(map(str, statuses if isinstance(statuses, list) else [statuses])),
        mime=_content_types(own.get("mime", [])),
        start=start,
        end=end,
        latest=own.get("latest", False),
        **_patterns(pick(own, "url")),
    )


def _document_filters(
    own: dict[str, Any], derived: Mapping[str, Any]
) -> tuple[DocumentFilterSettings, DocumentFilterSettings]:
    """The part that runs after the converters, and the tests of fields that `enrich` derives."""
    before: dict[str, Any] = {
        key: _several(value) for key, value in own.items() if key.endswith("fields")
    }
    after: dict[str, Any] = {}
    late = {name.lower() for name in derived}
    for key in own.keys() - before.keys():
        tests = _patterns(_words(own[key]))
        before[key] = {name: test for name, test in tests.items() if name.lower() not in late}
        after[key] = {name: test for name, test in tests.items() if name.lower() in late}
    if derived and "drop_fields" in before:
        after["drop_fields"] = before["drop_fields"]
    return DocumentFilterSettings(**before), DocumentFilterSettings(**after)


def _chain(steps: Any, start: Path, entities: EntitySettings | None) -> Any:
    """The same steps, with the user's files found."""
    if isinstance(steps, list):
        return [_chain(step, start, entities) for step in steps]
    if steps == "entities" and not entities:
        raise DocmillError(
            "The function 'entities' needs the dataset's entities, which are turned off."
        )
    if not isinstance(steps, dict):
        return _located(str(steps), start)
    if len(steps) != 1:
        raise DocmillError(f"enrich: {steps} must be one function with its argument.")
    [(name, argument)] = steps.items()
    if name == "values" and isinstance(argument, dict):
        argument = {str(member): _chain(own, start, entities) for member, own in argument.items()}
    return {_located(str(name), start): argument}


def _located(plugin: str, start: Path) -> str:
    file = plugin.rpartition(":")[0]
    return (
        str(_file(file, start, "plugin")) + plugin.removeprefix(file)
        if file.endswith(".py")
        else plugin
    )


def _content_types(value: str | list[str]) -> tuple[str, ...]:
    for content_type in _several(value):
        if "/" not in content_type and content_type != "all":
            _, [example, *_] = BUILT_IN.get(content_type.lower(), BUILT_IN["xml"])
            raise DocmillError(f"'{content_type}' is not a content type, such as {example}.")
    return _several(value)


def _converter(own: dict[str, Any], start: Path) -> ConverterSettings:
    chosen: dict[str, Any] = own | {
        key: _content_types(own[key]) for key in ("type_in", "type_meta") if key in own
    }
    chosen["params"] = _words(own.get("params", {}))
    _patterns(pick(own, "url"))
    _content_types(own.get("type_out", []))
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
    else:
        chosen["plugin"] = _located(own["plugin"], start)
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
    chosen = pick(own, "tidy", "engine")
    if "fields" in own:
        chosen["fields"] = _several(own["fields"])
    if "types" in own:
        chosen["types"] = tuple(name.upper() for name in _several(own["types"]))
    if "model" in own:
        models = own["model"] if isinstance(own["model"], dict) else {ANY_LANGUAGE: own["model"]}
        chosen["models"] = {
            language: str(folder) if (folder := _path(model, start)).is_dir() else model
            for language, model in models.items()
        }
    names = tuple(_file(entry, start, "name list") for entry in _several(own.get("names", [])))
    return EntitySettings(names=names, **chosen)


def _shapes(entries: tuple[str, ...], start: Path) -> tuple[Path, ...]:
    return tuple(path for entry in entries for path in shapes_files(entry, _path(entry, start)))


def _file(entry: str, start: Path, role: str) -> Path:
    path = _path(entry, start)
    if not path.is_file():
        raise DocmillError(f"The {role} {entry} was not found at {path.absolute()}.")
    return path


def _path(entry: str, start: Path) -> Path:
    return start / (Path(entry).expanduser() if entry.startswith("~/") else entry)


def _several(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def pick(mapping: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: mapping[key] for key in keys if key in mapping}
