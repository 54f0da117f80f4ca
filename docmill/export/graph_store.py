"""Replace a graph in a store, by the SPARQL 1.1 Graph Store HTTP Protocol."""

import tempfile
from pathlib import Path
from urllib.parse import urlencode

import urllib3

from docmill.credentials import secret_headers
from docmill.errors import DocmillError
from docmill.export.rdf_files import write_rdf
from docmill.settings import Publication

_PATIENCE = urllib3.Timeout(connect=30, read=3600)  # a store answers once it has loaded everything


def publish_graph(graph: Path, publication: Publication, receipt: Path) -> None:
    """One PUT, so that the store has either the old graph or the new."""
    target = (
        "default" if publication.graph == "default" else urlencode({"graph": publication.graph})
    )
    url = publication.endpoint + ("&" if "?" in publication.endpoint else "?") + target
    headers = secret_headers(publication.credentials, publication.endpoint)
    with tempfile.NamedTemporaryFile(suffix=".nt", dir=receipt.parent) as triples:
        write_rdf(graph, {}, path := Path(triples.name))
        headers["Content-Type"] = "application/n-triples"
        headers["Content-Length"] = str(path.stat().st_size)
        try:
            # Without retries no redirect is followed, so credentials reach no other host.
            response = urllib3.request(
                "PUT", url, body=triples.file, headers=headers, retries=False, timeout=_PATIENCE
            )
        except urllib3.exceptions.HTTPError as error:
            raise DocmillError(
                f"The graph was not published: {publication.endpoint} cannot be reached "
                f"({error.__cause__ or error})."
            ) from error
    if response.status not in (200, 201, 204):
        raise DocmillError(
            f"The graph was not published: {publication.endpoint} answered {response.status} "
            f"{response.reason}. It must be a Graph Store Protocol URL that you may write to."
        )
    receipt.write_text(f"{url}\n", "utf-8")
