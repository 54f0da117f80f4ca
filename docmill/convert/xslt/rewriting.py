"""Make a stylesheet that was written for Xalan mean the same on libxslt, or say why it cannot.

Calls are checked and renamed. Wherever a number may become text it is passed through
docmill:text(), because libxslt writes 4102444800 as 4.1024448e+09.
"""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from lxml import etree

from docmill.convert.xslt import expressions
from docmill.convert.xslt.expressions import Brackets, Expression, call
from docmill.convert.xslt.files import INCLUDES, LOOKUP, XSL, StylesheetFiles, locate
from docmill.convert.xslt.library import FUNC, FUNCTIONS, PREFIXES, REGEXP, Function
from docmill.convert.xslt.names import Names, expand
from docmill.errors import DocmillError, suggestion

_EXPRESSIONS = {"select", "test", "match", "use", "count", "from", "value"}
_WRITTEN_AS_TEXT = {f"{{{XSL}}}value-of", f"{{{XSL}}}copy-of"}
_BINDINGS = [f"{{{XSL}}}{name}" for name in ("variable", "param", "with-param")]
_VALUE_TEMPLATE = re.compile(r"""\{\{|\}\}|\{((?:'[^']*'|"[^"]*"|[^}'"])*)\}""")
_WITH_PATTERN = {f"{{{XSL}}}template", f"{{{XSL}}}key"}
_EXTENSIONS = "extension-element-prefixes"
_AROUND_SIMPLIFIED = (
    f'<xsl:stylesheet xmlns:xsl="{XSL}" version="1.0">'
    '<xsl:template match="/">%s</xsl:template></xsl:stylesheet>'
).encode()
_NUMBER_SYMBOLS = {"decimal-separator": ".", "zero-digit": "0", "digit": "#"}


