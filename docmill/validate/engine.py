"""pySHACL, made to check many nodes in one call. All use of its internals is here.

Stock pySHACL sets up a shape's constraints anew for each value node that another shape leads
to. Here it gets all those nodes at once; every constraint is still its own code.
"""

import logging
import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import pyshacl
from pyshacl import Shape, Validator
from pyshacl.constraints import ALL_CONSTRAINT_PARAMETERS, CONSTRAINT_PARAMETERS_MAP
from pyshacl.constraints.constraint_component import ConstraintComponent
from pyshacl.constraints.core import (
    cardinality_constraints,
    logical_constraints,
    other_constraints,
    property_pair_constraints,
    shape_based_constraints,
    string_based_constraints,
    value_constraints,
    value_range_constraints,
)
from pyshacl.constraints.core.shape_based_constraints import (
    NodeConstraintComponent,
    PropertyConstraintComponent,
)
from pyshacl.constraints.core.string_based_constraints import PatternConstraintComponent
from pyshacl.errors import ReportableRuntimeError, ShapeRecursionWarning
from pyshacl.monkey import rdflib_bool_patch, rdflib_bool_unpatch
from pyshacl.rdfutil import stringify
from pyshacl.rdfutil.compare import compare_literal
from pyshacl.rdfutil.stringify import stringify_literal, stringify_node
from rdflib import RDF, RDFS, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from docmill.errors import is_machine_trouble
from docmill.validate.patterns import compile_pattern
from docmill.validate.result import Cause, Outcome, Result

SHIPPED_VOCABULARY = Path(pyshacl.__file__).parent / "assets" / "schema.ttl"
_WORD_MESSAGES = (
    cardinality_constraints,
    logical_constraints,
    other_constraints,
    property_pair_constraints,
    shape_based_constraints,
    string_based_constraints,
    stringify,
    value_constraints,
)
_ASK_OTHER_SHAPES = (
    logical_constraints.AndConstraintComponent,
    logical_constraints.NotConstraintComponent,
    logical_constraints.OrConstraintComponent,
    logical_constraints.XoneConstraintComponent,
    shape_based_constraints.QualifiedValueShapeConstraintComponent,
)
_JUDGE_THE_VALUE_ALONE = (
    other_constraints.InConstraintComponent,
    string_based_constraints.StringBasedConstraintBase,
    value_constraints.ClassConstraintComponent,
    value_constraints.DatatypeConstraintComponent,
    value_constraints.NodeKindConstraintComponent,
)
_UNSET = (None, None)  # what pySHACL takes CONSTRAINT_PARAMS to be until its first use
_PARAMETERS = set(ALL_CONSTRAINT_PARAMETERS), CONSTRAINT_PARAMETERS_MAP  # a list is slow to search
_PROBE = URIRef("urn:docmill:probe")

type Values = dict[Node, set[Node]]  # the value nodes of each focus node
type Report = tuple[str, _Pending, list[Any]]  # in place of pySHACL's text, node and triples

# rdflib logs a traceback for each ill-typed literal, which the report covers.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)
warnings.filterwarnings("ignore", "Parsing weird boolean")
warnings.filterwarnings("ignore", category=ShapeRecursionWarning)  # it concerns no one node
_SILENT = logging.Logger("shapes", logging.CRITICAL)


class CannotValidate(Exception):
    """No verdict was reached, which is not the same as a graph that does not conform."""


class _Targets(NamedTuple):
    nodes: list[Node]
    classes: set[Node]
    objects_of: list[Node]
    subjects_of: list[Node]

    def focus_nodes(self, data: Graph, classes_in_data: set[Node]) -> set[Node]:
        """A shape for a type of schema.org also targets its subclasses, of which few occur."""
        own = self.nodes, self.classes & classes_in_data, (), self.objects_of, self.subjects_of
        stand_in: Any = SimpleNamespace(target=lambda: own, _advanced=False)
        return set(Shape.focus_nodes(stand_in, data)) if any(own) else set()


@contextmanager
def literals_as_written() -> Iterator[None]:
    """Parse shapes as pySHACL does when it is given a file."""
    rdflib_bool_patch()
    try:
        yield
    finally:
        rdflib_bool_unpatch()


