"""The rows of one source within a shard, and the terms that they give."""

from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

from docmill.accounts import DroppedValue
from docmill.digests import digest
from docmill.errors import is_machine_trouble
from docmill.iris import is_iri, node_iri
from docmill.isolation.guard import guard
from docmill.materialize import functions, rdf_terms
from docmill.materialize.cells import Row
from docmill.materialize.function_values import Result, as_texts
from docmill.materialize.numbering import once_each
from docmill.materialize.rules import (
    Call,
    Kind,
    Mapping,
    Reference,
    Template,
    TermMap,
    Token,
    Value,
)

type Column = Sequence[Sequence[str]]  # any number of values for each row


class Origin(NamedTuple):
    """Where a row came from."""

    id: str
    url: str
    part: int | str  # which of the document's pages, for rows of __XHTML__; or a file's name
    number: int  # of the row within the document or page
    base: str = ""  # for relative links, where that is not the URL


class Table:
    def __init__(
        self,
        name: str,
        paths: Sequence[str],
        rows: Sequence[tuple[Origin, Row]],
        mapping: Mapping,
        base_iri: str | None,
    ) -> None:
        """Blank nodes become IRIs under `base_iri`, if there is one."""
        self.origins = [origin for origin, _ in rows]
        self.columns = {path: [row[i] for _, row in rows] for i, path in enumerate(paths)}
        self.dropped: list[DroppedValue] = []
        self._name = name
        self._base_iri = base_iri
        self._mapping = mapping

    def terms(self, term_map: TermMap) -> Column:
        """Each row's terms, in N-Quads syntax. A missing value gives none."""
        if term_map.value is None:
            column = self._blank_nodes(
                [[f"{self._name} {o.part} {o.number}"] for o in self.origins]
            )
        elif term_map.kind is Kind.BLANK:
            column = self._blank_nodes(self.texts(term_map.value))
        elif term_map.kind is Kind.IRI:
            column = self._iris(term_map.value)
        else:
            column = self._literals(term_map.value, self._literal_suffixes(term_map))
        return self.where(term_map.condition, column)

    def where(self, condition: Call | None, column: Column) -> Column:
        if condition is None:
            return column
        verdicts = self.texts(condition)
        return [
            own if "true" in verdict else [] for own, verdict in zip(column, verdicts, strict=True)
        ]

    def texts(self, value: Value) -> Column:
        if isinstance(value, Template) and len(value.parts) == 1 and value.parts[0]:
            return self._column(value.parts[0])
        return [as_texts(results) for results in self._results(value)]

    def _results(self, value: Value) -> list[list[Result]]:
        """Like `texts`, but a function's lists stay what they are, for another."""
        if isinstance(value, Template):
            rows = zip(*map(self._column, value.parts or [""]), strict=True)
            return [list(map("".join, product(*row))) for row in rows]
        function = functions.resolve(value, self._mapping.function_files)
        results: list[list[Result]] = []
        columns = [self._results(argument) for _, argument in value.arguments]
        for origin, *choices in zip(self.origins, *columns, strict=True):
            results.append([])
            for arguments in function.combinations(choices):
                try:
                    with guard((value.function, repr(arguments))):
                        results[-1].append(function(arguments))
                except (Exception, SystemExit) as error:
                    if is_machine_trouble(error):
                        raise
                    self.drop(
                        origin, ", ".join(map(str, arguments)), f"{value.function} failed: {error}"
                    )
        return results

    def _column(self, part: str | Reference | Token) -> Column:
        if isinstance(part, Reference):
            return self.columns[part.path]
        if isinstance(part, Token):
            return [(origin.url if part is Token.URL else origin.id,) for origin in self.origins]
        return [(part,)] * len(self.origins)

    def _iris(self, value: Value) -> Column:
        match value:
            case Template((constant,)) if type(constant) is str and is_iri(constant):
                return [(f"<{constant}>",)] * len(self.origins)
        if isinstance(value, Call) or len(value.parts) <= 1:
            candidates = self.texts(value)
        elif isinstance(value.parts[0], Token):  # a whole IRI already, so it is not encoded
            heads, tails = self._column(value.parts[0]), self._fill_iris(value.parts[1:])
            candidates = [
                [head + tail for tail in own] for [head], own in zip(heads, tails, strict=True)
            ]
        else:
            candidates = self._fill_iris(value.parts)
        cells = list(map(tuple, candidates))
        distinct = set(cells)
        terms = {iri: f"<{iri}>" for iri in set(chain.from_iterable(distinct)) if is_iri(iri)}
        sound = {
            cell: tuple(map(terms.__getitem__, cell))
            for cell in distinct
            if all(map(terms.__contains__, cell))
        }
        return [
            sound.get(cell)
            or [term for iri in cell if (term := terms.get(iri) or self._repaired(iri, origin))]
            for origin, cell in zip(self.origins, cells, strict=True)
        ]

    def _fill_iris(self, parts: Sequence[str | Reference | Token]) -> Column:
        from docmill.materialize import morph  # slow to import, and only the worker needs it

        gaps = [part for part in parts if type(part) is not str]
        template = "".join(
            rdf_terms.encode_illegal(part) if type(part) is str else f"{{{gaps.index(part)}}}"
            for part in parts
        )
        return once_each(
            map(self._column, gaps or [""]), lambda rows: morph.fill_iris(template, rows)
        )

    def _repaired(self, iri: str, origin: Origin) -> str | None:
        base = self._mapping.base
        if self._mapping.repairs_iris and (
            repaired := rdf_terms.repair_iri(iri, base or origin.base or origin.url)
        ):
            return f"<{repaired}>"
        if not self._mapping.repairs_iris and is_iri(base + iri):
            return f"<{base}{iri}>"
        self.drop(origin, iri, "it is not an IRI, and cannot be made one")
        return None

    def _literals(self, value: Value, suffixes: Column | None) -> Column:
        from docmill.materialize import morph

        if isinstance(value, Template):
            columns = list(map(self._column, value.parts or [""]))
        else:
            columns = [[as_texts(own, keeps_empty_items=True) for own in self._results(value)]]
        quoted = once_each(
            columns, lambda rows: map(rdf_terms.escape_controls, morph.fill_literals(rows))
        )
        if suffixes is None:
            return quoted
        return [
            [literal + suffix for literal in literals for suffix in own]
            for literals, own in zip(quoted, suffixes, strict=True)
        ]

    def _literal_suffixes(self, term_map: TermMap) -> Column | None:
        """Where a row lacks its datatype or language, the literal is plain."""
        if term_map.datatype:
            datatypes = self._iris(term_map.datatype)
            column = [
                [f"^^{iri}" for iri in own if iri != rdf_terms.XSD_STRING] for own in datatypes
            ]
        elif term_map.language:
            rows = zip(self.origins, self.texts(term_map.language), strict=True)
            column = [
                [t for tag in own if (t := self._tagged(tag, origin))] for origin, own in rows
            ]
        else:
            return None
        return [own or [""] for own in column]

    def _tagged(self, language: str, origin: Origin) -> str | None:
        tag = language.strip().replace("_", "-")
        if rdf_terms.LANGUAGE_TAG.fullmatch(tag):
            return f"@{tag}"
        self.drop(origin, language, "it is not a language tag, so the text has none")
        return None

    def _blank_nodes(self, labels: Column) -> Column:
        if self._base_iri is None:
            return [[f"_:b{digest(label)[:24]}" for label in own] for own in labels]
        return [
            [f"<{node_iri(self._base_iri, label, origin.id)}>" for label in own]
            for origin, own in zip(self.origins, labels, strict=True)
        ]

    def drop(self, origin: Origin, value: str, reason: str) -> None:
        self.dropped.append(
            DroppedValue(
                source=origin.url or f"{origin.part}?row={origin.number}",
                stage="materialize",
                rule=self._name,
                value=value,
                reason=reason,
            )
        )
