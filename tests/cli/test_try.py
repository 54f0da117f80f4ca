import subprocess
import sys
from pathlib import Path

from lxml import etree
from projects import HOME, fields_of
from stylesheets import one_field


def docmill_try(folder, *arguments):
    command = [Path(sys.executable).with_name("docmill"), "try", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_file_after_each_stage_with_its_dataset_s_settings(model):
    done = docmill_try(HOME, "resources/example/complaints/2024.xml")
    assert done.returncode == 0
    stages = dict(part.split(" <==\n") for part in done.stdout.split("==> ")[1:])
    assert list(stages) == ["axml", "documents", "enriched", "graph", "shacl"]
    assert 'url="file:///complaints/2024.xml?row=1" group-id="C-101"' in stages["documents"]
    assert ">Mia Roth</entity>" in stages["enriched"]
    assert "schema.org/Message" in stages["graph"]
    assert "last Tuesday" in stages["shacl"]


def test_one_converter_with_parameters_writes_nothing(project):
    project.write("a.xml", "<r/>")
    project.write("s.xsl", one_field("concat($p, ama:log('seen'))", '<xsl:param name="p"/>'))
    done = docmill_try(project.folder, "a.xml", "--converter", "s.xsl", "p=a=b")
    assert fields_of(etree.fromstring(done.stdout.encode())[0][-1]) == [("v", "a=b")]
    assert "seen" in done.stderr
    assert sorted(path.name for path in project.folder.iterdir()) == ["a.xml", "s.xsl"]


def test_parameters_alone_go_to_the_built_in_converter(project):
    project.write("a.csv", "a\n" + "x\n" * 9)
    done = docmill_try(
        project.folder, "a.csv", "header=false", "--stage", "documents", "--limit", "4"
    )
    assert len(etree.fromstring(done.stdout.encode())) == 4
    assert "column 1" in done.stdout and "--limit 0" in done.stderr


def test_exit_codes_and_messages(project):
    project.write("a.xml", "<r>")
    for arguments, code, message in [
        (["a.xml"], 1, "a.xml: it is not well-formed"),
        (["gone.xml"], 2, "gone.xml is not a file"),
        (["a.xml", "-c", "gone.xsl"], 2, "gone.xsl was not found"),
        (["a.xml", "oops"], 2, "KEY=VALUE"),
    ]:
        done = docmill_try(project.folder, *arguments)
        assert (done.returncode, done.stdout) == (code, "")
        assert message in done.stderr and "Traceback" not in done.stderr


def test_the_graph_comes_with_what_the_mapping_missed_and_dropped(project):
    project.write("in/a.json", '{"title": "Kites", "size": "large"}')
    project.write(
        "m.yml",
        """
mappings:
  note:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [schema:name, "$(content[@name='title'])"]
      - [schema:text, "$(content[@name='txet'])"]
      - [schema:size, "$(content[@name='size'] cast as xs:integer)"]
""",
    )
    project.configure(mapping="m.yml")
    done = docmill_try(project.folder, "in/a.json", "--stage", "graph")
    assert done.returncode == 0 and '"Kites"' in done.stdout
    missed = [line for line in done.stderr.splitlines() if line.startswith("Matched nothing")]
    assert any("txet" in line for line in missed) and not any("title" in line for line in missed)
    assert "file:///d/a.json, note: " in done.stderr


def test_the_starter_mapping_names_a_person_who_is_only_mentioned_by_an_alias(project, model):
    project.docmill("init", "a.txt")
    project.write("a.txt", "The letter was signed by M. Roth last week.")
    project.write("names.csv", "name,iri,type\nMia Roth,urn:mia,PERSON\nM. Roth,urn:mia,PERSON\n")
    config = (project.folder / "config.yaml").read_text()
    project.write("config.yaml", config.replace("entities: true", "entities: {names: names.csv}"))
    graph = docmill_try(project.folder, "a.txt", "--stage", "graph").stdout
    assert '<urn:mia> <http://schema.org/name> "Mia Roth" .' in graph
    assert '"M. Roth"' not in graph


def test_a_function_finds_spacy_whole_after_docmill_has_imported_it(project, model):
    project.write("in/a.html", "<title>Mia Roth in Oslo</title><p>Some text.</p>")
    project.write(
        "mine.py", "def name(_):\n    import spacy\n    return spacy.cli.download.__name__"
    )
    title = [{"first": "title"}, "text"]
    chains = {"who": [*title, "entities"], "mine": [*title, "mine.py:name"]}
    project.configure(entities=True, enrich=chains)
    done = docmill_try(project.folder, "in/a.html", "--stage", "enriched")
    assert '<content name="mine">download</content>' in done.stdout
