import os
import time

import pytest
from stages import convert

from docmill.convert import sources
from docmill.errors import DocmillError


@pytest.fixture
def find(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    for name in ("in/a/1.xml", "in/a/é #2.xml", "in/b/1.xml", "in/.hidden", "results/d/graph.nq"):
        project.write(name, "<r/>")
    folder = project.folder
    return lambda *inputs: sources.find_sources("d", inputs, folder / "results", folder / ".cache")


@pytest.mark.parametrize(
    ("inputs", "paths"),
    [
        (["in/b/1.xml"], ["1.xml"]),
        (["in"], ["a/1.xml", "a/%C3%A9%20%232.xml", "b/1.xml"]),
        (["in/*/1.xml"], ["a/1.xml", "b/1.xml"]),
        (["in/b*"], ["b/1.xml"]),
        (["in/b/**"], ["1.xml"]),
        (["in/a/1.xml", "in/b", "in/b/1.xml"], ["a/1.xml", "b/1.xml"]),
        (["."], ["in/a/1.xml", "in/a/%C3%A9%20%232.xml", "in/b/1.xml"]),
    ],
)
def test_urls_start_at_the_deepest_common_folder(find, inputs, paths):
    assert {source.url for source in find(*inputs)} == {f"file:///d/{path}" for path in paths}


def test_an_input_that_matches_nothing_stops_the_run(find):
    with pytest.raises(DocmillError, match=r"in/\*.html matches no file"):
        find("in", "in/*.html")


def test_an_edit_is_seen_though_size_and_mtime_stay(find, project, monkeypatch):
    monkeypatch.setattr(sources, "_SETTLED_AFTER_NS", 0)
    [before] = find("in/b")
    status = os.stat(before.path)
    time.sleep(0.02)  # the file system's clock must tick
    project.write("in/b/1.xml", "<x/>")
    os.utime(before.path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert find("in/b")[0].digest != before.digest


def test_broken_links_and_pipes_are_rejected_and_loops_end(project):
    folder = project.write("in/a.txt", "Fine").parent
    (folder / "gone.txt").symlink_to("nowhere")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.txt")
    converted = convert(folder)
    assert len(converted.documents) == 1
    assert converted.reasons == [
        "it cannot be read: No such file or directory",
        "it is not a regular file or a readable folder",
    ]


def test_an_accent_stored_apart_gives_the_same_url_and_key(project):
    path = project.write("in/e\u0301.csv", "id,x\ne\u0301,1\né,2")
    urls = [document.url for document in convert(path.parent, key="id").documents]
    assert urls == ["file:///d/%C3%A9.csv?key=%C3%A9"] * 2
