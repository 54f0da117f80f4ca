import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from projects import Project, records

from docmill.cli.main import main
from docmill.cli.run_command import paths_and_options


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


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", ["3"]),
        ("SELECT ?o FROM <urn:g> { ?s ?p ?o }", ["urn:c"]),
        ("SELECT ?g { GRAPH ?g { ?s ?p <urn:c> } } ORDER BY ?g", ["urn:g", "urn:h"]),
        ("SELECT ?g { ?s <urn:own> ?o GRAPH ?g { ?s <urn:named> ?n } }", ["urn:h"]),
    ],
)
def test_query_counts_a_triple_once_and_obeys_from(project, capsys, text, values):
    quads = [f"<urn:a> <urn:b> <urn:c> {graph} ." for graph in ("", "<urn:g>", "<urn:h>")]
    quads += ['_:x <urn:own> "1" .', '_:x <urn:named> "2" <urn:h> .']
    project.write("results/d/graph.nq", "\n".join(quads) + "\n")
    assert query(project, capsys, text, "--format", "csv").split()[1:] == values


def test_a_query_that_cannot_be_evaluated_gives_one_message(project, capsys):
    project.write("results/d/graph.nq", "<urn:a> <urn:b> <urn:c> .\n")
    for text in ("SELECT (<urn:f>(?o) AS ?x) { ?s ?p ?o }", "SELECT * { SERVICE ?x { ?s ?p ?o } }"):
        assert "docmill: The query failed: " in query(project, capsys, text)


@pytest.mark.parametrize("options", [[], ["--configfile", "config.yaml"]])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("input: in\nkey: a: b\n", "config.yaml, line 2: malformed YAML"),
        ("datasets:\n  d: {input: a}\n  d: {input: b}\n", "line 3: malformed YAML: the key 'd'"),
        ("", "config.yaml must hold keys"),
    ],
)
def test_a_malformed_config_file_is_named_with_its_line(project, text, message, options):
    project.write("config.yaml", text)
    run = project.docmill("run", *options, succeeds=False)
    [line] = run.output.splitlines()
    assert run.code == 2 and line.startswith("docmill: ") and message in line


def test_a_path_may_follow_an_option_that_takes_no_value():
    assert paths_and_options(["--verbose", "."]) == (["."], ["--verbose"])
    assert paths_and_options(["-d", "."]) == ([], ["-d", "."])


def test_the_summary_names_results_of_an_earlier_configuration(project):
    project.write("in/a.xml", records([1]))
    kept = project.write("results/old/summary.json", "{}")
    project.configure()
    assert "results/old is from an earlier configuration" in project.docmill("run").output
    assert kept.exists()


SLEEPER = """
import pathlib, time
from docmill.plugins import Converter

class Sleeper(Converter):
    def convert(self, resource):
        pathlib.Path("begun").touch()
        time.sleep(100)
"""


@pytest.mark.parametrize(
    ("send", "number"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)]
)
def test_a_signal_ends_the_jobs_and_frees_the_folder(project, send, number):
    project.write("in/a.txt", "a")
    project.write("sleeper.py", SLEEPER)
    project.configure(converters=[{"plugin": "sleeper.py:Sleeper"}])
    with subprocess.Popen(
        [sys.executable, "-m", "docmill", "run"],
        cwd=project.folder,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as run:
        while not (project.folder / "begun").exists():
            assert run.poll() is None
            time.sleep(0.1)
        send(run.pid, number)
        said = run.communicate(timeout=30)[1].splitlines()
    assert run.returncode == 128 + number
    assert [line for line in said if "jobs done" not in line] == [
        "docmill: Interrupted. Run again to go on from here."
    ]
    assert not list(project.folder.glob(".snakemake/locks/*"))


def test_query_takes_the_current_dataset_and_says_when_one_is_not(project, capsys):
    project.write("in/a.xml", records([1]))
    project.write("results/old/graph.nq", "<urn:a> <urn:b> <urn:c> .\n")
    project.configure()
    project.run()
    assert query(project, capsys, "ASK { <urn:a> ?p ?o }") == "false\n"
    assert main(["query", "ASK {}", "--dataset=old", f"--results={project.folder}/results"]) == 0
    assert "old is from an earlier configuration" in capsys.readouterr().err


TALKER = """
import time
from docmill.plugins import Converter, Document, Field

class Talker(Converter):
    def convert(self, resource):
        print("said by a plugin")
        time.sleep(3.5)
        print("said again")
        yield Document([Field("text", "a")])
"""


def test_on_a_terminal_the_clock_runs_and_printed_lines_stand_apart(project):
    project.write("in/a.txt", "a")
    project.write("talker.py", TALKER)
    project.configure(converters=[{"plugin": "talker.py:Talker"}])
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "docmill", "run"]
    shown = b""
    with subprocess.Popen(command, cwd=project.folder, stdout=terminal, stderr=terminal):
        os.close(terminal)
        with suppress(OSError):  # how a terminal says that all have closed it
            while block := os.read(screen, 1000):
                shown += block
    os.close(screen)
    while_silent = shown.partition(b"\x1b[Ksaid by a plugin\r\n")[2].partition(b"said again")[0]
    assert len(set(re.findall(rb"\d:\d\d", while_silent))) >= 2
