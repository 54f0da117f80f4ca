import re

import pytest
from stages import BASE, document

from docmill.document import Entity
from docmill.enrich.entities.language import english_passages
from docmill.enrich.entities.linking import link
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.prose import passages
from docmill.enrich.entities.tidy import tidy
from docmill.enrich.shard import add_entities
from docmill.settings import EntitySettings

GERMAN = (
    "Das Viertel liegt westlich der Innenstadt und war lange von der Industrie geprägt. Heute "
    "stehen dort vor allem Büros, ein großes Theater und einige wenige Wohnhäuser aus jener Zeit."
)


def tidied(marked):
    """Tidy a text in which mentions are written [LABEL words]."""
    text, mentions = "", []
    for before, label, words in re.findall(r"([^\[]*)(?:\[(\w+) ([^\]]*)\])?", marked):
        text += before
        if label:
            mentions.append(Mention(len(text), len(text) + len(words), label))
            text += words
    return [(text[start:end], label) for start, end, label in tidy([text], [mentions])[0]]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[ORG the Red Cross's] van", [("Red Cross", "ORG")]),
        ("[DATE the next day]", [("the next day", "DATE")]),
        ("[ORG Theranos] [ORG -]", [("Theranos", "ORG")]),
        ("[ORG Kiel], [GPE Kiel], [GPE Kiel]", [("Kiel", "GPE")] * 3),
        ("[PERSON Mia Roth] and [GPE Roth]", [("Mia Roth", "PERSON"), ("Roth", "PERSON")]),
        ("[ORG Mia Roth] and [PERSON Roth]", [("Mia Roth", "PERSON"), ("Roth", "PERSON")]),
        ("[PERSON Mia Roth], Roth, Rothko", [("Mia Roth", "PERSON"), ("Roth", "PERSON")]),
        ("[PERSON Jack London] in [GPE London]", [("Jack London", "PERSON"), ("London", "GPE")]),
        ("[PERSON Al Ford]" + " [ORG Ford]" * 5, [("Al Ford", "PERSON")] + [("Ford", "ORG")] * 5),
        ("[PERSON Mia\nRoth] left", [("Mia\nRoth", "PERSON")]),
        ("[PERSON Mia Roth\nThe] " + "long paragraph " * 10, [("Mia Roth", "PERSON")]),
        ("[ORG Bank of France] in [GPE France]", [("Bank of France", "ORG"), ("France", "GPE")]),
    ],
)
def test_tidy(marked, expected):
    assert tidied(marked) == expected


def linked(document_id, *names):
    entities = [Entity("PERSON", name, "text", 0, 0) for name in names]
    link(entities, document_id, BASE)
    return [entity.id for entity in entities]


def test_a_surname_is_its_document_s_only_bearer():
    assert linked("1", "Roth", "Mia\nRoth") == linked("2", "Mia Roth") * 2
    assert len(set(linked("1", "Roth", "Mia Roth", "Ben Roth"))) == 3
    assert linked("1", "Zoe\u0308 Roth") == linked("2", "Zoë Roth")
    assert linked("1", "Roth") != linked("2", "Roth")


def test_prose_is_told_from_codes_and_labels():
    record = document(Title="Kites", id="A 12 77 B3", color="dark red", note="She flew it in May.")
    assert [passage.field for passage in passages(record, None)] == ["Title", "note"]
    assert [passage.field for passage in passages(record, ["color"])] == ["color"]


def test_offsets_count_code_points_in_the_right_value(model):
    record = document(text=["Nothing here.", "😀 Then Mia Roth wrote from Oslo."])
    add_entities([record], EntitySettings(), BASE)
    assert [(e.text, e.type, e.occurrence, e.start, e.end) for e in record.entities[-2:]] == [
        ("Mia Roth", "PERSON", 2, 7, 15),
        ("Oslo", "GPE", 2, 27, 31),
    ]


@pytest.mark.parametrize("english_only", [True, False])
def test_the_default_model_leaves_other_languages_alone(model, english_only):
    names = ", ".join(["Jürgen Schmidt", "Angela Merkel", "Helmut Kohl", "Willy Brandt"] * 4)
    german, listed = document(text=GERMAN), document(text=names)
    account = add_entities([german, listed], EntitySettings(english_only=english_only), BASE)
    assert (not german.entities, account.not_english) == (english_only, english_only)
    assert listed.entities


def test_each_passage_s_language_is_judged():
    english = (
        "The quarter lies to the west of the centre, and was long shaped by its industry. " * 99
    )
    record = document(title="Westviertel", abstract=GERMAN * 20, text=english)
    assert [p.field for p in english_passages(list(passages(record, None)))] == ["title", "text"]
