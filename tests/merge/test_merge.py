import json
import tempfile
from pathlib import Path
from unittest.mock import patch

from graphs import quads
from hypothesis import given
from hypothesis import strategies as st

from docmill.accounts import GraphAccount
from docmill.merge import nquads
from docmill.merge.jsonld import write_jsonld

PREFIXES = {"ex": "http://e/", "geo": "http://geo/", "name": "http://n/", "http": "http://h/"}
iris = st.sampled_from(
    [
        "<http://e/a>",
        "<http://e/a/b>",
        "<http://e/>",
        "<http://e/é>",
        "<http://geo/x>",
        "<geo:1,2>",
        "<http://schema.org/name>",
        "<http://schema.org/text>",
        "<https://schema.org/text>",
        "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>",
    ]
)
literals = st.builds(
    lambda text, suffix: json.dumps(text, ensure_ascii=False) + suffix,
    st.text('a "\\\n\t<>@^. é\u2028\x01', max_size=6) | st.sampled_from(["007", "yes"]),
    st.sampled_from(["", "@en", "^^<http://www.w3.org/2001/XMLSchema#integer>", "^^<http://e/t>"]),
)
statements = st.builds(
    "{} {} {}{} .\n".format, iris, iris, iris | literals, st.just("") | iris.map(" {}".format)
)


@given(st.sets(statements, max_size=25))
def test_jsonld_is_the_same_graph_as_nquads(lines):
    with tempfile.TemporaryDirectory() as folder:
        graph, jsonld = Path(folder, "graph.nq"), Path(folder, "graph.jsonld")
        graph.write_bytes(b"".join(sorted(line.encode() for line in lines)))
        write_jsonld(graph, PREFIXES, jsonld)
        assert len(quads(graph)) == len(lines)
        assert quads(jsonld) == quads(graph)


def test_jsonld_is_compact(project):
    graph = project.write(
        "graph.nq", '<http://e/a> <http://e/p> "x" .\n<http://e/a> <http://schema.org/name> "y" .\n'
    )
    write_jsonld(graph, {"ex": "http://e/"}, project.folder / "out")
    written = json.loads((project.folder / "out").read_bytes())
    assert written["@graph"] == [{"@id": "http://e/a", "ex:p": "x", "name": "y"}]


def test_more_shards_than_may_be_open_at_once(project, monkeypatch):
    monkeypatch.setattr(nquads, "_OPEN_AT_ONCE", 3)
    shards = [project.write(f"{n}.nq", f"{n}\n{n + 1}\n") for n in range(8)]
    nquads.merge_graph(shards, [], project.folder / "graph", project.folder / "account")
    assert (project.folder / "graph").read_text().split() == list("012345678")
    assert GraphAccount.load(project.folder / "account").triples == 9


short_lines = st.lists(st.text("abc", max_size=3).map(lambda own: f"{own}\n".encode())).map(sorted)


@given(st.lists(short_lines, min_size=1, max_size=4), short_lines)
def test_merging_in_small_blocks_gives_each_line_once_and_in_order(files, more):
    with tempfile.TemporaryDirectory() as folder, patch.multiple(nquads, _BLOCK=5, _LINES=2):
        shards = [Path(folder, str(number)) for number in range(len(files))]
        for shard, lines in zip(shards, files, strict=True):
            shard.write_bytes(b"".join(lines))
        count = nquads.merge_lines(shards, Path(folder, "out"), more)
        expected = sorted(set(more).union(*files))
        assert Path(folder, "out").read_bytes() == b"".join(expected) and count == len(expected)
