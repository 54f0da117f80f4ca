import json

import pytest
from stages import convert_bytes

TWO = [[("a", "é")], [("a", "2")]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('[{"a": "é"}, {"a": 2}]', "a.json"),
        ('{"n": 2, "data": {"items": [{"a": "é"}, {"a": 2}]}}', "a.JSON"),
        ('{"anything": [{"a": "é"}, {"a": 2}]}', "a.json"),
        ('{"a": "é"}\r\n\r\n{"a": 2}\r\n', "a.jsonl"),
        ('{"a": "é"}\n{\n"a": 2}', "a.json"),
        ('[{"a": "é"}, {"a": 2}]', "download"),
        ('[\n{"a": "é"},\n{"a": 2}]', "a.jsonl"),
    ],
)
def test_records(text, name, encoding):
    assert convert_bytes(text.encode(encoding), name).fields == TWO


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_fields_keep_their_values(name):
    text = '{"id": 12345678901234567890123, "p": 1.10, "t": ["x", "x"], "o": {"k": true, "n": null}, "g": [[1, 2.5]], "l": [{"k": "007"}]}'
    assert convert_bytes(text, name).fields == [
        [
            ("id", "12345678901234567890123"),
            ("p", "1.10"),
            ("t", "x"),
            ("t", "x"),
            ("o.k", "true"),
            ("g", "[[1,2.5]]"),
            ("l.k", "007"),
        ]
    ]


def test_an_object_with_a_small_list_is_one_document():
    [fields] = convert_bytes(
        '{"title": "A long enough title", "authors": [{"n": "A"}, {"n": "B"}]}', "a.json"
    ).fields
    assert len(fields) == 3


def test_records_names_the_array():
    text = '{"id": 1, "x": [{"b": 1}], "page": {"rows": [{"a": "é"}, {"a": 2}]}}'
    assert convert_bytes(text, "a.json", records="rows").fields == TWO
    assert convert_bytes(text, "a.json", records="page.rows").fields == TWO
    assert "no array 'row'" in convert_bytes(text, "a.json", records="row").reasons[0]


def test_a_bad_line_costs_only_itself():
    converted = convert_bytes('{"a": 1}\n\n{"a": \n{"a": "\\ud800"}', "a.jsonl")
    assert [document.url[-1] for document in converted.documents] == ["1", "3"]
    assert converted.reasons[0].startswith("line 3 is not usable JSON")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('[{"a": 1}, {"a": 2,}]', "not valid JSON"),
        ('[{"a": 1}', "not valid JSON"),
        ("[]", "no records"),
        ('{"a":' * 100_000, "nested more than 200"),
        ("[" * 100_000, "nested more than 200"),
    ],
    ids=lambda value: value[:20],
)
def test_rejections(text, reason):
    converted = convert_bytes(text, "a.json")
    assert converted.documents == [] and reason in converted.reasons[0]


def test_every_array_of_objects_is_kept_however_late_it_starts():
    text = json.dumps({"users": [{"u": [0] * 1000}] * 110, "posts": [{"p": "x"}]})
    converted = convert_bytes(text, "a.json")
    assert [document.first("array") for document in converted.documents] == ["users"] * 110 + [
        "posts"
    ]
    assert converted.account.record_rules == {"JSON array: users, posts": 1}


@pytest.mark.parametrize(
    "outside",
    [
        {"order_no": 17},
        {"customer": {"name": "Ann Lee"}, "note": "Deliver after five"},
        {"text": "x"},
    ],
)
def test_an_object_with_content_of_its_own_is_one_document(outside):
    text = json.dumps({**outside, "items": [{"sku": "green-tea-100"}, {"sku": "black-tea-250"}]})
    [fields] = convert_bytes(text, "a.json").fields
    assert len(fields) == len(outside) + 2


def test_what_lies_around_the_records_is_named():
    text = json.dumps({"status": "ok", "links": [{"to": "2"}], "data": [{"a": "é"}, {"a": 2}]})
    converted = convert_bytes(text, "a.json")
    assert converted.fields == TWO
    assert list(converted.account.record_rules) == ["JSON array: data", "left out: status, links"]


def test_records_takes_every_array_of_that_name():
    text = '{"x": {"items": [{"a": "é"}]}, "y": {"items": [{"a": 2}]}}'
    assert convert_bytes(text, "a.json", records="items").fields == TWO
    assert convert_bytes(text, "a.json", records="y.items").fields == TWO[1:]
