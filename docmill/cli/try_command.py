"""The arguments of `docmill try`."""

import argparse
from pathlib import Path
from typing import Any

STAGES = ("axml", "documents", "enriched", "graph", "shacl")
_TRY = """\
Show one file after each stage, or run one converter on it. Nothing is written to results/.

The file is treated as config.yaml says, if one of its datasets holds the file, and otherwise with
every default.

Exit status: 0 if it gave documents, 1 if it gave none, 2 for a mistake in the settings.
"""


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "try",
        help="show one file after each stage",
        description=_TRY,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "params",
        nargs="*",
        type=_parameter,
        metavar="KEY=VALUE",
        help="parameters for the converter",
    )
    parser.add_argument(
        "-c",
        "--converter",
        help="run only this, and show its AXML: a stylesheet, FILE.py:CLASS, or a name such as csv",
    )
    parser.add_argument("--stage", choices=STAGES, help="show only this stage, with no heading")
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help="records to take; 0 is all (default: 3, or all with --converter or --stage)",
    )
    parser.add_argument(
        "--records", metavar="NAME", help="the XML element or JSON array that is a record"
    )
    parser.add_argument("--key", metavar="FIELD", help="the field that gives the group-id")
    parser.add_argument("--configfile", type=Path, metavar="FILE", help="in place of config.yaml")
    parser.add_argument("--dataset", metavar="NAME", help="use this dataset's settings")
    parser.set_defaults(run=run)


def _parameter(word: str) -> str:
    if "=" not in word:
        raise argparse.ArgumentTypeError(f"'{word}' has no '='. Only one file is tried at a time.")
    return word


def run(arguments: argparse.Namespace) -> int:
    from docmill.cli.try_file import try_file  # --help need not wait for the stages to load

    return try_file(arguments)