def mark_ill_typed(literal: Literal) -> None:
    """Overrule rdflib, which reads a value out of forms that XML Schema does not allow."""
    literal._value, literal._ill_typed = None, True


class Engine:
    """Reads the shapes once, for any number of graphs."""

    def __init__(self, shapes: Graph) -> None:
        self._graph = shapes
        self._changes = _changes(shapes)
        # Queries take their prefixes from the graph that they run on.
        self._nothing = Graph(namespace_manager=shapes.namespace_manager)
        with self._running():
            validator = Validator(self._nothing, shacl_graph=shapes, options={"logger": _SILENT})
            self._executor = validator.make_executor()
            self._shapes = list(validator.shacl_graph.shapes)
            targets = {
                shape: _Targets([*nodes], {*classes, *implicit}, [*objects], [*subjects])
                for shape in self._shapes
                if not shape.deactivated
                for nodes, classes, implicit, objects, subjects in [shape.target()]
            }
            self._targets = {shape: own for shape, own in targets.items() if any(own)}

    def check(self) -> None:
        """Try every shape on one node, so that a malformed one is found before the long work."""
        with self._running(), warnings.catch_warnings(action="ignore"):
            for shape in self._shapes:
                shape.validate(self._executor, self._nothing, _PROBE)

    def validate(self, data: Graph) -> Outcome:
        data.namespace_manager = self._graph.namespace_manager
        classes = {*data.objects(None, RDF.type), *data.objects(None, RDFS.subClassOf)}
        outcome = Outcome([], {})
        with self._running():
            for shape, targets in self._targets.items():
                focus = targets.focus_nodes(data, classes)
                outcome.targeted[shape.node] = focus
                if focus:
                    _, reports = shape.validate(self._executor, data, list(focus))
                    outcome.results.extend(pending.worded(data) for _, pending, _ in reports)
        return outcome

    @contextmanager
    def _running(self) -> Iterator[None]:
        originals = [
            (owner, name, getattr(owner, name, _UNSET)) for owner, name, _ in self._changes
        ]
        try:
            for change in self._changes:
                setattr(*change)
            yield
        except ReportableRuntimeError as error:
            message = error.message
            for node in set(self._graph.subjects()):
                if isinstance(node, BNode) and node in message:
                    message = message.replace(node, stringify_node(self._graph, node))
            raise CannotValidate(message) from error
        except NotImplementedError as error:
            raise CannotValidate(str(error)) from error
        except Exception as error:  # rdflib raises a bare Exception for an unknown prefix
            if is_machine_trouble(error):
                raise
            raise CannotValidate(f"a SPARQL query or a constraint is malformed: {error}") from error
        finally:
            for original in originals:
                setattr(*original)


def _changes(shapes: Graph) -> list[tuple[object, str, object]]:
    quick_name = _quick_names(shapes)
    return [
        (ConstraintComponent, "make_v_result", _unworded(ConstraintComponent.make_v_result)),
        (ConstraintComponent, "make_v_result_description", lambda *_, **__: ""),  # the text report
        *((module, "stringify_node", quick_name) for module in _WORD_MESSAGES),
        (pyshacl.shape, "CONSTRAINT_PARAMS", _PARAMETERS),
        (Shape, "value_nodes", _at_once(Shape.value_nodes)),
        (Shape, "validate", _from_the_batch(Shape.validate)),
        _wrap(PropertyConstraintComponent, "_evaluate_property_shape", _only_for_failures),
        _wrap(NodeConstraintComponent, "_evaluate_node_shape", _only_for_failures),
        _wrap(NodeConstraintComponent, "evaluate", _keeping_details),
        *(_wrap(owner, "evaluate", _with_a_batch) for owner in _ASK_OTHER_SHAPES),
        *(_wrap(owner, "evaluate", _once_for_each_value) for owner in _JUDGE_THE_VALUE_ALONE),
        (value_range_constraints, "compare_literal", _compare),
        (string_based_constraints, "re", SimpleNamespace(I=0, M=0, compile=lambda *_: None)),
        _wrap(PatternConstraintComponent, "__init__", _with_xpath),
    ]


def _wrap(owner: type, name: str, wrapper: Callable[[Any], Any]) -> tuple[type, str, object]:
    return owner, name, wrapper(getattr(owner, name))


