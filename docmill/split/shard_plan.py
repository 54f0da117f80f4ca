"""Plan the shards from the parts' indexes, without reading a document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from docmill import part_index, plans
from docmill.accounts import PartAccount
from docmill.digests import digest
from docmill.errors import DocmillError

_REASONS_SHOWN = 10


class PartFiles(NamedTuple):
    axml: str
    pages: str
    entries: str
    account: str


class Member(NamedTuple):
    """Where to find one piece of a joined document."""

    axml: str
    offset: int
    length: int
    pages: str
    page: str


def plan_shards(
    dataset: str,
    parts: Sequence[PartFiles],
    key: str | None,
    shard_mb: float,
    plan: Path,
    outdated: Iterable[Path],
) -> None:
    _require_documents(dataset, key, [PartAccount.load(Path(part.account)) for part in parts])
    located = [(entry, part) for part in parts for entry in part_index.read(Path(part.entries))]
    located.sort(key=lambda pair: pair[0].source)  # stable, so records keep their order
    by_group = defaultdict(list)
    for entry, part in located:
        by_group[entry.group_id].append((entry, part))

    groups = list(by_group.values())
    weights = [sum(entry.length for entry, _ in group) for group in groups]
    shards = {}
    for batch in plans.batches(list(by_group), weights, int(shard_mb * 1e6)):
        name = digest(*(entry.digest for group in groups[batch] for entry, _ in group))
        shards[name] = [
            [Member(part.axml, e.offset, e.length, part.pages, e.page) for e, part in group]
            for group in groups[batch]
        ]
    plans.write(plan, shards)
    plans.remove_superseded(plan, outdated)


def read_shard(plan: Path, name: str) -> list[list[Member]]:
    return [[Member(*member) for member in group] for group in plans.read(plan, name)]


def _require_documents(dataset: str, key: str | None, accounts: list[PartAccount]) -> None:
    if not any(account.records for account in accounts):
        rejected = [rejection for account in accounts for rejection in account.rejected]
        reasons = sorted(f"  {r['source']}: {r['reason']}" for r in rejected)
        if len(reasons) > _REASONS_SHOWN:
            reasons[_REASONS_SHOWN:] = [f"  and {len(reasons) - _REASONS_SHOWN} more"]
        heading = f"Dataset '{dataset}' gave no document, because every file was rejected:"
        raise DocmillError("\n".join([heading, *reasons]))
    if key and not any(account.keyed for account in accounts):
        raise DocmillError(
            f"Dataset '{dataset}': no document has a field '{key}', which the setting 'key' names. "
            "The files in axml/ show the fields; an attribute of a record is written '@name'."
        )
