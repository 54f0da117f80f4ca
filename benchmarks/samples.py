"""Made-up files of every kind that docmill reads. Each maker takes a path and a size."""

import gzip
import io
import json
import random
import tarfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from warcio import StatusAndHeaders, WARCWriter

WORDS = "Mia Roth wrote from Oslo that the ferry of Acme Corporation was late again .".split()
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def text(words: int) -> str:
    return " ".join(random.choices(WORDS, k=words))


def rows(count: int) -> list[dict[str, str]]:
    return [
        {"id": str(n), "parent": str(n // 2), "kind": "a", "text": text(12)} for n in range(count)
    ]


def page(count: int) -> str:
    body = "".join(f"<p>{text(60)} <a href='/{n}'>more</a></p>" for n in range(count))
    data = '<script type="application/ld+json">{"name": "Note"}</script>'
    return f"<html>{data}<article><h1>{text(5)}</h1><time>2024-03-02</time>{body}</article></html>"


def paragraphs(template: str, count: int) -> str:
    return "".join(template.format(text(60)) for _ in range(count))


def records(template: str, count: int) -> str:
    return "".join(template.format(**row) for row in rows(count))


def xml(path: Path, count: int) -> None:
    record = "<doc><id>{id}</id><kind>{kind}</kind><text>{text}</text></doc>"
    path.write_text(f"<docs>{records(record, count)}</docs>")


def rss(path: Path, count: int) -> None:
    item = "<item><title>{id}</title><description>&lt;p>{text}&lt;/p></description></item>"
    path.write_text(f"<rss><channel>{records(item, count)}</channel></rss>")


def pubmed(path: Path, count: int) -> None:
    article = (
        "<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>{kind}"
        "</ArticleTitle><Abstract><AbstractText>{text}</AbstractText></Abstract></Article>"
        "</MedlineCitation></PubmedArticle>"
    )
    path.write_text(f"<PubmedArticleSet>{records(article, count)}</PubmedArticleSet>")


def wiki(path: Path, count: int) -> None:
    markup = paragraphs("{} [[Oslo|a city]]{{{{cite}}}}\n\n", count)
    path.write_text(
        f"<mediawiki><page><revision><text>{markup}</text></revision></page></mediawiki>"
    )


def tei(path: Path, count: int) -> None:
    path.write_text(f"<TEI><text>{paragraphs('<p>{} <hi>more</hi></p>', count)}</text></TEI>")


def csv(path: Path, count: int) -> None:
    path.write_text("id,parent,kind,text\n" + records("{id},{parent},{kind},{text}\n", count))


def json_array(path: Path, count: int) -> None:
    path.write_text(json.dumps({"items": rows(count)}))


def json_lines(path: Path, count: int) -> None:
    path.write_text("\n".join(map(json.dumps, rows(count))))


def workbook(path: Path, count: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["id", "parent", "kind", "text"])
    for row in rows(count):
        sheet.append(list(row.values()))
    book.save(path)


def prose(path: Path, count: int) -> None:
    path.write_text(paragraphs("{}\n\n", count))


def html(path: Path, count: int) -> None:
    path.write_text(page(count))


def pdf(path: Path, count: int) -> None:
    """Without a table of offsets, which readers rebuild."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    pages = []
    for _ in range(count // 10):
        lines = "".join(f"({text(12)})'" for _ in range(50))
        content = f"BT /F 10 Tf 14 TL 50 780 Td {lines} ET"
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
        pages.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(pages)}]>>"
    body = "".join(f"{number} 0 obj\n{own}\nendobj\n" for number, own in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")


def package(path: Path, parts: Mapping[str, str]) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def relations(kind: str, *targets: str) -> str:
    entries = (f'<r Id="{own}" Type="{RELATION}/{kind}" Target="{own}"/>' for own in targets)
    return f"<Relationships>{''.join(entries)}</Relationships>"


def docx(path: Path, count: int) -> None:
    main, body = "word/document.xml", paragraphs("<p><r><t>{}</t></r></p>", count)
    package(path, {"_rels/.rels": relations("officeDocument", main), main: f"<d>{body}</d>"})


def pptx(path: Path, count: int) -> None:
    slides = {
        f"/{number}.xml": f"<sld>{paragraphs('<p><r><t>{}</t></r></p>', 5)}</sld>"
        for number in range(count // 5)
    }
    listed = "".join(f'<sldId r:id="{name}"/>' for name in slides)
    parts = {
        "_rels/.rels": relations("officeDocument", "ppt/presentation.xml"),
        "ppt/presentation.xml": f'<p xmlns:r="{RELATION}">{listed}</p>',
        "ppt/_rels/presentation.xml.rels": relations("slide", *slides),
    }
    package(path, parts | {name[1:]: slide for name, slide in slides.items()})


def odt(path: Path, count: int) -> None:
    package(path, {"content.xml": f"<d>{paragraphs('<p>{}</p>', count)}</d>"})


def compressed(path: Path, count: int) -> None:
    xml(path, count)
    path.write_bytes(gzip.compress(path.read_bytes()))


def zipped(path: Path, count: int) -> None:
    package(path, {f"{number}.txt": text(60) for number in range(count)})


def tarred(path: Path, count: int) -> None:
    with tarfile.open(path, "w") as archive:
        for number in range(count):
            member, data = tarfile.TarInfo(f"{number}.txt"), text(60).encode()
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


def archive_pages(path: Path, pages: Iterable[tuple[str, bytes]]) -> None:
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
    with path.open("wb") as stream:
        writer = WARCWriter(stream)
        for url, body in pages:
            writer.write_record(
                writer.create_warc_record(url, "response", io.BytesIO(body), http_headers=headers)
            )


def warc(path: Path, count: int) -> None:
    archive_pages(
        path, ((f"https://example.org/{n}", page(20).encode()) for n in range(count // 20))
    )
