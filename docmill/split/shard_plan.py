"""Plan the shards from the parts' indexes, without reading a document.

The indexes are read twice, so that only a few numbers for each document stay in memory.
"""

import hashlib
import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docmill import digests, drafts, mention_files, part_index, plans
from docmill.accounts import PartAccount
from docmill.batching import batches, rank
from docmill.errors import DocmillError
from docmill.part_files import PartFiles
from docmill.part_index import Entry

_REASONS_SHOWN = 10
_ENTRIES_HELD = 100_000


class _Shards(NamedTuple):
    of_documents: NDArray[np.int32]
    of_groups: NDArray[np.int32]
    group_ranks: NDArray[np.uint64]  # sorted


def plan_shards(
    dataset: str,
    parts: Sequence[PartFiles],
    left_out: Path,
    key: str | None,
    shard_mb: float,
    plan: Path,
    outdated: Iterable[Path],
) -> None:
    accounts = {part: PartAccount.load(part.account) for part in parts}
    _require_documents(dataset, key, [PartAccount.load(left_out), *accounts.values()])
    in_order = sorted(parts, key=lambda part: accounts[part].position)
    assigned = _assign((entry for _, entry in _entries(in_order)), int(shard_mb * 1e6))
    names = _write(zip(map(int, assigned.of_documents), _entries(in_order), strict=True), plan)
    superseded = plans.superseded(plan, outdated)
    for path in superseded:
        if path.suffix == mention_files.SUFFIX:
            _hand_on(path, assigned, names, plan)
    drafts.remove(superseded)


def _entries(parts: Sequence[PartFiles]) -> Iterator[tuple[bytes, Entry]]:
    for part in parts:
        files = json.dumps([str(part.axml), str(part.originals)]).encode()
        yield from ((files, entry) for entry in part_index.read(part.entries))


def _assign(entries: Iterable[Entry], limit: int) -> _Shards:
    """Groups stand in the order in which they first appear."""
    ranks, lengths = array("Q"), array("I")
    for entry in entries:
        ranks.append(rank(entry.group_id))
        lengths.append(entry.length)
    # Two group-ids with one rank merely share a shard; they are told apart when it is split.
    distinct, first_entry, group_of_entry = np.unique(ranks, return_index=True, return_inverse=True)
    order = first_entry.argsort()
    weights = np.bincount(group_of_entry, lengths)
    shard_of_group = np.empty(len(distinct), np.int32)
    for number, batch in enumerate(batches(distinct[order], weights[order], limit)):
        shard_of_group[order[batch]] = number
    return _Shards(shard_of_group.take(group_of_entry), shard_of_group, distinct)


def _write(assigned: Iterator[tuple[int, tuple[bytes, Entry]]], plan: Path) -> dict[int, str]:
    """Gives each shard's name."""
    plan.mkdir(parents=True, exist_ok=True)
    hashes = defaultdict[int, "hashlib._Hash"](hashlib.sha256)
    sizes = Counter[int]()
    for held in batched(assigned, _ENTRIES_HELD, strict=False):
        lines = defaultdict(list)
        for number, (files, entry) in held:
            hashes[number].update(entry.digest.encode())
            sizes[number] += entry.length
            lines[number].append(b"[%s, %s]\n" % (files, entry.to_line().rstrip()))
        for number, own in lines.items():
            with (plan / str(number)).open("ab") as draft:
                draft.writelines(own)
    names = {number: own.hexdigest()[: digests.LENGTH] for number, own in hashes.items()}
    for number, name in names.items():
        (plan / str(number)).rename(plan / f"{name}{plans.SUFFIX}")
    plans.write_sizes(plan, {name: sizes[number] for number, name in names.items()})
    return names


def _hand_on(mentions: Path, shards: _Shards, names: dict[int, str], plan: Path) -> None:
    """What was found in a group's texts follows the group to its new shard."""
    heirs = defaultdict(list)
    for group, line in mention_files.ranked_lines(mentions):
        place = shards.group_ranks.searchsorted(np.uint64(group))
        if group in shards.group_ranks[place : place + 1].tolist():
            heirs[names[int(shards.of_groups[place])]].append(line)
    for name, lines in heirs.items():
        with (plan / f"{name}{mention_files.SUFFIX}").open("ab") as inherited:
            inherited.writelines(lines)


def _require_documents(dataset: str, key: str | None, accounts: list[PartAccount]) -> None:
    if not any(account.records for account in accounts):
        rejected = [rejection for account in accounts for rejection in account.rejected]
        reasons = sorted(f"  {r['source']}: {r['reason']}" for r in rejected)
        if len(reasons) > _REASONS_SHOWN:
            reasons[_REASONS_SHOWN:] = [f"  and {len(reasons) - _REASONS_SHOWN} more"]
        if filtered := sum(account.filtered for account in accounts):
            reasons.append(f"  Left out by filter, document_filter or your converters: {filtered}")
        raise DocmillError("\n".join([f"Dataset '{dataset}' gave no document.", *reasons]))
    if key and not any(account.keyed for account in accounts):
        raise DocmillError(
            f"Dataset '{dataset}': no document has a field '{key}', which the setting 'key' names. "
            "The files in axml/ show the fields."
        )
