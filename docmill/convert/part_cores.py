"""How many cores a part can keep busy."""

import re
from pathlib import Path

from docmill import plans
from docmill.convert.item import read_part
from docmill.settings import ConverterSettings, ConvertSettings

_MOST = 8  # each process reads the whole file, so more would gain little
_BYTES_PER_CORE = 1_000_000
_ARCHIVE = re.compile(r"\.(?:zip|tar|t(?:ar\.)?(?:gz|bz2|xz))$", re.I)


def by_size(plan: Path, part: str, settings: ConvertSettings, cores: int) -> int:
    """Parts that run side by side use cores better, so a part gets only its fraction of them."""
    return usable(plan, part, settings, round(min(cores, _MOST) * plans.fraction(plan, part)))


def usable(plan: Path, part: str, settings: ConvertSettings, cores: int) -> int:
    """Only a part that is one large archive, or one large file of a stylesheet's records."""
    if cores < 2 or plans.megabytes(plan, part) * 1e6 < 2 * _BYTES_PER_CORE:
        return 1
    item, *others = read_part(plan, part)
    has_records = settings.records and any(own.xslt for own in settings.converters)
    if others or item.capture or not (has_records or _ARCHIVE.search(item.source.path)):
        return 1
    if may_remember(settings):
        return 1
    return min(cores, _MOST, item.weight // _BYTES_PER_CORE)


def may_remember(settings: ConvertSettings) -> bool:
    """Whether a converter's result for one input may depend on those before it."""
    return any(map(_may_remember, settings.converters))


def _may_remember(converter: ConverterSettings) -> bool:
    from docmill.convert.registry import BUILT_IN
    from docmill.convert.xslt.files import StylesheetFiles

    if not converter.xslt:
        return converter.plugin not in BUILT_IN
    files = StylesheetFiles(converter.xslt)
    # Saxon's ids count its inputs, and libxslt starts the same random sequence in each process.
    return files.mentions("generate-id" if files.version >= 2 else ":random")
