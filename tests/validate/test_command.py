"""`docmill validate`, and the cases in which stock pySHACL gives the wrong verdict."""

import json
import socket

import pytest
from graphs import turtle
from rdflib import SH, Literal, URIRef

from docmill.cli.main import main

PREFIXES = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <http://e/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
NEEDS_Q = ":S sh:targetObjectsOf :p ; sh:property [ sh:path :q ; sh:minCount 2 ] ."


@pytest.fixture
def validate(project, capsys):
    def run(data, *shapes, name="data.ttl"):
        arguments = [project.write(name, PREFIXES + data if name == "data.ttl" else data)]
        for number, text in enumerate(shapes):
            arguments += ["--shapes", project.write(f"{number}.ttl", PREFIXES + text)]
        return main(["validate", *map(str, arguments)]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.nt", '<http://e/n> <http://e/p> _:x .\n_:x <http://e/q> "é\\t\\"" .\n'),
        ("a.nq", '<http://e/n> <http://e/p> _:x <http://e/g> .\n_:x <http://e/q> "é\t\\"" .\n'),
        ("a.ttl", "<http://e/n> <http://e/p> [ <http://e/q> 'é\\t\"' ] ."),
        ("a.jsonld", json.dumps({"@context": {"@vocab": "http://e/"}, "p": {"q": 'é\t"'}})),
        (
            "a.rdf",
            """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e/">
            <r:Description><p r:parseType="Resource"><q>é\t"</q></p></r:Description></r:RDF>""",
        ),
    ],
)
def test_every_syntax_with_a_blank_node(validate, name, data):
    code, out, _ = validate(data, NEEDS_Q, name=name)
    report = turtle(out)
    [focus] = report.objects(None, SH.focusNode)
    assert (code, report.value(focus, URIRef("http://e/q"))) == (1, Literal('é\t"'))
    assert validate(data, NEEDS_Q.replace("2", "1"), name=name)[0] == 0


RDF_XML = """<!DOCTYPE r:RDF [<!ENTITY e "http://e/">]>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e/">
<r:Description r:about="&e;n"><p>a<![CDATA[<b>]]>c<!-- note -->d</p></r:Description></r:RDF>"""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.nt", '<http://e/m> <http://e/p> "x" .\r<http://e/n> <http://e/p> "a<b>cd" .\r'),
        ("a.rdf", RDF_XML),
    ],
)
def test_no_part_of_a_file_is_passed_over(validate, name, data):
    shapes = ":S sh:targetNode :n ; sh:property [ sh:path :p ; sh:hasValue 'a<b>cd' ] ."
    assert validate(data, shapes, name=name)[0] == 0


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.rdf", RDF_XML.removesuffix("</r:RDF>"), "Premature end"),
        ("a.json", '{"@id": "http://e/a b", "http://e/p": 1}', "'http://e/a b' has a space"),
        ("a.json", '{"@type": ["Blog Posting"]}', "'Blog Posting' has a space"),
        ("a.json", '"text"', "neither an object nor a list"),
    ],
)
def test_data_that_would_be_read_in_part_is_not_checked(validate, name, data, message):
    code, _, error = validate(data, NEEDS_Q, name=name)
    assert (code, message in error) == (2, True)


def test_several_shapes_files_add_up(validate):
    _, out, _ = validate(":n :p :m .", NEEDS_Q, ":T sh:targetNode :n ; sh:class :A .")
    assert len(list(turtle(out).objects(None, SH.result))) == 2


@pytest.mark.parametrize(
    "context",
    [
        "other.json",
        ["other.json"],
        {"@import": "other.json"},
        {"p": {"@id": "http://e/p", "@context": "other.json"}},
    ],
)
def test_a_context_elsewhere_is_not_read(validate, project, context):
    other = project.write("other.json", '{"@context": {"p": "http://e/p"}}').as_uri()
    data = json.dumps({"@context": context, "p": 1}).replace("other.json", other)
    code, out, err = validate(data, NEEDS_Q, name="a.jsonld")
    assert (code, out) == (2, "") and "is not fetched" in err


