"""The plain words, from the real validator's messages."""

import pytest

from docmill.report.page.explanations import explain
from docmill.validate.validator import Validator

PREFIXES = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <http://e/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."""
FIVE = '"5"^^<http://www.w3.org/2001/XMLSchema#integer>'
GRAPH = [
    ("five", FIVE),
    ("n", FIVE),
    ("one", FIVE.replace('"5"', '"1"')),
    ("p", '"xx"@en'),
    ("p", '"yy"@en'),
]


def explanations(tmp_path, shape):
    path = tmp_path / "shapes.ttl"
    path.write_text(f"{PREFIXES} :N sh:class :C . :S sh:targetNode :a ; {shape} .")
    lines = [f"<http://e/a> <http://e/{name}> {value} .\n".encode() for name, value in GRAPH]
    findings = Validator([path], None).validate("graph", lines).findings
    return {explain(own["shape"], own["constraint"], own["message"], "It") for own in findings}


@pytest.mark.parametrize(
    ("constraint", "sentence"),
    [
        (":none ; sh:minCount 1", "It is missing."),
        (":p ; sh:minCount 3", "It has fewer than 3 values."),
        (":p ; sh:maxCount 1", "It has more than one value."),
        (":p ; sh:datatype xsd:date", "It is not a valid date, such as 2024-05-19."),
        (":p ; sh:datatype xsd:byte", "It is not a valid xsd:byte."),
        (":p ; sh:nodeKind sh:IRI", "It is not a link (an IRI)."),
        (":p ; sh:class :C", "It is not a thing of the class :C."),
        (":p ; sh:minLength 9", "It is shorter than 9 characters."),
        (":p ; sh:maxLength 0", "It is longer than 0 characters."),
        (':p ; sh:pattern "^z{2}"', "It does not fit the pattern '^z{2}'."),
        (':p ; sh:languageIn ("de" "fr")', "It is not in one of the languages de, fr."),
        (":p ; sh:uniqueLang true", "It has two values in one language."),
        (':p ; sh:in ("c" "b" 3)', "It is none of the allowed values: 3, b, c."),
        (':p ; sh:hasValue "q"', "It lacks the required value q."),
        (":p ; sh:node :N", "It does not meet the rules of :N."),
        (":p ; sh:node [ sh:class :C ]", "It does not meet the rules for such a value."),
        (":p ; sh:not [ sh:minLength 1 ]", "It is of a kind that is ruled out."),
        (":p ; sh:and ( :N )", "It does not meet all of its rules."),
        (":p ; sh:or ( :N )", "It has none of the allowed forms."),
        (":p ; sh:xone ( :N )", "It does not have exactly one of the allowed forms."),
        (
            ":p ; sh:qualifiedValueShape :N ; sh:qualifiedMinCount 1",
            "It has too few values of the required kind.",
        ),
        (
            ":p ; sh:qualifiedValueShape [ sh:minLength 1 ] ; sh:qualifiedMaxCount 1",
            "It has too many values of one kind.",
        ),
        (":n ; sh:minInclusive 7", "It is not at least 7."),
        (":n ; sh:minExclusive 5", "It is not above 5."),
        (":n ; sh:maxInclusive 2", "It is not 2 or less."),
        (":n ; sh:maxExclusive 5", "It is not below 5."),
        (":n ; sh:equals :one", "It differs from :one."),
        (":n ; sh:disjoint :five", "It shares a value with :five."),
        (":n ; sh:lessThan :five", "It is not less than :five."),
        (":n ; sh:lessThanOrEquals :one", "It is greater than :one."),
    ],
)
def test_each_constraint_has_a_sentence_that_names_its_limit(tmp_path, constraint, sentence):
    assert explanations(tmp_path, f"sh:property [ sh:path {constraint} ]") == {(sentence, "")}


@pytest.mark.parametrize(
    ("shape", "sentence", "note"),
    [
        ("sh:closed true", "It is not allowed on this kind of thing.", ""),
        (
            'sh:property [ sh:path :p ; sh:minLength 9 ; sh:message "Say {more}." ]',
            "It is too short.",
            "Say {more}.",
        ),
        (
            'sh:sparql [ sh:select "SELECT $this {}" ; sh:message "No." ]',
            "It fails a check that is written into the shapes.",
            "No.",
        ),
    ],
)
def test_only_the_author_s_own_message_is_kept(tmp_path, shape, sentence, note):
    assert explanations(tmp_path, shape) == {(sentence, note)}
