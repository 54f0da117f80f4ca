"""Hide values whose names say that they are secret."""

import re
from collections.abc import Mapping
from typing import Any

HIDDEN = "(hidden)"
_SECRET_NAME = re.compile(
    r"passw|passphrase|pwd|secret|token|credential|signature|cookie|session|bearer"
    r"|auth(?!or)|authori[sz]ation|(api|access|private|licen[sc]e|subscription).?key"
    r"|(^|[-_])(key|sig|pass)$",
    re.IGNORECASE,
)
_USER_IN_URL = re.compile(r"(?<=://)[^/?#\s]*@")
_PARAMETER = re.compile(r"(?<=[?&;])([\w.-]+)=[^&;#\s]*")
_FREELY_NAMED = ("params", "chains")  # elsewhere the names are docmill's own, such as `key`


def without_secrets(value: Any, is_freely_named: bool = False) -> Any:
    if isinstance(value, Mapping):
        return {
            name: HIDDEN
            if is_freely_named and _SECRET_NAME.search(str(name))
            else without_secrets(own, is_freely_named or name in _FREELY_NAMED)
            for name, own in value.items()
        }
    if isinstance(value, list | tuple):
        return [without_secrets(own, is_freely_named) for own in value]
    if isinstance(value, str):
        return _PARAMETER.sub(_parameter, _USER_IN_URL.sub(f"{HIDDEN}@", value))
    return value


def _parameter(found: re.Match[str]) -> str:
    return f"{found[1]}={HIDDEN}" if _SECRET_NAME.search(found[1]) else found[0]
