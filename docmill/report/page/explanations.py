"""Say in plain words what a result of the validation means."""

import re
from typing import NamedTuple

from docmill.report.page.wording import clip
from docmill.validate.built_in import NAMESPACE


class Explanation(NamedTuple):
    sentence: str
    note: str  # the message, if the author of the shapes wrote it


class _Wording(NamedTuple):
    stock: str  # matches pySHACL's own message, and captures the limit that it names
    with_limit: str
    without: str


_WORDINGS = {
    "MinCount": _Wording(
        r"Less than (\d+) values on ",
        "{it} has fewer than {limit} values.",
        "{it} is missing, or has too few values.",
    ),
    "MaxCount": _Wording(
        r"More than (\d+) values on ",
        "{it} has more than {limit} values.",
        "{it} has too many values.",
    ),
    "Datatype": _Wording(
        r"Value is not Literal with datatype (.+)",
        "{it} is not {limit}.",
        "{it} is not a valid value of the expected type.",
    ),
    "NodeKind": _Wording(
        r"Value is not of Node Kind (.+)",
        "{it} is not {limit}.",
        "{it} is a link where a plain value belongs, or the reverse.",
    ),
    "Class": _Wording(
        r"Value (?:does not have class|class is not in classes) (.+)",
        "{it} is not a thing of the class {limit}.",
        "{it} is not a thing of the expected class.",
    ),
    "MinLength": _Wording(
        r"String length not >= (.+)",
        "{it} is shorter than {limit} characters.",
        "{it} is too short.",
    ),
    "MaxLength": _Wording(
        r"String length not <= (.+)", "{it} is longer than {limit} characters.", "{it} is too long."
    ),
    "Pattern": _Wording(
        r"Value does not match (?:pattern|every pattern in) (.+)",
        "{it} does not fit the pattern {limit}.",
        "{it} is not written in the expected form.",
    ),
    "MinInclusive": _Wording(
        r"Value is not >= (.+)", "{it} is not at least {limit}.", "{it} is too low or too early."
    ),
    "MinExclusive": _Wording(
        r"Value is not > (.+)", "{it} is not above {limit}.", "{it} is too low or too early."
    ),
    "MaxInclusive": _Wording(
        r"Value is not <= (.+)", "{it} is not {limit} or less.", "{it} is too high or too late."
    ),
    "MaxExclusive": _Wording(
        r"Value is not < (.+)", "{it} is not below {limit}.", "{it} is too high or too late."
    ),
    "LanguageIn": _Wording(
        r"String language is not in \( (.+) \)",
        "{it} is not in one of the languages {limit}.",
        "{it} is not in an allowed language.",
    ),
    "In": _Wording(
        r"Value .* not in list \[(.+)\]",
        "{it} is none of the allowed values: {limit}.",
        "{it} is none of the allowed values.",
    ),
    "HasValue": _Wording(
        r"Node .* (?:in the set|in the set of values): \[(.+)\]",
        "{it} lacks the required value {limit}.",
        "{it} lacks a required value.",
    ),
    "Node": _Wording(
        r"Value (?:does not conform to Shape|must conform to every Shape in) (.+)\. See details",
        "{it} does not meet the rules of {limit}.",
        "{it} does not meet the rules for such a value.",
    ),
    "Equals": _Wording(
        r"Value of .*?->(\S+) != ",
        "{it} differs from {limit}.",
        "{it} differs from a property that it must equal.",
    ),
    "Disjoint": _Wording(
        r"Value of .*?->(\S+) == ",
        "{it} shares a value with {limit}.",
        "{it} shares a value with a property that it must differ from.",
    ),
    "LessThan": _Wording(
        r"Value of .*?->(\S+) <= ",
        "{it} is not less than {limit}.",
        "{it} is not less than the property that it is compared with.",
    ),
    "LessThanOrEquals": _Wording(
        r"Value of .*?->(\S+) < ",
        "{it} is greater than {limit}.",
        "{it} is greater than the property that it is compared with.",
    ),
    "UniqueLang": _Wording(r"More than one String", "", "{it} has two values in one language."),
    "Closed": _Wording(r"Node .* is closed\. ", "", "{it} is not allowed on this kind of thing."),
    "Not": _Wording(r"Node .* must not conform to ", "", "{it} is of a kind that is ruled out."),
    "And": _Wording(r"Node .* must conform to all ", "", "{it} does not meet all of its rules."),
    "Or": _Wording(r"Node .* must conform to one or ", "", "{it} has none of the allowed forms."),
    "Xone": _Wording(
        r"Node .* must conform to exactly ",
        "",
        "{it} does not have exactly one of the allowed forms.",
    ),
    "QualifiedMinCount": _Wording(
        r"Focus node does not conform ", "", "{it} has too few values of the required kind."
    ),
    "QualifiedMaxCount": _Wording(
        r"Focus node does not conform ", "", "{it} has too many values of one kind."
    ),
}
_OF_THE_AUTHOR = _Wording(r"$", "", "{it} fails a check that is written into the shapes.")
_USUAL_CASES = {
    ("MinCount", "1"): "{it} is missing.",
    ("MaxCount", "0"): "{it} is not allowed on this kind of thing.",
    ("MaxCount", "1"): "{it} has more than one value.",
    ("MinLength", "1"): "{it} is empty.",
}
_KINDS_OF_VALUE = {
    "xsd:anyURI": "a valid web address",
    "xsd:boolean": "true or false",
    "xsd:date": "a valid date, such as 2024-05-19",
    "xsd:dateTime": "a valid date and time, such as 2024-05-19T14:30:00",
    "xsd:decimal": "a valid decimal number",
    "xsd:double": "a valid floating-point number",
    "xsd:duration": "a valid duration, such as PT1H30M",
    "xsd:gYear": "a valid year",
    "xsd:integer": "a valid whole number",
    "xsd:string": "plain text",
    "xsd:time": "a valid time, such as 14:30:00",
    "rdf:langString": "text with a language",
    "sh:IRI": "a link (an IRI)",
    "sh:BlankNodeOrIRI": "a link (an IRI)",
    "sh:Literal": "a plain value, such as a text or a number",
}
_LITERAL = re.compile(r"""Literal\("(.*?)"(?: = [^,)]*)?(?:, (?:datatype|lang)=[^)]*)?\)""", re.S)


