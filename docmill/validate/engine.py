"""pySHACL, made to check many nodes in one call. All use of its internals is here.

Stock pySHACL sets up a shape's constraints anew for each value node that sh:property or sh:node
leads to. Here it gets all those nodes at once; every constraint is still its own code.
"""

import logging
import math
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple
from unittest.mock import patch

from pyshacl import Validator
from pyshacl.constraints.constraint_component import ConstraintComponent
from pyshacl.constraints.core import value_range_constraints
from pyshacl.constraints.core.shape_based_constraints import (
    NodeConstraintComponent,
    PropertyConstraintComponent,
)
from pyshacl.errors import ReportableRuntimeError
from pyshacl.monkey import rdflib_bool_patch, rdflib_bool_unpatch
from pyshacl.rdfutil.compare import compare_literal
from pyshacl.rdfutil.stringify import stringify_node
from rdflib import SH, BNode, Graph, Literal, URIRef
from rdflib.term import Node

_ONE_SHAPE = [SH.node, SH.property, SH["not"], SH.qualifiedValueShape]
_LIST_OF_SHAPES = [SH["and"], SH["or"], SH.xone]

# rdflib logs a traceback for each ill-typed literal, which the report covers.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)
_SILENT = logging.Logger("shapes", logging.CRITICAL)


class CannotValidate(Exception):
    """No verdict was reached, which is not the same as a graph that does not conform."""


class Outcome(NamedTuple):
    report: Graph
    focus_nodes: int


@contextmanager
def literals_as_written() -> Iterator[None]:
    """Parse shapes as pySHACL does when it is given a file."""
    rdflib_bool_patch()
    try:
        yield
    finally:
        rdflib_bool_unpatch()


@contextmanager
def _refusing_bad_shapes(shapes: Graph) -> Iterator[None]:
    try:
        yield
    except ReportableRuntimeError as error:
        message = error.message
        for blank in {
            node for node in shapes.subjects() if isinstance(node, BNode) and node in message
        }:
            message = message.replace(blank, stringify_node(shapes, blank))
        raise CannotValidate(message) from error
    except re.error as error:
        raise CannotValidate(f"sh:pattern {error.pattern!r}: {error}") from error


def check(shapes: Graph) -> None:
    """Try every shape on one node, so that a malformed one is found before the long work."""
    nothing = Graph()
    for prefix, namespace in shapes.namespaces():
        nothing.bind(prefix, namespace)
    try:
        with _refusing_bad_shapes(shapes), warnings.catch_warnings(action="ignore"):
            validator = Validator(nothing, shacl_graph=shapes, options={"logger": _SILENT})
            for shape in validator.shacl_graph.shapes:
                shape.validate(validator.make_executor(), nothing, URIRef("urn:docmill:probe"))
    except CannotValidate:
        raise
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix
        raise CannotValidate(f"a SPARQL query or a constraint is malformed: {error}") from error


def mark_ill_typed(literal: Literal) -> None:
    """Overrule rdflib, which reads a value out of forms that XML Schema does not allow."""
    literal._value, literal._ill_typed = None, True


def validate(data: Graph, shapes: Graph) -> Outcome:
    for prefix, namespace in shapes.namespaces():
        data.bind(prefix, namespace)
    changes: list[tuple[object, str, Callable[..., Any]]] = [
        (ConstraintComponent, "make_v_result", _in_stable_order(ConstraintComponent.make_v_result)),
        (ConstraintComponent, "make_v_result_description", lambda *_, **__: ""),  # the text report
    ]
    changes.append((value_range_constraints, "compare_literal", _compare))
    if _can_batch(shapes):
        changes += [
            _batched(PropertyConstraintComponent, "_evaluate_property_shape"),
            _batched(NodeConstraintComponent, "_evaluate_node_shape"),
        ]
    with ExitStack() as patches, _refusing_bad_shapes(shapes):
        for owner, name, replacement in changes:
            patches.enter_context(patch.object(owner, name, replacement))
        validator = Validator(data, shacl_graph=shapes, options={"inplace": True})
        _, report, _ = validator.run()
        active = [shape for shape in validator.shacl_graph.shapes if not shape.deactivated]
        return Outcome(report, len(set().union(*(shape.focus_nodes(data) for shape in active))))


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