def _at_once(stock: Callable[..., Any]) -> Callable[..., Any]:
    """A lean store follows a plain predicate from all focus nodes in one call."""

    def value_nodes(self: Any, graph: Any, focus: Any, **options: Any) -> Any:
        if (
            self.is_property_shape
            and isinstance(self.path(), URIRef)
            and hasattr(graph.store, "values")
        ):
            return graph.store.values(focus, self.path())
        return stock(self, graph, focus, **options)

    return value_nodes


def _with_xpath(stock: Callable[..., None]) -> Callable[..., None]:
    def set_up(self: Any, shape: Any) -> None:
        stock(self, shape)
        self.compiled_cache = {
            pattern: compile_pattern(str(pattern), str(self.flags or ""))
            for pattern in self.string_rules
        }

    return set_up


def _compare(value: Literal, bound: Literal) -> Any:
    """NaN and ill-typed values are in no range. pySHACL takes a TypeError to mean so."""
    if value.ill_typed or (isinstance(value.value, float) and math.isnan(value.value)):
        raise TypeError(value)
    return compare_literal(value, bound)


@dataclass(slots=True)
class _Pending:
    """A result without its words, which most never need: sh:or and its kin only count them."""

    constraint: Any
    focus: Node
    value: Node | None
    result: Result | None = None
    details: Sequence[_Pending] = ()

    def worded(self, data: Graph) -> Result:
        if self.result is None:
            own = self.constraint
            cause, messages = vars(own).get("shared") or _share(own)
            self.result = Result(
                cause,
                self.focus,
                self.value,
                messages or own.make_generic_messages(data, self.focus, self.value) or (),
                [detail.worded(data) for detail in self.details],
            )
        return self.result


def _share(constraint: Any) -> tuple[Cause, list[Node]]:
    """Work out once what all of a constraint's results have in common."""
    _put_in_order(constraint)
    shape = constraint.shape
    cause = Cause(shape.node, constraint.shacl_constraint_component, shape.severity, shape.path())
    constraint.shared = shared = cause, list(shape.message)
    return shared


def _unworded(stock: Callable[..., Any]) -> Callable[..., Report]:
    def make_result(
        self: Any, graph: Graph, focus: Node, value_node: Node | None = None, **more: Any
    ) -> Report:
        if not more:
            return "", _Pending(self, focus, value_node), []
        _put_in_order(self)
        _, _, triples = stock(self, graph, focus, value_node, **more)
        # pySHACL pairs most terms with the graph that they come from.
        pairs = [(p, o[1] if isinstance(o, tuple) else o) for _, p, o in triples]
        own = dict(pairs)
        cause = Cause(
            own[SH.sourceShape],
            own[SH.sourceConstraintComponent],
            own[SH.resultSeverity],
            own.get(SH.resultPath),
            own.get(SH.sourceConstraint),
        )
        messages = [o for p, o in dict.fromkeys(pairs) if p == SH.resultMessage]
        return "", _Pending(self, focus, value_node, Result(cause, focus, value_node, messages)), []

    return make_result


def _put_in_order(constraint: Any) -> None:
    """pySHACL words some messages from sets, whose order changes from run to run."""
    ordered = {
        name: dict.fromkeys(sorted(value, key=lambda term: term.n3())).keys()
        for name, value in vars(constraint).items()
        if isinstance(value, set) and all(isinstance(term, Node) for term in value)
    }
    vars(constraint).update(ordered)


def _keeping_details(stock: Callable[..., Any]) -> Callable[..., Any]:
    """sh:node adds a triple for each sh:detail."""

    def evaluate(*arguments: Any) -> Any:
        conforms, reports = stock(*arguments)
        for _, pending, triples in reports:
            pending.details = [detail for _, _, detail in triples]
            triples.clear()
        return conforms, reports

    return evaluate


def _quick_names(shapes: Graph) -> Callable[..., str]:
    """How a message names a node. rdflib takes long to find that an IRI has no prefix."""
    namespaces = (str(SH), *(str(iri) for _, iri in shapes.namespaces()))
    remembered = cache(partial(stringify_node, shapes))

    def name(graph: Graph, node: Node, **options: Any) -> str:
        if type(node) is URIRef:
            return remembered(node) if str.startswith(node, namespaces) else f"<{node}>"
        if type(node) is Literal:
            return str(stringify_literal(graph, node, shapes.namespace_manager))
        if graph is shapes and not options:
            return remembered(node)
        return stringify_node(graph, node, **options)

    return name