def explain(shape: str, constraint: str, message: str, subject: str) -> Explanation:
    """`subject` is what the sentence is about, such as the property's short name."""
    if shape == f"{NAMESPACE}SchemaOrg":  # its messages are plain already
        return Explanation(clip(message, 300), "")
    name = constraint.removesuffix("ConstraintComponent")
    wording = _WORDINGS.get(name, _OF_THE_AUTHOR)
    stock = re.match(wording.stock, message, re.S)
    limit = _plain(name, stock[1]) if stock and stock.groups() else ""
    pattern = _USUAL_CASES.get((name, limit), wording.with_limit) if limit else wording.without
    return Explanation(pattern.format(it=subject, limit=limit), "" if stock else clip(message, 300))


def _plain(constraint: str, limit: str) -> str:
    if constraint in ("Datatype", "NodeKind"):
        name = re.sub(r"<http://www.w3.org/2001/XMLSchema#(\w+)>", r"xsd:\1", limit)
        return _KINDS_OF_VALUE.get(name) or f"a valid {clip(name, 80)}"
    if constraint == "Node" and "[" in limit:  # a shape without a name
        return ""
    if constraint in ("In", "HasValue"):  # a list as Python writes it, in no fixed order
        limit = ", ".join(sorted(limit[1:-1].split("', '")))
    if constraint == "LanguageIn":
        limit = limit.replace(") ", "), ")
    return clip(_LITERAL.sub(r"\1", limit), 160)
