import json
import random
from collections import Counter

import pytest

from docmill import entity_counts
from docmill.accounts import EnrichAccount, read_appendix
from docmill.document import Document, Entity
from docmill.report.census import take_census
from docmill.report.page.problems import read_left_out
from docmill.report.page.wording import percent
from docmill.report.redaction import without_secrets
from docmill.report.survey import top_entities


def test_top_entities_are_exact_even_for_one_that_leads_no_shard(tmp_path):
    chance, everyone, paths = random.Random(1), Counter(), []
    for shard in range(30):
        names = [f"Local\n{shard} {chance.randrange(900)}" for _ in range(3_000)] + ["Every One"]
        everyone.update(name.replace("\n", " ") for name in names)
        entities = [Entity("PERSON", n, "text", 0, 1, id="_".join(n.split())) for n in names]
        paths.append(tmp_path / str(shard))
        lines = entity_counts.to_lines([Document([], entities=entities)])
        EnrichAccount(documents=1).save(paths[-1], lines)
    people = top_entities(entity_counts.totals(map(read_appendix, paths)))["PERSON"]
    assert EnrichAccount.load(paths[0]).documents == 1
    assert people["distinct"] == len(everyone)
    assert people["top"][0] == {"name": "Every One", "mentions": 30, "documents": 30}
    assert [own["mentions"] for own in people["top"]] == [n for _, n in everyone.most_common(10)]
    assert all(everyone[own["name"]] == own["mentions"] for own in people["top"])


def test_a_node_counts_once_for_each_of_its_classes_and_properties():
    statements = [
        '<a> <p> "1"',
        '<a> <p> "2 3"',
        "<a> a <C>",
        "<a> a <C> <g>",
        "<a> a <D>",
        "<b> a <C>",
        "<c> <q> <a>",
    ]
    rdf_type = " <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> "
    census = take_census(
        sorted(f"{own.replace(' a ', rdf_type)} .\n".encode() for own in statements)
    )
    assert {own["iri"]: (own["nodes"], own["properties"]) for own in census["largest"]} == {
        "C": (2, [("p", 1)]),
        "D": (1, [("p", 1)]),
        "": (1, [("q", 1)]),
    }


def test_a_share_is_not_rounded_to_all_or_nothing():
    assert [percent(n, 1_000) for n in (0, 1, 500, 999, 1_000)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]


def test_rejections_that_differ_only_in_particulars_share_a_cause(tmp_path):
    reasons = [
        "the capture of 2019-08-15T00:44:03Z: it has a header and no rows",
        "it has a header and no rows",
        "it has no 'a' in line 12",
        "it has no 'b c' in line 1,300",
        "HTTP status 404",
        "HTTP status 500",
    ]
    path = tmp_path / "rejected.jsonl"
    path.write_text(
        "".join(json.dumps({"stage": "convert", "reason": own}) + "\n" for own in reasons)
    )
    assert [group.count for group in read_left_out(path).largest_first] == [2, 2, 1, 1]


@pytest.mark.parametrize(
    "settings",
    [
        {"params": {"password": "hunter2"}},
        {"params": {"Authorization": "hunter2"}},
        {"chains": {"field": [{"lookup": {"accessKey": "hunter2"}}]}},
        {"params": {"database": "postgres://me:hunter2@host/db"}},
        {"web": [{"value": "https://e/map.xml?page=2&token=hunter2"}]},
    ],
)
def test_secrets_are_hidden(settings):
    text = json.dumps(without_secrets(settings))
    assert "hunter2" not in text and "(hidden)" in text


def test_ordinary_settings_are_kept():
    settings = {"key": "id", "params": {"author": "Mia", "url": "https://e/a@b?page=2"}}
    assert without_secrets(settings) == settings
