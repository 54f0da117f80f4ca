import pytest

from docmill import plans
from docmill.drafts import drafting


def test_outputs_appear_at_the_end_without_what_a_killed_job_left(project):
    project.write(".draft.pages/old.json", "{}")
    with drafting({name: project.folder / name for name in ("pages", "graph")}) as output:
        output.graph.write_text("whole")
        output.pages.mkdir()
        assert not (project.folder / "graph").exists()
    assert sorted(path.name for path in project.folder.rglob("*")) == ["graph", "pages"]
    assert (project.folder / "graph").read_text() == "whole"


def test_a_job_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match="full"), drafting({"graph": tmp_path / "graph"}) as output:
        output.graph.write_text("half")
        raise OSError("The disk is full.")
    assert not list(tmp_path.iterdir())


def test_the_draft_of_a_shard_that_is_no_longer_planned_is_removed(project):
    current, former = (project.write(f".draft.{digit * 20}.xml", "half") for digit in "12")
    plans.remove_all_but({"1" * 20}, [project.folder])
    assert current.exists() and not former.exists()
