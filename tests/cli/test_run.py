import json

import pytest
from projects import Project

from docmill.cli.main import main


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("new"))
    project.docmill("init")
    project.write("data/odd.json", json.dumps({"title": "=1+1", "text": "\x9b31m -"}))
    return project, project.docmill("run").output


def test_init_and_run_give_a_short_summary(started):
    project, output = started
    assert "default: 3 documents" in output and "Conforms." in output
    assert "jobid" not in output and "Report: results/report.html" in output
    assert project.docmill("run").output.startswith("Nothing to be done.\ndefault: 3 documents")
    assert "Nothing was written" in project.docmill("init", succeeds=False).output


def test_a_mistake_gives_one_message(project):
    project.write("odd: name/a.xml", "<broken")
    for arguments, code, message in [
        (["missing"], 2, "matches no file"),
        (["odd: name", "--bogus"], 2, "--bogus"),
        (["--cores", "1", "odd: name"], 1, "gave no document"),
        (["odd: name", "--config", "kye=id"], 2, "Did you mean 'key'"),
    ]:
        run = project.docmill("run", *arguments, succeeds=False)
        said = [line for line in run.output.splitlines() if "jobs done" not in line]
        assert run.code == code and message in run.output
        assert said[0].startswith("docmill: ") and len(said) <= 2


def query(project, capsys, *arguments):
    code = main(["query", "--results", str(project.folder / "results"), *arguments])
    printed = capsys.readouterr()
    return printed.err if code else printed.out


def test_query_gives_a_table_csv_and_json(started, capsys):
    project, _ = started
    names = "SELECT ?name ?date { [] a schema:CreativeWork ; schema:name ?name OPTIONAL { FILTER(false) } } ORDER BY ?name"
    assert query(project, capsys, names).splitlines()[2:] == ["=1+1", "A late ferry", "The reply"]
    assert query(project, capsys, names, "--format", "csv").splitlines()[:2] == [
        "name,date",
        "'=1+1,",
    ]
    dates = "SELECT ?date { [] schema:datePublished ?date } ORDER BY ?date"
    assert json.loads(query(project, capsys, dates, "--format", "json"))["results"]["bindings"][
        0
    ] == {
        "date": {
            "type": "literal",
            "value": "2024-03-02",
            "datatype": "http://www.w3.org/2001/XMLSchema#date",
        }
    }
    assert "\x9b" not in query(project, capsys, "SELECT * { ?s ?p ?o }")
    assert query(project, capsys, "ASK { [] schema:name 'Mia Roth' }") == "true\n"
    assert "line 2" in query(project, capsys, "SELECT *\n{ ?s nope:p ?o }")
    assert "Did you mean 'default'" in query(project, capsys, "ASK {}", "--dataset", "defualt")


def test_query_follows_the_graph_and_sees_named_graphs(project, capsys):
    graph = project.write("results/d/graph.nq", "<urn:a> <urn:b> <urn:c> .\n")
    count = ["SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", "--format", "csv"]
    assert query(project, capsys, *count).split() == ["n", "1"]
    graph.write_text("<urn:a> <urn:b> <urn:c> .\n<urn:a> <urn:b> <urn:d> <urn:g> .\n")
    assert query(project, capsys, *count).split() == ["n", "2"]
