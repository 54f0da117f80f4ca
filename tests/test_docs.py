"""The manual's examples, taken from its Markdown so that the two cannot drift apart.

In a walk-through, a block whose introduction ends in "`NAME`:" is a file, an `sh` block is run, and a
`text` block holds lines of what that printed, with "…" for anything. Other pages' shell examples
name hosts and clusters, so they are never run.
"""

import json
import os
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from lxml import etree
from projects import HOME, Project, fields_of
from web_archives import capture, page

from docmill.materialize.checks import check
from docmill.materialize.reading import read_mapping
from docmill.workflow.config import load_datasets

PAGES = [HOME / "README.md", HOME / "CHANGELOG.md", *sorted((HOME / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


class Block(NamedTuple):
    page: str
    line: int
    section: str
    file: str | None
    language: str
    text: str


def blocks_of(path):
    markdown = path.read_text("utf-8")
    for found in FENCED.finditer(markdown):
        before = markdown[: found.start()]
        section = ["", *re.findall(r"^## (.*)", before, re.M)][-1]
        file = re.search(r"`([\w/.-]+\.\w+)`:\s*\Z", before)
        yield Block(path.name, before.count("\n") + 1, section, file and file[1], *found.groups())


BLOCKS = [block for path in PAGES for block in blocks_of(path)]


def blocks(**wanted):
    found = [b for b in BLOCKS if all(getattr(b, key) == value for key, value in wanted.items())]
    assert found, f"the manual has no block with {wanted}"
    return found


def each(examples):
    return pytest.mark.parametrize("block", examples, ids=lambda b: f"{b.page}:{b.line}")


def follow(steps, folder):
    """Do as a reader would, and return what the commands printed."""
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    printed = []
    for block in steps:
        where = f"{block.page}:{block.line}"
        if block.file:
            Project(folder).write(block.file, block.text)
        elif block.language == "sh":
            done = subprocess.run(
                ["bash", "-ec", f"exec 2>&1\n{block.text}\necho; pwd"],
                cwd=folder,
                env=environment,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, f"{where}\n{done.stdout}"
            output, _, last_folder = done.stdout.rstrip().rpartition("\n")
            printed.append(output)
            folder = Path(last_folder)
        else:
            assert block.language == "text", f"{where} is neither a file, a command nor output"
            lines = [re.escape(line.strip()) for line in block.text.splitlines()]
            in_order = r"[\s\S]*?".join(lines).replace("…", ".*")
            assert re.search(in_order, printed[-1]), f"{where}\n{printed[-1]}"
    return printed


def test_the_tutorial(tmp_path, model):
    clone = tmp_path / "docmill"
    clone.mkdir()
    (clone / "resources").symlink_to(HOME / "resources")
    project = Project(tmp_path / "first-graph")
    enriched = project.result("enriched", "default")

    searched = {}
    for section, steps in groupby(blocks(page="tutorial.md"), lambda block: block.section):
        if section != "Install":
            follow(steps, project.folder if searched else clone)
            searched[section] = {file.stat().st_mtime_ns for file in enriched.glob("*.xml")}
    assert searched["A first graph"] == searched["Your shapes"] != searched["A rerun"]

    findings = map(json.loads, project.result("findings.jsonl", "default").read_text().splitlines())
    assert {(f["severity"], f["path"], f["documents"][0]["file"]) for f in findings} == {
        ("Violation", "http://schema.org/headline", "files/question.txt"),
        ("Warning", "http://schema.org/mentions", "files/timetable.html"),
    }
    assert project.summary("default")["unmatched_references"] == []
    assert "timetable.html" in (project.folder / "results/report.html").read_text("utf-8")


def migrate(section, project):
    return follow(blocks(page="migrating.md", section=section), project.folder)


def test_coming_from_onewex(project):
    migrate("oneWEX", project)
    assert {d.get("group-id"): fields_of(d) for d in project.documents(dataset="default")} == {
        "17": [("title", "Box kite"), ("date", "2024-05-03")],
        "18": [("title", "Spare line"), ("date", "2024-05-04")],
    }


def test_coming_from_marklogic(project, model):
    migrate("MarkLogic's entity enrichment job", project)
    record = etree.parse(project.result("name-finder/letter.xml", "default"))
    assert record.xpath("/doc/nameFinder/name/text()") == ["Mia Roth", "Daniel Okafor"]


def test_coming_from_archivespark(project, model):
    bodies = {
        "a": '<p>Mia Roth met Daniel Okafor at the harbour.</p><a href="b#top">.</a><a href="c">.</a>',
        "b": '<p>Mia Roth wrote a letter.</p><a href="/c">.</a><a href="mailto:m@e.org">.</a>',
    }
    captures = [capture(f"http://e.org/{name}", page("News", bodies[name])) for name in bodies]
    project.write("crawl.warc.gz", b"".join(captures))
    [printed] = migrate("ArchiveSpark", project)
    assert re.findall(r"^(\S.*?)  +(\d+)$", printed, re.M) == [
        ("http://e.org/c", "2"),
        ("http://e.org/b", "1"),
        ("Mia Roth", "2"),
        ("Daniel Okafor", "1"),
    ]


def test_coming_from_wordlift(project):
    migrate("WordLift", project)
    [file] = project.result("pages", "default").glob("*.jsonld")
    assert json.loads(file.read_bytes())["author"]["name"] == "Mia Roth"
    summary = project.summary("default")
    assert summary["conforms"] is True and summary["focus_nodes"] > 0


def is_mapping(block):
    return bool(re.search(r"^mappings:", block.text, re.M))


@each([block for block in blocks(language="yaml") if not is_mapping(block)])
def test_a_configuration_is_valid(block, project):
    config = yaml.safe_load(block.text)
    if "datasets" not in config:
        config.setdefault("input", "data")
    for name in re.findall(r"[\w-]+\.(?:xsl|ttl|txt|csv|py|yarrrml\.yml)\b", block.text):
        project.write(name, "")
    datasets = load_datasets(config, project.folder)
    assert list(datasets) == list(config.get("datasets", ["default"]))


@each([block for block in blocks(language="yaml") if is_mapping(block)])
def test_a_mapping_is_valid(block, project):
    mapping = read_mapping(project.write("m.yml", block.text), "https://example.org/id/")
    check(mapping)
    names = [triples_map.name for triples_map in mapping.triples_maps]
    assert names == list(yaml.safe_load(block.text)["mappings"])


def run_plugin(code, project):
    project.write("paragraphs.py", code)
    project.write("a.txt", "One.\n\nTwo.")
    axml = project.docmill("try", "a.txt", "-c", "paragraphs.py:Paragraphs").output
    assert re.findall(r'name="text">(.*?)<', axml) == ["One.", "Two."]


def run_notebook(code, project):
    project.write("crawl.warc.gz", capture("http://e.org/a", page("A", '<a href="b">Go on</a>')))
    printed = project.execute([sys.executable, "-c", code]).output
    assert "http://e.org/a 2 ['http://e.org/b']" in printed


def run_enrichment_function(code, project):
    [settings] = blocks(page="functions.md", section="Your own functions", language="yaml")
    project.write("mine.py", code)
    project.write("in/a.html", page("A", "<h1>A box kite festival</h1>"))
    project.configure(**yaml.safe_load(settings.text))
    enriched = project.docmill("try", "in/a.html", "--stage", "enriched").output
    assert re.findall(r'name="long_words">(.*?)<', enriched) == ["kite", "festival"]


def run_mapping_function(code, project):
    project.write("own.py", code)
    project.write("people.csv", "name\nMia Roth\n")
    call = {"function": "fn:initials", "parameters": [["fn:name", "$(name)"]]}
    person = {"sources": [["people.csv~csv"]], "s": "fn:mia", "po": [{"p": "fn:p", "o": call}]}
    mapping = {"prefixes": {"fn": "http://example.org/fn#"}, "mappings": {"person": person}}
    project.write("m.yml", yaml.safe_dump(mapping))
    assert '"MR" .' in project.docmill("map", "m.yml", "--functions", "own.py").output


def run_module(code, project):
    project.write("Snakefile", code.replace("path/to/docmill", str(HOME)))
    project.write("data/a.txt", "Kites.")
    plan = project.execute([sys.executable, "-m", "snakemake", "--dry-run"]).output
    assert "graphs/notes/" in plan and "docmill_plan_parts" in plan


PYTHON_EXAMPLES = {
    ("converters.md", "Plugins"): run_plugin,
    ("functions.md", "In Python"): run_notebook,
    ("functions.md", "Your own functions"): run_enrichment_function,
    ("mapping.md", "Conditions, functions and joins"): run_mapping_function,
    ("clusters.md", "As a module"): run_module,
}


@each(blocks(language="python"))
def test_a_python_example_runs(block, project):
    assert (block.page, block.section) in PYTHON_EXAMPLES, "say here how to run the new example"
    PYTHON_EXAMPLES[block.page, block.section](block.text, project)


def prose_of(path):
    return FENCED.sub("", path.read_text("utf-8"))


def anchors_of(path):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(path), re.M)
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    repeats = [slugs[:place].count(slug) for place, slug in enumerate(slugs)]
    return {f"{slug}-{n}" if n else slug for slug, n in zip(slugs, repeats, strict=True)}


def resolves(link, source):
    target = source.parent / unquote(link.path) if link.path else source
    return target.exists() and (not link.fragment or link.fragment in anchors_of(target))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_relative_links_resolve(path):
    without_code = re.sub(r"`[^`\n]*`", "", prose_of(path))
    links = map(urlsplit, re.findall(r"\]\(([^)\s]+)", without_code))
    assert [link.geturl() for link in links if not link.scheme and not resolves(link, path)] == []
