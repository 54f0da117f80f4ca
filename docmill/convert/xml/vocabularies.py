"""The fields of each known vocabulary's records."""

from lxml import etree

from docmill.convert.formats.loose_html import without_markup
from docmill.convert.formats.prose_file import visible_text
from docmill.convert.xml.fields import local_name, readable_text
from docmill.convert.xml.record import Record, partial_date
from docmill.document import Field


def rss_item(item: etree._Element) -> list[Field]:
    record = Record(item)
    record.one("title", "{}title", "title", read=_perhaps_html)
    record.joined("text", "encoded", "{}description", "description", read=_perhaps_html)
    record.joined("summary", "{}description", "description", read=_perhaps_html)
    record.date("pubDate", "date")
    record.each("author", "creator", "author")
    record.one("language", "language")
    return record.fields()


def atom_entry(entry: etree._Element) -> list[Field]:
    record = Record(entry)
    record.one("title", "title", read=_atom_text)
    record.joined("text", "content", "summary", read=_atom_text)
    record.joined("summary", "summary", read=_atom_text)
    record.date("published", "issued", "updated", "modified")
    record.each("author", "author/name")
    record.language()
    links = entry.iterfind("{*}link")
    record.add(
        "link", *(link.get("href") for link in links if link.get("rel", "alternate") == "alternate")
    )
    return record.fields()


def _perhaps_html(element: etree._Element) -> str:
    """RSS does not say whether a text is escaped HTML."""
    return without_markup(readable_text(element))


def _atom_text(element: etree._Element) -> str:
    text = readable_text(element)
    return visible_text(text) if element.get("type") in ("html", "text/html") else text


def oai_record(element: etree._Element) -> list[Field]:
    if element.find("{*}header[@status='deleted']") is not None:
        return []
    record = Record(element)
    if marc := record.find("metadata//record[{*}leader]"):
        record.take(marc[:1], read=lambda _: "")
        return marc_record(marc[0]) + record.fields()
    record.one("title", "metadata//title")
    record.joined("text", "metadata//abstract", "metadata//description")
    record.date("metadata//issued", "metadata//dateIssued", "metadata//date")
    record.each("author", "metadata//creator")
    record.each("language", "metadata//language")
    return record.fields()


def pubmed_article(article: etree._Element) -> list[Field]:
    record = Record(article)
    record.one(
        "title", "*/Article/ArticleTitle", "*/ArticleTitle", ".//BookTitle", ".//VernacularTitle"
    )
    record.joined("text", ".//Abstract/AbstractText", ".//AbstractText", read=_labelled)
    record.date(".//ArticleDate", ".//PubDate")
    record.each(
        "author",
        ".//Author",
        read=lambda author: _name(author, "ForeName", "LastName", "Suffix", "CollectiveName"),
    )
    record.each("language", ".//Language")
    record.one("PMID", "*/PMID")
    record.add("doi", article.findtext("*/ArticleIdList/ArticleId[@IdType='doi']"))
    record.one("journal", ".//Journal/Title")
    record.add("affiliation", *dict.fromkeys(map(readable_text, record.find(".//Affiliation"))))
    record.add("author-id", *map(readable_text, record.find(".//Author/Identifier")))
    record.each("reference", ".//Reference")
    return record.fields()


def _labelled(section: etree._Element) -> str:
    label = section.get("Label")
    return f"{label}: {readable_text(section)}" if label else readable_text(section)


def _name(person: etree._Element, *parts: str) -> str:
    found = (person.find(f".//{{*}}{part}") for part in parts)
    name = " ".join(readable_text(part) for part in found if part is not None)
    return name or readable_text(person)


def marc_record(marc: etree._Element) -> list[Field]:
    """A control field is named by its tag, and a subfield by its tag and code: `245a`."""
    own = []
    for field in marc:
        tag = field.get("tag", local_name(field))
        own += [
            Field(tag + part.get("code", ""), part.text or "") for part in list(field) or [field]
        ]

    def values(*names: str) -> list[str]:
        return [value.strip() for name, value in own if name in names]

    fixed = next((value for name, value in own if name == "008"), "")
    year = partial_date(fixed[7:11]) or partial_date(" ".join(values("260c", "264c")))
    chosen = {
        "title": [" ".join(values("245a", "245b", "245n", "245p")).rstrip(" /:;,.=")],
        "text": ["\n".join(values("520a", "520b", "505a") or values("500a"))],
        "date": [year or ""],
        "author": [name.rstrip(" ,") for name in values("100a", "110a", "111a", "700a", "710a")],
        "subject": [term.rstrip(".") for term in values("600a", "610a", "650a", "651a")],
        "language": [fixed[35:38].strip(" |")],
    }
    in_text = ("520a", "520b", "505a") if values("520a", "520b", "505a") else ("500a",)
    fields = [Field(name, value) for name, found in chosen.items() for value in found]
    return [
        field for field in fields + [f for f in own if f.name not in in_text] if field.value.strip()
    ]


def wiki_page(page: etree._Element) -> list[Field]:
    from docmill.convert.formats.wikitext import plain_text  # few datasets need its parser

    record = Record(page)
    revisions = page.findall("{*}revision")
    latest = Record(revisions[-1] if revisions else page)
    record.one("title", "title")
    record.add(
        "text", *record.take(latest.find("text"), read=lambda text: plain_text(text.text or ""))
    )
    record.add("date", *(partial_date(stamp.text or "") for stamp in latest.find("timestamp")))
    record.language()
    record.one("id", "id")
    record.add("revision-id", *record.take(latest.find("id")))
    record.add("contributor-id", *record.take(latest.find("contributor/id")))
    record.take(revisions[:-1], read=lambda _: "")
    return record.fields()


def jats_article(article: etree._Element) -> list[Field]:
    record, meta = Record(article), "front/article-meta"
    record.one("title", f"{meta}/title-group/article-title")
    record.joined("abstract", f"{meta}/abstract")
    record.joined("text", "body")
    record.date(f"{meta}/pub-date[@pub-type='epub']", f"{meta}/pub-date")
    names = filter(_is_author, record.find(f"{meta}//contrib/*[{{*}}surname]"))
    record.each_of("author", names, lambda name: _name(name, "given-names", "surname"))
    record.language()
    record.one("doi", f"{meta}/article-id[@pub-id-type='doi']")
    record.one("journal", "front/journal-meta//journal-title")
    record.each("reference", "back//ref")
    record.each("figure", "floats-group/*", "floats-wrap/*")
    return record.fields()


def _is_author(name: etree._Element) -> bool:
    """A contributor is one unless it, or else its group, states another role."""
    role = name.xpath("string(../@contrib-type)") or name.xpath("string(../../@content-type)")
    return str(role).lower() in ("", "author", "authors")


def tei_text(tei: etree._Element) -> list[Field]:
    record, file = Record(tei), "teiHeader/fileDesc"
    record.one("title", f"{file}/titleStmt/title[@type='main']", f"{file}/titleStmt/title")
    record.joined("text", "text")
    record.date(
        f"{file}/sourceDesc//bibl[@type='firstEdition']/date",
        "teiHeader/profileDesc/creation//date",
        ".//event[@type='print']",
        f"{file}/sourceDesc//date",
        f"{file}/publicationStmt/date",
    )
    record.each("author", f"{file}/titleStmt/author/persName", f"{file}/titleStmt/author")
    record.language()
    return record.fields()
