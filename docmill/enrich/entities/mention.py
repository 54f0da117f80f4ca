"""What a recognizer finds."""

from typing import NamedTuple


class Mention(NamedTuple):
    """A span of a text, in code points."""

    start: int
    end: int
    label: str
