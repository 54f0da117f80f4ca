"""Record what a dataset's results were made from."""

import hashlib
import json
import platform
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from docmill import __version__, digests
from docmill.convert.sources import Source
from docmill.convert.warc.capture import Capture, Place
from docmill.fetch_manifest import Manifest
from docmill.report.redaction import without_secrets
from docmill.settings import Dataset

_PACKAGE = Path(__file__).parent.parent
_INPUTS_IN_EXCERPT = 50


def record_provenance(
    dataset: Dataset,
    sources: Sequence[Source],
    fetched: Sequence[Path],
    files: Mapping[str, Sequence[Path]],
    models: Mapping[str, Path],
    libraries: Mapping[str, str],
    destination: Path,
    excerpt: Path,
) -> None:
    """`excerpt` lists only the first inputs, so that the page need not read them all."""
    inputs = [*map(_file, sources), *(own for path in fetched for own in _captures(path))]
    record = {
        "dataset": dataset.name,
        "docmill": __version__,
        "python": platform.python_version(),
        "libraries": libraries,
        "models": [_model(name, folder) for name, folder in models.items()],
        "settings": _settings(dataset),
        "hashes": f"The first {digests.LENGTH} hex digits of SHA-256",
        "files": [
            {"role": role, "path": path, "hash": digests.file_digest(path)}
            for role, paths in files.items()
            for path in paths
        ],
        "input_count": len(inputs),
        "inputs_hash": digests.digest(*(f"{own['url']} {own['hash']}" for own in inputs)),
    }
    _write(record | {"inputs": inputs}, destination)
    _write(record | {"inputs": inputs[:_INPUTS_IN_EXCERPT]}, excerpt)


def _file(source: Source) -> dict[str, Any]:
    return {
        "url": source.url,
        "path": source.path,
        "bytes": source.size,
        "hash": source.digest or None,
    }


def _captures(manifest: Path) -> Iterator[dict[str, Any]]:
    """A fetched page is a record in a snapshot, and that record is what is hashed."""
    for capture in map(Capture.from_json, Manifest.load(manifest).captures):
        place = capture.place
        yield {
            "url": without_secrets(capture.url),
            "path": place.path,
            "offset": place.offset,
            "bytes": place.length,
            "hash": _record_hash(place),
        }


def _record_hash(place: Place) -> str:
    with open(place.path, "rb") as stream:
        stream.seek(place.offset)
        return hashlib.sha256(stream.read(place.length)).hexdigest()[: digests.LENGTH]


def _model(name: str, folder: Path) -> dict[str, Any]:
    meta = folder / "meta.json"
    # A download leaves notes of its own in hidden folders.
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(own.startswith(".") for own in path.relative_to(folder).parts)
    )
    return {
        "name": name,
        "version": json.loads(meta.read_bytes()).get("version") if meta.exists() else None,
        "hash": digests.digest(*map(digests.file_digest, files)),
    }


def _settings(dataset: Dataset) -> Any:
    settings = asdict(dataset)
    del settings["name"], settings["refresh"]
    settings["fetch"]["sites_with_credentials"] = sorted(settings["fetch"].pop("credentials"))
    return without_secrets(settings)


def _write(record: Mapping[str, Any], path: Path) -> None:
    text = json.dumps(record, indent=2, ensure_ascii=False, default=_as_text)
    path.write_text(text + "\n", "utf-8", errors="backslashreplace")


def _as_text(value: object) -> str:
    """A built-in file is named without the folder that docmill is installed in."""
    if isinstance(value, Path) and value.is_relative_to(_PACKAGE):
        return f"docmill:{value.relative_to(_PACKAGE)}"
    return str(value)
