"""Pick a few documents to show, each cut to size, with its entities and its JSON-LD."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import unquote

from lxml import etree

from docmill import document_xml
from docmill.document import Document, bare_name
from docmill.document_graphs import DocumentGraph, read_document_graphs
from docmill.export.page_jsonld import nested

MOST_SAMPLES = 60
_FEWEST_OF_A_SHARD = 20  # reading a shard costs the same for one sample as for many
_MOST_FIELDS = 40
_MOST_REPEATS = 5
_LONGEST_FIELD = 4_000
_LONGEST_DOCUMENT = 8_000
_SHORTEST_FIELD = 200
_LONGEST_LITERAL = 240
_LONGEST_JSONLD = 8_000

# A stretch of text, and the type and IRI of the entity that it is, or two empty strings.
type Span = tuple[str, str, str]


class SampleField(TypedDict):
    name: str
    spans: list[Span]
    characters_cut: int


class Sample(TypedDict):
    id: str
    url: str
    title: str
    shard: str
    entities: int
    fields: list[SampleField]
    fields_cut: int
    triples: int
    jsonld: str
    jsonld_is_cut: bool


def choose_samples(
    enriched: Sequence[Path],
    statements: Sequence[Path],
    owners: Sequence[Path],
    joins: Sequence[Path],
) -> list[Sample]:
    """Evenly spaced documents of the first shards. Hashes order those, so any may be first."""
    quota = max(_FEWEST_OF_A_SHARD, ceil(MOST_SAMPLES / len(enriched)))
    chosen: dict[str, tuple[etree._Element, str]] = {}
    shards = []
    for path, *shard in zip(enriched, statements, owners, strict=True):
        if not (room := MOST_SAMPLES - len(chosen)):
            break
        for element in _evenly_spaced(path, min(quota, room)):
            chosen[element.get("id", "")] = element, path.name
        shards.append((shard[0], shard[1]))
    graphs = {own.id: own for own in read_document_graphs(shards, joins) if own.id in chosen}
    return [
        _sample(element, shard, graphs.get(iri, DocumentGraph(iri, "", [])))
        for iri, (element, shard) in chosen.items()
    ]


def _evenly_spaced(shard: Path, most: int) -> Iterator[etree._Element]:
    """Only these are parsed."""
    documents = list(document_xml.read_serialized(shard))
    count = min(most, len(documents))
    for place in range(count):
        yield document_xml.parse_element(documents[place * len(documents) // count])


def _sample(element: etree._Element, shard: str, graph: DocumentGraph) -> Sample:
    document = document_xml.from_element(element)
    mentions = element.findall("entities/entity")
    fields = list(islice(_fields(document, mentions), _MOST_FIELDS))
    whole = nested(graph) if graph.lines else {}
    short = _shortened(whole)
    jsonld = json.dumps(short, indent=2, ensure_ascii=False)
    return Sample(
        id=document.id,
        url=document.url,
        title=_title(document),
        shard=shard,
        entities=len(mentions),
        fields=fields,
        fields_cut=len(document.fields) - len(fields) + len(element.findall("tuple/content")),
        triples=len(graph.lines),
        jsonld=jsonld[:_LONGEST_JSONLD],
        jsonld_is_cut=short != whole or len(jsonld) > _LONGEST_JSONLD,
    )


def _title(document: Document) -> str:
    named = (
        value.strip()
        for name, value in document.fields
        if bare_name(name) in ("title", "headline", "name")
    )
    last_step = unquote(document.group_id.rstrip("/").rpartition("/")[2])
    return next(filter(None, named), last_step or document.url)[:_SHORTEST_FIELD]


def _fields(document: Document, mentions: Sequence[etree._Element]) -> Iterator[SampleField]:
    in_field = defaultdict(list)
    for mention in mentions:
        in_field[mention.get("field"), int(mention.get("occurrence", 1))].append(mention)
    seen, room = Counter[str](), _LONGEST_DOCUMENT
    for name, value in document.fields:
        seen[name] += 1
        own = in_field[name, seen[name]]
        if seen[name] > _MOST_REPEATS and not own:  # a page's links would crowd out the rest
            continue
        text = value[: max(_SHORTEST_FIELD, min(_LONGEST_FIELD, room))]
        room -= len(text)
        spans = [span for span in _spans(text, own) if span[0]]
        yield SampleField(name=name, spans=spans, characters_cut=len(value) - len(text))


def _spans(text: str, mentions: Sequence[etree._Element]) -> Iterator[Span]:
    """Cut here, because offsets count code points, and a browser's strings do not."""
    done = 0
    for mention in sorted(mentions, key=lambda own: int(own.attrib["start"])):
        start, end = int(mention.attrib["start"]), int(mention.attrib["end"])
        if start >= done:
            yield text[done:start], "", ""
            yield text[start:end], mention.get("type", ""), mention.get("id", "")
            done = end
    yield text[done:], "", ""


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _shortened(own) for name, own in value.items()}
    if isinstance(value, list):
        return list(map(_shortened, value))
    return value if len(value) <= _LONGEST_LITERAL else f"{value[:_LONGEST_LITERAL]}…"
