"""What the fetch job hands to the offline stages."""

from dataclasses import dataclass, field
from typing import Any

from docmill.accounts import Account


@dataclass
class Manifest(Account):
    captures: list[Any] = field(default_factory=list)  # each a Capture, or its JSON
    rejected: list[tuple[str, str]] = field(default_factory=list)  # URLs, each with a reason
    filtered: int = 0
    has_passing_failures: bool = False
    kept_stale: list[str] = field(default_factory=list)
