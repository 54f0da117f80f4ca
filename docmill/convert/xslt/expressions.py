"""Just enough of XPath 1.0's grammar to find the calls in an expression and to tell a number."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_NAME = r"[^\W\d][\w.-]*"
_TOKEN = re.compile(
    rf"""'[^']*'|"[^"]*"|\d+\.?\d*(?:[eE][+-]?\d+)?|\.\d+|\$?{_NAME}(?::(?:{_NAME}|\*))?|::|//|\.\.|[!<>]=|\S"""
)
_ARITHMETIC = {"+", "-", "*", "div", "mod"}
_COMPARISON = {"or", "and", "=", "!=", "<", "<=", ">", ">="}
_NODE_TESTS = {"comment", "node", "processing-instruction", "text"}
_CLOSERS = {"(": ")", "[": "]"}


class Operator(str):
    """Told apart from an element called `div`, or the wildcard `*`."""


@dataclass
class Brackets:
    """A call, if it has a name; otherwise a predicate, a node test or plain parentheses."""

    opener: str
    name: str
    arguments: list[Expression]


type Expression = list[str | Brackets]


def parse(text: str) -> Expression:
    """Raises ValueError if the brackets do not match."""
    arguments = _arguments(iter(_TOKEN.findall(text)), closer=None)
    if len(arguments) > 1:
        raise ValueError("a comma stands outside a call")
    return arguments[0] if arguments else []


def _arguments(tokens: Iterator[str], closer: str | None) -> list[Expression]:
    arguments: list[Expression] = [[]]
    for token in tokens:
        items = arguments[-1]
        last = items[-1] if items else None
        expects_operand = (
            last is None or isinstance(last, Operator) or last in ("@", "::", "/", "//", "|")
        )
        if token == closer:
            break
        if token in _CLOSERS:
            is_call = (
                token == "("
                and type(last) is str
                and re.match(_NAME, last)
                and last not in _NODE_TESTS
            )
            name = str(items.pop()) if is_call else ""
            items.append(Brackets(token, name, _arguments(tokens, _CLOSERS[token])))
        elif token in _CLOSERS.values():
            raise ValueError(f"'{token}' closes nothing")
        elif token == ",":
            arguments.append([])
        elif token in _ARITHMETIC | _COMPARISON and (token == "-" or not expects_operand):
            items.append(Operator(token))
        else:
            items.append(token)
    else:
        if closer:
            raise ValueError(f"'{closer}' is missing")
    return [] if arguments == [[]] else arguments


def write(expression: Expression) -> str:
    return " ".join(map(_write_item, expression))


def _write_item(item: str | Brackets) -> str:
    if isinstance(item, str):
        return item
    return f"{item.name}{item.opener}{', '.join(map(write, item.arguments))}{_CLOSERS[item.opener]}"


def replace_variables(text: str, replace: Callable[[str], str]) -> str:
    """`replace` is given each reference, with its dollar sign."""
    return _TOKEN.sub(lambda token: replace(token[0]) if token[0][0] == "$" else token[0], text)


def variables(text: str) -> list[str]:
    return [token[1:] for token in _TOKEN.findall(text) if token[0] == "$"]


def call(name: str, *arguments: Expression) -> Brackets:
    return Brackets("(", name, list(arguments))


def is_arithmetic(expression: Expression) -> bool:
    operators = {item for item in expression if isinstance(item, Operator)}
    return bool(operators) and operators <= _ARITHMETIC
