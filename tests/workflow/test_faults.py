import json
import os
import random
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import psutil
import pytest
from projects import SMALL, fields_of, records

PLUGIN = """
import ctypes, time
from docmill.plugins import *

def act(text):
    if "hang" in text: time.sleep(1000)
    if "crash" in text: ctypes.string_at(0)
    if "devour" in text: bytearray(10**15)
    return text

class P(Converter):
    def convert(self, resource):
        yield Document([Field("text", act(resource.text()))])
"""
ENDLESS_FOR_ONE = """
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="d">
    <xsl:if test="id = 2"><xsl:call-template name="double"/></xsl:if>
    <document><content name="text"><xsl:value-of select="text"/></content></document>
  </xsl:template>
  <xsl:template name="double">
    <xsl:param name="n" select="60"/>
    <xsl:if test="$n">
      <xsl:call-template name="double"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>
      <xsl:call-template name="double"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>
    </xsl:if>
  </xsl:template>
</xsl:stylesheet>
"""


def test_inputs_that_hang_crash_or_devour_cost_only_themselves(project):
    project.write("p.py", PLUGIN)
    project.write("s.xsl", ENDLESS_FOR_ONE)
    for word in ("apple", "crash", "devour", "fig", "hang", "kiwi"):
        project.write(f"in/{word}.txt", word)
    with zipfile.ZipFile(project.folder / "in/more.zip", "w") as archive:
        for word in ("lime", "crash", "pear"):
            archive.writestr(f"{word}.txt", word)
    project.write("in/notes.xml", records([1, 2, 3]))
    converters = [{"plugin": "p.py:P", "type_in": "text/plain"}, {"xslt": "s.xsl"}]
    project.configure(converters=converters, records="d", max_seconds=3)
    project.run()

    texts = {dict(fields_of(own))["text"] for own in project.documents()}
    assert texts == {
        "apple",
        "fig",
        "kiwi",
        "lime",
        "pear",
        "Note 1 from Oslo.",
        "Note 3 from Oslo.",
    }
    reasons = {
        own["source"].removeprefix("file:///d/"): own["reason"] for own in project.rejected()
    }
    expected = {
        "crash.txt": "SIGSEGV",
        "more.zip!/crash.txt": "SIGSEGV",
        "devour.txt": "max_memory_mb",
        "hang.txt": "max_seconds: 3",
        "notes.xml?row=2": "max_seconds: 3",
    }
    assert reasons.keys() == expected.keys()
    assert all(cause in reasons[source] for source, cause in expected.items())


def test_a_function_that_hangs_costs_one_field(project):
    project.write("in/a.txt", "a" * 60 + "!")
    project.write("in/b.txt", "aaa")
    project.configure(enrich={"run": [{"field": "text"}, {"regex": "^(?:a+)+$"}]}, max_seconds=3)
    project.run()
    assert [dict(fields_of(own)).get("run") for own in project.documents("enriched")] == [
        None,
        "aaa",
    ]
    assert "max_seconds" in json.loads(project.result("dropped.jsonl").read_text())["reason"]


def test_a_mapping_s_function_that_crashes_costs_one_value(project):
    project.write("in/a.xml", records([1, 2, 3]))
    project.write(
        "f.py",
        "import os\n@udf(fun_id='urn:f', text='urn:text')\ndef f(text): return os.abort() if text == '2' else text",
    )
    project.write(
        "m.yml",
        "mappings:\n  m:\n    sources: [[__DOCUMENT__~xpath, /document]]\n    s: __ID__\n"
        "    po: [{p: 'http://x/p', o: {function: 'urn:f', parameters: [['urn:text', \"$(content[@name='id'])\"]]}}]",
    )
    project.configure(mapping="m.yml", functions="f.py")
    project.run()
    assert project.summary()["triples"] == 2
    assert "SIGABRT" in json.loads(project.result("dropped.jsonl").read_text())["reason"]


def test_max_rejected_fails_the_run_and_keeps_the_results(project):
    project.write("in/a.xml", records(range(9)))
    project.write("in/b.xml", "<broken")
    for allowed, succeeds in [(0, False), ("10%", True), (0.09, False), (1, True)]:
        project.configure(max_rejected=allowed)
        run = project.run(succeeds=succeeds)
        assert ("1 of 10 inputs were rejected" in run.output) != succeeds
        assert len(project.rejected()) == 1


