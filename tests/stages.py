"""Run one stage in this process, on files in a scratch folder."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from docmill import document_xml
from docmill.accounts import MappingAccount, PartAccount
from docmill.document import Document, Field
from docmill.materialize.checks import check
from docmill.materialize.reading import read_mapping
from docmill.materialize.shard import materialize_shard
from docmill.merge.nquads import merge_graph
from docmill.original import Original
from docmill.original_store import OriginalStore
from docmill.settings import ConvertSettings, Dataset, EnrichSettings
from docmill.workflow.local_run import LocalRun

BASE = "https://example.org/id/"


@dataclass
class Converted:
    documents: list[Document]
    account: PartAccount
    axml: etree._Element

    @property
    def fields(self):
        assert not self.reasons, self.reasons
        return [[tuple(field) for field in document.fields] for document in self.documents]

    @property
    def reasons(self):
        return [rejection["reason"] for rejection in self.account.rejected]


def convert(*paths, **settings):
    dataset = Dataset(
        "d", tuple(map(str, paths)), ConvertSettings(**settings), EnrichSettings(), ()
    )
    with tempfile.TemporaryDirectory() as folder:
        run = LocalRun(dataset, Path(folder))
        account = run.convert(run.sources())
        axml = run.axml.read_bytes() if run.axml.exists() else b"<nothing/>"
    root = etree.fromstring(axml, etree.XMLParser(huge_tree=True))
    elements = root.iterfind("crawl-url/crawl-data[@content-type='application/axml']/document")
    return Converted(list(map(document_xml.from_element, elements)), account, root)


def convert_bytes(data, name="a.xml", **settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return convert(path, **settings)


def document(key="1", url=None, **fields):
    pairs = [
        Field(name, value)
        for name, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return Document(pairs, url or f"http://site/{key}", key, f"http://id/{key}")


@dataclass
class Mapped:
    lines: list[str]
    accounts: list[MappingAccount]

    @property
    def objects(self):
        return [line.split(" ", 2)[2].removesuffix(" .") for line in self.lines]


def materialize(mapping, *shards, pages=None):
    """`shards` are lists of documents; `pages` gives a document's HTML by its key."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "m.yml").write_text(mapping, "utf-8")
        check(rules := read_mapping(work / "m.yml", BASE))
        with OriginalStore(work / "part.originals", "w") as store:
            names = {
                key: store.add(Original("", "text/html", html.encode()))
                for key, html in (pages or {}).items()
            }
        outputs = []
        for number, documents in enumerate(shards):
            document_xml.write_list(documents, work / "shard.xml")
            with (
                OriginalStore(work / "part.originals") as part,
                OriginalStore(work / "shard.originals", "w") as store,
            ):
                for own in documents:
                    if own.group_id in names:
                        store.copy(part, names[own.group_id], own.id)
            outputs.append(
                [work / f"{number}.{kind}" for kind in ("nq", "joins", "owners", "account")]
            )
            materialize_shard(
                work / "shard.xml", work / "shard.originals", rules, BASE, *outputs[-1]
            )
        graphs, joins, _, accounts = zip(*outputs, strict=True)
        merge_graph(graphs, joins, work / "graph.nq", work / "graph.json")
        lines = [line.decode() for line in (work / "graph.nq").read_bytes().splitlines()]
        return Mapped(lines, [MappingAccount.load(path) for path in accounts])
