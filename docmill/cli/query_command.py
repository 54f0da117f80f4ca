"""`docmill query`: SPARQL on a dataset's graph."""

import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError, suggestion


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "query",
        help="run SPARQL on a dataset's graph",
        description="Run a SPARQL query on a dataset's graph. The prefixes of its mapping, and "
        "schema, rdf, rdfs and xsd, are declared already.",
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "query", metavar="SPARQL", help="a query, its file, or - for standard input"
    )
    parser.add_argument("--dataset", metavar="NAME", help="needed if there are several")
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")
    parser.add_argument(
        "--results", type=Path, default=Path("results"), metavar="FOLDER", help="default: results"
    )


def run(arguments: Namespace) -> int:
    from docmill.query import formats, store

    dataset = _dataset(arguments.results, arguments.dataset)
    if not (dataset / "summary.json").exists():
        print(
            "docmill: The last run did not finish; the graph may be out of date.", file=sys.stderr
        )
    query = _text_of(arguments.query)
    try:  # Oxigraph finds some faults only as it gives the rows
        formats.write(store.ask(dataset, query), arguments.format, sys.stdout)
    except (ValueError, RuntimeError) as error:
        raise DocmillError(f"The query failed: {error}") from error
    return 0


def _text_of(query: str) -> str:
    if query == "-":
        return sys.stdin.read()
    if os.path.isfile(query):
        return Path(query).read_text("utf-8-sig")
    if query.endswith((".rq", ".sparql")):
        raise DocmillError(f"{query} is not a file.")
    return query


def _dataset(results: Path, name: str | None) -> Path:
    from docmill.workflow.outcome import current_datasets, left_behind

    names = sorted(graph.parent.name for graph in results.glob("*/graph.nq"))
    if not names:
        raise DocmillError(f"{results.absolute()} holds no graph. Make one with `docmill run`.")
    current = [own for own in current_datasets(results) or names if own in names]
    if name is None and len(current) != 1:
        raise DocmillError(f"Name one dataset with --dataset: {', '.join(names)}.")
    if name is None:
        return results / current[0]
    if name not in names:
        raise DocmillError(f"The dataset '{name}' has no graph. {suggestion(name, names)}")
    if name not in current:
        print(f"docmill: {left_behind(results / name)}", file=sys.stderr)
    return results / name
