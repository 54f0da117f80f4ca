"""Start a dataset's converters and functions once, to find mistakes and the files that they use.

This runs in a process of its own: Saxon does not survive Snakemake's threads, and a plugin's
imports do not belong in Snakemake.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from docmill import loading
from docmill.errors import DocmillError
from docmill.materialize import checks
from docmill.materialize.rules import Mapping
from docmill.settings import ConvertSettings, EnrichSettings

_CHECKOUT = Path(__file__).parent.parent.parent


def check(settings: ConvertSettings | EnrichSettings | Mapping) -> list[Path]:
    if not _needs_own_process(settings):
        if isinstance(settings, Mapping):
            checks.check(settings)
        return []
    code = f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as own; own.main()"
    done = subprocess.run(
        [sys.executable, "-c", code, _CHECKOUT], input=pickle.dumps(settings), capture_output=True
    )
    if done.returncode:
        raise DocmillError(
            f"A plugin crashed as it started:\n{done.stderr.decode(errors='replace')}"
        )
    answer: list[Path] | DocmillError = pickle.loads(done.stdout)
    if isinstance(answer, DocmillError):
        raise answer
    return answer


def _needs_own_process(settings: ConvertSettings | EnrichSettings | Mapping) -> bool:
    if isinstance(settings, Mapping):
        return checks.needs_own_process(settings)
    if isinstance(settings, ConvertSettings):
        return bool(settings.converters or settings.dtds or settings.catalogs)
    return bool(settings.chains or (settings.entities and settings.entities.names))


def main() -> None:
    reply, sys.stdout = sys.stdout.buffer, sys.stderr  # a plugin may print
    settings = pickle.load(sys.stdin.buffer)
    try:
        files: list[Path] = []
        if isinstance(settings, Mapping):
            checks.check(settings)
        elif isinstance(settings, ConvertSettings):
            files += _of_convert(settings)
        else:
            files += _of_enrich(settings)
        files += [path for module in loading.loaded_modules for path in _code_of(module)]
        reply.write(pickle.dumps(list(dict.fromkeys(files))))
    except DocmillError as error:
        reply.write(pickle.dumps(error))


def _of_convert(settings: ConvertSettings) -> Iterator[Path]:
    from docmill.convert.pipeline import Pipeline
    from docmill.convert.xml.entities import Entities
    from docmill.convert.xslt.files import StylesheetFiles

    Pipeline(settings)
    yield from Entities(settings.dtds, settings.catalogs).files()
    for files in (StylesheetFiles(own.xslt) for own in settings.converters if own.xslt):
        yield from [*files.modules, *files.tables]


def _of_enrich(settings: EnrichSettings) -> Iterator[Path]:
    from docmill.enrich.entities.name_lists import NameLists
    from docmill.enrich.functions.chains import read_chains

    read_chains(settings.chains)
    if settings.entities:
        NameLists(settings.entities.names)
        yield from settings.entities.names


def _code_of(plugin: ModuleType) -> list[Path]:
    """A plugin's module, and those that it imported from its own package or folder."""
    package = plugin.__name__.partition(".")[0]
    folder = Path(plugin.__file__ or "").parent

    def is_its_own(name: str, file: str) -> bool:
        top = name.partition(".")[0]
        is_library = "site-packages" in file or top == "docmill" or top in sys.stdlib_module_names
        return top == package or (Path(file).is_relative_to(folder) and not is_library)

    modules = (
        (name, getattr(module, "__file__", None)) for name, module in list(sys.modules.items())
    )
    return sorted(Path(file) for name, file in modules if file and is_its_own(name, file))
