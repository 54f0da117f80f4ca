import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import pyshacl
import pytest
from graphs import findings, turtle
from hypothesis import given, settings
from hypothesis import strategies as st

from docmill.accounts import ValidationAccount
from docmill.errors import DocmillError
from docmill.validate.graph import validate_graph
from docmill.validate.shapes_graph import check_shapes

XSD = "http://www.w3.org/2001/XMLSchema#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
PREFIXES = (
    f"@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <http://e/> . @prefix xsd: <{XSD}> .\n"
)


def validated(lines, shapes):
    with tempfile.TemporaryDirectory() as folder:
        graph, shapes_file, report, account = (Path(folder, name) for name in "gsra")
        graph.write_text("".join(f"{line} .\n" for line in sorted(lines)), "utf-8")
        shapes_file.write_text(PREFIXES + shapes, "utf-8")
        check_shapes([shapes_file])
        validate_graph(graph, [shapes_file], report, account)
        return report.read_text("utf-8"), ValidationAccount.load(account)


nodes = st.sampled_from([f"<http://e/n{n}>" for n in range(5)])
values = nodes | st.sampled_from(
    ['"a"', '"b"@en', '"c"@en', f'"1"^^<{XSD}integer>', f'"x"^^<{XSD}date>']
)
triples = st.one_of(
    st.builds("{} <http://e/{}> {}".format, nodes, st.sampled_from("pq"), values),
    st.builds(f"{{}} {TYPE} <http://e/{{}}>".format, nodes, st.sampled_from("AB")),
)
paths = st.sampled_from(
    [":p", ":q", "[ sh:inversePath :p ]", "( :p :q )", "[ sh:oneOrMorePath :p ]"]
)
simple = st.sampled_from(
    [
        "sh:class :A",
        "sh:nodeKind sh:IRI",
        "sh:datatype xsd:date",
        "sh:in ( :n0 :n1 'a' )",
        "sh:hasValue :n2",
        "sh:pattern '[ab]'",
        "sh:minLength 2 ; sh:severity sh:Warning",
        "sh:disjoint :q",
        "sh:closed true",
    ]
)
counts = st.sampled_from(["sh:minCount 1", "sh:maxCount 1", "sh:uniqueLang true", "sh:equals :q"])
constraints = st.recursive(
    simple,
    lambda inner: st.one_of(
        st.builds("sh:property [ sh:path {} ; {} ]".format, paths, inner | counts),
        st.builds(
            "sh:property [ sh:path :p ; sh:node [ {} ] ], [ sh:path :q ; {} ]".format, inner, counts
        ),
        st.builds("sh:node [ {} ]".format, inner),
        st.builds("sh:not [ {} ]".format, inner),
        st.builds("sh:or ( [ {} ] [ {} ] )".format, inner, inner),
        st.builds("sh:{} ( [ {} ] [ {} ] )".format, st.sampled_from(["and", "xone"]), inner, inner),
        st.builds(
            "sh:property [ sh:path :p ; sh:qualifiedValueShape [ {} ] ; sh:qualifiedMinCount 1 ]".format,
            inner,
        ),
    ),
    max_leaves=4,
)


def whole_copy(source, node, report, keepid):
    """pySHACL's own copy of a blank shape into the report stops ten levels down."""
    source.cbd(node, target_graph=report)
    return node


def assert_same_as_stock(lines, shapes):
    data = turtle("".join(f"{line} .\n" for line in lines))
    with patch("pyshacl.validator.clone_blank_node", whole_copy):
        _, expected, _ = pyshacl.validate(data, shacl_graph=turtle(PREFIXES + shapes))
    assert findings(turtle(validated(lines, shapes)[0])) == findings(expected)
    return findings(expected)


@settings(max_examples=150)
@given(st.sets(triples, min_size=8, max_size=25), constraints)
def test_same_results_as_stock_pyshacl(lines, constraint):
    assert_same_as_stock(
        lines, f":S a sh:NodeShape ; sh:targetClass :A ; sh:targetSubjectsOf :p ; {constraint} ."
    )


