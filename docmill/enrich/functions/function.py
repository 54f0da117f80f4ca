"""A function, and the function whose values it takes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from docmill.enrich.functions.record import Node


@dataclass(frozen=True, eq=False)
class Function[T]:
    """Gives one value, a list of values or None for each value of its source."""

    name: str  # under which its values are exported; a dot nests it
    compute: Callable[[Node], T | list[T] | None]
    source: Function[Any] | None = None  # None is the record itself
    key: Hashable = None  # equal keys mean equal work; the name serves if it is None

    @property
    def step(self) -> Hashable:
        return self.name, self.key

    @property
    def steps(self) -> tuple[Hashable, ...]:
        return (*(self.source.steps if self.source else ()), self.step)

    def of(self, source: Function[Any]) -> Self:
        """The same function on another source. If that is a list, it runs on each item."""
        return replace(self, source=source)

    def of_each(self, source: Function[Any]) -> Self:
        """`of`, in a spelling that tells the reader that the source is a list."""
        return self.of(source)

    def map[U](self, name: str, function: Callable[[T], U | list[U] | None]) -> Function[U]:
        """A function of your own, on each value of this one. HTML comes as an `Element`."""
        return Function(name, lambda node: function(node.value), self, function)
