"""Find a dataset's files, and identify each by its URL and its content."""

import glob
import json
import os
import stat
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote

from docmill.digests import file_digest
from docmill.errors import DocmillError
from docmill.settings import SNAPSHOTS

# A file can change again within the same tick of a coarse file system clock.
_SETTLED_AFTER_NS = 2_000_000_000


class Source(NamedTuple):
    url: str
    path: str
    size: int
    digest: str
    problem: str = ""  # why the file cannot be read


def find_sources(dataset: str, inputs: Sequence[str], results: Path, known: Path) -> list[Source]:
    """A dataset's files in the order of their URLs."""
    digests = _DigestCache(known)
    sources = [
        _identify(url, path, digests) for url, path in list_files(dataset, inputs, results).items()
    ]
    digests.save()
    return sorted(sources)


def list_files(dataset: str, inputs: Sequence[str], results: Path) -> dict[str, str]:
    """The path of each URL. What docmill has written is no source, unless an input lies in it."""
    if not inputs:
        return {}
    real_folder = cache(lambda folder: os.path.join(os.path.realpath(folder), ""))
    full_folder = cache(lambda folder: os.path.join(os.path.abspath(folder), ""))
    own_folders = [real_folder(str(folder)) for folder in (results, SNAPSHOTS)]
    roots, paths = [], {}
    for entry in inputs:
        root, found = _expand(entry)
        roots.append(os.path.abspath(root))
        skipped = tuple(own for own in own_folders if not real_folder(roots[-1]).startswith(own))
        files = {
            full_folder(folder + slash) + name: folder + slash + name
            for folder, slash, name in (path.rpartition("/") for path in found)
            if not real_folder(folder + slash).startswith(skipped)
        }
        if not files:
            raise DocmillError(
                f"Dataset '{dataset}': the input {entry} matches no file. "
                f"Relative paths start at {Path.cwd()}."
            )
        paths.update(files)

    skip = len(os.path.join(os.path.commonpath(roots), ""))
    files = {}
    for full in paths:
        # macOS may store an accent apart from its letter, which must not change the URL.
        composed = normalize("NFC", full)
        name = (
            full[skip:] if composed != full and composed in paths else normalize("NFC", full[skip:])
        )
        files[f"file:///{dataset}/{quote(os.fsencode(name))}"] = paths[full]
    return files


def _expand(entry: str) -> tuple[Path, Iterable[str]]:
    """The folder at which an input's URLs start, and its files."""
    path = Path(entry)
    if path.is_dir():
        return path, _walk(entry, frozenset())
    if path.exists():
        return path.parent, [entry]
    root = Path(*takewhile(lambda part: not glob.has_magic(part), path.parts))
    # With **, the matches already hold what lies in the folders that match.
    deeper = (lambda _: ()) if "**" in entry else (lambda match: _walk(match, frozenset()))
    matches = glob.glob(entry, recursive=True)
    return root, [f for m in matches for f in (deeper(m) if os.path.isdir(m) else [m])]


def _walk(folder: str, above: frozenset[str]) -> Iterator[str]:
    """Every file below a folder, except hidden ones. Links are followed, but not in circles."""
    real = os.path.realpath(folder)
    if real in above:
        return
    for entry in os.scandir(folder):
        if entry.name.startswith("."):
            continue
        if entry.is_dir() and os.access(entry.path, os.R_OK | os.X_OK):
            yield from _walk(entry.path, above | {real})
        else:
            yield entry.path


def _identify(url: str, path: str, digests: _DigestCache) -> Source:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return Source(url, path, 0, "", "it is not a regular file or a readable folder")
        return Source(url, path, status.st_size, digests.of(path, status))
    except OSError as error:
        return Source(url, path, 0, "", f"it cannot be read: {error.strerror}")


class _DigestCache:
    """Hashes under size, mtime and ctime. The ctime reveals an edit that kept its old mtime."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[str, list[str]] = json.loads(path.read_bytes()) if path.exists() else {}
        self._current: dict[str, list[str]] = {}

    def of(self, path: str, status: os.stat_result) -> str:
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        known_stamp, digest = self._known.get(path, ("", ""))
        settled = time.time_ns() - status.st_ctime_ns > _SETTLED_AFTER_NS
        if stamp != known_stamp:
            digest = file_digest(path)
        if settled:
            self._current[path] = [stamp, digest]
        return digest

    def save(self) -> None:
        if self._current != self._known:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=self._path.parent, delete=False) as draft:
                draft.write(json.dumps(self._current))
            os.replace(draft.name, self._path)