def test_the_context_of_schema_org_needs_no_network(validate, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    data = json.dumps({"@context": "https://schema.org", "@type": "Event"})
    shapes = ":S sh:targetClass <http://schema.org/Event> ; sh:nodeKind sh:IRI ."
    assert validate(data, shapes, name="a.jsonld")[0] == 1


@pytest.mark.parametrize(
    ("name", "data", "shapes", "message"),
    [
        ("a.ttl", "<a> <b>", NEEDS_Q, "could not be read"),
        ("a.jsonld", "{", NEEDS_Q, "could not be read"),
        ("a.csv", "", NEEDS_Q, "names no syntax"),
        ("a.nt", "", ":S sh:targetNode", "is not Turtle"),
        ("a.nt", "", ":S sh:target [ sh:select 'x' ] .", "not supported"),
        ("a.nt", "", ":S sh:targetNode 1 ; sh:pattern 'a' ; sh:flags 'z' .", "no flag"),
        (
            "a.nt",
            "",
            ":S sh:targetNode 1 ; sh:sparql [ sh:select 'SELECT $this { MINUS { ?a ?b ?c } }' ] .",
            "MINUS",
        ),
    ],
)
def test_could_not_be_checked(validate, name, data, shapes, message):
    code, out, err = validate(data, shapes, name=name)
    assert (code, out) == (2, "") and message in err


@pytest.mark.parametrize(
    ("values", "constraint", "code"),
    [
        (":m", "sh:node [ sh:class :A ]", 1),
        ("'2024-01-05'^^xsd:dateTime", "sh:datatype xsd:dateTime", 1),
        ("'yes'^^xsd:boolean", "sh:datatype xsd:boolean", 1),
        ("'1'^^xsd:boolean", "sh:datatype xsd:boolean", 0),
        ("'01'^^xsd:integer, '1'^^xsd:integer", "sh:maxCount 1", 1),
        ("'a', 'a'^^xsd:string", "sh:maxCount 1 ; sh:in ( 'a'^^xsd:string )", 0),
        ("'a'@en, 'b'@en", "sh:uniqueLang '1'^^xsd:boolean", 0),
        ("'a'@en, 'b'@en", "sh:uniqueLang true", 1),
        ("'a'", "sh:minLength 2 ; sh:severity sh:Warning", 1),
        (r"'en\n'", "sh:pattern '^[a-z]{2}$'", 1),
        (r"'en\n'", "sh:pattern '^[a-z]{2}$' ; sh:flags 'm'", 0),
        ("'é'", r"sh:pattern '^\\p{L}$'", 0),
        ("'1'", r"sh:pattern '^\\p{L}$'", 1),
        ("'é'", r"sh:pattern '\\p{IsBasicLatin}'", 1),
        ("'e'", "sh:pattern '[a-z-[aeiou]]'", 1),
        ("'b'", "sh:pattern '^[a-z-[aeiou]]$'", 0),
        ("'$|'", "sh:pattern '^[$||]+$'", 0),
        (r"'a\nb'", "sh:pattern 'a.b'", 1),
        (r"'a\nb'", "sh:pattern 'A . B' ; sh:flags 'six'", 0),
        ("'ab'", "sh:pattern 'a.' ; sh:flags 'q'", 1),
    ],
)
def test_verdicts(validate, values, constraint, code):
    shapes = f":S sh:targetNode :n ; sh:property [ sh:path :p ; {constraint} ] ."
    assert validate(f":n :p {values} .", shapes)[0] == code


def test_a_misspelled_term_is_ignored_with_a_warning(validate):
    code, _, err = validate(":n :p :m .", NEEDS_Q.replace("minCount", "mincount"))
    assert code == 0 and "Did you mean 'minCount'" in err


def test_subclasses_count_only_in_the_data_and_an_idle_run_says_so(validate):
    shapes, hierarchy = ":S sh:targetClass :A ; sh:nodeKind sh:Literal .", ":B rdfs:subClassOf :A ."
    code, _, err = validate(":n a :B .", shapes + hierarchy)
    assert code == 0 and "targeted no node" in err
    assert validate(":n a :B ." + hierarchy, shapes)[::2] == (1, "")
