import pytest

from docmill.cli.main import main

START = """@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix rml: <http://w3id.org/rml/> .
@prefix csvw: <http://www.w3.org/ns/csvw#> . @prefix ex: <http://e/> .
@prefix fnml: <http://semweb.mmlab.be/ns/fnml#> . @prefix fno: <https://w3id.org/function/ontology#> .
@prefix grel: <http://users.ugent.be/~bjdmeest/function/grel.ttl#> .
"""
TABLE = 'rml:source "t.csv"'


@pytest.fixture
def run(project, capsys):
    def run(term='rml:reference "a"', source=TABLE, more=""):
        project.write("t.csv", "a\nx\nNULL\n")
        project.write("d.xml", "<r xmlns='urn:n'><a>x</a></r>")
        text = f"""{START}ex:m rml:logicalSource [{source}]; rr:subject ex:s; ex:note "kept";
            rr:predicateObjectMap [rr:predicate ex:p; rr:objectMap [{term}]]. {more}"""
        code = main(["map", str(project.write("m.ttl", text))])
        out, err = capsys.readouterr()
        return err if code else [line.split()[2] for line in out.splitlines()]

    return run


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (
            {"term": 'rr:parentTriplesMap ex:m; rr:joincondition [rr:child "a"; rr:parent "a"]'},
            "mapping 'm': the property 'joincondition' cannot be used there. Did you mean 'joinCondition'",
        ),
        ({"term": 'rml:reference "a"; rr:dataType ex:t'}, "Did you mean 'datatype'"),
        ({"more": "ex:m rr:class ex:C."}, "'class' cannot be used there"),
        ({"more": "ex:n rml:logicalsource []; rr:subjectMap [rr:constant ex:s]."}, "logicalSource"),
        ({"source": 'rml:source [csvw:url "t.csv"; csvw:dialect [csvw:header false]]'}, "header"),
    ],
)
def test_no_property_is_ignored(run, parts, message):
    assert message in run(**parts)


@pytest.mark.parametrize(
    "source",
    [
        'rml:source [csvw:url "t.csv"; csvw:null "NULL"; csvw:dialect [csvw:header true]]',
        'rml:source [rml:path "t.csv"; rml:root rml:MappingDirectory; rml:null "NULL"; rml:encoding rml:UTF-8]',
    ],
)
def test_nulls(run, source):
    assert run(source=source) == ['"x"']


def test_a_source_s_namespaces(run):
    source = """rml:source "d.xml"; rml:iterator "/ex:r"; rml:referenceFormulation [
        a rml:XPathReferenceFormulation; rml:namespace [rml:namespacePrefix "ex"; rml:namespaceURL "urn:n"]]"""
    assert run('rml:reference "ex:a"', source) == ['"x"']


def test_a_function_value_is_no_triples_map(run):
    term = f"""fnml:functionValue [rml:logicalSource [{TABLE}]; rr:subjectMap [rr:termType rr:BlankNode];
        rr:predicateObjectMap [rr:predicate fno:executes; rr:object grel:toLowerCase],
        [rr:predicate grel:valueParameter; rr:objectMap [rml:reference "a"; rr:termType rr:Literal]]]"""
    assert run(term) == ['"null"', '"x"']
