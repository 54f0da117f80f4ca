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
    def items(self) -> ItemsView[str, str]: ...


@contextmanager
def drafting(outputs: NamedPaths) -> Iterator[SimpleNamespace]:
    """Gives the path of a draft, a file or a folder, under the name of each output."""
    finals = {name: Path(path) for name, path in outputs.items()}
    drafts = {name: path.with_name(PREFIX + path.name) for name, path in finals.items()}
    _remove(drafts.values())  # those of a job that was killed
    try:
        yield SimpleNamespace(**drafts)
        for name, draft in drafts.items():
            draft.replace(finals[name])
    finally:
        _remove(drafts.values())


def _remove(drafts: Iterable[Path]) -> None:
    for draft in drafts:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
