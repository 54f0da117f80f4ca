"""Load a user's converter or function: from a file, from a module, or by entry point."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from docmill.digests import digest
from docmill.errors import DocmillError, suggestion

loaded_modules: list[ModuleType] = []  # whose changes must rerun the stage that loaded them


def load(name: str, group: str, built_in: Iterable[str]) -> Any:
    """`name` is FILE.py:NAME, MODULE:NAME, or the name of an entry point in `group`."""
    if ":" not in name:
        from importlib.metadata import entry_points  # slow to import

        installed = {point.name: point.value for point in entry_points(group=group)}
        if name not in installed:
            is_file = name.endswith(".py")
            advice = f"Write {name}:NAME." if is_file else suggestion(name, [*built_in, *installed])
            raise DocmillError(f"there is none of that name. {advice}")
        name = installed[name]
    place, _, attribute = name.rpartition(":")
    module = (
        _run_file(Path(place).absolute())
        if place.endswith(".py")
        else importlib.import_module(place)
    )
    loaded_modules.append(module)
    if not hasattr(module, attribute):
        raise DocmillError(f"{place} has no {attribute}.")
    return getattr(module, attribute)


@contextmanager
def blaming(culprit: str) -> Iterator[None]:
    """Say whose setting-up failed, and where."""
    try:
        yield
    except DocmillError as error:
        raise DocmillError(f"{culprit}: {error}") from error
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        is_users = not place.filename.startswith(("<", str(Path(__file__).parent)))
        where = f" ({place.filename}, line {place.lineno})" if is_users else ""
        raise DocmillError(f"{culprit} failed to start: {error!r}{where}") from error


@cache
def _run_file(path: Path) -> ModuleType:
    name = f"docmill_plugin_{digest(str(path))}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader  # true of every path that ends in .py
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import its neighbours
    spec.loader.exec_module(module)
    return module
