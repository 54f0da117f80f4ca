"""List the captures in all of a dataset's web archives, so that they can be spread over parts."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from docmill import plans
from docmill.convert.converter import Rejected
from docmill.convert.formats.archives import Decompressor
from docmill.convert.resource import Resource
from docmill.convert.sources import Source
from docmill.convert.warc import cdx, records
from docmill.convert.warc.capture import REVISIT, Capture
from docmill.convert.warc.framing import Damaged, OneGzipStream, read_frame
from docmill.convert.warc.names import ARCHIVE
from docmill.digests import digest, file_digest
from docmill.errors import UnusableInput

_SCANNER = digest(*map(file_digest, sorted(Path(__file__).parent.glob("*.py"))))


def take_inventory(
    sources: Sequence[Source], cache: Path
) -> Iterator[tuple[Source, Capture | Rejected]]:
    """An archive that an index lists is not scanned. The others are scanned once, into `cache`."""
    archives = {source.url: source for source in sources if ARCHIVE.search(source.url)}
    by_name = defaultdict(list)
    for archive in archives.values():
        by_name[Path(archive.path).name].append(archive)
    indexed: dict[str, dict[int, Capture]] = defaultdict(dict)
    for index in (source for source in sources if source.url not in archives):
        for capture in cdx.read_index(index, by_name):
            indexed[capture.place.archive].setdefault(capture.place.offset, capture)

    digests = {c.digest for own in indexed.values() for c in own.values() if c.kind != REVISIT}
    for own in indexed.values():
        for offset, capture in own.items():
            if capture.kind == REVISIT and (not capture.digest or capture.digest not in digests):
                own[offset] = _with_its_reference(capture)

    scans = {
        url: digest(_SCANNER, url, own.path, own.digest)
        for url, own in archives.items()
        if url not in indexed
    }
    plans.remove_all_but(set(scans.values()), [cache])
    for url, archive in archives.items():
        found = (
            _scanned(archive, cache, scans[url])
            if url in scans
            else [c for _, c in sorted(indexed[url].items())]
        )
        yield from ((archive, item) for item in found or [Rejected(url, records.NO_CAPTURES)])


def _with_its_reference(revisit: Capture) -> Capture:
    """An index does not say which record a revisit refers to."""
    with suppress(Damaged), open(revisit.place.path, "rb") as stream:
        frame = read_frame(stream, revisit.place.offset, records.HEADERS_BYTES)
        if found := records.describe(records.parse(frame), revisit.place):
            return revisit._replace(refers_to=found.refers_to, status=found.status)
    return revisit


def _scanned(archive: Source, cache: Path, name: str) -> list[Capture | Rejected]:
    if not (cache / f"{name}{plans.SUFFIX}").exists():
        cache.mkdir(parents=True, exist_ok=True)
        plans.write(cache, name, _scan(archive, cache / f"{name}.unpacked"))
    return [
        Rejected(*item) if len(item) == len(Rejected._fields) else Capture.from_json(item)
        for item in plans.read(cache, name)
    ]


def _scan(archive: Source, unpacked: Path) -> list[Capture | Rejected]:
    if not archive.path.lower().endswith((".bz2", ".xz")):
        try:
            with open(archive.path, "rb") as stream:
                return list(records.scan(stream, archive.url, archive.path))
        except OneGzipStream:
            pass
    damage = []
    with unpacked.open("w+b") as copy:
        try:
            [plain] = Decompressor().convert(Resource.of_file(archive.url, Path(archive.path)))
            with plain.open() as stream:
                shutil.copyfileobj(stream, copy)
        except UnusableInput as error:
            damage.append(Rejected(archive.url, str(error)))
        return [*records.scan(copy, archive.url, str(unpacked)), *damage]
