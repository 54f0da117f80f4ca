"""How much docmill will take on. Each limit lies well above what real files need."""

from docmill.errors import UnusableInput

MB = 1_000_000
PAGE_BYTES = 30 * MB
WHOLE_FILE_BYTES = 250 * MB  # of a file that becomes one document
STYLESHEET_INPUT_BYTES = 1_500 * MB
NESTED_ARCHIVES = 5
EXPANSION_RATIO = 200
EXPANSION_ALWAYS_ALLOWED = 250 * MB
PLUGIN_OUTPUT_RATIO = 1_000
PLUGIN_OUTPUT_ALWAYS_ALLOWED = 1_000 * MB
PLUGIN_RECORD_BYTES = 500  # what a record takes on disk besides its text


def too_large(limit: int, advice: str = "") -> UnusableInput:
    return UnusableInput(f"it is larger than the limit of {limit // MB:,} MB{advice}")


def _most_expanded(packed: int) -> int:
    return max(EXPANSION_ALWAYS_ALLOWED, EXPANSION_RATIO * packed)


def check_expansion(expanded: int, packed: int) -> None:
    if expanded > _most_expanded(packed):
        raise UnusableInput(
            f"it expands past the limit, which is {EXPANSION_RATIO} times its size or "
            f"{EXPANSION_ALWAYS_ALLOWED // MB} MB, whichever is more; unpack it first"
        )


def check_plugin_output(given: int, source_size: int, plugin: str) -> None:
    """A plugin that never stops giving records never meets the deadline, and fills the disk."""
    limit = max(PLUGIN_OUTPUT_ALWAYS_ALLOWED, PLUGIN_OUTPUT_RATIO * source_size)
    if given > limit:
        raise UnusableInput(
            f"{plugin} gave more than {limit // MB:,} MB for it, and may be in an endless loop"
        )


class Allowance:
    """Adds up what one source file expands to, through all the archives in it."""

    def __init__(self, source_size: int) -> None:
        self._source_size = source_size
        self._spent = self._known_to_all = 0

    def spend(self, size: int, is_known_to_all: bool) -> None:
        """Of several processes that divide a file, only one sees what a member expands to."""
        self._spent += size
        self._known_to_all += size * is_known_to_all
        check_expansion(self._spent, self._source_size)

    def would_cover(self, processes: int) -> bool:
        """Even if each of them had spent as much on its members."""
        in_all = self._known_to_all + processes * (self._spent - self._known_to_all)
        return in_all <= _most_expanded(self._source_size)
