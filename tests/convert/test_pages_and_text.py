import json
import re
from collections import Counter

import pytest
from projects import HOME
from stages import convert, convert_bytes

SENTENCE = "Zoë met René in Köln – the café was “closed”, so they walked home along the river."


def test_page_fields():
    [fields] = convert(HOME / "resources/example/news/heating.html").fields
    text = dict(fields)["text"]
    assert "Siemens is fitting the pumps" in text
    assert "Timetable" not in text and "Cookie" not in text
    assert [field for field in fields if field[0] != "text"] == [
        ("title", "New heating pumps for the whole fleet"),
        ("date", "2024-04-02"),
        ("author", "Press Office"),
        ("language", "en"),
    ]


def test_a_page_with_no_title_or_text_is_still_a_document():
    assert convert_bytes("<html><body><img src='a.png'></body></html>", "a.html").fields == [[]]


def test_a_fragment_keeps_its_text():
    assert convert_bytes(f"<p>{SENTENCE}</p>", "a.html").fields == [[("text", SENTENCE)]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "windows-1252"])
@pytest.mark.parametrize(
    ("name", "form"), [("a.TXT", "{}\r\n"), ("a.htm", "<body><p>{}</p></body>")]
)
def test_encodings(encoding, name, form):
    assert convert_bytes(
        ("\ufeff" * encoding.endswith("be") + form.format(SENTENCE)).encode(encoding), name
    ).fields == [[("text", SENTENCE)]]


def test_deeply_nested_text_is_kept_or_the_page_is_refused():
    [fields] = convert_bytes("<p>Top</p>" + "<div>" * 400 + f"<p>{SENTENCE * 5}", "a.html").fields
    assert SENTENCE in dict(fields)["text"]
    assert "nested more than" in convert_bytes("<div>" * 100_000 + "x", "a.html").reasons[0]


def test_control_characters_become_spaces():
    assert convert_bytes("one\x0ctwo\r\n\0three", "a.txt").fields == [[("text", "one two\n three")]]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.xml", b"", "empty"),
        ("a.html", b"", "empty"),
        ("a.txt", b" \n", "empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "binary"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "unknown file type (.png, image/png)"),
    ],
)
def test_rejections_name_the_cause(name, data, reason):
    converted = convert_bytes(data, name)
    assert converted.documents == []
    assert reason in converted.reasons[0]


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ("<!-- c --><!DOCTYPE html><title>T</title>", "title"),
        ("<?xml version='1.0'?><r>T</r>", "body"),
    ],
)
def test_type_is_told_from_the_content_when_the_name_does_not_say(data, field):
    assert (field, "T") in convert_bytes(data, "download.aspx").fields[0]


def test_main_text_of_real_pages(shared):
    def shingles(text):
        words = re.findall(r"\w+", text)
        return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))

    truth = json.loads((shared / "corpus/html/ground-truth.json").read_bytes())
    scores = []
    for document in convert(shared / "corpus/html/aeb-*.html").documents:
        found = shingles(document.first("text"))
        expected = shingles(truth[document.url.removeprefix("file:///d/")]["articleBody"])
        scores.append(2 * (found & expected).total() / (found.total() + expected.total()))
    assert len(scores) == 69
    assert sum(scores) / len(scores) > 0.95
