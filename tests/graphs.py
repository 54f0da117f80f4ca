"""Read RDF with rdflib, which knows nothing of how docmill writes it."""

from collections import Counter
from unittest.mock import patch

import rdflib
from rdflib import SH, BNode

FORMATS = {".nq": "nquads", ".nt": "nquads", ".jsonld": "json-ld", ".ttl": "turtle"}


def quads(path):
    dataset = rdflib.Dataset()
    with patch("rdflib.NORMALIZE_LITERALS", False):
        dataset.default_context.parse(data=path.read_bytes(), format=FORMATS[path.suffix])
    return set(dataset.quads())


def turtle(text):
    with patch("rdflib.NORMALIZE_LITERALS", False):
        return rdflib.Graph().parse(data=text, format="turtle")


def findings(report):
    """A report's verdict and results, with blank nodes spelled out. Messages are left aside."""

    def spelled(node):
        if not isinstance(node, BNode):
            return node
        pairs = report.predicate_objects(node)
        return frozenset(
            Counter((p, spelled(o)) for p, o in pairs if p != SH.resultMessage).items()
        )

    [verdict] = report.objects(None, SH.conforms)
    return verdict.value, Counter(map(spelled, report.objects(None, SH.result)))
