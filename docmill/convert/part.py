"""Convert one part, accounting for each of its sources."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from docmill import plans
from docmill.accounts import PartAccount, Rejection
from docmill.convert.axml import AxmlWriter
from docmill.convert.converter import Filtered, Rejected
from docmill.convert.pipeline import Outcome, Pipeline
from docmill.convert.resource import Resource
from docmill.convert.sources import Source
from docmill.digests import file_digest
from docmill.document import Document
from docmill.errors import DocmillError, UnusableInput
from docmill.page_store import PageStore
from docmill.settings import ConvertSettings

log = logging.getLogger(__name__)


def convert_part(
    plan: Path,
    part: str,
    settings: ConvertSettings,
    axml: Path,
    index: Path,
    pages: Path,
    account: Path,
    most_records: int | None = None,
) -> None:
    sources = [Source(*source) for source in plans.read(plan, part)]
    with (
        axml.open("wb") as axml_file,
        index.open("wb") as index_file,
        PageStore(pages, "w") as store,
    ):
        writer = AxmlWriter(axml_file, index_file, store)
        conversion = _Conversion(Pipeline(settings), writer, most_records)
        for source in sources:
            conversion.add(source)
        writer.finish()
    conversion.account.first_url = sources[0].url
    conversion.account.save(account)


class _Conversion:
    def __init__(self, pipeline: Pipeline, writer: AxmlWriter, most_records: int | None) -> None:
        self.account = PartAccount()
        self._pipeline, self._writer, self._most_records = pipeline, writer, most_records

    def add(self, source: Source) -> None:
        self.account.sources += 1
        if source.problem:
            self._reject(source, Rejected(source.url, source.problem))
            return
        for file in self._pipeline.files_in(Resource.of_file(source.url, Path(source.path))):
            for rejected in self._convert(file) if isinstance(file, Resource) else [file]:
                self._reject(source, rejected)
            if self._most_records and self.account.records >= self._most_records:
                break
        if file_digest(source.path) != source.digest:
            raise DocmillError(f"{source.path} changed during the run. Run again.")

    def _convert(self, file: Resource) -> list[Rejected]:
        own, rejected, keyed_before = PartAccount(), list[Rejected](), self._pipeline.keyed
        try:
            outcomes = islice(self._pipeline.convert(file), self._most_records)
            self._writer.write(file, _documents(outcomes, own, rejected))
        except Exception as error:
            # Trouble with the machine must not be remembered as trouble with the file.
            if isinstance(error, DocmillError | MemoryError) or getattr(error, "errno", None):
                raise
            log.info("Rejected %s", file.url, exc_info=not isinstance(error, UnusableInput))
            return [Rejected(file.url, _reason(error))]
        self.account.records += own.records
        self.account.filtered += own.filtered
        self.account.keyed += self._pipeline.keyed - keyed_before
        for rule in dict.fromkeys(file.rules):
            self.account.record_rules[rule] = self.account.record_rules.get(rule, 0) + 1
        return rejected

    def _reject(self, source: Source, rejected: Rejected) -> None:
        self.account.rejected.append(
            Rejection(source=rejected.url, stage="convert", reason=rejected.reason, file=source.url)
        )


def _documents(
    outcomes: Iterable[Outcome], account: PartAccount, rejected: list[Rejected]
) -> Iterator[Document]:
    for outcome in outcomes:
        if isinstance(outcome, Document):
            account.records += 1
            yield outcome
        elif isinstance(outcome, Filtered):
            account.filtered += 1
        else:
            rejected.append(outcome)
    if not (account.records or account.filtered or rejected):
        raise UnusableInput("it holds no records")


def _reason(error: Exception) -> str:
    if isinstance(error, UnusableInput):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return f"the converter failed on it: {type(error).__name__}: {error}"
