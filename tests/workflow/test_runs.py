import re
import subprocess
import sys

import pytest
from graphs import findings, quads, turtle
from projects import fields_of, records
from rdflib import SH
from stylesheets import one_field

SHAPES = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <http://schema.org/> .\n"


def test_the_example_runs_from_any_folder(project, model):
    run = project.run()
    assert "Does not conform, with 1 violation" in run.output
    complaints, news = project.summary("complaints"), project.summary("news")
    assert (complaints["documents"], complaints["conforms"], complaints["violations"]) == (
        3,
        False,
        1,
    )
    assert (news["documents"], news["conforms"], news["warnings"]) == (3, True, 0)
    report = turtle(project.result("shacl.ttl", "complaints").read_text())
    assert [str(value) for value in report.objects(None, SH.value)] == ["last Tuesday"]
    for dataset in ("complaints", "news"):
        graph = project.result("graph.nq", dataset)
        assert quads(graph) == quads(graph.with_suffix(".jsonld"))
        assert '/person/Mia_Roth> <http://schema.org/name> "Mia Roth" .' in graph.read_text()
    assert "Nothing to be done" in project.run().output


def test_input_alone_finds_the_marklogic_names_and_accounts_for_bad_files(project, shared, model):
    article = (shared / "seeds/marklogic-entity-enrichment.txt").read_text("utf-8")
    project.write("my {data}/race.xml", re.search("<doc>.*?</doc>", article, re.S)[0])
    for name, content in {"bad é.xml": "<a><b></a>", "empty.txt": "", "x.bin": "\0\1"}.items():
        project.write(f"my {{data}}/{name}", content)
    project.run("--config", "input=my {data}")
    [document] = project.documents("enriched", "default")
    people = [entity.text for entity in document.iterfind("entities/entity[@type='PERSON']")]
    assert people == ["Abbey D'Agostino", "Nikki Hamblin", "Hamblin", "Emma Coburn"]
    rejected = project.rejected("default")
    assert [(line["file"], line["stage"]) for line in rejected] == [
        (f"my {{data}}/{name}", "convert") for name in ("bad é.xml", "empty.txt", "x.bin")
    ]
    summary = project.summary("default")
    assert (summary["sources"], summary["rejected"], summary["conforms"]) == (4, 3, True)
    assert [path.name for path in (project.folder / "results").glob("[!.]*/")] == ["default"]


def test_equal_keys_join_across_files_in_source_order(project):
    for name, keys in {"b": "12", "a": "21", "c": "3"}.items():
        records = "".join(f"<d><id>{key}</id><from>{name}</from></d>" for key in keys)
        project.write(f"in/{name}.xml", f"<r>{records}</r>")
    config = project.write(
        "other.yaml", "{part_mb: 0.001, datasets: {d: {input: in, key: id, entities: false}}}"
    )
    assert project.run("--configfile", config).jobs["convert_part"] == 3
    joined = {
        d.get("url"): [v for name, v in fields_of(d) if name == "from"] for d in project.documents()
    }
    assert joined == {
        "file:///d/a.xml?key=2": ["a", "b"],
        "file:///d/a.xml?key=1": ["a", "b"],
        "file:///d/c.xml?key=3": ["c"],
    }


def test_a_mapping_reads_the_page(project):
    project.write("in/a.html", "<h1>Kites</h1><p class=price>9")
    project.write(
        "m.yml",
        """mappings: {page: {sources: [[__XHTML__~xpath, /]], s: __URL__,
        po: [[schema:price, "$(//p[@class='price'])"], [schema:name, $(//h2)]]}}""",
    )
    project.configure(mapping="m.yml")
    assert "nothing was checked" in project.run().output
    assert (
        project.result("graph.nq").read_text()
        == '<file:///d/a.html> <http://schema.org/price> "9" .\n'
    )
    summary = project.summary()
    assert (summary["conforms"], summary["unmatched_references"]) == (None, ["page: $(//h2)"])


