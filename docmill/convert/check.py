"""Start a dataset's converters once, to find mistakes and to learn which files they depend on.

This runs in a process of its own: Saxon does not survive Snakemake's threads, and a plugin's
imports do not belong in Snakemake.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from docmill.errors import DocmillError
from docmill.settings import ConvertSettings

_CHECKOUT = Path(__file__).parent.parent.parent


def check_converters(settings: ConvertSettings) -> list[Path]:
    if not (settings.converters or settings.dtds or settings.catalogs):
        return []
    code = f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as check; check.main()"
    done = subprocess.run(
        [sys.executable, "-c", code, _CHECKOUT], input=pickle.dumps(settings), capture_output=True
    )
    if done.returncode:
        raise DocmillError(
            f"A converter crashed as it started:\n{done.stderr.decode(errors='replace')}"
        )
    answer: list[Path] | DocmillError = pickle.loads(done.stdout)
    if isinstance(answer, DocmillError):
        raise answer
    return answer


def main() -> None:
    reply, sys.stdout = sys.stdout.buffer, sys.stderr  # a plugin may print
    try:
        reply.write(pickle.dumps(list(dict.fromkeys(_files(pickle.load(sys.stdin.buffer))))))
    except DocmillError as error:
        reply.write(pickle.dumps(error))


def _files(settings: ConvertSettings) -> Iterator[Path]:
    from docmill.convert.pipeline import Pipeline
    from docmill.convert.xml.entities import Entities
    from docmill.convert.xslt.files import StylesheetFiles

    steps = Pipeline(settings).steps
    yield from Entities(settings.dtds, settings.catalogs).files()
    for own, step in zip(settings.converters, steps, strict=True):
        if own.xslt:
            files = StylesheetFiles(own.xslt)
            yield from [*files.modules, *files.tables]
        elif not step.is_built_in:
            yield from _code_of(type(step.converter).__module__)


def _code_of(plugin: str) -> list[Path]:
    """A plugin's module, and those that it imported from its own package or folder."""
    package = plugin.partition(".")[0]
    folder = Path(sys.modules[plugin].__file__ or "").parent
    return sorted(
        Path(file)
        for name, module in list(sys.modules.items())
        if (file := getattr(module, "__file__", None))
        and (
            name.partition(".")[0] == package
            or (
                Path(file).is_relative_to(folder)
                and "site-packages" not in file
                and not name.startswith("docmill.")
            )
        )
    )
