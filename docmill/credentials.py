"""Secret headers. The settings name environment variables, so that no file holds their values."""

import os
from collections.abc import Mapping

from docmill.errors import DocmillError


def secret_headers(variables: Mapping[str, str], site: str) -> dict[str, str]:
    headers = {header: os.environ.get(name, "").strip() for header, name in variables.items()}
    for header, value in headers.items():
        if not (value and value.isascii() and value.isprintable()):
            raise DocmillError(
                f"credentials: the environment variable for {header} at {site} must be set to "
                "one line of ASCII."
            )
    return headers
