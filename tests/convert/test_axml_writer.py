import io
import itertools

import pytest

from docmill import burst, document_xml
from docmill.convert.axml import AxmlWriter
from docmill.convert.resource import Resource
from docmill.document import Document, Field
from docmill.original_store import OriginalStore

FILE = Resource.of_bytes("urn:a", "a.csv", "text/csv", b"")


@pytest.fixture
def writing(tmp_path):
    axml, index = io.BytesIO(), io.BytesIO()
    with OriginalStore(tmp_path / "originals", "w") as store:
        yield AxmlWriter(axml, index, store), axml, index


def document(text):
    return Document([Field("body", text)], "urn:a", text)


def test_slow_documents_are_not_held(writing, monkeypatch):
    writer, _, index = writing
    monkeypatch.setattr(burst, "monotonic", itertools.count().__next__)
    written = []

    def documents():
        for text in "abc":
            yield document(text)
            written.append(index.getvalue().count(b"\n"))

    writer.write(FILE, documents())
    assert written == [1, 2, 3]


def test_held_documents_are_serialized_one_at_a_time(writing, monkeypatch):
    """Many may share one large text."""
    writer, _, index = writing
    monkeypatch.setattr(burst, "monotonic", lambda: 0)
    written, to_bytes = [], document_xml.to_bytes

    def watched(own):
        written.append(index.getvalue().count(b"\n"))
        return to_bytes(own)

    monkeypatch.setattr(document_xml, "to_bytes", watched)
    writer.write(FILE, map(document, "abc"))
    assert written == [0, 1, 2]


def test_the_held_documents_of_a_failed_file_do_not_pass_to_the_next(writing, monkeypatch):
    writer, axml, _ = writing
    monkeypatch.setattr(burst, "monotonic", lambda: 0)

    def failing():
        yield document("lost")
        raise ValueError

    with pytest.raises(ValueError):
        writer.write(FILE, failing())
    writer.write(FILE, [document("kept")])
    assert b"kept" in axml.getvalue() and b"lost" not in axml.getvalue()
