"""Convert one part, accounting for each of its sources."""

import logging
from collections.abc import Iterator
from pathlib import Path

from docmill.accounts import PartAccount, Rejection
from docmill.convert import content_types
from docmill.convert.axml import AxmlWriter
from docmill.convert.converter import HTML, Resource
from docmill.convert.part_plan import read_part
from docmill.convert.pipeline import Pipeline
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
) -> None:
    pipeline, tally = Pipeline(settings), PartAccount()
    with (
        axml.open("wb") as axml_file,
        index.open("wb") as index_file,
        PageStore(pages, "w") as store,
    ):
        writer = AxmlWriter(axml_file, index_file)
        for source in read_part(plan, part):
            tally.sources += 1
            try:
                _convert_source(source, pipeline, writer, store, tally)
            except (OSError, MemoryError):
                raise  # the machine's trouble, which must not be remembered as the file's
            except Exception as error:
                log.info("Rejected %s", source.url, exc_info=not isinstance(error, UnusableInput))
                tally.rejected.append(
                    Rejection(source=source.url, stage="convert", reason=_reason(error))
                )
            if not source.problem and file_digest(source.path) != source.digest:
                raise DocmillError(f"{source.path} changed during the run. Run again.")
        writer.finish()
    tally.save(account)


def _convert_source(
    source: Source, pipeline: Pipeline, writer: AxmlWriter, store: PageStore, tally: PartAccount
) -> None:
    if source.problem:
        raise UnusableInput(source.problem)
    resource = as_resource(source)
    keyed = 0

    def documents() -> Iterator[Document]:
        nonlocal keyed
        document = None
        for document in pipeline.convert(resource):
            keyed += bool(pipeline.key_of(document))
            yield document
        if document is None:
            raise UnusableInput(f"it gave no document ({resource.record_rule})")

    page = store.add(resource.page) if resource.content_type == HTML and resource.size else ""
    tally.records += writer.write(resource, documents(), page)
    tally.keyed += keyed
    if rule := resource.record_rule:
        tally.record_rules[rule] = tally.record_rules.get(rule, 0) + 1


def as_resource(source: Source) -> Resource:
    path = Path(source.path)
    with path.open("rb") as stream:
        content_type = content_types.detect(path.name, stream.read(content_types.HEAD_BYTES))
    return Resource(source.url, source.url, content_type, source.size, lambda: path.open("rb"))


def _reason(error: Exception) -> str:
    if isinstance(error, UnusableInput):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return f"the converter failed on it: {type(error).__name__}: {error}"
