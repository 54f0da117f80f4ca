"""Cut one shard out of the AXML files, joining the documents that share a group-id."""

from functools import lru_cache
from pathlib import Path

from docmill import document_xml
from docmill.document import Document
from docmill.iris import document_iri
from docmill.page_store import PageStore
from docmill.split.shard_plan import Member, read_shard


def split_shard(
    plan: Path, shard: str, dataset: str, base_iri: str, documents: Path, pages: Path
) -> None:
    groups = read_shard(plan, shard)
    joined = [_join(group) for group in groups]
    for document in joined:
        document.id = document_iri(base_iri, dataset, document.group_id)
    document_xml.write_list(joined, documents)

    open_store = lru_cache(maxsize=32)(lambda path: PageStore(Path(path)))
    with PageStore(pages, "w") as store:
        for document, group in zip(joined, groups, strict=True):
            for member in group:
                if member.page:
                    store.copy(open_store(member.pages), member.page, document.id)


def _join(group: list[Member]) -> Document:
    """All the fields in source order, under the URL of the first piece."""
    document, *others = map(_read, group)
    for other in others:
        document.fields += other.fields
    return document


def _read(member: Member) -> Document:
    with open(member.axml, "rb", buffering=0) as axml:
        axml.seek(member.offset)
        return document_xml.from_bytes(axml.read(member.length))
