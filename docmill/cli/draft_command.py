"""`docmill draft`: a mapping for a schema.org type, from sample pages."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "draft",
        help="draft a mapping from sample pages",
        description="Draft a YARRRML mapping from sample pages, and write it with their JSON-LD "
        "and its validation. Exit status: 0, 1 if the draft fails on a page, or 2 for a mistake.",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("pages", type=Path, nargs="+", metavar="PAGE", help="an HTML file")
    add("--type", required=True, help="a schema.org type, such as Article or Product")
    add("--url", action="append", default=[], help="once for each page (default: canonical link)")
    add("--output", type=Path, default=Path("draft"), metavar="FOLDER", help="new or empty")
    add("--shapes", action="append", default=[], metavar="FILE", help="instead of the type's own")
    add = parser.add_argument_group(
        "with a model, whose key is read from OPENAI_API_KEY"
    ).add_argument
    add("--endpoint", metavar="URL", help="an OpenAI-compatible API; the pages are sent to it")
    add("--model", metavar="NAME")
    add("--attempts", type=int, default=3, metavar="N", help="the most drafts to ask for (3)")
    add("--max-characters", type=int, default=40_000, metavar="N", help="of XHTML sent (40000)")
    add("--quality-check", action="store_true", help="have the model score each result, too")


def run(arguments: Namespace) -> int:
    from docmill.draft.drafter import draft_mapping
    from docmill.draft.endpoint import Endpoint
    from docmill.draft.model_loop import ModelLoop
    from docmill.draft.samples import read_samples
    from docmill.draft.target import read_target
    from docmill.draft.trial import MAPPING, try_mapping

    _check(arguments)
    endpoint = Endpoint(arguments.endpoint, arguments.model) if arguments.endpoint else None
    samples = read_samples(arguments.pages, arguments.url)
    target = read_target(arguments.type, arguments.shapes)
    if not target.shapes:
        print(f"docmill: {target.name} has no built-in shapes. Give --shapes.", file=sys.stderr)
    best = try_mapping(draft_mapping(target, samples), target, samples)
    author = "the built-in drafter"
    try:
        if endpoint:
            loop = ModelLoop(
                endpoint, arguments.attempts, arguments.max_characters, arguments.quality_check
            )
            for better in loop.improvements(best, target, samples):
                best, author = better, arguments.model
    finally:  # an endpoint that fails does not cost the best draft so far
        try:
            best.save(arguments.output)
        except OSError as error:
            raise DocmillError(f"{arguments.output} cannot be written: {error}") from error
        if best.files:
            print(f"Wrote {arguments.output / MAPPING}, by {author}.")
    for label, problems in (
        ("Matched nothing", best.empty_selectors),
        ("Warning", best.warnings),
        ("Error", best.errors),
    ):
        for problem in problems:
            print(f"{label}: {problem}", file=sys.stderr)
    return 1 if best.errors else 0


def _check(arguments: Namespace) -> None:
    folder = arguments.output
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DocmillError(f"{folder} is in use. Give --output a new or empty folder.")
    if bool(arguments.endpoint) != bool(arguments.model):
        raise DocmillError("--endpoint and --model go together.")
    if arguments.endpoint and not arguments.endpoint.startswith(("http://", "https://")):
        raise DocmillError("--endpoint must start with http:// or https://.")
    if arguments.quality_check and not arguments.endpoint:
        raise DocmillError("--quality-check needs --endpoint.")
    if min(arguments.attempts, arguments.max_characters) < 1:
        raise DocmillError("--attempts and --max-characters must be at least 1.")
