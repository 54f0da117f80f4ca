"""Whole runs: findings.jsonl, the summary, and `validate: documents`."""

import json

from graphs import findings, turtle
from web_archives import capture, page

MAPPING = """
prefixes: {e: "http://e/"}
mappings:
  order:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: http://e/order/$(content[@name='id'])
    po: [[a, e:Order], [e:buyer, "http://e/$(content[@name='buyer'])~iri"]]
  person:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: http://e/$(content[@name='buyer'])
    po: [[e:name, "$(content[@name='name'])"]]
  shop:
    sources: [[shops.csv~csv]]
    s: http://e/$(shop)
    po: [[a, e:Shop]]
"""
SHAPES = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <http://e/> .
:Buyer sh:targetObjectsOf :buyer ; sh:property [ sh:path :name ; sh:minCount 1 ; sh:minLength 2 ] .
:Shops sh:targetClass :Shop ; sh:property [ sh:path :name ; sh:minCount 1 ] .
:Idle sh:targetClass :Nothing ; sh:nodeKind sh:IRI .
"""
ORDERS = {"a": ("mia", "Mia"), "b": ("mia", ""), "c": ("mia", "M"), "d": ("tom", "")}


def places(project):
    lines = map(json.loads, project.result("findings.jsonl").read_bytes().splitlines())
    return sorted(
        (own["focus"], own["value"] or "", [d["file"].rpartition("/")[2] for d in own["documents"]])
        for own in lines
    )


def test_findings_of_the_graph_and_of_each_document(project):
    for key, (buyer, name) in ORDERS.items():
        order = {"id": key, "buyer": buyer, **({"name": name} if name else {})}
        project.write(f"in/{key}.json", json.dumps([order]))
    project.write("m.yml", MAPPING)
    project.write("s.ttl", SHAPES)
    project.write("shops.csv", "shop\nkiosk\n")
    settings = {"mapping": "m.yml", "shapes": "s.ttl"}
    project.configure(**settings)
    assert not project.run().jobs["validate_documents"]
    of_graph = [
        ("http://e/kiosk", "", ["shops.csv"]),
        ("http://e/mia", "M", ["c.json"]),
        ("http://e/tom", "", ["d.json"]),
    ]
    assert places(project) == of_graph
    summary = project.summary()
    assert summary["shapes"] == {"http://e/Buyer": 2, "http://e/Idle": 0, "http://e/Shops": 1}
    assert "checked nothing: http://e/Idle." in summary["messages"][0]

    def outcome():
        names = ("shacl.ttl", "findings.jsonl", "summary.json")
        return [project.result(name).read_bytes() for name in names]

    project.configure(validate="documents", **settings)
    assert project.run().jobs["validate_documents"] == 2
    assert places(project) == sorted([*of_graph, ("http://e/mia", "", ["b.json"])])
    assert findings(turtle(project.result("shacl.ttl").read_text()))[1].total() == 4
    of_one_shard = outcome()

    project.configure({"shard_mb": 0.00001}, validate="documents", **settings)
    assert project.run().jobs["validate_documents"] > 1
    assert outcome() == of_one_shard


def test_a_capture_leads_to_its_own_archive(project):
    for year, title in (("2020", "Long title"), ("2021", "No"), ("2022", "Longer title")):
        own = capture("http://e/?a=1", page(title), date=f"{year}-01-01T00:00:00Z")
        project.write(f"in/{year}.warc", own)
    project.write(
        "s.ttl",
        """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <http://schema.org/> .
        [] sh:targetSubjectsOf s:name ; sh:path s:name ; sh:minLength 3 .""",
    )
    project.configure(shapes="s.ttl")
    project.run()
    assert [own[1:] for own in places(project)] == [("No", ["2021.warc"])]
