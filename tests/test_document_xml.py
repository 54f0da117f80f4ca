from hypothesis import given
from hypothesis import strategies as st

from docmill import document_xml
from docmill.document import Document, Entity

AWKWARD = [*'a"<&\n\t\x01é\ud800\ufe0f\ufffe\uffff', ' start="0" end="0"']
texts = st.lists(st.sampled_from(AWKWARD), min_size=1).map("".join)


@given(texts)
def test_legal_bytes_are_those_of_the_legal_text(text):
    assert document_xml.legal_bytes(text) == document_xml.legal_text(text).encode()


@given(texts, st.integers(0, 2), st.integers(1, 2))
def test_an_entity_is_read_as_it_was_written(text, start, occurrence):
    entity = Entity(text, text, text, start, start, occurrence, name=text, id=text)
    element = document_xml.parse_element(document_xml.to_bytes(Document([], entities=[entity])))
    [read] = element.iter("entity")
    written = document_xml.entity_attributes(entity)
    assert read.items() == [(name, document_xml.legal_text(own)) for name, own in written.items()]
    assert read.text == document_xml.legal_text(text)
