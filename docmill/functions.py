"""The enrichment functions for notebooks and scripts, and a way to load records for them."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from docmill import document_xml
from docmill.document_filter import DocumentFilter
from docmill.enrich.derived import derive
from docmill.enrich.entities import models
from docmill.enrich.functions.chains import read_chains
from docmill.enrich.functions.elements import Element
from docmill.enrich.functions.function import Function
from docmill.enrich.functions.library import (
    SURT,
    AbsoluteUrl,
    Data,
    Date,
    Entities,
    FieldValue,
    Get,
    Html,
    HtmlAttribute,
    HtmlText,
    HttpPayload,
    JsonLd,
    LowerCase,
    MainText,
    Payload,
    Regex,
    StringContent,
    Url,
    WarcPayload,
    XPath,
)
from docmill.enrich.functions.record import Record
from docmill.enrich.functions.values import Values
from docmill.errors import DocmillError
from docmill.original_store import OriginalStore
from docmill.settings import EntitySettings
from docmill.workflow.config import load_datasets
from docmill.workflow.local_run import LocalRun

if TYPE_CHECKING:
    from docmill.enrich.entities.finder import EntityFinder

__all__ = [
    "SURT",
    "AbsoluteUrl",
    "Data",
    "Date",
    "Element",
    "Entities",
    "FieldValue",
    "Function",
    "Get",
    "Html",
    "HtmlAttribute",
    "HtmlText",
    "HttpPayload",
    "JsonLd",
    "LowerCase",
    "MainText",
    "Payload",
    "Record",
    "Regex",
    "StringContent",
    "Url",
    "Values",
    "WarcPayload",
    "XPath",
    "load",
]


def load(*inputs: str | PathLike[str], **settings: Any) -> Iterator[Record]:
    """The documents of some files, folders or globs. `settings` are a dataset's, such as `filter`.

    The inputs are converted first, into a temporary folder. A rejection gives a warning.
    """
    [dataset] = load_datasets({"input": [fspath(own) for own in inputs], **settings}).values()
    if dataset.web:
        raise DocmillError("load() does not fetch. Run the workflow, and load its snapshots/.")
    entities = dataset.enrich.entities or EntitySettings()

    @cache
    def finder() -> EntityFinder:
        from docmill.enrich.entities.finder import EntityFinder  # spaCy is slow to import

        models.fetch_missing(entities.models.values())
        return EntityFinder(entities, dataset.base_iri)

    functions, wanted = read_chains(dataset.enrich.chains), DocumentFilter(dataset.enrich.filter)
    dataset = replace(dataset, convert=replace(dataset.convert, keeps_xml_records=True))
    with tempfile.TemporaryDirectory() as folder:
        run = LocalRun(dataset, Path(folder))
        for rejection in run.convert(run.sources()).rejected:
            warn(f"Rejected {rejection['source']}: {rejection['reason']}", stacklevel=2)
        for documents, originals in run.split():
            with OriginalStore(originals) as store:
                for document in map(
                    document_xml.from_element, document_xml.read_elements(documents)
                ):
                    record = Record(
                        document,
                        store.of_document(document.id),
                        lambda text: finder().in_text(text),
                    )
                    derive(record, functions)
                    if wanted.keeps(document):
                        wanted.drop_fields(document)
                        yield record
