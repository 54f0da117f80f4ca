"""Convert one part, accounting for each of its sources."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from docmill.accounts import PartAccount, Rejection
from docmill.convert.axml import AxmlWriter
from docmill.convert.converter import Filtered, Rejected
from docmill.convert.failures import rejection_for
from docmill.convert.item import Item, read_part
from docmill.convert.pipeline import Pipeline
from docmill.convert.resource import Resource
from docmill.convert.sources import Source
from docmill.convert.turns import ALONE, Claims, Taken, Turns, Written
from docmill.digests import file_digest
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput
from docmill.isolation.guard import beat, guard
from docmill.original_store import OriginalStore
from docmill.part_files import PartFiles
from docmill.settings import ConvertSettings

_BUFFER = 1 << 20


def convert_part(
    plan: Path,
    part: str,
    settings: ConvertSettings,
    outputs: PartFiles,
    most_records: int | None = None,
    claims: Claims | None = None,
    process: int = 0,
) -> Taken:
    """As one of several processes, it converts only what falls to it in its turns."""
    items, pipeline, account = read_part(plan, part), Pipeline(settings), PartAccount()
    with (
        outputs.axml.open("wb", _BUFFER) as axml,
        outputs.entries.open("wb", _BUFFER) as index,
        OriginalStore(outputs.originals, "w") as store,
    ):
        writer = AxmlWriter(axml, index, store)
        turns = Turns(claims, process, lambda: Written(*writer.catch_up(), len(account.rejected)))
        conversion = _Conversion(pipeline, writer, account, turns, most_records)
        for item in takewhile(lambda _: conversion.wants_more(), items):
            conversion.add(item)
        writer.finish()
        turns.end()
    account.converters_used = [place for place, step in enumerate(pipeline.steps) if step.was_used]
    account.position = items[0].position
    account.save(outputs.account)
    return turns.taken


@dataclass
class _Conversion:
    pipeline: Pipeline
    writer: AxmlWriter
    account: PartAccount
    turns: Turns
    most_records: int | None

    def wants_more(self) -> bool:
        return not self.most_records or self.account.records < self.most_records

    def add(self, item: Item) -> None:
        source = item.source
        try:
            with guard(item.position, item.weight):
                self._add(item)
        except UnusableInput as error:
            url = item.capture.url if item.capture else source.url
            self._reject(source, Rejected(url, str(error)))
        if not (item.capture or source.problem) and file_digest(source.path) != source.digest:
            raise DocmillError(f"{source.path} changed during the run. Run again.")

    def _add(self, item: Item) -> None:
        opened = _open(item)
        if not isinstance(opened, Resource):
            self._add_file(item.source, opened)
            return
        opened.turns = self.turns
        for file in takewhile(lambda _: self.wants_more(), self.pipeline.files_in(opened)):
            self._add_file(item.source, file)
        if not opened.allowance.would_cover(self.turns.processes):
            self.turns.spoil("it may expand past the limit")

    def _add_file(self, source: Source, file: Resource | Rejected | Filtered) -> None:
        if isinstance(file, Rejected):
            self._reject(source, file)
        elif isinstance(file, Filtered):
            self.account.filtered += self.turns.is_mine
        elif file.turns.processes > 1 and self.pipeline.takes_turns(file):
            self.turns.taken.were_records = True
            self._convert(source, file)
        elif self.turns.is_mine:
            file.turns = ALONE
            self._convert(source, file)

    def _convert(self, source: Source, file: Resource) -> None:
        own = PartAccount()
        keyed_before, rejected_before = self.pipeline.keyed, len(self.account.rejected)
        try:
            with guard(file.group_id, file.size):
                self.writer.write(file, self._documents(source, file, own))
        except Exception as error:
            file.turns.spoil("it failed part of the way through")
            del self.account.rejected[rejected_before:]
            self._reject(source, rejection_for(file, error))
            return
        own.keyed = self.pipeline.keyed - keyed_before
        own.record_rules = dict.fromkeys(file.rules, 1)
        self.account.add(own)

    def _documents(self, source: Source, file: Resource, own: PartAccount) -> Iterator[Document]:
        outcome = None
        for outcome in islice(self.pipeline.convert(file), self.most_records):
            beat()
            if isinstance(outcome, Document):
                own.records += 1
                yield outcome
            elif isinstance(outcome, Filtered):
                own.filtered += 1
            else:
                self._reject(source, outcome)
        if outcome is None and file.turns.has_first_record:
            raise UnusableInput("it holds no records")

    def _reject(self, source: Source, rejected: Rejected) -> None:
        self.account.rejected.append(
            Rejection(source=rejected.url, stage="convert", reason=rejected.reason, file=source.url)
        )


def _open(item: Item) -> Resource | Rejected | Filtered:
    source = item.source
    if item.capture:
        from docmill.convert.warc.opening import open_capture

        return open_capture(item.capture)
    if source.problem:
        return Rejected(source.url, source.problem)
    return Resource.of_file(source.url, Path(source.path))