class Rewriter:
    def __init__(self, files: StylesheetFiles) -> None:
        self.called: set[str] = set()  # of the functions in the namespace `docmill`
        self.uses_regexp = False
        self._files = files
        elements = [element for root in files.modules.values() for element in root.iter("*")]
        self._defined = {
            expand(e.get("name", ""), e) for e in elements if e.tag == f"{{{FUNC}}}function"
        }
        self._names = Names(files.modules.values())
        self._number_symbols = {
            e.get("name", ""): "".join(e.get(*symbol) for symbol in _NUMBER_SYMBOLS.items())
            for e in elements
            if e.tag == f"{{{XSL}}}decimal-format"
        }
        self._numeric_variables: set[str] = set()
        self._find_numeric_variables(
            [e for e in elements if e.tag in _BINDINGS and "select" in e.attrib]
        )
        self.modules = {path: self._rewrite_module(path) for path in files.modules}

    def _find_numeric_variables(self, bindings: list[etree._Element]) -> None:
        """By name alone: one too many costs only time."""
        known = -1
        while known < len(self._numeric_variables):
            known = len(self._numeric_variables)
            for binding in bindings:
                try:
                    if self._may_be_number(expressions.parse(binding.get("select", "")), binding):
                        self._numeric_variables.add(f"${binding.get('name')}")
                except ValueError:
                    continue  # reported, with its line, when it is rewritten

    def _rewrite_module(self, path: Path) -> bytes:
        original = self._files.modules[path]
        root = copy.deepcopy(original)
        for source, element in zip(_instructions(original), _instructions(root), strict=True):
            try:
                self._rewrite_element(element, path)
            except ValueError as error:
                raise DocmillError(f"{path}, line {source.sourceline}: {error}") from error
        return _with_own_prefixes(root)

    def _rewrite_element(self, element: etree._Element, path: Path) -> None:
        name = etree.QName(element)
        if element.tag in INCLUDES:
            element.set("href", locate(element.get("href", ""), path, element).as_uri())
            return
        if name.namespace != FUNC and _is_extension_element(element):
            if not self._names.is_dispensable(element):
                raise ValueError(
                    f"the extension element <{element.prefix}:{name.localname}> is not supported."
                )
            return
        if name.namespace == XSL:
            self._names.check_instruction(element)
        self._rewrite_attributes(element)
        if element.tag == f"{{{XSL}}}sort" and element.get("data-type") != "number":
            self._sort_like_a_dictionary(element)

    def _sort_like_a_dictionary(self, sort: etree._Element) -> None:
        options = (_as_expression(sort.get(key, "")) for key in ("data-type", "case-order"))
        sort.set(
            "select", f"docmill:sort-key(string({sort.get('select', '.')}), {', '.join(options)})"
        )
        etree.strip_attributes(sort, "lang", "case-order")
        self.called.add("sort-key")

    def _rewrite_attributes(self, element: etree._Element) -> None:
        def in_braces(found: re.Match[str]) -> str:
            return f"{{{self._rewrite_text(found[1], element, True)}}}" if found[1] else found[0]

        name = etree.QName(element)
        for key, value in element.items():
            value = LOOKUP.sub(_with_escaped_href, value)
            if name.namespace in (XSL, FUNC) and key in _EXPRESSIONS:
                as_text = element.tag in _WRITTEN_AS_TEXT or key == "use"
                value = self._rewrite_text(value, element, as_text)
                if element.tag in _WITH_PATTERN:
                    value = expressions.replace_variables(value, self._as_global)
                element.set(key, value)
            else:
                element.set(key, _VALUE_TEMPLATE.sub(in_braces, value))

    def _as_global(self, reference: str) -> str:
        self.called.add("global")
        return f"docmill:global('{reference}')"

    def _rewrite_text(self, text: str, element: etree._Element, as_text: bool) -> str:
        try:
            parsed = expressions.parse(text)
        except ValueError as error:
            raise ValueError(f"bad XPath {text}: {error}.") from error
        rewritten = expressions.write(
            self._as_text(parsed, element) if as_text else self._rewrite(parsed, element)
        )
        try:
            etree.XPath(text)
        except etree.XPathSyntaxError as error:
            raise ValueError(f"bad XPath {text}: {error}.") from error
        for variable in expressions.variables(text):
            self._names.check_variable(variable, element)
        return rewritten if rewritten != expressions.write(parsed) else text

    def _as_text(self, expression: Expression, element: etree._Element) -> Expression:
        rewritten = self._rewrite(expression, element)
        if not self._may_be_number(expression, element):
            return rewritten
        name = "decimal" if expressions.is_arithmetic(expression) else "text"
        self.called.add(name)
        return [call(f"docmill:{name}", rewritten)]

    def _rewrite(self, expression: Expression, element: etree._Element) -> Expression:
        return [
            item if isinstance(item, str) else self._rewrite_brackets(item, element)
            for item in expression
        ]

    def _rewrite_brackets(self, item: Brackets, element: etree._Element) -> Brackets:
        function = self._function(item.name, element) if item.name else Function()
        if function is None:
            if item.name not in self._names.optional:
                raise ValueError(_unsupported(item.name, element))
            function = Function()
        if item.name == "function-available" and self._function(
            expressions.write(item.arguments[0]).strip("'\""), element
        ):
            return call("true")

        signature = "-" * len(item.arguments)
        if function.signatures is not None:
            fitting = [own for own in function.signatures if len(own) == len(item.arguments)]
            if not fitting:
                raise ValueError(f"{item.name}() does not take {len(item.arguments)} arguments.")
            [signature] = fitting
        in_python = function.target.startswith("docmill:")
        arguments: list[Expression] = []
        for kind, argument in zip(signature, item.arguments, strict=True):
            argument = (
                self._as_text(argument, element)
                if kind == "s"
                else self._rewrite(argument, element)
            )
            # Python cannot tell a tree fragment from a list of nodes, so libxslt converts first.
            arguments.append([call("string", argument)] if in_python and kind == "s" else argument)
        if item.name == "format-number":
            arguments[0] = self._rounded(*arguments)

        *outer, inner = function.target.split() or [item.name]
        if in_python:
            self.called.add(inner.removeprefix("docmill:"))
        self.uses_regexp |= expand(item.name, element)[0] == REGEXP
        rewritten = Brackets(item.opener, inner, arguments)
        return call(outer[0], [rewritten]) if outer else rewritten

    def _rounded(self, number: Expression, pattern: Expression, *name: Expression) -> Expression:
        """libxslt rounds a half up, and Java to the even digit."""
        format_name = "".join(map(expressions.write, name)).strip("'\"")
        if format_name and format_name not in self._number_symbols:
            return number  # which format it is shows only at run time
        symbols = self._number_symbols.get(format_name, "".join(_NUMBER_SYMBOLS.values()))
        self.called.add("rounded")
        arguments: list[Expression] = [
            [call("number", number)],
            [call("string", pattern)],
            [f'"{symbols}"'],
        ]
        return [call("docmill:rounded", *arguments)]

    def _function(self, name: str, element: etree._Element) -> Function | None:
        namespace, local = expand(name, element)
        if (namespace, local) in self._defined:
            return Function(may_be_number=True)
        return FUNCTIONS.get(namespace, {}).get(local)

    def _may_be_number(self, expression: Expression, element: etree._Element) -> bool:
        if len(expression) != 1:
            return expressions.is_arithmetic(expression)
        [item] = expression
        if isinstance(item, str):
            return item in self._numeric_variables or bool(re.match(r"\d{10}|\d*\.\d", item))
        if not item.name:
            return any(self._may_be_number(inner, element) for inner in item.arguments)
        function = self._function(item.name, element)
        return bool(function and function.may_be_number)