ways_back = st.sampled_from(
    [
        "sh:node :S",
        "sh:node :T",
        "sh:not :S",
        "sh:or ( :S [ sh:class :B ] )",
        "sh:qualifiedValueShape :T ; sh:qualifiedMinCount 1",
        "sh:property [ sh:path :q ; sh:node :S ]",
    ]
)


@pytest.mark.filterwarnings("ignore::pyshacl.errors.ShapeRecursionWarning")
@settings(max_examples=40)
@given(st.sets(triples, min_size=6, max_size=14), ways_back, ways_back, simple, counts)
def test_recursion_ends_where_stock_pyshacl_ends_it(lines, first, second, own, count):
    shapes = f""":S a sh:NodeShape ; sh:targetSubjectsOf :p ; {own} ; sh:property [ sh:path :p ; {first} ] .
      :T a sh:NodeShape ; sh:property [ sh:path :q ; {count} ; {second} ] ."""
    try:
        assert_same_as_stock(lines, shapes)
    except pyshacl.errors.ReportableRuntimeError:
        with pytest.raises(DocmillError, match="too deep"):
            validated(lines, shapes)


@pytest.mark.parametrize("constraint", ["sh:node :S", "sh:or ( :S [ sh:class :A ] )"])
def test_a_recursive_shape_is_set_up_as_often_for_many_nodes_as_for_few(constraint):
    shapes = f":S sh:targetSubjectsOf :p ; sh:property [ sh:path :p ; {constraint} ] ."

    def set_ups(size):
        lines = [f"<http://e/n{a}> <http://e/p> <http://e/n{b}>" for a in size for b in size]
        stock = pyshacl.Shape.validate
        with patch.object(pyshacl.Shape, "validate", autospec=True, side_effect=stock) as spy:
            assert validated(lines, shapes)[1].findings == []
        return spy.call_count

    assert set_ups(range(30)) == set_ups(range(2))


@pytest.mark.filterwarnings("ignore::pyshacl.errors.ShapeRecursionWarning")
@pytest.mark.parametrize(
    "constraint",
    [
        "sh:property [ sh:path :p ; sh:node :S ] , [ sh:path :q ; sh:minCount 1 ]",
        "sh:property [ sh:path :p ; sh:sparql [ sh:select 'SELECT $this { $this $PATH/<http://e/q> ?x }' ] ]",
        "sh:sparql [ sh:select 'SELECT $this ?value { $this ?any ?value FILTER isLiteral(?value) }' ]",
    ],
)
def test_recursive_and_sparql_shapes_equal_stock_pyshacl(constraint):
    ring = {f"<http://e/n{n}> <http://e/p> <http://e/n{(n + 1) % 3}>" for n in range(3)}
    lines = ring | {'<http://e/n0> <http://e/q> "a"'}
    conforms, _ = assert_same_as_stock(lines, f":S sh:targetSubjectsOf :p ; {constraint} .")
    assert not conforms


def test_counts_by_severity_over_the_union_of_graphs():
    lines = [
        f'<http://e/n> <http://e/p> "{n}"^^<{XSD}integer> <http://e/{g}>'
        for n in ("01", "1")
        for g in "gh"
    ]
    shapes = """:S sh:targetSubjectsOf :p ; sh:property [ sh:path :p ; sh:maxCount 1 ],
      [ sh:path :p ; sh:maxCount 2 ], [ sh:path :q ; sh:minCount 1 ; sh:severity sh:Warning ] ."""
    own = validated(lines, shapes)[1]
    assert (own.focus_nodes, own.violations, own.warnings, own.infos) == (1, 1, 1, 0)
    assert own.shapes == {"http://e/S": 1}


