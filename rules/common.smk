# The functions through which rules reach the settings.

import atexit
import gc
import sys
import time
from operator import attrgetter
from pathlib import Path

HOME = Path(str(workflow.current_basedir)).parent
# A checkout runs its own package, installed or not. Scripts inherit this path.
sys.path.insert(0, str(HOME))

from docmill.errors import DocmillError
from docmill.isolation import waiting_room
from docmill.workflow.config_file import read_config
from docmill.workflow.fingerprints import library_versions
from docmill.workflow.outcome import Outcome
from docmill.workflow.preparation import prepare
from docmill.workflow.scheduler import is_local, lift_usual_rate_limit

STARTED = time.time()
atexit.register(gc.freeze)  # spares every run a last full collection
BRINGS_DATASETS = "datasets" in config or "input" in config or bool(workflow.overwrite_configfiles)
IS_EXAMPLE = not BRINGS_DATASETS and not Path("config.yaml").exists()


def needs_config_file():
    return not BRINGS_DATASETS


def config_file():
    if IS_EXAMPLE and not (HOME / "config.yaml").exists():  # a wheel has no example
        refuse("This folder has no config.yaml. Name your documents, or run `docmill init`.")
    return well_formed(HOME / "config.yaml" if IS_EXAMPLE else Path("config.yaml"))


def well_formed(path):
    """Snakemake names no line for a syntax error, and takes a repeated key without a word."""
    try:
        read_config(path)
    except DocmillError as error:
        refuse(error)
    return path


def results():
    return Path(workflow.pathvars.apply("<results>"))


def refuse(error):
    """End with the message alone: a traceback would bury it."""
    sys.exit(f"docmill: {error}")


def prepare_datasets():
    for path in workflow.overwrite_configfiles:
        well_formed(Path(path))
    try:
        return prepare(config, HOME if IS_EXAMPLE else Path(), results())
    except DocmillError as error:
        refuse(error)


def of_dataset(path):
    """A function that gives a rule an attribute of its dataset, such as 'settings.base_iri'."""
    return lambda wildcards: attrgetter(path)(DATASETS[wildcards.dataset])


def show(lines):
    for line in lines:
        print(line, file=sys.stderr)
