"""The forms that XML Schema allows, for the datatypes that rdflib reads too leniently."""

import re

from rdflib import Literal

from docmill.validate.engine import mark_ill_typed

_XSD = "http://www.w3.org/2001/XMLSchema#"
_DECIMAL = r"[+-]?(\d+(\.\d*)?|\.\d+)"
_DATE = r"-?\d{4,}-\d\d-\d\d"
_TIME = r"\d\d:\d\d:\d\d(\.\d+)?"
_ZONE = r"(Z|[+-]\d\d:\d\d)?"
_INTEGERS = (
    "integer long int short byte nonNegativeInteger positiveInteger nonPositiveInteger "
    "negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte"
)
_FORMS = {
    _XSD + name: re.compile(form, re.ASCII)
    for names, form in {
        _INTEGERS: r"[+-]?\d+",
        "decimal": _DECIMAL,
        "double float": rf"{_DECIMAL}([eE][+-]?\d+)?|[+-]?INF|NaN",
        "boolean": "true|false|1|0",
        "date": _DATE + _ZONE,
        "dateTime": f"{_DATE}T{_TIME}{_ZONE}",
        "time": _TIME + _ZONE,
    }.items()
    for name in names.split()
}


def is_allowed(text: str, datatype: str) -> bool:
    return datatype not in _FORMS or bool(_FORMS[datatype].fullmatch(text))


def exact(literal: Literal) -> Literal:
    """The literal as RDF 1.1 has it. rdflib tells "a" from "a"^^xsd:string."""
    datatype = str(literal.datatype)
    if datatype == _XSD + "string":
        return Literal(str(literal))
    if not is_allowed(literal, datatype):
        mark_ill_typed(literal)
    return literal
