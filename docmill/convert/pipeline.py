"""Take a resource through the user's converters, in order, and the built-in ones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from docmill.convert import content_types, limits, registry
from docmill.convert.converter import Filtered, Output, Rejected
from docmill.convert.failures import rejection_for
from docmill.convert.resource import Resource
from docmill.convert.source_filter import SourceFilter
from docmill.convert.step import Step
from docmill.document import Document
from docmill.document_filter import DocumentFilter
from docmill.errors import UnusableInput
from docmill.iris import is_iri
from docmill.isolation.guard import guard
from docmill.original import Original
from docmill.settings import ConverterSettings, ConvertSettings

Outcome = Document | Rejected | Filtered
_READ_BY_STYLESHEETS = (content_types.XML, content_types.HTML)
_OLD_OFFICE_SUFFIXES = (".doc", ".ppt", ".xls")
_LONGEST_CHAIN = 30


class Pipeline:
    def __init__(self, settings: ConvertSettings) -> None:
        self.steps = [Step(own, settings) for own in settings.converters]
        self.keyed = 0  # how many documents have had the key
        self._settings = settings
        self._filter = DocumentFilter(settings.document_filter)
        self._sources = SourceFilter(settings.filter)
        self._built_in: dict[str, Step] = {}

    def files_in(
        self, resource: Resource, depth: int = 0
    ) -> Iterator[Resource | Rejected | Filtered]:
        """The resource itself or an archive's files, each of which stands or falls alone."""
        is_archive = registry.BUILT_IN_FOR_TYPE.get(resource.content_type) in registry.ARCHIVES
        if not is_archive or not resource.size or self._next_step(resource, 0) is not None:
            yield resource if self._is_wanted(resource) else Filtered(resource.url)
            return
        try:
            if depth == limits.NESTED_ARCHIVES:
                raise UnusableInput(f"archives are nested more than {depth} deep")
            for member in self._built_in_for(resource).run(resource):
                assert not isinstance(member, Document)
                yield from (
                    self.files_in(member, depth + 1) if isinstance(member, Resource) else [member]
                )
        except Exception as error:
            yield rejection_for(resource, error)

    def _is_wanted(self, resource: Resource) -> bool:
        """A crawl's pictures and scripts are no fault, unless `filter` asks for them."""
        if resource.capture:
            return self._sources.names_types or self._has_converter(resource)
        return self._sources.takes_url(resource.url) and self._sources.takes_type(
            resource.content_type
        )

    def _has_converter(self, resource: Resource) -> bool:
        is_built_in = resource.content_type in registry.BUILT_IN_FOR_TYPE
        return is_built_in or self._next_step(resource, 0) is not None

    def takes_turns(self, resource: Resource) -> bool:
        """Whether its converter leaves out the records that fall to other processes."""
        index = self._next_step(resource, 0)
        return index is not None and self.steps[index].takes_turns(resource)

    def convert(self, resource: Resource) -> Iterator[Outcome]:
        outcomes: Iterable[Outcome]
        if resource.capture and not (self._has_converter(resource) and resource.read().strip()):
            outcomes = [
                Document([], resource.url, resource.group_id, original=resource.as_original())
            ]
        elif resource.size == 0:
            raise UnusableInput("the file is empty")
        else:
            outcomes = self._convert(resource, start=0, depth=0)
        for outcome in outcomes:
            yield self._finish(outcome, resource) if isinstance(outcome, Document) else outcome

    def _finish(self, document: Document, resource: Resource) -> Outcome:
        document.fields += resource.fields
        if self._settings.key and (key := (document.first(self._settings.key) or "").strip()):
            row_url, original = document.url, document.original
            document.url, document.group_id = resource.keyed(key)
            if original and original.is_xml_record and original.url == row_url:
                document.original = replace(original, url=document.url)
            self.keyed += 1
        if not self._filter.keeps(document):
            return Filtered(document.url)
        if field := self._settings.id:
            document.group_id = (document.first(field) or "").strip()
            if not is_iri(document.group_id):
                reason = f"its field '{field}' must hold its id, an absolute IRI"
                return Rejected(document.url, f"{reason}, and holds '{document.group_id[:200]}'")
        self._filter.drop_fields(document)
        return document

    def _next_step(self, resource: Resource, start: int) -> int | None:
        for index, step in enumerate(self.steps[start:], start):
            is_document = resource.document is not None
            if step.takes(
                resource.content_type, resource.url, is_document
            ) and step.converter.accepts(step.offer(resource)):
                return index
        return None

    def _convert(
        self, resource: Resource, start: int, depth: int, original: Original | None = None
    ) -> Iterator[Outcome]:
        """`start` is the first of the user's steps that has not had its turn."""
        if depth > _LONGEST_CHAIN:
            raise UnusableInput(f"it is still not a document after {_LONGEST_CHAIN} conversions")
        if (index := self._next_step(resource, start)) is not None:
            step, start = self.steps[index], index + 1
        elif resource.document:
            yield resource.document
            return
        else:
            step = self._built_in_for(resource)
        reader = None
        if not _is_markup(resource) and resource.content_type in registry.BUILT_IN_FOR_TYPE:
            later = self._next_step(resource, start) if step.is_built_in else None
            if step.is_stylesheet:
                reader = self._built_in_for(resource)
            elif later is not None and self.steps[later].is_stylesheet:
                reader, step, start = step, self.steps[later], later + 1

        original = resource.document.original if resource.document else original
        if original is None and (resource.capture or resource.content_type == content_types.HTML):
            original = resource.as_original()
        rest = self.steps[start:]
        for output in _through(reader, step, resource) if reader else step.run(resource):
            if isinstance(output, Document):
                output.url = output.url or resource.url
                output.group_id = output.group_id or resource.group_id
                if original and original.capture and output.original:  # one record of a capture
                    output.original = replace(output.original, capture=original.capture)
                else:
                    output.original = original or output.original
                if rest and any(own.takes(step.type_out, output.url, True) for own in rest):
                    output = resource.holding(output, step.type_out)
            if isinstance(output, Resource):
                yield from self._convert_inner(output, resource, start, depth + 1, original)
            else:
                yield output

    def _convert_inner(
        self, inner: Resource, outer: Resource, start: int, depth: int, original: Original | None
    ) -> Iterable[Outcome]:
        """Where a converter's output is one record of many, a failure costs only that record."""
        if inner.url == outer.url:
            return self._convert(inner, start, depth, original)
        try:
            with guard((inner.url, inner.group_id), inner.size):
                return list(self._convert(inner, start, depth, original))
        except Exception as error:
            return [rejection_for(inner, error)]

    def _built_in_for(self, resource: Resource) -> Step:
        name = registry.BUILT_IN_FOR_TYPE.get(resource.content_type)
        if name is None:
            raise UnusableInput(_why_unknown(resource))
        if name not in self._built_in:
            self._built_in[name] = Step(ConverterSettings(plugin=name), self._settings)
        return self._built_in[name]


def _is_markup(resource: Resource) -> bool:
    kind = resource.content_type
    return bool(resource.document) or kind in _READ_BY_STYLESHEETS or kind.endswith("+xml")


def _through(reader: Step, stylesheet: Step, resource: Resource) -> Iterator[Output]:
    """A stylesheet cannot read a PDF or table, so it gets a built-in converter's output."""
    for output in reader.run(resource):
        if not isinstance(output, Document):
            yield output
            continue
        output.url = output.url or resource.url
        output.group_id = output.group_id or resource.group_id
        try:
            with guard((stylesheet.name, output.url)):
                results = list(stylesheet.run(resource.holding(output, content_types.AXML)))
        except UnusableInput as error:
            results = [Rejected(output.url, str(error))]
        yield from results


def _why_unknown(resource: Resource) -> str:
    suffix = PurePosixPath(resource.name).suffix.lower()
    if resource.content_type == content_types.OLD_OFFICE or suffix in _OLD_OFFICE_SUFFIXES:
        return "it is an old or password-protected Office file; save it as plain docx, xlsx or pptx"
    known = "" if resource.content_type == content_types.UNKNOWN else f", {resource.content_type}"
    return f"unknown file type ({suffix or 'no extension'}{known}): no converter takes it"
