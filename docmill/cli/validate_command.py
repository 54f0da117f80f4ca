"""`docmill validate`: an RDF file against shapes, with the W3C report on standard output."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError
from docmill.validate.built_in import shapes_files


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "validate",
        help="check an RDF file against SHACL shapes",
        description="Check an RDF file against SHACL shapes, and print the W3C report. "
        "Exit status: 0 if it conforms, 1 if it does not, 2 if it could not be checked.",
    )
    parser.set_defaults(run=run)
    parser.add_argument("data", type=Path, metavar="DATA", help=".nq, .nt, .ttl, .jsonld or .rdf")
    parser.add_argument(
        "--shapes",
        action="append",
        required=True,
        metavar="FILE",
        help="a Turtle file or the name of built-in shapes; may be repeated",
    )
    parser.add_argument(
        "--vocabulary",
        type=Path,
        metavar="FILE",
        help="a release of schema.org, for built-in shapes",
    )


def run(arguments: Namespace) -> int:
    from docmill.validate.rdf_input import read_lines
    from docmill.validate.shapes_graph import doubts_about
    from docmill.validate.turtle import report_to_turtle
    from docmill.validate.validator import Validator

    shapes = [path for entry in arguments.shapes for path in shapes_files(entry, Path(entry))]
    for path in filter(None, [arguments.data, arguments.vocabulary]):
        if not path.is_file():
            raise DocmillError(f"{path} is not a file.")
    for doubt in doubts_about(shapes, arguments.vocabulary):
        print(f"docmill: {doubt} It is ignored.", file=sys.stderr)
    validator = Validator(shapes, arguments.vocabulary)
    own = validator.validate(str(arguments.data), read_lines(arguments.data))
    report = report_to_turtle(own.results, own.definitions, own.prefixes)
    try:
        sys.stdout.buffer.write(report.encode(errors="backslashreplace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the verdict stands, though the reader has seen enough
        sys.stdout = sys.stderr
    if not own.focus_nodes:
        print("docmill: The shapes targeted no node, so nothing was checked.", file=sys.stderr)
    return 1 if own.results else 0