def _with_own_prefixes(root: etree._Element) -> bytes:
    """Declare those that the rewritten calls use. As extensions, they stay out of the result.

    exclude-result-prefixes would make libxslt move the user's declarations of the same URIs.
    """
    if etree.QName(root).namespace != XSL:  # otherwise the result's root would declare them
        root = etree.fromstring(_AROUND_SIMPLIFIED % etree.tostring(root))
    values = " ".join(root.xpath("//@*"))
    used = [prefix for prefix in PREFIXES if f"{prefix}:" in values and prefix not in root.nsmap]
    root.set(_EXTENSIONS, " ".join([*root.get(_EXTENSIONS, "").split(), *used]))
    # lxml cannot add a namespace declaration to an element, so they go in as text.
    declarations = "".join(f' xmlns:{prefix}="{PREFIXES[prefix]}"' for prefix in used)
    text = etree.tostring(root, encoding="unicode")
    return re.sub(r"<[^\s/>]+", lambda tag: tag[0] + declarations, text, count=1).encode()


def _as_expression(value_template: str) -> str:
    pieces = _VALUE_TEMPLATE.split(value_template)  # text and expressions, in turn
    parts = [f'"{piece}"' if n % 2 == 0 else piece or '""' for n, piece in enumerate(pieces)]
    return f"concat({', '.join(parts)})" if len(parts) > 1 else parts[0]


def _instructions(root: etree._Element) -> Iterator[etree._Element]:
    """All elements but the data that a stylesheet may keep at its top level."""
    yield root
    for top in root.iterchildren("*"):
        if etree.QName(root).namespace != XSL or etree.QName(top).namespace in (XSL, FUNC):
            yield from top.iter("*")


def _is_extension_element(element: etree._Element) -> bool:
    declared = element.xpath("ancestor-or-self::*/@*[local-name()='extension-element-prefixes']")
    return element.prefix in " ".join(declared).split()


def _with_escaped_href(lookup: re.Match[str]) -> str:
    """Xalan reads 'my codes.xml'; libxslt wants a URI. The base is always the stylesheet."""
    if lookup["function"] != "document" or not lookup["href"]:
        return lookup[0]
    return f"document('{quote(lookup['href'], safe='/:%#')}')"


def _unsupported(name: str, element: etree._Element) -> str:
    namespace, local = expand(name, element)
    if namespace == "undeclared":
        return f"the prefix of {name}() is not declared."
    if namespace in FUNCTIONS:
        newer = ' XSLT 2.0\'s functions need version="2.0".' if namespace is None else ""
        advice = suggestion(local, FUNCTIONS[namespace])
        return f"the function {name}() is not supported. {advice}{newer}"
    return (
        f"the function {name}() is not supported. Java calls need a Python plugin in their place."
    )