@pytest.mark.parametrize(
    ("shape", "conforms"),
    [
        ("sh:targetClass s:CreativeWork ; sh:class s:Book", False),
        ("sh:targetClass s:Book ; sh:class s:Book", None),
        ("sh:targetClass s:CreativeWork ; sh:class s:Book ; sh:severity sh:Warning", True),
    ],
)
def test_on_violation_fail_keeps_the_findings(project, shape, conforms):
    project.write("in/a.txt", "Hello")
    project.write("s.ttl", f"{SHAPES}[] {shape} .")
    project.configure(shapes=["s.ttl"], on_violation="fail")
    for _ in range(2):
        run = project.run(succeeds=bool(conforms))
        assert ("on_violation is 'fail'" in run.output) != bool(conforms)
    assert project.summary()["conforms"] is conforms
    assert project.result("graph.jsonld").exists()
    assert findings(turtle(project.result("shacl.ttl").read_text()))[0] is (conforms is None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"shaps": []}, "Did you mean 'shapes'"),
        ({"mapping": "bad"}, "bad, line 1"),
        ({"shapes": "bad"}, "bad is not Turtle"),
        ({"converters": [{"xslt": "bad"}]}, "bad is not well-formed"),
        ({"entities": {"model": "gone/model"}}, "not a folder"),
        ({"input": "gone"}, "gone matches no file"),
    ],
)
def test_mistakes_stop_the_run_before_any_job(project, settings, message):
    project.write("in/a.txt", "Hello")
    project.write("bad", "{ nonsense")
    project.configure(**settings)
    run = project.run(succeeds=False)
    assert message in run.output
    assert "Traceback" not in run.output and not run.jobs


def test_a_dataset_that_stops_giving_documents_keeps_failing(project):
    project.write("in/a.xml", "<a>Hello</a>")
    project.configure()
    project.run()
    project.write("in/a.xml", "<a>")
    for _ in range(2):
        output = project.run(succeeds=False).output
        assert "gave no document" in output and "a.xml: it is not well-formed" in output


def test_benchmark_workload_gives_the_baseline_s_graph_and_violations(project, shared, model):
    for script, *arguments in (["make_corpus.py", "1000"], ["baseline.py", "--model", model]):
        command = [sys.executable, "-B", shared / "bench" / script, project.folder, *arguments]
        subprocess.run(command, check=True, capture_output=True)
    project.run()
    graph, baseline = project.result("graph.nq", "bench"), project.folder / "baseline"
    assert quads(graph) == quads(baseline / "graph.nt") == quads(graph.with_suffix(".jsonld"))
    ours, theirs = (
        findings(turtle((f / "shacl.ttl").read_text())) for f in (graph.parent, baseline)
    )
    assert ours == theirs
    assert ours[1].total() == project.summary("bench")["violations"] == 20


def test_real_pages_give_a_conforming_graph(project, shared, model):
    project.run("--config", f"input={shared}/corpus/html/**/*.html")
    summary = project.summary("default")
    assert (summary["documents"], summary["rejected"], summary["conforms"]) == (157, 0, True)
    graph = project.result("graph.nq", "default")
    assert quads(graph) == quads(graph.with_suffix(".jsonld"))
    for document in project.documents("enriched", "default"):
        fields = dict(fields_of(document))
        for entity in document.iterfind("entities/entity[@field='text']"):
            assert fields["text"][int(entity.get("start")) : int(entity.get("end"))] == entity.text


@pytest.mark.parametrize("version", ["1.0", "3.0"])
def test_one_large_file_is_divided_among_the_cores(project, tmp_path_factory, version):
    project.write("in/a.xml", records(range(1200), "Oslo " * 400))
    xslt = one_field("concat(ama:documentUrl(), ' ', //id)")
    project.write("s.xsl", xslt.replace('version="1.0"', f'version="{version}"'))
    project.configure(records="d", converters=[{"xslt": "s.xsl"}])
    project.run()
    [log] = project.result("logs/parts").iterdir()
    assert "Divided among 2 cores" in log.read_text() and project.summary()["documents"] == 1200

    alone = project.clean_copy(tmp_path_factory.mktemp("alone"), cores=1)
    assert project.listing() == alone.listing() and project.final_bytes() == alone.final_bytes()
    tried = project.docmill("try", "in/a.xml", "--stage", "axml").output
    assert tried.startswith(next(alone.result("axml").iterdir()).read_text())
