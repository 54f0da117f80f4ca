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
from docmill.errors import DocmillError, suggestion

_EXPRESSIONS = {"select", "test", "match", "use", "count", "from", "value"}
_WRITTEN_AS_TEXT = {f"{{{XSL}}}value-of", f"{{{XSL}}}copy-of"}
_BINDINGS = [f"{{{XSL}}}{name}" for name in ("variable", "param", "with-param")]
_VALUE_TEMPLATE = re.compile(r"""\{\{|\}\}|\{((?:'[^']*'|"[^"]*"|[^}'"])*)\}""")
_TESTED = re.compile(r"""function-available\(\s*['"]([^'"]+)['"]""")


class Rewriter:
    def __init__(self, files: StylesheetFiles) -> None:
        self.called: set[str] = set()  # of the functions in the namespace `docmill`
        self.uses_regexp = False
        self._files = files
        elements = [element for root in files.modules.values() for element in root.iter("*")]
        self._defined = {
            _expand(e.get("name", ""), e) for e in elements if e.tag == f"{{{FUNC}}}function"
        }
        # A stylesheet that asks whether a function exists is ready to do without it.
        self._optional = {
            name for e in elements for value in e.values() for name in _TESTED.findall(value)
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
        # lxml cannot add a namespace declaration to an element, so they go in as text.
        declarations = "".join(
            f' xmlns:{p}="{uri}"' for p, uri in PREFIXES.items() if p not in root.nsmap
        )
        text = etree.tostring(root, encoding="unicode")
        return re.sub(r"<[^\s/>]+", lambda tag: tag[0] + declarations, text, count=1).encode()

    def _rewrite_element(self, element: etree._Element, path: Path) -> None:
        name = etree.QName(element)
        if element.tag in INCLUDES:
            element.set("href", locate(element.get("href", ""), path, element).as_uri())
            return
        if name.namespace != FUNC and _is_extension_element(element):
            if element.find(f"{{{XSL}}}fallback") is None:
                raise ValueError(
                    f"the extension element <{element.prefix}:{name.localname}> is not supported."
                )
            return
        for key, value in element.items():
            value = LOOKUP.sub(_with_escaped_href, value)
            if name.namespace in (XSL, FUNC) and key in _EXPRESSIONS:
                element.set(
                    key, self._rewrite_text(value, element, element.tag in _WRITTEN_AS_TEXT)
                )
            else:
                element.set(
                    key,
                    _VALUE_TEMPLATE.sub(
                        lambda m: (
                            f"{{{self._rewrite_text(m[1], element, True)}}}" if m[1] else m[0]
                        ),
                        value,
                    ),
                )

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
        return rewritten if rewritten != expressions.write(parsed) else text

    def _as_text(self, expression: Expression, element: etree._Element) -> Expression:
        rewritten = self._rewrite(expression, element)
        if not self._may_be_number(expression, element):
            return rewritten
        name = "decimal" if expressions.is_arithmetic(expression) else "text"
        self.called |= {name, "decimal"}
        return [call(f"docmill:{name}", rewritten)]

    def _rewrite(self, expression: Expression, element: etree._Element) -> Expression:
        return [
            item if isinstance(item, str) else self._rewrite_brackets(item, element)
            for item in expression
        ]

    def _rewrite_brackets(self, item: Brackets, element: etree._Element) -> Brackets:
        function = self._function(item.name, element) if item.name else Function()
        if function is None:
            if item.name not in self._optional:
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
            converter = {"s": "string", "n": "docmill:nodes"}.get(kind) if in_python else None
            arguments.append([call(converter, argument)] if converter else argument)

        *outer, inner = function.target.split() or [item.name]
        if in_python:
            self.called |= {
                inner.removeprefix("docmill:"),
                *(["nodes"] if "n" in signature else []),
            }
        self.uses_regexp |= _expand(item.name, element)[0] == REGEXP
        rewritten = Brackets(item.opener, inner, arguments)
        return call(outer[0], [rewritten]) if outer else rewritten

    def _function(self, name: str, element: etree._Element) -> Function | None:
        namespace, local = _expand(name, element)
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


def _expand(name: str, element: etree._Element) -> tuple[str | None, str]:
    prefix, _, local = name.rpartition(":")
    return (element.nsmap.get(prefix, "undeclared") if prefix else None), local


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
    """Xalan reads 'my codes.xml'; libxslt wants a URI."""
    return (
        lookup[0].replace(lookup["href"], quote(lookup["href"], safe="/:%#"), 1)
        if lookup["href"]
        else lookup[0]
    )


def _unsupported(name: str, element: etree._Element) -> str:
    namespace, local = _expand(name, element)
    if namespace == "undeclared":
        return f"the prefix of {name}() is not declared."
    if namespace in FUNCTIONS:
        newer = ' XSLT 2.0\'s functions need version="2.0".' if namespace is None else ""
        advice = suggestion(local, FUNCTIONS[namespace])
        return f"the function {name}() is not supported. {advice}{newer}"
    return (
        f"the function {name}() is not supported. Java calls need a Python plugin in their place."
    )
