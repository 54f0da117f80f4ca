"""Take many records through one step before the next step begins.

The code of all steps together does not fit the CPU's caches. Taking each record the whole way
at once costs up to two fifths more.
"""

from time import monotonic

_SECONDS = 0.003  # a step makes little in that time, so little is held for the next


class Burst:
    def __init__(self) -> None:
        self._end = monotonic() + _SECONDS

    def is_over(self) -> bool:
        return monotonic() > self._end
