"""Materialize the sources that are files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from lxml import etree

from docmill.convert import limits
from docmill.convert.resource import Resource
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.reading import XmlReader
from docmill.errors import DocmillError, UnusableInput
from docmill.materialize import csv_rows
from docmill.materialize.extraction import Extraction, extractions_of
from docmill.materialize.rules import Formulation, Mapping
from docmill.materialize.statements import Statements


def materialize_files(
    mapping: Mapping, base_iri: str, graph: Path, joins: Path, owners: Path, account: Path
) -> None:
    extractions = [own for own in extractions_of(mapping) if own.source.path]
    read_files(extractions)
    Statements(mapping, extractions, base_iri).save(graph, joins, owners, account)


def read_files(extractions: Sequence[Extraction], document_id: str = "", url: str = "") -> None:
    """Fill in the extractions' rows. Each XML file is parsed once."""
    tree_of = cache(_tree)
    for extraction in extractions:
        source, paths = extraction.source, extraction.paths
        assert source.path
        identity = document_id, url, source.access
        try:
            if source.formulation is Formulation.XPATH:
                extraction.add_tree(tree_of(source.path), *identity)
                continue
            file = Resource.of_file("", source.path)
            if source.formulation is Formulation.CSV:
                text = _with_own_line_ends(file, source.encoding)
                rows, surplus = csv_rows.read_rows(text, paths, source.delimiter)
                added = extraction.add(rows, *identity)
                extraction.losses += [
                    (added[number - 1][0], cells, "the row has more cells than the header")
                    for number, cells in surplus.items()
                ]
            else:
                from docmill.materialize import json_rows

                text = file.text(encoding=source.encoding)
                is_lines = source.path.suffix.lower() in (".jsonl", ".ndjson")
                extraction.add(
                    json_rows.read_rows(text, source.iterator, paths, is_lines), *identity
                )
        except (UnusableInput, LookupError, OSError) as error:  # the second for an unknown encoding
            name = extraction.triples_map.name
            raise DocmillError(f"The mapping '{name}' cannot use {source.path}: {error}") from error


def _with_own_line_ends(file: Resource, encoding: str) -> str:
    file.open_text(encoding).close()  # which refuses binary data
    return file.read().decode(encoding or file.encoding, "replace").removeprefix("\ufeff")


def _tree(path: Path) -> etree._Element:
    return XmlReader(Entities((), ())).parse(Resource.of_file("", path), limits.WHOLE_FILE_BYTES)
