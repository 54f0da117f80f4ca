"""The RML test cases and morph-kgc's function tests, through `docmill map`."""

import csv
import re
import shutil

import pytest
import rdflib
from projects import SHARED
from rdflib.compare import isomorphic

from docmill.cli.main import main

SUITE = SHARED / "corpus/conformance"
MAPPINGS = sorted(
    path
    for folder in ("rml-yarrrml", "rml-only", "morph-yarrrml")
    for path in (SUITE / folder).glob("*/mapping.*")
)


def graphs(data, syntax):
    dataset = rdflib.Dataset()
    dataset.parse(data=data, format=syntax, publicID="urn:default")
    named = {}
    for *triple, name in dataset.quads():
        is_default = name is None or str(name).startswith("urn:")
        named.setdefault(None if is_default else name, rdflib.Graph()).add(tuple(triple))
    return named


@pytest.mark.parametrize("mapping", MAPPINGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_case(mapping, tmp_path, monkeypatch, capsysbinary):
    # Some of morph-kgc's mappings name their files from the top of its repository.
    for folder in re.findall(r"test/[\w/-]+(?=/)", mapping.read_text()):
        shutil.copytree(
            mapping.parent, tmp_path / folder, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
        (tmp_path / folder).chmod(0o700)
    monkeypatch.chdir(tmp_path)
    code = main(["map", str(mapping)])
    output = capsysbinary.readouterr()
    with (SUITE / "INDEX.tsv").open() as lines:
        rows = [
            row for row in csv.DictReader(lines, delimiter="\t") if mapping.parent.name in str(row)
        ]
    if mapping.parent.name == "RMLTC0002c-XML":  # in XML, an absent element is no error
        assert (output.out, output.err) == (b"", b"Matched nothing: TriplesMap1: $(IDs)\n")
        return
    if any(row["error_expected"] == "true" for row in rows):
        assert (code, output.out) == (2, b"")
        return
    assert code == 0, output.err
    [expected_file] = mapping.parent.glob("*output.*")
    syntax = "nquads" if expected_file.suffix == ".nq" else "turtle"
    found, expected = graphs(output.out, "nquads"), graphs(expected_file.read_bytes(), syntax)
    if mapping.parent.name == "complex":  # its expected output lacks what `*` references give
        more = found[None] - expected[None]
        assert (
            sorted(p.rpartition("/")[2] for p in more.predicates()) == ["country"] + ["has_id"] * 7
        )
        found[None] -= more
    assert found.keys() == expected.keys()
    for name, graph in expected.items():
        assert isomorphic(found[name], graph), (
            sorted(found[name] - graph)[:4],
            sorted(graph - found[name])[:4],
        )
