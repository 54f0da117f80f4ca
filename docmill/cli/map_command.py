"""`docmill map`: a mapping over its own sources, as N-Quads on standard output."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from docmill.accounts import never_matched
from docmill.errors import DocmillError
from docmill.logs import collect_garbage_rarely
from docmill.settings import Dataset


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "map",
        help="run a mapping over its own sources",
        description="Run YARRRML or RML over its own sources, and print N-Quads. "
        "Exit status: 0, or 2 for a mistake in the mapping or a source.",
    )
    parser.set_defaults(run=run)
    parser.add_argument("mapping", type=Path, metavar="MAPPING")
    parser.add_argument("--xhtml", type=Path, metavar="FILE", help="the page that __XHTML__ reads")
    parser.add_argument("--url", default="", help="the value of __URL__")
    parser.add_argument("--id", default="", metavar="IRI", help="the value of __ID__")
    parser.add_argument(
        "--functions",
        type=Path,
        action="append",
        default=[],
        metavar="FILE.py",
        help="your own functions",
    )


def run(arguments: Namespace) -> int:
    from docmill.materialize.alone import map_alone
    from docmill.materialize.reading import read_mapping

    for path in filter(None, [arguments.mapping, arguments.xhtml, *arguments.functions]):
        if not path.is_file():
            raise DocmillError(f"{path} is not a file.")
    collect_garbage_rarely()
    mapping = read_mapping(arguments.mapping, Dataset.base_iri, arguments.functions)
    lines, account = map_alone(mapping, arguments.xhtml, arguments.url, arguments.id)
    sys.stdout.buffer.writelines(line.encode() for line in lines)
    for own in account.dropped:
        print(
            f"Left out {own['value']!r} of {own['source']}, in '{own['rule']}': {own['reason']}",
            file=sys.stderr,
        )
    for reference in never_matched(account):
        print(f"Matched nothing: {reference}", file=sys.stderr)
    return 0