def test_the_report_s_bytes_do_not_depend_on_the_process(project):
    project.write("g", "".join(f'<http://e/n{n}> <http://e/p> "{n}" .\n' for n in range(5)))
    project.write(
        "s",
        PREFIXES
        + """[] sh:targetSubjectsOf :p ; sh:property [ sh:path [ sh:alternativePath ( :p :q ) ] ;
          sh:in ( :a :b :c :d ) ; sh:class :A, :B, :C ; sh:hasValue :a, :b, :c ;
          sh:node [ sh:minLength 3 ], [ sh:nodeKind sh:IRI ] ; sh:or ( [ sh:class :A ] [ sh:class :B ] ) ] .""",
    )
    code = (
        "from pathlib import Path as P; from docmill.validate.graph import validate_graph; "
        "validate_graph(P('g'), [P('s')], P('r'), P('a')); print(P('r').read_text())"
    )
    reports = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            cwd=project.folder,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "123"
    }
    assert len(reports) == 1
    assert b"not in list" in reports.pop()


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        (":S sh:targetClass", "is not Turtle"),
        (":S sh:property [ sh:path :p ; sh:mincount 1 ] .", "Did you mean 'minCount'"),
        (":S sh:property [ sh:path :p ; sh:minCount 'one' ] .", "cannot be used.*minCount"),
        (":S sh:property [ sh:path :p ; sh:pattern '(' ] .", "cannot be used.*pattern"),
        (":S sh:class :A ; sh:severity sh:violation .", "Did you mean 'Violation'"),
        (":S sh:targetClass :A ; sh:property [ sh:class :B ] .", r"\[ sh:class"),
        (
            ":S sh:targetClass :A ; sh:sparql [ sh:select 'SELECT $this { $this x:p 1 }' ] .",
            "prefix",
        ),
        (":S sh:target [ sh:select 'x' ] .", "sh:target is not supported"),
        (":S sh:targetNode :n ; sh:sparql [ sh:select 'SELECT $this {' ] .", "SPARQL"),
        (
            ":S sh:targetNode :n ; sh:sparql [ sh:select 'SELECT $this { $this ?p ?o MINUS { ?a ?b ?c } }' ] .",
            "MINUS",
        ),
    ],
)
def test_bad_shapes_are_not_a_verdict(project, shapes, message):
    with pytest.raises(DocmillError, match=message):
        check_shapes([project.write("s.ttl", PREFIXES + shapes)])


@pytest.mark.parametrize(
    ("text", "datatype", "constraint"),
    [
        ("NaN", "decimal", "sh:minInclusive 0"),
        ("NaN", "double", "sh:maxInclusive 1.5"),
        ("2024-01-05", "dateTime", "sh:datatype xsd:dateTime"),
        ("2024-01-05T10:00:00Z", "date", "sh:datatype xsd:date"),
        ("1_000", "integer", "sh:datatype xsd:integer"),
        ("1e3", "decimal", "sh:datatype xsd:decimal"),
    ],
)
def test_a_bad_value_is_one_violation(text, datatype, constraint):
    lines = [f'<http://e/n> <http://e/p> "{text}"^^<{XSD}{datatype}>']
    assert validated(lines, f":S sh:targetObjectsOf :p ; {constraint} .")[1].violations == 1


@pytest.mark.parametrize(("size", "levels"), [(3, 2), (60, 1)])
def test_details_under_a_recursive_shape_stay_within_bounds(size, levels):
    lines = [f"<urn:n{a}> <http://e/p> <urn:n{b}>" for a in range(size) for b in range(size)]
    shapes = (
        ":S sh:targetNode <urn:n0> ; "
        "sh:property [ sh:path :q ; sh:minCount 1 ] , [ sh:path :p ; sh:node :S ] ."
    )
    report, account = validated(lines, shapes)
    indents = {line.index("sh:") for line in report.splitlines() if "sh:detail" in line}
    assert len(indents) == levels and account.violations == size + 1
