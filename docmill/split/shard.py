"""Cut one shard out of the AXML files, joining the documents that share a group-id."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from docmill import document_xml, plans
from docmill.document import Document
from docmill.iris import document_iri
from docmill.original_store import OriginalStore
from docmill.part_index import Entry


def split_shard(
    plan: Path, shard: str, dataset: str, base_iri: str | None, documents: Path, originals: Path
) -> None:
    """A joined document has the URL of its first piece, and all their fields in source order.

    Without `base_iri`, the group-ids are the documents' own IRIs.
    """
    joined: dict[str, Document] = {}
    with OriginalStore(originals, "w") as store:
        for piece, original, part_originals in _pieces(plan, shard):
            document = joined.setdefault(piece.group_id, piece)
            if document is piece:
                key = document.group_id
                document.id = document_iri(base_iri, dataset, key) if base_iri else key
            else:
                document.fields += piece.fields
            if original:
                store.copy(part_originals, original, document.id)
    document_xml.write_list(joined.values(), documents)


def _pieces(plan: Path, shard: str) -> Iterator[tuple[Document, str, OriginalStore]]:
    for (axml, originals), members in groupby(plans.read(plan, shard), itemgetter(0)):
        with open(axml, "rb") as stream, OriginalStore(Path(originals)) as store:
            for entry in (Entry(*values) for _, values in members):
                stream.seek(entry.offset)
                yield document_xml.from_bytes(stream.read(entry.length)), entry.original, store
