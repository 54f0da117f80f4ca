"""Parse the command line, and turn a user's mistake into one message."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from docmill.errors import DocmillError

STAGES = ("axml", "documents", "enriched", "graph", "shacl")
_TRY = """\
Show one file after each stage, or run one converter on it. Nothing is written to results/.

The file is treated as config.yaml says, if one of its datasets holds the file, and otherwise with
every default.

Exit status: 0 if it gave documents, 1 if it gave none, 2 for a mistake in the settings.
"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="docmill", description="Documents to a validated knowledge graph."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    attempt = commands.add_parser(
        "try",
        help="show one file after each stage",
        description=_TRY,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    attempt.add_argument("file", type=Path, metavar="FILE")
    attempt.add_argument(
        "params", nargs="*", metavar="KEY=VALUE", help="parameters for the converter"
    )
    attempt.add_argument(
        "-c",
        "--converter",
        help="run only this, and show its AXML: a stylesheet, FILE.py:CLASS, or a name such as csv",
    )
    attempt.add_argument("--stage", choices=STAGES, help="show only this stage, with no heading")
    attempt.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help="records to take; 0 is all (default: 3, or all with --converter or --stage)",
    )
    attempt.add_argument(
        "--records", metavar="NAME", help="the XML element or JSON array that is a record"
    )
    attempt.add_argument("--key", metavar="FIELD", help="the field that gives the group-id")
    attempt.add_argument("--configfile", type=Path, metavar="FILE", help="in place of config.yaml")
    attempt.add_argument("--dataset", metavar="NAME", help="use this dataset's settings")

    # argparse would not take KEY=VALUE after an option.
    arguments, rest = parser.parse_known_args(argv)
    arguments.params += rest
    if wrong := [word for word in arguments.params if "=" not in word or word.startswith("-")]:
        attempt.error(f"neither an option nor KEY=VALUE: {' '.join(wrong)}")

    from docmill.cli.try_file import try_file  # --help need not wait for the stages to load

    try:
        return try_file(arguments)
    except DocmillError as error:
        print(f"docmill: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as in `docmill try FILE | head`
        sys.stderr.close()
        return 0
