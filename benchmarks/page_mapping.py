"""CPU time of one mapping over many pages, beside morph-kgc and worph: page_mapping.py FOLDER

FOLDER holds real pages; each page of the workload is one of them with seeded offers added. The
peers run once for each page, as WordLift runs them. docmill starts from the HTML, while they are
handed XHTML that is made outside their time. Times count only if the graphs agree.
"""

import argparse
import gc
import logging
import random
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lxml import etree
from rdflib import Graph

from docmill import document_xml, xhtml
from docmill.document import Document
from docmill.document_graphs import read_document_graphs
from docmill.logs import collect_garbage_rarely
from docmill.materialize.reading import read_mapping
from docmill.materialize.shard import materialize_shard
from docmill.original import Original
from docmill.original_store import OriginalStore
from docmill.settings import Dataset

# Only what the peers get right: no predicate in a reference, no mixed content, no absent value.
MAPPING = """
prefixes: {schema: "http://schema.org/", shop: "https://example.org/shop/"}
mappings:
  page:
    sources: [[__XHTML__~xpath, /html]]
    s: __ID__
    po: [[a, schema:WebPage], [schema:url, __URL__~iri]]
  title:
    sources: [[__XHTML__~xpath, "/html/head/title[normalize-space()]"]]
    s: __ID__
    po: [[schema:name, $(.)]]
  description:
    sources: [[__XHTML__~xpath, "//meta[@name='description'][normalize-space(@content)]"]]
    s: __ID__
    po: [[schema:description, $(@content)]]
  image:
    sources: [[__XHTML__~xpath, "//meta[@property='og:image'][normalize-space(@content)]"]]
    s: __ID__
    po: [[schema:image, $(@content)]]
  offer:
    sources: [[__XHTML__~xpath, "//div[@class='seeded-offer']"]]
    s: shop:$(@id)
    po:
      - [a, schema:Offer]
      - [schema:name, $(h3)]
      - [schema:price, $(b)]
      - [schema:mainEntityOfPage, __ID__~iri]
"""
PEER_CONFIG = "[CONFIGURATION]\nnumber_of_processes=1\n[DataSource1]\n"


def pages(folder: Path, count: int, seed: int) -> Iterator[tuple[Document, str]]:
    chance, files = random.Random(seed), sorted(folder.glob("*.html"))
    chance.shuffle(files)
    for number in range(count):
        offers = "".join(
            f"<div class=seeded-offer id=o{chance.getrandbits(48):x}>"
            f"<h3>Model {chance.randrange(10**6)}</h3><b>EUR {chance.randrange(1, 999)}</b></div>"
            for _ in range(chance.randint(1, 5))
        )
        html = files[number % len(files)].read_text("utf-8", "replace")
        url = f"https://example.org/{seed}/{number}"
        yield Document([], url, url, f"{url}/id"), html.replace("</body>", f"{offers}</body>", 1)


def run_docmill(work: Path) -> tuple[float, dict[str, list[bytes]]]:
    graph, joins, owners = work / "graph.nq", work / "joins", work / "owners"
    collect_garbage_rarely()  # as each job does
    start = time.process_time()
    mapping = read_mapping(work / "pages.yarrrml", Dataset.base_iri)
    inputs = work / "shard.xml", work / "shard.originals"
    materialize_shard(*inputs, mapping, Dataset.base_iri, graph, joins, owners, work / "account")
    seconds = time.process_time() - start
    return seconds, {own.id: own.lines for own in read_document_graphs([(graph, owners)], [joins])}


def run_peer(peer: Any, document: Document, html: str, work: Path) -> tuple[float, Graph]:
    page, mapping = work / "page.xhtml", work / "mapping.yarrrml"
    page.write_bytes(etree.tostring(xhtml.parse(html), encoding="utf-8"))
    start = time.process_time()
    text = MAPPING.replace("__XHTML__", str(page)).replace("__URL__", document.url)
    mapping.write_text(text.replace("__ID__", document.id))
    graph = peer.materialize(f"{PEER_CONFIG}mappings={mapping}")
    return time.process_time() - start, graph


def write_shard(workload: Iterator[tuple[Document, str]], work: Path) -> None:
    names, documents = [], []
    with OriginalStore(work / "part.originals", "w") as part:
        for document, html in workload:
            names.append(part.add(Original(document.url, "text/html", html.encode())))
            documents.append(document)
    with (
        OriginalStore(work / "part.originals") as part,
        OriginalStore(work / "shard.originals", "w") as shard,
    ):
        for name, document in zip(names, documents, strict=True):
            shard.copy(part, name, document.id)
    document_xml.write_list(documents, work / "shard.xml")
    (work / "pages.yarrrml").write_text(MAPPING)


def is_same(lines: Sequence[bytes], graph: Graph) -> bool:
    return set(Graph().parse(data=b"\n".join(lines), format="nt")) == set(graph)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--sample", type=int, default=150, help="pages that each peer is timed on")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    count, sample = arguments.pages, min(arguments.sample, arguments.pages)
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        work, thresholds = Path(folder), gc.get_threshold()
        write_shard(pages(arguments.folder, count, arguments.seed), work)
        ours, lines = run_docmill(work)
        gc.set_threshold(*thresholds)  # the peers run as shipped
        report = [f"{count} pages, seed {arguments.seed}: docmill {ours:.1f} s"]
        for name in ("morph_kgc", "worph"):
            if not find_spec(name):
                report.append(f"{name}: not installed")
                continue
            theirs = 0.0
            for document, html in pages(arguments.folder, sample, arguments.seed):
                seconds, graph = run_peer(import_module(name), document, html, work)
                if not is_same(lines[document.id], graph):
                    sys.exit(f"Seed {arguments.seed}: {name} differs on {document.url}.")
                theirs += seconds * count / sample
            report.append(
                f"{name}: {theirs:.1f} s, scaled from {sample} pages; ratio {theirs / ours:.1f}"
            )
    print("\n".join(report))


if __name__ == "__main__":
    main()
