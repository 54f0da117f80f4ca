"""Parse the command line, and turn a user's mistake into one message."""

import argparse
import sys
from collections.abc import Sequence

from docmill import __version__
from docmill.cli import (
    draft_command,
    init_command,
    map_command,
    query_command,
    run_command,
    try_command,
    validate_command,
)
from docmill.errors import DocmillError

_COMMANDS = (
    init_command,
    run_command,
    try_command,
    query_command,
    draft_command,
    map_command,
    validate_command,
)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        return int(arguments.run(arguments))
    except BrokenPipeError:  # as in `docmill try FILE | head`
        sys.stderr.close()
        return 0
    except (DocmillError, OSError, UnicodeError) as error:
        print(f"docmill: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="docmill",
        description="Turn documents into a validated knowledge graph.",
        epilog="To begin: docmill run FOLDER. Each command has its own --help.",
    )
    parser.add_argument("--version", action="version", version=f"docmill {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for command in _COMMANDS:
        command.add_to(commands)

    if words[:1] == ["run"] and not {"-h", "--help"} & set(words):
        paths, options = run_command.paths_and_options(words[1:])
        if len(paths) > 1:
            parser.error("run takes one PATH. Put a glob in quotes, or name the folder.")
        return parser.parse_args(["run", *paths], argparse.Namespace(options=options))

    # argparse would not take KEY=VALUE after an option.
    arguments, rest = parser.parse_known_args(words)
    if "params" in arguments:
        arguments.params += rest
        rest = [word for word in arguments.params if "=" not in word or word.startswith("-")]
    if rest:
        parser.error(f"not understood: {' '.join(rest)}")
    return arguments
