"""One entry of `converters`: a converter, and the conditions under which it runs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

from docmill import loading
from docmill.convert import limits, registry
from docmill.convert.content_types import AXML, canonical
from docmill.convert.converter import Converter, Filtered, Output, Rejected
from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import UnusableInput
from docmill.settings import ConverterSettings, ConvertSettings

if TYPE_CHECKING:
    from docmill.convert.xslt.converter import StylesheetConverter

_ANY_TYPE = "all"
_RECORD_OR_COMPRESSION = re.compile(r"(?:\.(?:gz|bz2|xz))?(?:[?&](?:sheet|row|key)=[^&]*)*$", re.I)


class Step:
    def __init__(self, own: ConverterSettings, dataset: ConvertSettings) -> None:
        self.name = own.name
        self.type_out = canonical(own.type_out)
        self.is_built_in = own.plugin in registry.BUILT_IN
        self.is_stylesheet = own.xslt is not None
        self.was_used = False
        self._url = re.compile(own.url)
        self._type_meta = set(map(canonical, own.type_meta))
        self._stylesheet = _stylesheet(own, dataset) if own.xslt else None
        self.converter: Converter = self._stylesheet or _plugin(self.name, own, dataset)
        usual = (
            registry.BUILT_IN[self.name][1] if self.is_built_in else self.converter.content_types
        )
        # A URL alone is enough to send files of any type to a converter that is not a stylesheet.
        types = own.type_in or (() if own.url and not own.xslt else [t for t in usual if t != AXML])
        self._types = set(map(canonical, types))

    def takes(self, content_type: str, url: str, is_document: bool) -> bool:
        any_file = not is_document and (not self._types or _ANY_TYPE in self._types)
        if any_file and registry.BUILT_IN_FOR_TYPE.get(content_type) in registry.ARCHIVES:
            # Only a pattern such as \.epub$ means the archive itself, and not the files in it.
            is_named = self._url.search(url) and not self._url.search(f"{url}!/")
            any_file = bool(is_named) and not (self.is_built_in or self.is_stylesheet)
        return (any_file or content_type in self._types) and self._matches(url)

    def _matches(self, url: str) -> bool:
        return bool(self._url.search(url) or self._url.search(_RECORD_OR_COMPRESSION.sub("", url)))

    def takes_turns(self, resource: Resource) -> bool:
        return self._stylesheet is not None and self._stylesheet.takes_turns(resource)

    def offer(self, resource: Resource) -> Resource:
        """The resource with only the metadata that `type_meta` lets the converter read."""
        if resource.metadata.keys() <= self._type_meta:
            return resource
        readable = {kind: own for kind, own in resource.metadata.items() if kind in self._type_meta}
        return replace(resource, metadata=readable)

    def run(self, resource: Resource) -> Iterable[Output]:
        self.was_used = True
        outputs = self.converter.convert(self.offer(resource))
        return (
            outputs
            if self.is_built_in or self.is_stylesheet
            else _checked(outputs, resource, self.name)
        )


def _stylesheet(own: ConverterSettings, dataset: ConvertSettings) -> StylesheetConverter:
    from docmill.convert.xslt.converter import StylesheetConverter

    return StylesheetConverter(own, dataset)


def _plugin(name: str, own: ConverterSettings, dataset: ConvertSettings) -> Converter:
    with loading.blaming(f"The converter {name}"):
        converter = registry.find_class(name)()
        converter.dataset = dataset
        converter.configure(own.params)
    return converter


def _checked(outputs: Iterable[Output] | None, resource: Resource, plugin: str) -> Iterator[Output]:
    """A plugin's outputs. Several documents with no identity become rows instead of joining."""
    rest = iter(outputs or ())
    first = list(islice(rest, 2))
    if not first:
        yield Filtered(resource.url)
    given = 0
    for number, output in enumerate(chain(first, rest), 1):
        given += limits.PLUGIN_RECORD_BYTES
        limits.check_plugin_output(given, resource.size, plugin)
        if isinstance(output, Document):
            fields = list(output.fields)
            for name, value in fields:
                if not isinstance(name, str) or not isinstance(value, str):
                    raise UnusableInput(
                        f"{plugin} gave the field {name!r} a value that is not text: {value!r}"
                    )
                given += len(value)
            url, group_id = (
                resource.row(number) if len(first) > 1 else (resource.url, resource.group_id)
            )
            output = Document(fields, output.url or url, output.group_id or output.url or group_id)
        elif not isinstance(output, Resource | Rejected | Filtered):
            raise UnusableInput(f"{plugin} gave a {type(output).__name__} in place of a Document")
        yield output
