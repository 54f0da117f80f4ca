import random

from hypothesis import given
from hypothesis import strategies as st

from docmill import batching, plans


def batches_of(keys, weights, limit):
    return batching.batches(list(map(batching.rank, keys)), weights, limit)


def runs(keys, limit=60):
    return {tuple(keys[batch]) for batch in batches_of(keys, [1] * len(keys), limit)}


@given(st.lists(st.integers(1, 50)), st.integers(1, 100))
def test_batches_cover_everything_in_order_within_the_limit(weights, limit):
    batches = batches_of(list(map(str, range(len(weights)))), weights, limit)
    assert [weight for batch in batches for weight in weights[batch]] == weights
    assert all(sum(weights[batch]) <= limit or len(weights[batch]) == 1 for batch in batches)


def test_no_batch_is_tiny():
    assert min(map(len, runs(list(map(str, range(5000)))))) >= 20


def test_an_insertion_seldom_disturbs_more_than_its_own_batch():
    keys, rng = list(map(str, range(3000))), random.Random(1)
    before = runs(keys, limit=600)
    places = [rng.randrange(len(keys)) for _ in range(100)]
    changed = [len(runs([*keys[:n], f"new{n}", *keys[n:]], 600) - before) for n in places]
    assert changed.count(1) >= 95


def test_clean_up_removes_only_superseded_batches(tmp_path):
    current, old = "a" * 20, "b" * 20
    plans.write(tmp_path / "plan", current, [])
    for name in (f"{current}.xml", f"{old}.xml", "notes.xml"):
        (tmp_path / name).touch()
    plans.remove_superseded(tmp_path / "plan", [tmp_path])
    assert {path.name for path in tmp_path.glob("*.xml")} == {f"{current}.xml", "notes.xml"}
