import json

import rdflib
from rdflib.compare import isomorphic

MAPPING = """
prefixes: {s: "https://schema.org/", fn: "urn:fn#"}
mappings:
  order:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [a, s:Order]
      - [s:description, "$(content[@name='note'])", en~lang]
      - [s:keywords, "$(tokenize(content[@name='tags'], '/'))"]
      - [s:orderDate, "$(content[@name='day'])", xsd:date]
      - [s:orderedItem, __ID__#item]
      - p: s:customer
        o: {mapping: customer, condition: "equal($(content[@name='customer']), $(id))"}
  item:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__#item
    po: [[s:name, Kite], [s:isPartOf, __ID__]]
  customer:
    sources: [[customers.csv~csv]]
    s: http://shop/customer/$(id)
    po: [{p: s:name, o: {function: fn:shout(text = $(name))}}]
"""


def test_documents_join_a_file_and_every_export_holds_the_same_graph(project):
    note = "</script> & <!-- \t é"
    rows = [f"http://shop/order/{n},{n % 3},{note},a/b,2024-01-05\n" for n in range(9)]
    project.write("in/orders.csv", "iri,customer,note,tags,day\n" + "".join(rows) + "7,1,x,y,z\n")
    project.write("customers.csv", "id,name\n0,Al\n1,Bo\n2,Cy\n")
    project.write(
        "f.py", "@udf('urn:fn#shout', text='urn:fn#text')\ndef f(text): return text.upper()"
    )
    project.write("m.yml", MAPPING)
    settings = {"mapping": "m.yml", "functions": "f.py", "id": "iri"}
    project.configure(
        {"shard_mb": 0.001}, export=["turtle", "ntriples", "rdfxml", "pages"], **settings
    )
    assert project.run().jobs["materialize_shard"] > 1
    lines = project.result("graph.nq").read_text("utf-8")
    for n in range(9):
        assert (
            f"<http://shop/order/{n}> <https://schema.org/customer> <http://shop/customer/{n % 3}>"
            in lines
        )
    assert '<http://shop/customer/1> <https://schema.org/name> "BO"' in lines
    assert "absolute IRI, and holds '7'" in project.rejected()[0]["reason"]

    graph = rdflib.Graph().parse(data=lines, format="nt")
    for extension in ("ttl", "nt", "rdf"):
        assert isomorphic(rdflib.Graph().parse(project.result(f"graph.{extension}")), graph)
    pages, texts = (
        rdflib.Graph(),
        [own.read_text("utf-8") for own in sorted(project.result("pages").glob("*.jsonld"))],
    )
    for text in texts:
        assert "<" not in text
        pages.parse(data=text, format="json-ld")
    assert set(pages) == {triple for triple in graph if "customer" not in triple[0]}
    assert json.loads(texts[0])["orderedItem"]["name"] == "Kite"

    project.configure(**settings)
    project.run()
    assert project.result("graph.nq").read_text("utf-8") == lines
    assert not project.result("pages").exists()
    project.write("customers.csv", "id,name\n0,Di\n")
    jobs = project.run().jobs
    assert (jobs["materialize_files"], jobs["materialize_shard"]) == (1, 0)
    assert project.result("graph.nq").read_text("utf-8").count("/customer> ") == 3
