import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmill.surt import surt


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("http://archive.org/web", "org,archive)/web"),
        ("HTTPS://www2.Example.org:443/a/../B/?z=1&a=2#top", "org,example)/b?a=2&z=1"),
        ("mailto:someone@example.org", "mailto:someone@example.org"),
    ],
)
def test_keys(url, key):
    assert surt(url) == key


def test_published_pairs(shared):
    with (shared / "corpus/surt.tsv").open(newline="") as lines:
        pairs = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert pairs
    assert [
        (p["url"], surt(p["url"]), p["surt"]) for p in pairs if surt(p["url"]) != p["surt"]
    ] == []


@given(st.text("ab./%2e?&=#é "))
def test_the_scheme_and_www_do_not_count(path):
    assert surt(f"https://www.example.org/{path}") == surt(f"http://example.org/{path}")