def _distinct(values: Values) -> set[Node]:
    return set().union(*values.values())


def _once_for_each_value(stock: Callable[..., Any]) -> Callable[..., Any]:
    def evaluate(self: Any, executor: Any, graph: Graph, values: Values, path: Any) -> Any:
        if len(values) > 1 and 2 * len(distinct := _distinct(values)) < _count(values):
            _, reports = stock(self, executor, graph, {_PROBE: distinct}, path)
            values = _among(values, {pending.value for _, pending, _ in reports})
        return stock(self, executor, graph, values, path)

    return evaluate


def _count(values: Values) -> int:
    return sum(map(len, values.values()))


def _among(values: Values, wanted: set[Node]) -> Values:
    return {focus: own & wanted for focus, own in values.items() if not own.isdisjoint(wanted)}


class _Batch:
    """A constraint's value nodes, checked against each other shape in one call.

    pySHACL ends a recursion by the shapes on the way, never by the nodes, so it ends the same.
    """

    def __init__(self, executor: Any, graph: Graph, values: Values, path: Any) -> None:
        self._executor, self._graph, self._values = executor, graph, values
        self._path = path
        self._failures: dict[Any, dict[Node, list[Report]] | None] = {}

    @cached_property
    def nodes(self) -> list[Node]:
        return list(_distinct(self._values))

    def reports(self, shape: Any) -> list[Report]:
        return list(shape.validate(self._executor, self._graph, self.nodes, self._path[:])[1])

    def failures(self, shape: Any) -> dict[Node, list[Report]] | None:
        """None if each node must be checked alone."""
        if shape not in self._failures:
            by_node = defaultdict(list)
            for report in self.reports(shape):
                by_node[report[1].focus].append(report)
            self._failures[shape] = None if by_node and _moves_the_focus(shape) else by_node
        return self._failures[shape]


def _moves_the_focus(shape: Any) -> bool:
    """Under nested property shapes, a result does not tell which node it came from."""
    properties = [shape.node] if shape.is_property_shape else shape.objects(SH.property)
    return any((own, SH.property, None) in shape.sg.graph for own in properties)


def _from_the_batch(stock: Callable[..., Any]) -> Callable[..., Any]:
    def validate(
        self: Any, executor: Any, graph: Graph, focus: Any, _evaluation_path: Any = None
    ) -> Any:
        batch = getattr(_evaluation_path[-1], "batch", None) if _evaluation_path else None
        failures = batch.failures(self) if batch and type(focus) is not list else None
        if failures is None:
            return stock(self, executor, graph, focus, _evaluation_path)
        return focus not in failures, failures.get(focus, ())

    return validate


def _with_a_batch(stock: Callable[..., Any]) -> Callable[..., Any]:
    def evaluate(self: Any, executor: Any, graph: Graph, values: Values, path: Any) -> Any:
        self.batch = _Batch(executor, graph, values, path) if _count(values) > 1 else None
        try:
            return stock(self, executor, graph, values, path)
        finally:
            self.batch = None

    return evaluate


def _only_for_failures(stock: Callable[..., Any]) -> Callable[..., Any]:
    """sh:node and sh:property wrap or repeat results, so they need only see the nodes with any."""

    def evaluate(
        self: Any, executor: Any, node: Node, graph: Graph, values: Values, ended: Any, path: Any
    ) -> Any:
        shape = self.shape.get_other_shape(node)
        repeats = isinstance(self, PropertyConstraintComponent)
        is_usable = shape and shape.is_property_shape == repeats and shape not in (ended or ())
        try:
            if is_usable and (count := _count(values)) > 1:
                self.batch = batch = _Batch(executor, graph, values, path)
                if repeats and len(batch.nodes) == count:
                    return bool(reports := batch.reports(shape)), reports
                if (failures := batch.failures(shape)) is not None:
                    values = _among(values, set(failures))
            return stock(self, executor, node, graph, values, ended, path)
        finally:
            self.batch = None

    return evaluate
