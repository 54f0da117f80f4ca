"""The settings of inputs that are fetched."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from docmill.errors import DocmillError
from docmill.settings import FetchSettings, WebInput

_URL = re.compile(r"https?://", re.I)


def is_on_the_web(entry: str | dict[str, Any]) -> bool:
    return isinstance(entry, dict) or bool(_URL.match(entry))


def web_inputs(entry: str | dict[str, Any], find_file: Callable[[str], Path]) -> Iterator[WebInput]:
    own: dict[str, Any] = {"urls": entry} if isinstance(entry, str) else dict(entry)
    kinds = own.keys() & {"urls", "sitemap", "wayback"}
    options = {"urls": (), "sitemap": ("match", "limit"), "wayback": ("endpoint", "limit")}
    if len(kinds) != 1 or own.keys() - kinds - {*options[min(kinds)]}:
        raise DocmillError(
            "An input on the web is {urls: …}, {sitemap: …} with 'match' and 'limit', or "
            "{wayback: …} with 'endpoint' and 'limit'."
        )
    value = own.pop(kind := kinds.pop())
    if kind == "urls":
        for url in [value] if isinstance(value, str) else value:
            yield (
                WebInput("url", _checked(url))
                if "://" in url
                else WebInput("list", str(find_file(url)))
            )
        return
    try:
        re.compile(own.get("match", ""))
    except re.error as error:
        raise DocmillError(
            f"match: '{own['match']}' is not a regular expression: {error}."
        ) from error
    if "endpoint" in own:
        own["endpoint"] = _checked(own["endpoint"]).rstrip("/")
    yield WebInput(kind, _checked(value) if kind == "sitemap" else value, **own)


def fetch_settings(own: dict[str, Any]) -> FetchSettings:
    for site in own.get("credentials", {}):
        _checked(site)
    allow = own.get("allow", [])
    allowed = tuple(map(_checked, [allow] if isinstance(allow, str) else allow))
    chosen: dict[str, Any] = own | {"allow": allowed}
    return FetchSettings(**chosen)


def _checked(url: str) -> str:
    if re.match(r"[^/]*//[^/]*@", url):
        raise DocmillError(
            "A URL in the settings holds a user name or password. Use fetch.credentials."
        )
    if not re.match(r"https?://[^/\s]", url, re.I):
        raise DocmillError(f"'{url}' is not an http or https URL.")
    return url
