# The functions through which rules name their stamps.

from types import SimpleNamespace

from docmill.workflow.fingerprints import page_fingerprint
from docmill.workflow.preparation import STEPS


def stamp_of(dataset, step):
    try:
        fingerprint = DATASETS[dataset].fingerprint(step)
    except DocmillError as error:
        refuse(error)
    return expand(
        rules.stamp_step.output.stamp, dataset=dataset, step=step, fingerprint=fingerprint
    )


def stamp(step):
    return lambda wildcards: stamp_of(wildcards.dataset, step)


def every_stamp(_):
    return [
        path for dataset in DATASETS for path in dataset_stamps(SimpleNamespace(dataset=dataset))
    ]


def conclusions(wildcards):
    own = [
        Path(wildcards.dataset, name)
        for name in ("summary.json", ".work/store")
        if wildcards.get("dataset")
    ]
    return [results() / path for path in (*own, "report.html")]


def dataset_stamps(wildcards):
    return [path for step in STEPS for path in stamp_of(wildcards.dataset, step)]


def page_stamp():
    return expand(rules.stamp_report_page.output.stamp, fingerprint=page_fingerprint(DATASETS))
