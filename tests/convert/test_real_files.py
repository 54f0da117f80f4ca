"""The counts come from the files, by other libraries than those that docmill reads them with."""

import bz2
import csv
import json
import re

import pytest
from stages import convert


def count(pattern):
    return lambda data: len(re.findall(pattern, data))


def lines_under_the_header(data):
    return len(list(csv.reader(data.decode().strip().splitlines()))) - 1


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("xml/feeds/*", count(rb"</item>|</entry>")),
        ("xml/pubmed/*", count(rb"</PubmedArticle>")),
        ("xml/marcxml/*", count(rb"</marc:record>")),
        ("xml/mediawiki/*table*", count(rb"</page>")),
        ("xml/oai-pmh/*", count(rb"</metadata>")),
        ("xml/dblp/*.xml", count(rb' key="')),
        ("xml/misc/*", lambda data: data.decode("utf-16").count("</country>")),
        ("xml/[jtu]*/*", lambda _: 1),
        ("csv/[acgu]*", lines_under_the_header),
        ("csv/se*", lines_under_the_header),
        ("csv/stanley*", lambda _: 3),
        ("json/[cp]*", lambda data: len(json.loads(data))),
        ("json/feed.json", lambda data: len(json.loads(data)["items"])),
        ("json/*.ndjson", lambda data: len(data.splitlines())),
        ("office/[dfhklms]*", lambda _: 1),
        ("text/*", lambda _: 1),
    ],
)
def test_counts(shared, files, expected):
    paths = sorted((shared / "corpus").glob(files))
    assert paths
    for path in paths:
        data = bz2.decompress(path.read_bytes()) if path.suffix == ".bz2" else path.read_bytes()
        assert len(convert(path).fields) == expected(data), path.name


@pytest.mark.parametrize("folder", ["feeds", "jats", "marcxml", "oai-pmh", "pubmed", "tei"])
def test_every_record_of_a_known_vocabulary_has_a_title(shared, folder):
    documents = convert(shared / "corpus/xml" / folder).documents
    assert all(document.first("title") for document in documents)
    assert sum(bool(document.first("date")) for document in documents) > 0.9 * len(documents)


def test_a_scan_is_rejected_as_such(shared):
    assert convert(shared / "corpus/office").reasons == [
        "the PDF has no text layer; run it through OCR first"
    ]
