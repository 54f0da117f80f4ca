"""The functions that an XSLT 1.0 stylesheet may call, and what libxslt calls in their place."""

from typing import NamedTuple

from docmill.convert.xslt.files import AMA

OWN = "urn:docmill:xslt"
# Declared in each module, for the calls that are rewritten.
PREFIXES = {
    "docmill": OWN,
    "docmill-exsl": "http://exslt.org/common",
    "docmill-dyn": "http://exslt.org/dynamic",
    "docmill-math": "http://exslt.org/math",
    "docmill-set": "http://exslt.org/sets",
    "docmill-str": "http://exslt.org/strings",
}
FUNC = "http://exslt.org/functions"
REGEXP = "http://exslt.org/regular-expressions"
_DATES = "http://exslt.org/dates-and-times"
_XALAN = (
    "http://xml.apache.org/xalan",
    "http://xml.apache.org/xslt",
    "xalan://org.apache.xalan.lib.Extensions",
)


class Function(NamedTuple):
    """`signatures` spell each arity's arguments: s for a string, - for anything."""

    target: str = ""  # "" if libxslt has it under its own name; "a b" means a(b(...))
    signatures: tuple[str, ...] | None = None  # None leaves the arguments to libxslt
    may_be_number: bool = False


def _native(names: str, numeric: bool = False) -> dict[str, Function]:
    return {name: Function(may_be_number=numeric) for name in names.split()}


def _own(name: str, *signatures: str, may_be_number: bool = False) -> dict[str, Function]:
    return {name: Function(f"docmill:{name}", signatures, may_be_number)}


_CORE = {
    **_native(
        "last position count id local-name namespace-uri name boolean not true false lang "
        "document current unparsed-entity-uri generate-id system-property "
        "element-available function-available"
    ),
    **_native("number sum floor ceiling round", numeric=True),
    **{name: Function("", ("", "s")) for name in ("string", "string-length", "normalize-space")},
    **{
        name: Function("", ("ss",))
        for name in ("contains", "starts-with", "substring-before", "substring-after")
    },
    "concat": Function("", tuple("s" * count for count in range(2, 200))),
    "key": Function("", ("-s",)),
    "format-number": Function("", ("--", "---")),
    "substring": Function("", ("s-", "s--")),
    "translate": Function("", ("sss",)),
}
_AMA = {
    **_own("documentUrl", ""),
    **_own("documentGroupId", ""),
    "groupId": Function("docmill:documentGroupId", ("",)),
    **_own("metaCrawlData", ""),
    **_own("log", "s", "ss"),
    **_own("formatDate", "s", "ss"),
    **_own("parseDate", "s", "ss", "sss", may_be_number=True),
    **_own("replace", "sss", "ssss"),
    **_own("strToLower", "s"),
    **_own("strToUpper", "s"),
    **_own("test", "sss"),
    **_own("concat", "-", "-s"),
    **_own("nodeToStr", "-", "--", "---"),
    **_own("ifElse", "---", may_be_number=True),
    **_own("set", "s-"),
    **_own("get", "s", may_be_number=True),
    **_own("urlResolveBase", "ss"),
    **_own("crawlEnqueueUrl", "s"),
}
_FROM_XALAN = {
    "nodeset": Function("docmill-exsl:node-set", ("-",)),
    "tokenize": Function("docmill-str:tokenize", ("s", "ss")),
    "distinct": Function("docmill-set:distinct", ("-",)),
    "difference": Function("docmill-set:difference", ("--",)),
    "intersection": Function("docmill-set:intersection", ("--",)),
    "hasSameNodes": Function("docmill:hasSameNodes", ("--",)),
    "evaluate": Function("docmill-dyn:evaluate", ("s",), may_be_number=True),
}
FUNCTIONS: dict[str | None, dict[str, Function]] = {
    None: _CORE,
    AMA: _AMA,
    **dict.fromkeys(_XALAN, _FROM_XALAN),
    PREFIXES["docmill-exsl"]: _native("node-set object-type"),
    PREFIXES["docmill-set"]: _native(
        "difference distinct has-same-node intersection leading trailing"
    ),
    PREFIXES["docmill-str"]: _native("concat decode-uri padding")
    | _own("split", "s", "ss")
    | {
        "align": Function("", ("ss", "sss")),
        "encode-uri": Function("", ("s-", "s--")),
        "replace": Function("", ("s--",)),
        "tokenize": Function("", ("s", "ss")),
    },
    PREFIXES["docmill-math"]: _native("highest lowest")
    | _native(
        "abs acos asin atan atan2 constant cos exp log max min power random sin sqrt tan",
        numeric=True,
    ),
    PREFIXES["docmill-dyn"]: _native("map")
    | _native("evaluate", numeric=True)
    | {
        "max": Function("docmill-math:max docmill-dyn:map", ("-s",), True),
        "min": Function("docmill-math:min docmill-dyn:map", ("-s",), True),
        "sum": Function("sum docmill-dyn:map", ("-s",), True),
    },
    _DATES: _native(
        "add add-duration date date-time day-abbreviation day-in-month day-in-week day-in-year "
        "day-name day-of-week-in-month difference duration hour-in-day leap-year minute-in-hour "
        "month-abbreviation month-in-year month-name second-in-minute sum time "
        "week-in-month week-in-year year"
    )
    | _native("seconds", numeric=True)
    | _own("format-date", "ss"),
    REGEXP: _native("match replace test"),
}
