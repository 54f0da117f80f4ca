"""How much docmill will take on. Each limit lies well above what real files need."""

from docmill.errors import UnusableInput

MB = 1_000_000
PAGE_BYTES = 30 * MB
WHOLE_FILE_BYTES = 250 * MB  # of a file that becomes one document
STYLESHEET_INPUT_BYTES = 1_500 * MB
NESTED_ARCHIVES = 5
EXPANSION_RATIO = 200
EXPANSION_ALWAYS_ALLOWED = 250 * MB


def too_large(limit: int, advice: str = "") -> UnusableInput:
    return UnusableInput(f"it is larger than the limit of {limit // MB:,} MB{advice}")


def check_expansion(expanded: int, packed: int) -> None:
    if expanded > max(EXPANSION_ALWAYS_ALLOWED, EXPANSION_RATIO * packed):
        raise UnusableInput(
            f"it expands past the limit, which is {EXPANSION_RATIO} times its size or "
            f"{EXPANSION_ALWAYS_ALLOWED // MB} MB, whichever is more; unpack it first"
        )


class Allowance:
    """Adds up what one source file expands to, through all the archives in it."""

    def __init__(self, source_size: int) -> None:
        self._source_size = source_size
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        check_expansion(self._spent, self._source_size)
