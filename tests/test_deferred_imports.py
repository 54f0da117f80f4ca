import sys

import pytest

SPACY = """
from docmill.deferred_imports import deferring
with deferring("spacy.cli.info:info"):
    import spacy
print("spacy.cli" in sys.modules, spacy.info(silent=True)["spacy_version"] == spacy.__version__)
"""
MORPH = """
import docmill.materialize.morph
was_loaded = "duckdb" in sys.modules
from morph_kgc.data_source.data_file import get_file_data
print(was_loaded, get_file_data.__module__ == "morph_kgc.data_source.data_file")
"""


@pytest.mark.parametrize("script", [SPACY, MORPH], ids=["spacy", "morph-kgc"])
def test_a_deferred_part_is_not_loaded_and_still_works(project, script):
    run = project.execute([sys.executable, "-W", "ignore", "-c", f"import sys{script}"])
    assert run.output == "False True\n"
