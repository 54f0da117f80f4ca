"""What one job or run takes over from an earlier one."""

import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import psutil
from projects import SMALL, records

COUNTING = """
from docmill.plugins import Converter, Document, Field
calls = []
def count(*_):
    calls.append(1)
    return str(len(calls))
class Counting(Converter):
    def convert(self, resource):
        yield Document([Field("converted", count()), Field("text", resource.url * 200)])
"""
FUNCTIONS = """
calls = []
@udf(fun_id="urn:f:count", text="urn:f:text")
def count(text):
    calls.append(1)
    return str(len(calls))
"""
MAPPING = """
prefixes: {f: "urn:f:"}
mappings:
  document:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - p: f:mapped
        o: {function: f:count, parameters: [[f:text, "$(@url)"]]}
"""


def logs_of(project, rule):
    return [log.read_text() for log in project.result("logs").rglob(f"*.{rule}.log")]


def texts_read(project, jobs):
    """By the model, in the latest jobs."""
    logs = sorted(
        project.result("logs").rglob("*.enrich_shard.log"), key=lambda own: own.stat().st_mtime_ns
    )
    said = "".join(log.read_text() for log in logs[-jobs["enrich_shard"] :])
    return sum(map(int, re.findall(r"New to the model \S+ (\d+) of", said)))


def enriched(project):
    return {path.name: path.read_bytes() for path in project.result("enriched").iterdir()}


def test_jobs_share_workers_which_end_with_the_run(project, small_model):
    for number in range(6):
        project.write(f"in/{number}.xml", records(range(number * 60, number * 60 + 60)))
    project.configure(SMALL | {"shard_mb": 0.02}, entities={"model": str(small_model)})
    with tempfile.TemporaryDirectory() as temporary:
        project.run(cores=1, TMPDIR=temporary)
        assert not list(Path(temporary).glob("docmill-*"))
    for rule in ("convert_part", "enrich_shard", "materialize_shard"):
        said = "".join(logs_of(project, rule))
        assert "earlier job's worker" in said and "not succeeded" not in said
    places = (own.info["cwd"] for own in psutil.process_iter(["cwd"]))
    assert str(project.folder) not in places


def test_users_code_starts_anew_in_each_job(project):
    for number in range(6):
        project.write(f"in/{number}.txt", str(number) * 4000)
    project.write("counting.py", COUNTING)
    project.write("functions.py", FUNCTIONS)
    project.write("m.yml", MAPPING)
    project.configure(
        SMALL,
        converters=[{"plugin": "counting.py:Counting", "type_in": "text/plain"}],
        enrich={"pair": [{"values": {"enriched": ["url", "counting.py:count"]}}]},
        mapping="m.yml",
        functions=["functions.py"],
    )
    jobs = project.run(cores=1).jobs
    assert jobs["convert_part"] == jobs["enrich_shard"] == 6
    fields = (own for document in project.documents("enriched") for own in document.iter("content"))
    counts = Counter((own.get("name"), own.text) for own in fields)
    assert counts["converted", "1"] == counts["enriched", "1"] == 6
    assert project.result("graph.nq").read_text().count('<urn:f:mapped> "1"') == 6


def test_the_model_reads_only_texts_that_have_changed(project, tmp_path_factory, small_model):
    def configure(shard_mb, **more):
        entities = {"model": str(small_model), "fields": ["text"], **more}
        project.configure({"shard_mb": shard_mb}, key="id", entities=entities)

    text = records(range(60), "Mia Roth in Oslo")
    project.write("in/a.xml", text)
    configure(0.008)
    assert texts_read(project, project.run().jobs) == 60

    text = text.replace("Note 7 from", "Acme Corporation wrote to").replace("Note 50 ", "Kiel: ")
    project.write("in/a.xml", text)
    assert texts_read(project, project.run().jobs) == 2
    configure(0.005)
    assert texts_read(project, project.run().jobs) == 0
    clean = project.clean_copy(tmp_path_factory.mktemp("clean"))
    assert enriched(project) == enriched(clean) and project.final_bytes() == clean.final_bytes()

    for path in project.result(".work/shards").glob("*.mentions"):
        path.write_bytes(path.read_bytes().replace(b"]]]", b"]]", 1)[:-9])
    configure(1)
    assert 0 < texts_read(project, project.run().jobs) < 20
    assert project.final_bytes() == clean.final_bytes()

    configure(0.005, engine="spacy")
    assert texts_read(project, project.run().jobs) == 60


def test_a_model_that_was_fetched_anew_reads_all_again(project, tmp_path_factory, small_model):
    cache = tmp_path_factory.mktemp("cache")
    copy = shutil.copytree(small_model, cache / "models" / small_model.name)
    project.write("in/a.xml", records(range(9)))
    project.configure(entities={"model": "en_core_web_sm", "fields": ["text"]})
    project.run(DOCMILL_CACHE=str(cache))
    (copy / "ner/model").touch()
    project.write("in/a.xml", records(range(10)))
    assert texts_read(project, project.run(DOCMILL_CACHE=str(cache)).jobs) == 10
