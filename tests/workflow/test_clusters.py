import os
import re
import subprocess

import pytest
from archives import tarred
from projects import HOME, records

SHARDS = {"shard_mb": 0.004}


def small_job(project, model):
    notes = [("a.xml", records(range(40), "Mia Roth in Köln").encode()), (".pad", bytes(2_000_000))]
    project.write("in/a.tar", tarred(notes))  # large enough to be divided
    project.configure(SHARDS, key="id", entities={"model": str(model)}, export="turtle")


def was_divided(project):
    [log] = project.result("logs/parts").iterdir()
    return "Divided among 2 cores" in log.read_text()


@pytest.mark.skipif(not os.environ.get("DOCMILL_TEST_SLURM"), reason="it needs `.ci/slurm start`")
def test_slurm_gives_the_bytes_of_a_local_run(project, tmp_path_factory, small_model):
    small_job(project, small_model)
    without_accounting = ["--slurm-status-command", "squeue", "--slurm-no-account"]
    eager = [
        "--slurm-init-seconds-before-status-checks",
        "2",
        "--seconds-between-status-checks",
        "1",
    ]
    options = ["--retries", "0", "--set-threads", "convert_part=2", *without_accounting, *eager]
    project.docmill("run", "--profile", "slurm", *options)
    assert was_divided(project)

    queue = ["squeue", "--noheader", "--states", "all", "--format", "%Z %T"]
    jobs = subprocess.run(queue, capture_output=True, text=True).stdout.splitlines()
    shards = len(list(project.result("enriched").iterdir()))
    # One for each shard, and conversion, planning, merging, JSON-LD, Turtle, validation, survey.
    assert shards > 1 and jobs.count(f"{project.folder} COMPLETED") == shards + 7
    assert (
        project.final_bytes() == project.clean_copy(tmp_path_factory.mktemp("local")).final_bytes()
    )


def test_another_scheduler_gets_each_job_s_needs_and_more_on_a_retry(
    project, tmp_path_factory, small_model
):
    small_job(project, small_model)
    qsub = project.write(
        "bin/qsub",
        '#!/bin/bash\necho "$@" >> submitted\nscript=${!#}\n'
        # The first job is lost, as if it had run out of memory.
        'if mkdir lost 2>/dev/null; then sed -i "s/ -m snakemake / -c exit\\\\\\\\(1\\\\\\\\) /" "$script"; fi\n'
        'bash "$script" >/dev/null 2>&1 &\necho $!\n',
    )
    qsub.chmod(0o755)
    options = [
        "--profile",
        HOME / "profiles/cluster-generic",
        "--jobs",
        "2",
        "--seconds-between-status-checks",
        "1",
    ]
    project.run(*options, PATH=f"{qsub.parent}:{os.environ['PATH']}")

    submitted = (project.folder / "submitted").read_text()
    needs = [
        tuple(map(int, own))
        for own in re.findall(r"ncpus=(\d+):mem=(\d+)mb -l walltime=0:(\d+):00", submitted)
    ]
    assert len(needs) == submitted.count("\n") and {cpus for cpus, _, _ in needs} == {1}
    assert needs[1] == (1, 2 * needs[0][1], 2 * needs[0][2])
    assert not was_divided(project)
    assert (
        project.final_bytes() == project.clean_copy(tmp_path_factory.mktemp("local")).final_bytes()
    )


def test_the_workflow_is_a_module_of_another(project):
    project.write("in/a.xml", records(range(3)))
    project.write(
        "Snakefile",
        f"""
module docmill:
    snakefile: "{HOME}/Snakefile"
    config: {{"datasets": {{"d": {{"input": "in", "entities": False}}}}}}
    pathvars:
        results="graphs"

use rule * from docmill as docmill_*

rule count:
    default_target: True
    input: "graphs/d/graph.nq", rules.docmill_all.input
    output: "count.txt"
    shell: "wc -l < {{input[0]}} > {{output}}"
""",
    )
    command = [*project.command()[:3], "--cores", "2"]
    project.execute(command)
    before = int((project.folder / "count.txt").read_text())
    assert before > 0 and (project.folder / "graphs/d/summary.json").exists()
    project.write("in/a.xml", records(range(6)))
    project.execute(command)
    assert int((project.folder / "count.txt").read_text()) == 2 * before
    assert not (project.folder / "results").exists()
