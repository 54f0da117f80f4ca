import os
import shutil

from projects import SMALL, records

from docmill.settings import DEFAULT_MAPPING

PER_SHARD = ("split_shard", "enrich_shard", "materialize_shard")


def test_work_follows_change_and_ends_as_a_clean_run_does(project, tmp_path_factory):
    first = project.write("in/a.xml", records(range(30)))
    second = project.write("in/b.xml", records(range(30, 60)))
    mapping = project.write("m.yml", DEFAULT_MAPPING.read_text())
    project.configure(SMALL, key="id", mapping="m.yml")
    assert project.run().jobs["enrich_shard"] > 3

    first.touch()
    assert "Nothing to be done" in project.run("--dry-run").output

    old_times = (second.stat().st_atime_ns, second.stat().st_mtime_ns)
    second.write_text(second.read_text().replace("45 from Oslo", "45 from Kiel"))
    os.utime(second, ns=old_times)
    jobs = project.run().jobs
    assert [jobs[rule] for rule in ("convert_part", *PER_SHARD)] == [1, 1, 1, 1]
    assert "Kiel" in project.result("graph.nq").read_text()

    first.write_text(records([99, *range(30)]))
    assert project.run().jobs["enrich_shard"] == 1

    mapping.write_text(mapping.read_text().replace("schema:text", "schema:articleBody"))
    jobs = project.run().jobs
    assert jobs["materialize_shard"] > 3 and not jobs["enrich_shard"]

    project.write("s.ttl", "[] <http://www.w3.org/ns/shacl#targetNode> 1 .")
    project.configure(SMALL, key="id", mapping="m.yml", shapes=["default", "s.ttl"])
    assert set(project.run().jobs) == {
        "stamp_step",
        "validate_graph",
        "summarize_dataset",
        "record_provenance",
        "write_report_page",
        "all",
    }

    second.unlink()
    project.run()
    clean = project.clean_copy(tmp_path_factory.mktemp("clean"))
    assert project.final_bytes() == clean.final_bytes()
    assert project.listing() == clean.listing()


def test_same_bytes_for_any_sharding_cores_and_locale(project, tmp_path_factory, small_model):
    project.write("in/a.xml", records(range(20), "Mia Roth in Köln"))
    project.write("in/b.xml", records(range(10, 30), "Roth"))
    settings = {"key": "id", "entities": {"model": str(small_model)}}
    project.configure(SMALL, **settings)
    assert project.run().jobs["enrich_shard"] > 1
    project.configure(**settings)
    whole = project.clean_copy(
        tmp_path_factory.mktemp("whole"), cores=1, LC_ALL="C", PYTHONUTF8="0"
    )
    assert project.summary()["entities"] > 30
    assert project.final_bytes() == whole.final_bytes()


def test_deleted_results_and_an_emptied_cache_are_made_again(project, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    project.write("in/a.txt", "Mia Roth wrote from Oslo.")
    project.configure(entities={"model": "en_core_web_sm"})
    project.run(DOCMILL_CACHE=str(cache))
    before = project.final_bytes()
    shutil.rmtree(cache)
    for stage in ("axml", "documents", "enriched"):
        shutil.rmtree(project.result(stage))
    assert project.run(DOCMILL_CACHE=str(cache)).jobs["fetch_model"] == 1
    assert project.final_bytes() == before


def test_changes_are_seen_without_snakemake_s_own_records(project):
    source = project.write("in/a.txt", "One")
    project.configure()
    project.run()
    for text in ("Two", "One"):
        shutil.rmtree(project.folder / ".snakemake")
        source.write_text(text)
        project.run("--rerun-triggers", "mtime")
        assert f'"{text}"' in project.result("graph.nq").read_text()
    source.write_text("Three")
    assert "Conforms" not in project.run("results/d/graph.nq").output


def test_a_changed_include_or_plugin_module_converts_again(project):
    xsl = 'version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"'
    template = '<xsl:template match="/"><document><content name="v">One</content></document></xsl:template>'
    project.write("s.xsl", f'<xsl:stylesheet {xsl}><xsl:include href="i.xsl"/></xsl:stylesheet>')
    included = project.write("i.xsl", f"<xsl:stylesheet {xsl}>{template}</xsl:stylesheet>")
    helper = project.write("words.py", "WORD = 'One'")
    project.write(
        "p.py",
        "import words\nfrom docmill.plugins import *\nclass P(Converter):\n"
        "    def convert(self, resource): yield Document([Field('w', words.WORD)])",
    )
    project.write("in/a.xml", "<a/>")
    project.write("in/b.bin", "b")
    project.configure(converters=[{"xslt": "s.xsl"}, {"plugin": "p.py:P"}])
    project.run()
    for count, path in enumerate((included, helper), 1):
        path.write_text(path.read_text().replace("One", "Other"))
        project.run()
        assert project.result("graph.nq").read_text().count('"Other"') == count


def test_the_scheduler_wakes_for_jobs_and_not_for_timers(project):
    project.write("in/a.xml", records(range(60)))
    project.configure(SMALL)
    usual = project.run("--verbose")
    limited = project.run("--verbose", "--forceall", "--max-jobs-per-timespan", "99/1s")
    rounds = [run.output.count("Ready jobs:") for run in (usual, limited)]
    assert rounds[0] <= usual.jobs.total() + 1 < rounds[1]
