"""pySHACL, made to check many nodes in one call. All use of its internals is here.

Stock pySHACL sets up a shape's constraints anew for each value node that sh:property or sh:node
leads to. Here it gets all those nodes at once; every constraint is still its own code.
"""

import logging
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import pyshacl
from pyshacl import Shape, Validator
from pyshacl.constraints.constraint_component import ConstraintComponent
from pyshacl.constraints.core import string_based_constraints, value_range_constraints
from pyshacl.constraints.core.shape_based_constraints import (
    NodeConstraintComponent,
    PropertyConstraintComponent,
)
from pyshacl.constraints.core.string_based_constraints import PatternConstraintComponent
from pyshacl.errors import ReportableRuntimeError
from pyshacl.monkey import rdflib_bool_patch, rdflib_bool_unpatch
from pyshacl.rdfutil.compare import compare_literal
from pyshacl.rdfutil.stringify import stringify_node
from rdflib import RDF, RDFS, SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from docmill.errors import is_machine_trouble
from docmill.validate.patterns import compile_pattern
from docmill.validate.result import Outcome, Result

SHIPPED_VOCABULARY = Path(pyshacl.__file__).parent / "assets" / "schema.ttl"
_DETAIL = SH.detail
_ONE_SHAPE = [SH.node, SH.property, SH["not"], SH.qualifiedValueShape]
_LIST_OF_SHAPES = [SH["and"], SH["or"], SH.xone]

# rdflib logs a traceback for each ill-typed literal, which the report covers.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)
warnings.filterwarnings("ignore", "Parsing weird boolean")
_SILENT = logging.Logger("shapes", logging.CRITICAL)


class CannotValidate(Exception):
    """No verdict was reached, which is not the same as a graph that does not conform."""


class _Targets(NamedTuple):
    classes: frozenset[Node]
    has_others: bool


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
            self._targets = {
                shape: _Targets(
                    frozenset([*classes, *implicit]), bool([*nodes, *objects, *subjects])
                )
                for shape in self._shapes
                for nodes, classes, implicit, objects, subjects in [shape.target()]
            }

    def check(self) -> None:
        """Try every shape on one node, so that a malformed one is found before the long work."""
        with self._running(), warnings.catch_warnings(action="ignore"):
            for shape in self._shapes:
                shape.validate(self._executor, self._nothing, URIRef("urn:docmill:probe"))

    def validate(self, data: Graph) -> Outcome:
        data.namespace_manager = self._graph.namespace_manager
        classes = {*data.objects(None, RDF.type), *data.objects(None, RDFS.subClassOf)}
        outcome = Outcome([], {})
        with self._running():
            for shape, targets in self._targets.items():
                if shape.deactivated or not any(targets):
                    continue
                may_apply = targets.has_others or not classes.isdisjoint(targets.classes)
                focus = shape.focus_nodes(data) if may_apply else set()
                outcome.targeted[shape.node] = focus
                if focus:
                    _, results = shape.validate(self._executor, data, list(focus))
                    outcome.results.extend(_result(node, triples) for _, node, triples in results)
        return outcome

    @contextmanager
    def _running(self) -> Iterator[None]:
        originals = [(owner, name, getattr(owner, name)) for owner, name, _ in self._changes]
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
    changes: list[tuple[object, str, object]] = [
        (ConstraintComponent, "make_v_result", _in_stable_order(ConstraintComponent.make_v_result)),
        (ConstraintComponent, "make_v_result_description", lambda *_, **__: ""),  # the text report
        (Shape, "value_nodes", _at_once(Shape.value_nodes)),
        (value_range_constraints, "compare_literal", _compare),
        (string_based_constraints, "re", SimpleNamespace(I=0, M=0, compile=lambda *_: None)),
        (PatternConstraintComponent, "__init__", _with_xpath(PatternConstraintComponent.__init__)),
    ]
    if _can_batch(shapes):
        changes += [
            _batched(PropertyConstraintComponent, "_evaluate_property_shape"),
            _batched(NodeConstraintComponent, "_evaluate_node_shape"),
        ]
    return changes


def _result(node: Node, triples: list[Any]) -> Result:
    """pySHACL pairs most terms with the graph that they come from."""
    own = [(p, o[1] if isinstance(o, tuple) else o) for s, p, o in triples if s is node]
    return Result(
        [(p, o) for p, o in dict.fromkeys(own) if p != _DETAIL],
        [_result(o, triples) for p, o in own if p == _DETAIL],
    )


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


def _can_batch(shapes: Graph) -> bool:
    """Recursion is cut off by the path that led to a node, so it differs in a batch. Under nested
    property shapes, a result does not tell which node of the batch it came from.
    """
    if any((nested, SH.path, None) in shapes for nested in shapes.subjects(SH.property)):
        return False
    uses: TopologicalSorter[Node] = TopologicalSorter()
    for predicate in _ONE_SHAPE + _LIST_OF_SHAPES:
        for shape, used in shapes.subject_objects(predicate):
            uses.add(shape, *(shapes.items(used) if predicate in _LIST_OF_SHAPES else [used]))
    try:
        uses.prepare()
    except CycleError:
        return False
    return True


def _batched(owner: type, name: str) -> tuple[type, str, Callable[..., Any]]:
    stock = getattr(owner, name)
    wants_property_shape = owner is PropertyConstraintComponent

    def evaluate(
        self: Any, executor: Any, node: Node, graph: Graph, values: Any, recursive: Any, path: Any
    ) -> Any:
        shape = self.shape.get_other_shape(node)
        distinct = set().union(*values.values())
        if len(distinct) > 1 and shape and shape.is_property_shape == wants_property_shape:
            conforms, results = shape.validate(executor, graph, list(distinct), path[:])
            if wants_property_shape and len(distinct) == sum(map(len, values.values())):
                return not conforms, results
            # The stock code wraps or repeats the results, but need only see the nodes that failed.
            failed = {_focus_of(result) for result in results}
            values = {focus: own & failed for focus, own in values.items()}
        return stock(self, executor, node, graph, values, recursive, path)

    return owner, name, evaluate


def _focus_of(result: Any) -> Node:
    _, subject, triples = result
    focus: Node = next(o[1] for s, p, o in triples if s == subject and p == SH.focusNode)
    return focus


def _in_stable_order(stock: Callable[..., Any]) -> Callable[..., Any]:
    """pySHACL words some messages from sets, whose order changes from run to run."""

    def make_result(self: Any, *args: Any, **kwargs: Any) -> Any:
        ordered = {
            name: dict.fromkeys(sorted(value, key=lambda term: term.n3())).keys()
            for name, value in vars(self).items()
            if isinstance(value, set) and all(isinstance(term, Node) for term in value)
        }
        vars(self).update(ordered)
        return stock(self, *args, **kwargs)

    return make_result
