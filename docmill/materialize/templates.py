"""The text of a YARRRML value: references, tokens, externals and prefixes."""

import re
from collections.abc import Iterator, Mapping

from docmill.materialize.located_yaml import MappingProblem
from docmill.materialize.rules import Reference, Template, Token, Value

TOKEN = re.compile(r"(?<![A-Za-z0-9_])(__URL__|__ID__)(?![A-Za-z0-9_])")
# Any other word before a colon, with no slash after it, is taken for a forgotten prefix.
_SCHEMES = {"ark", "data", "did", "doi", "geo", "info", "mailto", "tag", "tel", "urn"}
_PREFIXED = re.compile(r"([A-Za-z][\w.+-]*)?:(?!//)")
# A quote that touches a word is part of a name, as in the column "Owner's id".
_PUNCTUATION = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)|[(),]""")


def parse(text: str, line: int, externals: Mapping[str, str]) -> Template:
    parts: list[str | Reference | Token] = []
    for part in _parts(text, line, externals):
        if type(part) is str and parts and type(parts[-1]) is str:
            parts[-1] += part
        elif part:
            parts.append(part)
    return Template(tuple(parts))


def _parts(text: str, line: int, externals: Mapping[str, str]) -> Iterator[str | Reference | Token]:
    while True:
        before, opened, text = text.partition("$(")
        yield from with_tokens(before)
        if not opened:
            return
        end = top_level(text, ")", line)
        inner, text = text[:end].strip(), text[end + 1 :]
        if inner.startswith("_") and inner[1:] in externals:
            yield str(externals[inner[1:]])
        elif TOKEN.fullmatch(inner):
            yield Token(inner)
        else:
            yield Reference(inner.removeprefix("\\"), line)


def with_tokens(text: str) -> list[str | Token]:
    pieces = enumerate(TOKEN.split(text))
    return [Token(piece) if index % 2 else str(piece) for index, piece in pieces if piece]


def check_language(language: Value, line: int) -> None:
    match language:
        case Template((str(tag),)) if not re.fullmatch(
            r"([A-Za-z]{2,3}|[ix])([-_][A-Za-z0-9]{1,8})*", tag
        ):
            raise MappingProblem(line, f"'{tag}' is not a language tag, such as en or pt-BR.")


def top_level(text: str, marks: str, line: int) -> int:
    """The place of the first of some marks that stands outside quotes and parentheses."""
    depth = 0
    for mark in _PUNCTUATION.finditer(text):
        if depth == 0 and mark[0] in marks:
            return mark.start()
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
    raise MappingProblem(line, f"a parenthesis is not closed before the end of: {text}")


def looks_like_iri(template: Template, prefixes: Mapping[str, str]) -> bool:
    if not template.parts or any(re.search(r"\s", p) for p in template.parts if type(p) is str):
        return False
    first = template.parts[0]
    if type(first) is not str:
        return isinstance(first, Token)
    is_prefixed = leading_prefix(template, prefixes) is not None
    return is_prefixed or first.startswith(("http://", "https://"))


def absolute(template: Template, line: int, base: str) -> Template:
    """An IRI template that starts with text must start with a scheme, or the mapping has a base."""
    first = template.parts[0] if template.parts else ""
    if type(first) is not str or re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", first):
        return template
    if not base:
        raise MappingProblem(line, f"'{first}' is not an IRI. Give it a prefix, or set 'base'.")
    return Template((base + first, *template.parts[1:]))


def expand_prefix(template: Template, line: int, prefixes: Mapping[str, str]) -> Template:
    first = template.parts[0] if template.parts else None
    if type(first) is not str or not (prefixed := _PREFIXED.match(first)):
        return template
    prefix = prefixed[1] or ""
    if prefix in prefixes:
        return Template((prefixes[prefix] + first[prefixed.end() :], *template.parts[1:]))
    if prefix not in _SCHEMES:
        raise MappingProblem(line, f"the prefix '{prefix}' is not declared under 'prefixes'.")
    return template


def leading_prefix(template: Template, prefixes: Mapping[str, str]) -> str | None:
    """The declared prefix that the template starts with."""
    first = template.parts[0] if template.parts else None
    prefixed = _PREFIXED.match(first) if type(first) is str else None
    return prefix if prefixed and (prefix := prefixed[1] or "") in prefixes else None
