"""A job writes drafts, which take the names of its outputs only once all are whole.

Snakemake marks the outputs of a running job as incomplete, but it looks for those marks before it
knows the jobs behind a checkpoint. Half a shard would pass for a whole one.
"""

import shutil
from collections.abc import ItemsView, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Protocol

PREFIX = ".draft."


class NamedPaths(Protocol):
    def items(self) -> ItemsView[str, str | Path]: ...


@contextmanager
def drafting(outputs: NamedPaths) -> Iterator[SimpleNamespace]:
    """Gives the path of a draft, a file or a folder, under the name of each output."""
    finals = {name: Path(path) for name, path in outputs.items()}
    drafts = {name: path.with_name(PREFIX + path.name) for name, path in finals.items()}
    remove(drafts.values())  # those of a job that was killed
    try:
        yield SimpleNamespace(**drafts)
        for name, draft in drafts.items():
            draft.replace(finals[name])
    finally:
        remove(drafts.values())


def remove(paths: Iterable[Path]) -> None:
    """Each is a file or a folder, or is not there."""
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
