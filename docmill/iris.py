"""The IRIs that docmill mints. Each depends on names alone, never on the order of work."""

import re
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

from docmill.digests import digest

_PLAIN_KEY = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}")


def is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def document_iri(base_iri: str, dataset: str, group_id: str) -> str:
    """A plain key stands as it is. Anything else gives its readable end, `~` and a hash."""
    if _PLAIN_KEY.fullmatch(group_id):
        return f"{base_iri}document/{dataset}/{group_id}"
    readable = _slug(unquote(group_id.rstrip("/").rpartition("/")[2]))
    return f"{base_iri}document/{dataset}/{readable}~{digest(group_id)[:16]}"


def entity_iri(base_iri: str, entity_type: str, name: str, within: str = "") -> str:
    """One IRI for each type and name; with `within`, one for each document as well."""
    spelled = quote(name, safe=" ").replace("_", "%5F").replace("~", "%7E").replace(" ", "_")
    scope = f"~{digest(within)[:16]}" if within else ""
    return f"{base_iri}{quote(entity_type.lower(), safe='')}/{spelled}{scope}"


def node_iri(base_iri: str, label: str, document_id: str) -> str:
    """Stands in for a blank node, which belongs to one document."""
    return f"{base_iri}node/{_slug(label)}~{digest(document_id, label)[:16]}"


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", text))[-60:].lstrip("-")
