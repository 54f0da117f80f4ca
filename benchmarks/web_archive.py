"""Time a WARC of real-sized pages, end to end: web_archive.py BENCH PAGES [--count N]

PAGES is a folder of English articles. Each page of the workload is one of them with its paragraphs
in a seeded order. The peer is warcio and trafilatura, on every core and with docmill's options, in
front of the baseline script. Times count only if the graphs agree.
"""

import random
import re
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import batched
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from xml.sax.saxutils import escape

import trafilatura
from samples import archive_pages
from warcio import ArchiveIterator
from workloads import make_records, options, require_equal, run_baseline, run_workflow

from docmill.document_xml import legal_text
from docmill.enrich.entities import models
from docmill.main_text import DATE_SEARCH, without_table_markup
from docmill.settings import DEFAULT_MODEL

CONFIG = """
datasets:
  bench:
    input: pages.warc.gz
    enrich: {id: [url, {regex: '\\d+$'}]}
    entities: {fields: [text], model: {default: en_core_web_md}, tidy: false}
    mapping: mapping.yarrrml.yml
    shapes: [shapes.ttl]
"""
PARAGRAPH = re.compile(r"(?<=<p>)[^<]{80,}(?=</p>)")


def shuffled(html: str, rng: random.Random) -> bytes:
    paragraphs = PARAGRAPH.findall(html)
    rng.shuffle(paragraphs)
    return PARAGRAPH.sub(lambda _: paragraphs.pop(), html).encode()


def write_archive(pages: Path, count: int, seed: int, path: Path) -> None:
    rng = random.Random(seed)
    real = [
        legal_text(own.read_text("utf-8", "replace")) for own in sorted(pages.glob("aeb-*.html"))
    ]
    bodies = (shuffled(rng.choice(real), rng) for _ in range(count))
    archive_pages(path, ((f"https://example.org/{n}", body) for n, body in enumerate(bodies)))


def as_record(url: str, html: bytes) -> str:
    tree = trafilatura.load_html(html.decode())
    assert tree is not None
    about = trafilatura.extract_metadata(tree, date_config=DATE_SEARCH, extensive=False)
    text = without_table_markup(trafilatura.extract(tree, fast=True, include_comments=False) or "")
    fields = {"id": url.rpartition("/")[2], "title": about.title, "date": about.date, "text": text}
    return "".join(f"<{name}>{escape(own)}</{name}>" for name, own in fields.items() if own)


def extract_records(folder: Path, cores: int) -> float:
    start = time.perf_counter()
    pool = ProcessPoolExecutor(cores, get_context("fork"))  # whose workers import nothing again
    with (folder / "pages.warc.gz").open("rb") as stream, pool:
        pages = (
            (own.rec_headers["WARC-Target-URI"], own.content_stream().read())
            for own in ArchiveIterator(stream)
        )
        for number, batch in enumerate(batched(pages, 250, strict=False)):
            records = pool.map(as_record, *zip(*batch, strict=True), chunksize=10)
            xml = "".join(f"<doc>{record}</doc>" for record in records)
            (folder / f"records/{number}.xml").write_text(f"<docs>{xml}</docs>", "utf-8")
    return time.perf_counter() - start


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--count", type=int, default=5000)
    arguments = parser.parse_args()
    model = models.fetch(DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as scratch:
        make_records(arguments.bench, folder := Path(scratch, "work"), 0, arguments.seed)
        (folder / "config.yaml").write_text(CONFIG)
        write_archive(arguments.pages, arguments.count, arguments.seed, folder / "pages.warc.gz")
        again = shutil.copytree(folder, Path(scratch, "again"))
        before = run_workflow(folder, arguments.cores)
        theirs = extract_records(folder, arguments.cores)
        theirs += run_baseline(arguments.bench, folder, model)[0]
        ours = mean([before, run_workflow(again, arguments.cores)])  # the machine's speed drifts
        require_equal(folder / "results/bench", folder / "baseline")
    print(
        f"{arguments.count} pages, seed {arguments.seed}: docmill {ours:.1f} s, "
        f"peer {theirs:.1f} s, ratio {theirs / ours:.1f}"
    )


if __name__ == "__main__":
    main()
