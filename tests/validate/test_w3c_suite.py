"""The W3C's SHACL test suite, through `docmill validate`."""

from collections import Counter

import pytest
from graphs import turtle
from projects import SHARED
from rdflib import RDF, SH, XSD, BNode, Graph, Literal, Namespace

from docmill.cli.main import main
from docmill.validate.rdf_input import base_of

SUITE = SHARED / "corpus/conformance/w3c-shacl"
MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
SHT = Namespace("http://www.w3.org/ns/shacl-test#")
CASES = [path for path in sorted(SUITE.rglob("*.ttl")) if b"sht:Validate" in path.read_bytes()]
UNSUPPORTED = {"shapesGraph-001.ttl"}  # an optional feature, which must then be refused
COMPARED = "focusNode value resultSeverity sourceShape sourceConstraintComponent".split()


def results(graph, report):
    """Blank nodes count as alike, except in paths."""

    def term(node):
        if isinstance(node, Literal) and node.datatype == XSD.string:
            return Literal(str(node))
        return "blank" if isinstance(node, BNode) else node

    def path(node):
        if not isinstance(node, BNode):
            return node
        if (node, RDF.first, None) in graph:
            return tuple(map(path, graph.items(node)))
        return frozenset((p, path(o)) for p, o in graph.predicate_objects(node))

    return Counter(
        (path(graph.value(own, SH.resultPath)), *(term(graph.value(own, SH[p])) for p in COMPARED))
        for own in graph.objects(report, SH.result)
    )


@pytest.mark.filterwarnings("ignore::pyshacl.errors.ShapeRecursionWarning")
@pytest.mark.parametrize("case", CASES, ids=lambda path: str(path.relative_to(SUITE)))
def test_case(case, capsys, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("rdflib.NORMALIZE_LITERALS", False)
        manifest = Graph().parse(case, publicID=base_of(case))
    [(entry, action)] = manifest.subject_objects(MF.action)
    data, shapes = (
        str(case.with_name(manifest.value(action, role).rpartition("/")[2]))
        for role in (SHT.dataGraph, SHT.shapesGraph)
    )
    code = main(["validate", data, "--shapes", shapes])
    output = capsys.readouterr()
    expected = manifest.value(entry, MF.result)
    if expected == SHT.Failure or case.name in UNSUPPORTED:
        assert (code, output.out) == (2, "")
        return
    assert code == (0 if manifest.value(expected, SH.conforms).value else 1), output.err
    report = turtle(output.out)
    [(root, verdict)] = report.subject_objects(SH.conforms)
    assert verdict == manifest.value(expected, SH.conforms)
    assert results(report, root) == results(manifest, expected)
