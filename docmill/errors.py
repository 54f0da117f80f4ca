"""The two ways in which docmill refuses something, and how it words a near miss."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

TOO_DEEP = "it is nested more than 2,048 deep"  # libxml2's limit for XML and HTML
_OF_THE_MACHINE = (
    errno.EDQUOT,
    errno.EFBIG,
    errno.EIO,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.ENOSPC,
    errno.EROFS,
    errno.ESTALE,
)


class DocmillError(Exception):
    """A problem that stops the run. The message tells the user what to change."""


class UnusableInput(Exception):
    """A problem that costs one input. The message becomes its line in rejected.jsonl."""


def is_machine_trouble(error: BaseException) -> bool:
    """It must stop the run, lest it be remembered as trouble with a file."""
    return isinstance(error, MemoryError) or getattr(error, "errno", None) in _OF_THE_MACHINE


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise DocmillError(
            f"{purpose} needs an extra: pip install '.[{extra}]' in docmill's folder."
        ) from error


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known word, or else lists them all."""
    choices = sorted(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    if closest := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[closest[0]]}'?"
    return f"Choose from: {', '.join(choices)}."
