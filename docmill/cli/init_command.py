"""`docmill init`: a configuration, a mapping and shapes to start from."""

import json
import shutil
from argparse import Namespace
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError

_STARTER = Path(__file__).with_name("starter")
_FILES = ("config.yaml", "mapping.yarrrml.yml", "shapes.ttl")
_DATA = "data"


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "init",
        help="write a config, a mapping and shapes to start from",
        description=f"Write {', '.join(_FILES)} in this folder. It overwrites nothing.",
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "input",
        nargs="?",
        metavar="PATH",
        help=f"your documents; by default {_DATA}/, which is made with a sample if it is missing",
    )


def run(arguments: Namespace) -> int:
    if taken := [name for name in _FILES if Path(name).exists()]:
        raise DocmillError(f"Nothing was written, because this folder has {', '.join(taken)}.")
    written = list(_FILES)
    for name in _FILES:
        text = (_STARTER / name).read_text("utf-8")
        if arguments.input:  # JSON's quoting is also YAML's
            quoted = json.dumps(arguments.input, ensure_ascii=False)
            text = text.replace(f"input: {_DATA}", f"input: {quoted}")
        Path(name).write_text(text, "utf-8")
    if not arguments.input and not Path(_DATA).exists():
        shutil.copytree(_STARTER / _DATA, _DATA, copy_function=shutil.copyfile)
        written.append(f"a sample in {_DATA}/")
    print(f"Wrote {', '.join(written)}. Next: docmill run")
    return 0
