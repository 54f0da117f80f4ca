"""A page can steer a model, so a drafted mapping may do nothing but select from its page."""

import re

from docmill.errors import DocmillError
from docmill.materialize.rules import (
    XHTML,
    Call,
    Kind,
    Mapping,
    Reference,
    Source,
    Statement,
    Template,
    TermMap,
    Token,
    find,
)
from docmill.validate.vocabulary import NAMESPACES

_REACHES_OUT = re.compile(
    r"(?<![\w-])(doc|doc-available|document|json-doc|(uri-)?collection|unparsed-text[\w-]*"
    r"|[\w-]*environment-variables?|system-property|transform|load-xquery-module|function-lookup)"
    r"\s*[(#]"
)


def refuse_overreach(mapping: Mapping) -> None:
    for source in find(Source, mapping.triples_maps):
        if source.access != XHTML:
            raise DocmillError(f"The only source allowed is {XHTML}, not '{source.access}'.")
    for call in find(Call, mapping.triples_maps):
        raise DocmillError(f"Line {call.line}: no function or condition is allowed; use XPath.")
    for reference in find(Reference, mapping.triples_maps):
        if found := _REACHES_OUT.search(reference.path):
            raise DocmillError(f"Line {reference.line}: {found[1]}() is not allowed.")
    for statement in find(Statement, mapping.triples_maps):
        for term in statement.objects:
            match term:
                case TermMap(Template((str(text),)), kind) if not (
                    isinstance(text, Token) or (kind is Kind.IRI and text.startswith(NAMESPACES))
                ):
                    raise DocmillError(f"'{text}' is a constant. Select it from the page instead.")