def kill(process, rng):
    """All of the run's processes, or Snakemake and its jobs in one way or another."""
    with suppress(psutil.NoSuchProcess, ProcessLookupError):
        jobs = psutil.Process(process.pid).children(recursive=True)
        if jobs and rng.random() < 0.3:
            rng.choice(jobs).kill()
            process.wait()
        elif rng.random() < 0.2:
            os.killpg(process.pid, signal.SIGINT)
            process.wait()
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def test_a_run_killed_at_random_points_ends_as_a_clean_one(project, tmp_path_factory):
    rng, message = random.Random(7), ""
    project.write("in/b.xml", records(range(30, 60)))
    project.configure(SMALL, key="id")
    for round_ in range(24):
        if round_ % 3 == 0:
            word = rng.choice(["Oslo", "Kiel", "Bern"])
            project.write("in/a.xml", records(range(30), word))
        process = subprocess.Popen(
            project.command(), stderr=subprocess.PIPE, text=True, start_new_session=True
        )
        # Lines are counted, not seconds, so that the points spread alike on any machine.
        lines = (line for line in process.stderr if line.startswith(("Execute", "Finished")))
        if list(zip(range(rng.randint(1, 30)), lines, strict=False)):
            time.sleep(rng.random() / 3)
        kill(process, rng)
        process.stderr.close()
        if any(project.folder.glob(".snakemake/locks/*")):
            message = message or project.docmill("run", succeeds=False).output
            project.run("--unlock")
        if round_ % 6 == 5:
            project.run()
            clean = project.clean_copy(tmp_path_factory.mktemp("clean"))
            assert project.final_bytes() == clean.final_bytes()
            assert not project.rejected()
    assert "docmill run --unlock" in message


KILL_WHILE_WRITING = """
import os, re, signal, sys

def watch(event, arguments):
    if event == "open" and arguments[2] & os.O_TRUNC:
        if re.search(os.environ["FATAL_PATH"], str(arguments[0])):
            os.close(os.open(arguments[0], os.O_CREAT))
            os.killpg(0, signal.SIGKILL)

sys.addaudithook(watch)
"""


@pytest.mark.parametrize(
    "path",
    [
        r"\.account\.json",
        r"/documents/",
        r"\.enrich\.json",
        r"\.mapping\.json",
        r"/d/\S*graph\.jsonld",
    ],
)
def test_a_file_that_was_being_written_does_not_pass_for_whole(project, tmp_path_factory, path):
    project.write("in/a.xml", records(range(3)))
    project.configure()
    hook = project.write("hook/sitecustomize.py", KILL_WHILE_WRITING)
    environment = os.environ | {"PYTHONPATH": str(hook.parent), "FATAL_PATH": path}
    killed = subprocess.run(
        project.command(), env=environment, capture_output=True, start_new_session=True
    )
    assert killed.returncode == -signal.SIGKILL
    project.run("--unlock")
    project.run()
    assert project.final_bytes() == project.clean_copy(tmp_path_factory.mktemp("c")).final_bytes()
    assert not list(project.folder.rglob(".draft.*"))


@pytest.fixture
def small_disk(tmp_path):
    def resize(size):
        subprocess.run(["mount", "-o", f"remount,size={size}", tmp_path], check=True)

    if subprocess.run(["mount", "-t", "tmpfs", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("only root can mount a small disk")
    yield resize
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_fails_the_run_and_is_forgotten(project, small_disk, tmp_path_factory):
    project.write("in/a.xml", records(range(3000), "Oslo " * 40))
    project.write("in/b.txt", "Some text.")
    project.configure({"shard_mb": 0.7})
    for kilobytes in (1200, 2500, 4000, 6000, 8000):
        small_disk(f"{kilobytes}k")
        project.run(succeeds=False)
        assert not project.result("summary.json").exists()
        project.run("--unlock")
    small_disk("200m")
    project.run()
    assert not project.rejected()
    assert (
        project.final_bytes() == project.clean_copy(tmp_path_factory.mktemp("clean")).final_bytes()
    )


def test_a_failed_run_leaves_no_summary_that_calls_old_results_current(project):
    source = project.write("in/a.xml", records(range(3)))
    project.configure()
    project.run()
    source.write_text("<broken")
    assert "gave no document" in project.run(succeeds=False).output
    assert not project.result("summary.json").exists()
    assert not (project.folder / "results/report.html").exists()


def test_an_input_folder_does_not_feed_on_the_results_in_it(project, tmp_path_factory):
    project.write("a.txt", "One")
    project.write("snapshots/d/old.warc.gz", "not an input")
    (link := tmp_path_factory.mktemp("links") / "link").symlink_to(project.folder)
    project.run("--config", f"input={link}", "entities=False")
    assert project.summary("default")["sources"] == 1
    assert "Nothing to be done" in project.run("--config", f"input={link}", "entities=False").output


def test_clean_up_removes_only_what_docmill_wrote(project):
    project.write("in/a.txt", "One")
    mine = [
        project.write(f"results/d/{name}", "mine") for name in ("graph.nt", "pages/a", "axml/a.xml")
    ]
    project.configure(export="turtle")
    project.run()
    assert project.result("graph.ttl").exists()
    project.write("in/a.txt", "Two")
    project.configure()
    project.run()
    assert not project.result("graph.ttl").exists()
    assert all(path.read_text() == "mine" for path in mine)


def test_two_runs_fetch_one_model_at_once(tmp_path):
    code = "from docmill.enrich.entities import models; models.fetch('en_core_web_sm')"
    environment = os.environ | {"DOCMILL_CACHE": str(tmp_path)}
    both = [subprocess.Popen([sys.executable, "-c", code], env=environment) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    [folder] = (tmp_path / "models").iterdir()
    assert (folder / "ner/model").is_file()
