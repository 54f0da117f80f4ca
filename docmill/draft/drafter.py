"""The built-in drafter: try each known selector on the samples, and keep those that hold."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import yaml

from docmill.draft import conventions
from docmill.draft.embedded import LINKS, SYNTAXES, Syntax, values
from docmill.draft.samples import Sample
from docmill.draft.target import PropertyPath, Target
from docmill.materialize.rules import XHTML
from docmill.materialize.xml_rows import row_reader
from docmill.validate.vocabulary import NAMESPACES, read_vocabulary

_PAGE = "/html"
_NUMBER = "format-integer(position(), '001')"  # so that sorting keeps the page's order
_DATE = re.compile("^date|Date$")
_REPEATED = {"recipeIngredient", "recipeInstructions", "sameAs", "keywords", "recipeCategory"}
# Where schema.org allows several classes.
_CLASSES = {
    "acceptedAnswer": "Answer",
    "author": "Person",
    "itemListElement": "ListItem",
    "location": "Place",
    "mainEntity": "Question",
    "offers": "Offer",
    "recipeInstructions": "HowToStep",
    "video": "VideoObject",
}
# What a rich result shows of a value, beyond what the shapes insist on.
_PARTS: dict[str, list[PropertyPath]] = {
    "itemListElement": [("item",)],
    "location": [("name",)],
    "review": [("author", "name"), ("reviewBody",), ("reviewRating", "ratingValue")],
    "video": [("name",), ("thumbnailUrl",), ("uploadDate",), ("contentUrl",)],
}


class _Selector(NamedTuple):
    xpath: str
    syntax: Syntax | None = None  # if it starts from the page's own item


def draft_mapping(target: Target, samples: Sequence[Sample]) -> str:
    drafter = _Drafter(target, samples)
    parts: dict[str, list[PropertyPath]] = defaultdict(list)
    for name, *rest in target.wanted:
        parts[name] += [tuple(rest)] if rest else _PARTS.get(name, [])
    for name, own in parts.items():
        if not (own and drafter.add_nodes(name, list(dict.fromkeys(own)))):
            drafter.add_value(name)
    mapping = {"prefixes": {"schema": NAMESPACES[0]}, "mappings": drafter.mappings}
    return yaml.safe_dump(mapping, sort_keys=False, allow_unicode=True, width=1_000_000)


class _Drafter:
    def __init__(self, target: Target, samples: Sequence[Sample]) -> None:
        self._samples = samples
        self._holds = cache(self._samples_with)
        markup = " ".join(
            own.get("itemtype") or own.text or ""
            for sample in samples
            for own in (*sample.tree.iter("script"), *sample.tree.iterfind(".//*[@itemtype]"))
        )
        types = {target.name, *(name for name in target.kin if name in markup)}
        self._items = {syntax: syntax.item(types) for syntax in SYNTAXES}
        self._syntaxes = [own for own in SYNTAXES if self._holds(f"{self._items[own]} ! 1")]
        self.mappings: dict[str, Any] = {}
        self._main = self._statements("page", _PAGE, "__ID__")
        self._main += [
            {"p": "a", "o": f"schema:{target.name}"},
            {"p": "schema:url", "o": "__URL__"},
        ]

    def add_value(self, name: str) -> None:
        chosen = self._choose((name,))
        if chosen and (syntax := chosen[0].syntax) and self._holds_on_all(chosen[0], name):
            # With a source of its own, the way to the item is written only once.
            own = self._statements(syntax.name, self._items[syntax], "__ID__")
            own.append(_pair(name, _cleaned(name, [chosen[0].xpath])))
        elif dates := self._date(name):
            self._main.append(_pair(name, dates))
        elif chosen:
            self._main.append(_pair(name, _cleaned(name, list(map(self._from_page, chosen)))))

    def add_nodes(self, name: str, parts: Sequence[PropertyPath]) -> bool:
        """A node for each value in the pages' own data, or else one from wherever its parts are."""
        single = {
            part: _cleaned(part[-1], list(map(self._from_page, chosen)))
            for part in parts
            if (chosen := self._choose((name, *part)))
        }
        if not single:
            return False
        covered = frozenset().union(*map(self._holds, single.values()))
        for syntax in self._syntaxes:
            rows = f"{self._items[syntax]} ! {syntax.nodes(name)}"
            each = {part: _cleaned(part[-1], [values(syntax, part)]) for part in single}
            held = {part: self._holds(f"{rows} ! {own}") for part, own in each.items()}
            if frozenset().union(*held.values()) == covered:
                found = {part: own for part, own in each.items() if held[part]}
                self._add_node(self._main, (name,), rows, found, syntax.own_type)
                return True
        self._add_node(self._main, (name,), _PAGE, single)
        return True

    def _add_node(
        self,
        parent: list[Any],
        path: PropertyPath,
        rows: str,
        parts: dict[PropertyPath, str],
        own_type: str = "",
    ) -> None:
        name = "-".join(path)
        if len(path) == 1 and len(parts) == 1:
            rows, number = f"({rows})[exists({next(iter(parts.values()))})]", _NUMBER
        else:
            number = f"if (exists(({', '.join(parts.values())}))) then {_NUMBER} else ()"
        own = self._statements(name, rows, f"__ID__#{name}-$({number})")
        parent.append({"p": f"schema:{path[-1]}", "o": {"mapping": name}})
        ranges = read_vocabulary(None).ranges[path[-1]] - {"Text", "URL"}
        kind = _CLASSES.get(path[-1]) or min(ranges, default="Thing")
        if own_type:
            kind = f"$(head(({own_type}[matches(., '^[A-Z][A-Za-z]+$')], '{kind}')))"
        own.append({"p": "a", "o": f"schema:{kind}"})
        for step in dict.fromkeys(part[0] for part in parts):
            if (step,) in parts:
                own.append(_pair(step, parts[step,]))
            else:
                below = {part[1:]: xpath for part, xpath in parts.items() if part[0] == step}
                self._add_node(own, (*path, step), rows, below)

    def _choose(self, path: PropertyPath) -> list[_Selector]:
        """Those that hold on some sample. Long ones stay only if no other does their work."""
        embedded = [_Selector(values(own, path), own) for own in self._syntaxes]
        usual = list(map(_Selector, conventions.places(path)))
        # A headline in a page's data is often cut short or escaped twice.
        ahead = len(conventions.SURE_HEADINGS) if path == ("headline",) else 0
        ranked = usual[:ahead] + embedded + usual[ahead:]
        held = {own: found for own in ranked if (found := self._held(own, path[-1]))}
        everywhere = [own for own in held if self._holds_on_all(own, path[-1])]
        if everywhere and everywhere[0].syntax and next(iter(held)).syntax:
            return everywhere[:1]
        chosen: list[_Selector] = []
        covered: set[int] = set()
        for selector, found in held.items():
            if found - covered or not selector.syntax:
                chosen.append(selector)
                covered |= found
        return chosen

    def _date(self, name: str) -> str:
        chosen: list[str] = []
        covered: set[int] = set()
        for place in conventions.date_places(name):
            if len(covered) < len(self._samples) and self._holds(place) - covered:
                chosen.append(place)
                covered |= self._holds(place)
        if len(chosen) < 2:
            return "".join(chosen)
        joined = ", ' ', ".join(chosen)
        return f"substring-before(concat(normalize-space(concat({joined})), ' '), ' ')"

    def _statements(self, name: str, iterator: str, subject: str) -> list[Any]:
        source = {"access": XHTML, "referenceFormulation": "xpath", "iterator": iterator}
        new = {"sources": [source], "s": subject, "po": []}
        statements: list[Any] = self.mappings.setdefault(name, new)["po"]
        return statements

    def _from_page(self, selector: _Selector) -> str:
        xpath, syntax = selector
        return f"{self._items[syntax]} ! {xpath}" if syntax else xpath

    def _held(self, selector: _Selector, name: str) -> frozenset[int]:
        return self._holds(_cleaned(name, [self._from_page(selector)]))

    def _holds_on_all(self, selector: _Selector, name: str) -> bool:
        return len(self._held(selector, name)) == len(self._samples)

    def _samples_with(self, xpath: str) -> frozenset[int]:
        read = row_reader(_PAGE, [xpath], {})
        rows = (read(sample.tree, sample.url, sample.id) for sample in self._samples)
        return frozenset(number for number, [(found,)] in enumerate(rows) if found)


def _cleaned(name: str, xpaths: Sequence[str]) -> str:
    """The first that gives a value, without spare white space."""
    keep = r"matches(., '^[12]\d{3}-\d\d-\d\d($|T)')" if _DATE.search(name) else "."
    if name not in _REPEATED:
        return f"head((({', '.join(xpaths)}) ! normalize-space())[{keep}])"
    first, *others = xpaths
    own = f"(({first}) ! normalize-space())[{keep}]"
    return f"(if (exists({own})) then {own} else {_cleaned(name, others)})" if others else own


def _pair(name: str, xpath: str) -> dict[str, str]:
    return {"p": f"schema:{name}", "o": f"$({xpath})" + ("~iri" if name in LINKS else "")}
