"""Group a dataset's files and captures into parts, each named by a hash of what it holds."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from docmill import plans
from docmill.accounts import PartAccount, Rejection
from docmill.batching import batches, rank
from docmill.convert.converter import Filtered
from docmill.convert.item import Item
from docmill.convert.source_filter import SourceFilter
from docmill.convert.sources import Source
from docmill.convert.warc.capture import Capture
from docmill.convert.warc.names import is_archive_or_index
from docmill.convert.warc.selection import select
from docmill.digests import digest
from docmill.fetch_manifest import Manifest
from docmill.settings import FilterSettings


def plan_parts(
    sources: Sequence[Source],
    wanted: FilterSettings,
    part_mb: float,
    plan: Path,
    account: Path,
    outdated: Iterable[Path],
    fetched: Path | None = None,
) -> None:
    """`account` says what was left out before any part."""
    tally = PartAccount(sources=len(sources), files={own.url: own.path for own in sources})
    archives = [source for source in sources if is_archive_or_index(source)]
    items = [Item(source) for source in sources if not is_archive_or_index(source)]
    items += _captures(archives, SourceFilter(wanted), plan.with_name("archives"), tally)
    items += _fetched(Manifest.load(fetched), tally) if fetched else ()
    items.sort(key=lambda item: item.position)

    plan.mkdir(parents=True, exist_ok=True)
    ranks = [rank(item.capture.name if item.capture else item.source.url) for item in items]
    weights, sizes = [item.weight for item in items], {}
    for batch in batches(ranks, weights, int(part_mb * 1e6)):
        name = digest(*(item.version for item in items[batch]))
        plans.write(plan, name, items[batch])
        sizes[name] = sum(weights[batch])
    plans.write_sizes(plan, sizes)
    plans.remove_superseded(plan, outdated)
    tally.save(account)


def _fetched(manifest: Manifest, tally: PartAccount) -> Iterator[Item]:
    tally.sources += len(manifest.captures) + len(manifest.rejected) + manifest.filtered
    tally.filtered += manifest.filtered
    tally.kept_stale = manifest.kept_stale
    for url, reason in manifest.rejected:
        tally.files[url] = url
        tally.rejected.append(Rejection(source=url, stage="fetch", reason=reason, file=url))
    for capture in map(Capture.from_json, manifest.captures):
        place = capture.place
        tally.files[place.archive] = place.path
        yield Item(Source(place.archive, place.path, place.length, place.version), capture)


def _captures(
    archives: Sequence[Source], wanted: SourceFilter, cache: Path, tally: PartAccount
) -> Iterator[Item]:
    if not archives and not cache.exists():
        return
    from docmill.convert.warc.inventory import take_inventory  # warcio is slow to import

    captures = []
    for archive, found in take_inventory(archives, cache):
        if isinstance(found, Capture):
            captures.append(found)
        else:
            tally.rejected.append(
                Rejection(source=found.url, stage="convert", reason=found.reason, file=archive.url)
            )
    by_url = {archive.url: archive for archive in archives}
    tally.captures = len(captures)
    for outcome in select(captures, wanted):
        if isinstance(outcome, Filtered):
            tally.filtered += 1
        else:
            yield Item(by_url[outcome.place.archive], outcome)
