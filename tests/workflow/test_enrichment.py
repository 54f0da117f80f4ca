import json
import random

from lxml import etree
from projects import fields_of
from web_archives import capture, page

LINKS = """
prefixes: {s: "https://schema.org/"}
mappings:
  link:
    sources: [[__DOCUMENT__~xpath, "/document/tuple[@name='links']"]]
    s: $(content[@name='url'])
    po:
      - [s:name, "$(content[@name='label'])"]
      - [s:isPartOf, "$(../@url)~iri"]
"""


def test_a_crawl_is_spread_over_jobs_enriched_filtered_mapped_and_exported(project):
    def crawled(number):
        links = f'<a href="n{number}">Next</a><a href="/">Home {number}</a>'
        padding = random.Random(number).randbytes(4000).hex()
        body = f"<h1>{'Keep' if number % 2 else 'Skip'} {number}</h1>{links}<!--{padding}-->"
        return capture(f"http://e.org/{number}/", page(number, body))

    project.write("in/crawl.warc", b"".join(map(crawled, range(12))))
    project.write("mine.py", "def share(text, of): return of // (int(text.split()[1]) - 1)")
    project.write("links.yml", LINKS)
    link = {"label": ["text"], "url": [{"attribute": "href"}, "absolute_url"]}
    project.configure(
        {"part_mb": 0.03},
        enrich={
            "heading": [{"first": "h1"}, "text"],
            "share": [{"field": "heading"}, {"mine.py:share": {"of": 100}}],
            "links": [{"all": "a"}, {"values": link}],
        },
        document_filter={"keep_if": {"heading": "^Keep"}},
        mapping="links.yml",
        export=["jsonl"],
    )
    assert project.run().jobs["convert_part"] > 1
    summary = project.summary()
    assert (summary["captures"], summary["documents"], summary["filtered"]) == (12, 6, 6)
    graph = project.result("graph.nq").read_text()
    assert '<http://e.org/3/n3> <https://schema.org/name> "Next"' in graph
    assert "<http://e.org/3/n3> <https://schema.org/isPartOf> <http://e.org/3/>" in graph

    [dropped] = map(json.loads, project.result("dropped.jsonl").read_bytes().splitlines())
    assert (dropped["source"], dropped["rule"]) == ("http://e.org/1/", "share")
    lines = list(map(json.loads, project.result("enriched.jsonl").read_bytes().splitlines()))
    [third] = (line for line in lines if line["record"]["url"] == "http://e.org/3/")
    assert len(lines) == 6
    assert third["payload"]["string"]["html"]["h1"] == {"text": "Keep 3"}
    assert third["document"]["fields"]["share"] == ["50"]

    project.write("mine.py", "def share(text, of): return 'changed'")
    assert "convert_part" not in project.run().jobs
    assert all(("share", "changed") in fields_of(own) for own in project.documents("enriched"))


def test_records_come_back_with_their_names_and_a_second_pass_changes_nothing(project, model):
    record = (
        '<!-- kept --><note xmlns="urn:n" id="1">\n  <?keep this?><to>Office</to>\n'
        "  <text>Then Mia Roth wrote to <b>John Smith</b> from Oslo.</text>\n</note>"
    )
    project.write("in/sub/a.xml", record)
    project.configure(entities=True, export=["name-finder"], converters=[{"plugin": "csv"}])
    project.run()
    assert project.summary()["messages"][0].startswith("Converter 1, csv, took no input")
    first = project.result("name-finder/sub/a.xml").read_bytes()
    root = etree.fromstring(first)
    assert root.xpath("nameFinder/name/text()") == ["Mia Roth", "John Smith"]
    root.remove(root[-1])
    assert etree.tostring(root.getroottree(), encoding="unicode") == record

    project.write("in/sub/a.xml", first.replace(b"<name>Mia Roth", b"<name>Stale Name"))
    project.run()
    assert project.result("name-finder/sub/a.xml").read_bytes() == first
