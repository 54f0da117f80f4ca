"""Convert a part on several cores, to the same bytes as on one."""

import logging
import os
import pickle
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from docmill import drafts, part_index
from docmill.accounts import PartAccount
from docmill.convert import part_cores
from docmill.convert.part import convert_part
from docmill.convert.turns import Claims, Taken, Written
from docmill.isolation.supervisor import supervise, supervise_side_by_side
from docmill.original_store import OriginalStore
from docmill.part_files import PartFiles
from docmill.settings import ConvertSettings, Limits

_BLOCK = 1 << 20
log = logging.getLogger(__name__)


class _Span(NamedTuple):
    """What one process wrote in one of its turns."""

    turn: int
    process: int
    start: Written
    end: Written


def convert_on_cores(
    plan: Path,
    part: str,
    settings: ConvertSettings,
    outputs: PartFiles,
    limits: Limits,
    cores: int,
) -> None:
    convert = partial(convert_part, plan, part, settings)
    processes = part_cores.usable(plan, part, settings, cores)
    scratch = outputs.entries.with_name(f"{drafts.PREFIX}{part}.shares")
    drafts.remove([scratch])  # that of a job that was killed
    try:
        if processes > 1 and _convert_in_shares(convert, processes, scratch, outputs, limits):
            return
    finally:
        drafts.remove([scratch])
    kind = None if part_cores.may_remember(settings) else "convert"
    supervise(partial(convert, outputs), limits, kind)


def _convert_in_shares(
    convert: Callable[..., Taken],
    processes: int,
    scratch: Path,
    outputs: PartFiles,
    limits: Limits,
) -> bool:
    """False if the processes have not all read the file alike, as when it is damaged."""
    folders = [scratch / str(process) for process in range(processes)]

    def convert_share(claims: Claims, process: int) -> None:
        folder = folders[process]
        folder.mkdir(parents=True, exist_ok=True)
        taken = convert(PartFiles.inside(folder), claims=claims, process=process)
        (folder / "turns").write_bytes(pickle.dumps(taken))

    with Claims.among(processes) as claims:
        jobs = [partial(convert_share, claims, process) for process in range(processes)]
        supervise_side_by_side(jobs, limits)
    taken: list[Taken] = [pickle.loads((folder / "turns").read_bytes()) for folder in folders]
    reasons = [own.spoiled_by for own in taken if own.spoiled_by]
    if reasons or len({own.count for own in taken}) > 1:
        reason = min(reasons, default="the processes read it differently")
        log.info("The file is converted again on one core, because %s.", reason)
        return False
    spans = sorted(
        _Span(turn, process, start, end)
        for process, own in enumerate(taken)
        for turn, (start, end) in own.spans.items()
    )
    shares = list(map(PartFiles.inside, folders))
    _join_documents(shares, spans, outputs)
    account = _join_accounts(shares, spans)
    if taken[0].were_records:  # of one file, which each process has counted
        account.record_rules = dict.fromkeys(account.record_rules, 1)
    account.save(outputs.account)
    with OriginalStore(outputs.originals, "w") as store:
        for share in shares:
            with OriginalStore(share.originals) as source:
                store.copy_all(source)
    log.info("Divided among %d cores.", processes)
    return True


def _join_documents(
    shares: Sequence[PartFiles], spans: Sequence[_Span], outputs: PartFiles
) -> None:
    with ExitStack() as files:
        axml, index = (
            files.enter_context(own.open("wb", _BLOCK)) for own in (outputs.axml, outputs.entries)
        )
        axml_of = [files.enter_context(share.axml.open("rb")) for share in shares]
        index_of = [files.enter_context(share.entries.open("rb")) for share in shares]
        for _, process, start, end in spans:
            index.write(part_index.shift_line(axml.tell() - start.axml_bytes))
            _copy(index_of[process], start.index_bytes, end.index_bytes, index)
            _copy(axml_of[process], start.axml_bytes, end.axml_bytes, axml)


def _copy(source: BinaryIO, start: int, end: int, destination: BinaryIO) -> None:
    for offset in range(start, end, _BLOCK):
        destination.write(os.pread(source.fileno(), min(_BLOCK, end - offset), offset))


def _join_accounts(shares: Sequence[PartFiles], spans: Sequence[_Span]) -> PartAccount:
    accounts = [PartAccount.load(share.account) for share in shares]
    total = PartAccount(position=accounts[0].position)
    for account in accounts:
        total.add(account)
    total.rejected = [
        rejection
        for _, process, start, end in spans
        for rejection in accounts[process].rejected[start.rejections : end.rejections]
    ]
    return total
