"""How much docmill will take on. Each limit lies well above what real files need."""

from docmill.errors import UnusableInput

MB = 1_000_000
PAGE_BYTES = 30 * MB
WHOLE_FILE_BYTES = 250 * MB  # of a file that becomes one document
STYLESHEET_INPUT_BYTES = 1_500 * MB
NESTED_ARCHIVES = 5
JSON_DEPTH = 200
TOO_DEEP = "it is nested more than 2,048 deep"  # libxml2's limit for XML and HTML
EXPANSION_RATIO = 200
EXPANSION_ALWAYS_ALLOWED = 250 * MB


def too_large(limit: int, advice: str = "") -> UnusableInput:
    return UnusableInput(f"it is larger than the limit of {limit // MB:,} MB{advice}")


class Allowance:
    """The bytes that one source file may expand to, through all the archives in it."""

    def __init__(self, source_size: int) -> None:
        self._limit = max(EXPANSION_ALWAYS_ALLOWED, EXPANSION_RATIO * source_size)
        self._spent = 0

    @property
    def is_exhausted(self) -> bool:
        return self._spent > self._limit

    def spend(self, size: int) -> None:
        self._spent += size
        if self.is_exhausted:
            raise UnusableInput(
                f"it expands past the limit of {self._limit // MB:,} MB "
                f"({EXPANSION_RATIO} times its size, and at least "
                f"{EXPANSION_ALWAYS_ALLOWED // MB} MB); unpack it first"
            )
