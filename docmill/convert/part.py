"""Convert one part, accounting for each of its sources."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from docmill.accounts import PartAccount, Rejection
from docmill.convert.axml import AxmlWriter
from docmill.convert.converter import Filtered, Rejected
from docmill.convert.failures import rejection_for
from docmill.convert.item import Item, read_part
from docmill.convert.pipeline import Outcome, Pipeline
from docmill.convert.resource import Resource
from docmill.convert.sources import Source
from docmill.digests import file_digest
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput
from docmill.isolation.guard import beat, guard
from docmill.original_store import OriginalStore
from docmill.settings import ConvertSettings


def convert_part(
    plan: Path,
    part: str,
    settings: ConvertSettings,
    axml: Path,
    index: Path,
    originals: Path,
    account: Path,
    most_records: int | None = None,
) -> None:
    items, pipeline = read_part(plan, part), Pipeline(settings)
    with (
        axml.open("wb") as axml_file,
        index.open("wb") as index_file,
        OriginalStore(originals, "w") as store,
    ):
        writer = AxmlWriter(axml_file, index_file, store)
        conversion = _Conversion(pipeline, writer, most_records)
        for item in takewhile(lambda _: conversion.wants_more(), items):
            conversion.add(item)
        writer.finish()
    conversion.account.converters_used = [
        index for index, step in enumerate(pipeline.steps) if step.was_used
    ]
    conversion.account.position = items[0].position
    conversion.account.save(account)


class _Conversion:
    def __init__(self, pipeline: Pipeline, writer: AxmlWriter, most_records: int | None) -> None:
        self.account = PartAccount()
        self._pipeline, self._writer, self._most_records = pipeline, writer, most_records

    def wants_more(self) -> bool:
        return not self._most_records or self.account.records < self._most_records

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
        source = item.source
        opened = _open(item)
        files = self._pipeline.files_in(opened) if isinstance(opened, Resource) else [opened]
        for file in takewhile(lambda _: self.wants_more(), files):
            if isinstance(file, Filtered):
                self.account.filtered += 1
                continue
            for rejected in self._convert(file) if isinstance(file, Resource) else [file]:
                self._reject(source, rejected)

    def _convert(self, file: Resource) -> list[Rejected]:
        own, rejected, keyed_before = PartAccount(), list[Rejected](), self._pipeline.keyed
        try:
            with guard(file.group_id, file.size):
                outcomes = islice(self._pipeline.convert(file), self._most_records)
                self._writer.write(file, _documents(outcomes, own, rejected))
        except Exception as error:
            return [rejection_for(file, error)]
        own.keyed = self._pipeline.keyed - keyed_before
        own.record_rules = dict.fromkeys(file.rules, 1)
        self.account.add(own)
        return rejected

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


def _documents(
    outcomes: Iterable[Outcome], account: PartAccount, rejected: list[Rejected]
) -> Iterator[Document]:
    for outcome in outcomes:
        beat()
        if isinstance(outcome, Document):
            account.records += 1
            yield outcome
        elif isinstance(outcome, Filtered):
            account.filtered += 1
        else:
            rejected.append(outcome)
    if not (account.records or account.filtered or rejected):
        raise UnusableInput("it holds no records")
