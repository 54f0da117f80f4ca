from hypothesis import given
from hypothesis import strategies as st

from docmill.iris import document_iri, entity_iri, is_iri, node_iri

BASE = "https://example.org/id/"
names = st.text('aA _~%/.é"<', min_size=1, max_size=4)


def test_minted_iris_do_not_change():
    assert document_iri(BASE, "d", "C-101") == f"{BASE}document/d/C-101"
    assert (
        document_iri(BASE, "news", "file:///news/heating.html")
        == f"{BASE}document/news/heating-html~f5f9a7387223e44d"
    )
    assert entity_iri(BASE, "PERSON", "Zoë Roth") == f"{BASE}person/Zo%C3%AB_Roth"


@given(st.sets(names, max_size=40))
def test_different_names_get_different_valid_iris(texts):
    minted = [
        iri
        for text in texts
        for iri in (
            document_iri(BASE, "d", text),
            entity_iri(BASE, "ORG", text),
            node_iri(BASE, text, "1"),
        )
    ]
    assert len(set(minted)) == len(minted)
    assert all(map(is_iri, minted))
