import sys

SPACY = """
import sys
from docmill.deferred_imports import deferring
with deferring("spacy.cli.info:info"):
    import spacy
assert "spacy.cli" not in sys.modules
assert spacy.info(silent=True)["spacy_version"] == spacy.__version__
"""
MORPH = """
import sys
import docmill.materialize.morph
assert "duckdb" not in sys.modules
from morph_kgc.data_source.data_file import get_file_data
assert get_file_data.__module__ == "morph_kgc.data_source.data_file"
"""


def test_a_deferred_part_is_not_loaded_and_still_works(project):
    for script in (SPACY, MORPH):
        project.execute([sys.executable, "-c", script])
