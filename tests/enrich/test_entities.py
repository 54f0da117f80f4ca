import re

import pytest
import spacy
from stages import BASE, document

from docmill.accounts import EnrichAccount
from docmill.document import Entity
from docmill.enrich.entities.finder import EntityFinder
from docmill.enrich.entities.language import languages
from docmill.enrich.entities.linking import link
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.prose import passages
from docmill.enrich.entities.tidy import tidy
from docmill.errors import DocmillError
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
    link(entities, document_id, BASE, {})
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


def add_entities(documents, **settings):
    account = EnrichAccount()
    EntityFinder(EntitySettings(**settings), BASE).add_to(documents, account)
    return account


def test_offsets_count_code_points_in_the_right_value(model):
    record = document(text=["Nothing here.", "😀 Then Mia Roth wrote from Oslo."])
    add_entities([record])
    assert [(e.text, e.type, e.occurrence, e.start, e.end) for e in record.entities[-2:]] == [
        ("Mia Roth", "PERSON", 2, 7, 15),
        ("Oslo", "GPE", 2, 27, 31),
    ]


@pytest.mark.parametrize("english_only", [True, False])
def test_the_default_model_leaves_other_languages_alone(model, english_only):
    names = ", ".join(["Jürgen Schmidt", "Angela Merkel", "Helmut Kohl", "Willy Brandt"] * 4)
    german, listed = document(text=GERMAN), document(text=names)
    models = {"en" if english_only else "default": "en_core_web_md"}
    account = add_entities([german, listed], models=models)
    assert (not german.entities, account.without_model) == (english_only, english_only)
    assert listed.entities


def test_each_passage_s_language_is_judged():
    english = (
        "The quarter lies to the west of the centre, and was long shaped by its industry. " * 99
    )
    assert languages(["Westviertel", GERMAN * 20, english], "", ["en"]) == ["en", "de", "en"]


def test_separators_do_not_make_a_list_of_names_another_language():
    names = ["Forum", "Audio", "Video", "Status", "Museum", "Radio", "Campus", "Opera"]
    assert languages([" | ".join(names * 6)], "", {"en"}) == ["en"]


def test_a_short_text_goes_by_its_declared_language():
    assert languages(["Westviertel"], "ger", ["en", "de"]) == ["de"]
    assert languages([GERMAN], "en-US", ["en", "de"]) == ["de"]


def test_each_language_has_its_own_model(model, tmp_path):
    german_model = spacy.blank("de")
    german_model.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": "Innenstadt"}])
    german_model.to_disk(tmp_path / "de")
    german, english = document(text=GERMAN), document(text="Then Mia Roth wrote about it.")
    add_entities([german, english], models={"en": "en_core_web_md", "de": str(tmp_path / "de")})
    assert [e.text for e in german.entities + english.entities] == ["Innenstadt", "Mia Roth"]


def test_only_the_chosen_types_are_kept(model):
    record = document(text="Then Mia Roth wrote from Oslo on 3 May 2020.")
    add_entities([record], types=("GPE",))
    assert [e.text for e in record.entities] == ["Oslo"]


@pytest.mark.parametrize(
    "table",
    [
        "name,iri,type\nMia Roth,http://id/7,PERSON\nM. Roth,http://id/7,PERSON\nzorp,http://id/8,\n",
        "Staff\n\nIRI;Name;Type\nhttp://id/7;Mia  Roth;person\nhttp://id/7;M. Roth;\nhttp://id/8;zorp;",
    ],
)
def test_listed_names_get_their_own_iris(model, project, table):
    record = document(text="Then Mia Roth sold a zorp, and no zorps. Roth signs as M. Roth.")
    add_entities([record], names=(project.write("names.csv", table),))
    assert [(e.text, e.id) for e in record.entities] == [
        ("Mia Roth", "http://id/7"),
        ("zorp", "http://id/8"),
        ("Roth", "http://id/7"),
        ("M. Roth", "http://id/7"),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("Al,7", "row 1, needs a 'name' and an absolute"), ("Al,urn:a\nAl,urn:b", "a second IRI")],
)
def test_a_faulty_name_list_stops_the_run(project, rows, message):
    with pytest.raises(DocmillError, match=message):
        add_entities([], names=(project.write("names.csv", f"name,iri\n{rows}\n"),))


def test_listed_names_in_a_letter(model, project):
    table = "name,iri,type\nLena Vogel,urn:1,PER\nAbbey D'Agostino,urn:2,Person\nAcme,urn:3,Company"
    record = document(text="Dear Lena Vogel, we are sorry that Abbey D’Agostino left Acme.")
    add_entities([record], names=(project.write("names.csv", table),))
    found = [(e.id, e.type) for e in record.entities]
    assert found == [("urn:1", "PERSON"), ("urn:2", "PERSON"), ("urn:3", "ORG")]
