"""Run a mapping outside the workflow, over files and at most one page."""

from dataclasses import replace
from pathlib import Path

from docmill import xhtml
from docmill.accounts import MappingAccount
from docmill.convert import content_types, limits
from docmill.convert.resource import Resource
from docmill.errors import DocmillError, UnusableInput
from docmill.iris import is_iri
from docmill.materialize.checks import check, check_tokens, locating
from docmill.materialize.extraction import extractions_of
from docmill.materialize.files import read_files
from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.rules import DOCUMENT, XHTML, Mapping, Token
from docmill.materialize.statements import Statements


def map_alone(
    mapping: Mapping, page: Path | None, url: str, document_id: str
) -> tuple[list[str], MappingAccount]:
    """The sorted statements, with blank nodes as they are."""
    if document_id and not is_iri(document_id):
        raise DocmillError(f"--id must be an absolute IRI, and '{document_id}' is not.")
    given = [token for token, value in ((Token.URL, url), (Token.ID, document_id)) if value]
    check(mapping, given)
    extractions = extractions_of(mapping)
    read_files([own for own in extractions if own.source.path], document_id, url)
    tree = xhtml.parse(text_of_page(page)) if page else None
    for own in (own for own in extractions if not own.source.path):
        with locating(mapping.path, own.triples_map.name):
            if own.source.access == DOCUMENT:
                raise MappingProblem(
                    own.source.iterator, f"{DOCUMENT} needs a run, or `docmill try`."
                )
            if tree is None:
                raise MappingProblem(own.source.iterator, f"{XHTML} has no value. Give --xhtml.")
            check_tokens(mapping, own.triples_map, own.source, given)
        own.add_tree(tree, document_id, url, 0)
    statements = Statements(mapping, extractions, base_iri=None)
    return statements.joined(), statements.account


def text_of_page(page: Path) -> str:
    try:
        resource = replace(Resource.of_file("", page), content_type=content_types.HTML)
        return resource.text(limits.PAGE_BYTES)
    except UnusableInput as error:
        raise DocmillError(f"{page} cannot be read: {error}.") from error
