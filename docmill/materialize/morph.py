"""morph-kgc fills in templates and supplies the functions. All use of its internals is here."""

from ast import literal_eval
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from docmill.deferred_imports import deferring

with deferring(
    "morph_kgc.data_source.data_file:get_file_data",
    "morph_kgc.data_source.http_api:get_http_api_data",
    "morph_kgc.data_source.python_data:get_ram_data",
    "morph_kgc.mapping.mapping_parser:retrieve_mappings",
):
    import pandas
    from morph_kgc.config import Config
    from morph_kgc.constants import RML_IRI, RML_LITERAL, RML_TEMPLATE
    from morph_kgc.fnml import built_in_functions as built_ins
    from morph_kgc.materializer import _materialize_template

# Four of the functions pass their argument to eval(), which would run a document's text as code.
built_ins.eval = literal_eval
built_ins.print = lambda *_: None  # some print their arguments


@cache
def _config() -> Config:
    config = Config()
    config.complete_configuration_with_defaults()
    return config


def fill_iris(template: str, rows: Sequence[tuple[str, ...]]) -> list[str]:
    """Percent-encode each row's values into a template whose gaps are {0}, {1} and so on."""
    return [term[1:-1] for term in _fill(template, rows, RML_IRI)]


def fill_literals(rows: Sequence[tuple[str, ...]]) -> list[str]:
    """Join each row's values into a quoted literal.

    The datatype is left to the caller: morph-kgc would rewrite the values to suit it.
    """
    gaps = "".join(f"{{{index}}}" for index in range(len(rows[0]))) if rows else ""
    return _fill(gaps, rows, RML_LITERAL)


def _fill(template: str, rows: Sequence[tuple[str, ...]], term_type: str) -> list[str]:
    if not rows:
        return []
    table = pandas.DataFrame(rows, columns=list(map(str, range(len(rows[0])))), dtype=object)
    filled = _materialize_template(
        table, template, RML_TEMPLATE, _config(), "term", termtype=term_type
    )
    return list(filled["term"].tolist())


def built_in_functions() -> dict[str, tuple[Callable[..., Any], dict[str, str]]]:
    """By IRI: the function, and the IRI of each of its Python parameters."""
    return {
        iri: (entry["function"], entry["parameters"]) for iri, entry in built_ins.bif_dict.items()
    }
