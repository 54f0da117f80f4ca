"""What a converter must do. Built-in converters, stylesheets and plugins all do it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from docmill.convert.resource import Resource
from docmill.document import Document
from docmill.errors import DocmillError, suggestion
from docmill.settings import ConvertSettings


class Rejected(NamedTuple):
    """One record that cannot be used, in a resource whose other records can."""

    url: str
    reason: str


class Filtered(NamedTuple):
    """One record that is left out on purpose."""

    url: str


Output = Document | Resource | Rejected | Filtered


class Converter:
    content_types: tuple[str, ...] = ()
    """What it takes unless `type_in` says otherwise. With neither, it takes every file."""

    parameters: tuple[str, ...] | None = None
    """The names that `params` may have, or None for any."""

    params: Mapping[str, str] = {}
    dataset = ConvertSettings()
    """The dataset's settings, such as `records` and `key`. Set before `configure` is called."""

    def configure(self, params: Mapping[str, str]) -> None:
        """Called once, before any resource. An exception stops the run before it starts."""
        for name in params:
            if self.parameters is not None and name not in self.parameters:
                advice = suggestion(name, self.parameters) if self.parameters else "It has none."
                raise DocmillError(f"unknown parameter '{name}'. {advice}")
        self.params = params

    def accepts(self, resource: Resource) -> bool:
        """Asked about each resource of the right type and URL. False passes it on unchanged."""
        return True

    def convert(self, resource: Resource) -> Iterable[Output]:
        """Any number of outputs. An exception rejects the resource, with all that it gave."""
        raise NotImplementedError

    def flag(self, name: str) -> bool | None:
        """A parameter that is true, false or not given."""
        if name not in self.params:
            return None
        if (value := self.params[name].lower()) not in ("true", "false"):
            raise DocmillError(f"the parameter '{name}' must be true or false, not '{value}'.")
        return value == "true"
