"""Whole runs: when the page and the provenance are written, and what they hold."""

import hashlib
import json
import re
import shutil
import zipfile

import projects
from lxml import html

from docmill import __version__


def page_of(project):
    return html.parse(project.folder / "results/report.html")


def headings(project):
    return [own.text_content() for own in page_of(project).iter("h1")]


def test_the_page_is_never_stale_and_is_not_rebuilt_for_nothing(
    project, tmp_path_factory, monkeypatch
):
    checkout = tmp_path_factory.mktemp("checkout")
    for name in ("docmill", "envs", "rules", "scripts", "profiles"):
        shutil.copytree(projects.HOME / name, checkout / name)
    shutil.copy(projects.HOME / "Snakefile", checkout)
    monkeypatch.setattr(projects, "HOME", checkout)
    monkeypatch.setenv("PYTHONPATH", str(checkout))

    source = project.write("in/a.txt", "First words")
    one = {"input": "in", "entities": False}
    project.configure({"datasets": {"d": one, "e": one}})
    project.run()
    assert headings(project) == ["d conforms", "e conforms"]
    assert "Nothing to be done" in project.run("--dry-run").output

    project.configure()
    assert set(project.run().jobs) == {"stamp_report_page", "write_report_page", "all"}
    assert headings(project) == ["d conforms"]

    source.write_text("Second words")
    project.run()
    assert page_of(project).xpath("//dd[.='Second words']")
    assert page_of(project).xpath("//td[contains(., $hash)]", hash=sha256(source))

    template = checkout / "docmill/report/page/templates/dataset.html"
    template.write_text(template.read_text().replace("</h1>", "!</h1>"))
    assert set(project.run().jobs) == {"stamp_report_page", "write_report_page", "all"}
    assert headings(project) == ["d conforms!"]


def test_a_failing_run_writes_the_page_first(project):
    project.write("in/a.txt", "Words")
    project.configure(shapes="Product", on_violation="fail")
    assert "on_violation is 'fail'" in project.run(cores=1, succeeds=False).output
    assert headings(project) == ["d was not checked"]
    (project.folder / "results/report.html").unlink()
    assert "write_report_page" in project.run("--dry-run", "results/.work/passed").output


def test_snakemake_s_own_report_includes_the_page(project):
    project.write("in/a.txt", "Words")
    project.configure()
    project.run()
    project.run("--report", "all.zip")
    with zipfile.ZipFile(project.folder / "all.zip") as archive:
        held = [archive.read(name) for name in archive.namelist()]
    assert (project.folder / "results/report.html").read_bytes() in held
    assert project.result("provenance.json").read_bytes() in held


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:20]


def test_provenance_names_every_file_and_no_secret(project, site, small_model):
    xsl = '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">%s</xsl:stylesheet>'
    template = (
        '<xsl:template match="/"><document><content name="v">1</content></document></xsl:template>'
    )
    files = [
        project.write("s.xsl", xsl % '<xsl:include href="i.xsl"/>'),
        project.write("i.xsl", xsl % template),
        project.write("s.ttl", "[] <http://www.w3.org/ns/shacl#targetNode> 1 ."),
    ]
    source = project.write("in/a.xml", "<a/>")
    site.pages["/a"] = "<title>A</title><p>Words."
    project.configure(
        input=["in", {"urls": [f"{site.url}/a", f"{site.url}/gone"]}],
        fetch={"credentials": {site.url: {"Authorization": "SITE_LOGIN"}}},
        converters=[{"xslt": "s.xsl", "params": {"api_key": "hunter2", "author": "Mia"}}],
        entities={"model": str(small_model)},
        shapes="s.ttl",
    )
    project.run(SITE_LOGIN="hunter2")
    text = project.result("provenance.json").read_text()
    assert "hunter2" not in text + (project.folder / "results/report.html").read_text()
    record = json.loads(text)
    assert record["docmill"] == __version__ and record["libraries"]["pyshacl"] == "0.31.0"
    assert record["models"][0]["version"] == "3.8.0"
    assert record["settings"]["convert"]["converters"][0]["params"]["author"] == "Mia"
    hashes = {own["path"].rpartition("/")[2]: own["hash"] for own in record["files"]}
    assert hashes.pop("default.yarrrml.yml")
    assert hashes == {path.name: sha256(path) for path in files}
    local, fetched = record["inputs"]
    assert (local["url"], local["hash"]) == ("file:///d/a.xml", sha256(source))
    assert fetched["url"] == f"{site.url}/a" and re.fullmatch("[0-9a-f]{20}", fetched["hash"])

    fetch, convert = (
        " ".join(own.text_content().split()) for own in page_of(project).xpath("//ol/li")[:2]
    )
    assert fetch == "Fetch 1 page from 2 URLs 0 filtered, 1 rejected"
    assert convert == "Convert 2 records from 2 inputs 0 filtered, 0 rejected"
