"""Parse the command line, and turn a user's mistake into one message."""

import argparse
import sys
from collections.abc import Sequence

from docmill.cli import draft_command, map_command, try_command, validate_command
from docmill.errors import DocmillError


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="docmill", description="Documents to a validated knowledge graph."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for command in (try_command, map_command, validate_command, draft_command):
        command.add_to(commands)

    # argparse would not take KEY=VALUE after an option.
    arguments, rest = parser.parse_known_args(argv)
    if "params" in arguments:
        arguments.params += rest
        rest = [word for word in arguments.params if "=" not in word or word.startswith("-")]
    if rest:
        parser.error(f"neither an option nor KEY=VALUE: {' '.join(rest)}")

    try:
        return int(arguments.run(arguments))
    except DocmillError as error:
        print(f"docmill: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as in `docmill try FILE | head`
        sys.stderr.close()
        return 0
