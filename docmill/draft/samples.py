"""The pages that a mapping is drafted from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urldefrag

from lxml import etree

from docmill import xhtml
from docmill.errors import DocmillError
from docmill.iris import is_iri
from docmill.materialize.alone import text_of_page


class Sample(NamedTuple):
    path: Path
    url: str
    tree: etree._Element

    @property
    def id(self) -> str:
        return urldefrag(self.url).url


def read_samples(paths: Sequence[Path], urls: Sequence[str]) -> list[Sample]:
    if urls and len(urls) != len(paths):
        raise DocmillError("Give --url once for each page, in their order, or not at all.")
    samples: dict[str, Sample] = {}
    for path, url in zip(paths, urls or [""] * len(paths), strict=True):
        if path.parts[:1] in (("http:",), ("https:",)):
            raise DocmillError("Nothing is fetched. Save the page, and give its address as --url.")
        if not path.is_file():
            raise DocmillError(f"{path} is not a file.")
        if url and not is_iri(url):
            raise DocmillError(f"--url must be an absolute URL, and '{url}' is not.")
        tree = xhtml.parse(text_of_page(path))
        canonical = (own.get("href", "") for own in tree.iterfind(".//link[@rel='canonical']"))
        # Some sites give every page the same canonical link.
        choices = [url] if url else [*filter(is_iri, canonical), path.resolve().as_uri()]
        sample = next((s for u in choices if (s := Sample(path, u, tree)).id not in samples), None)
        if sample is None:
            raise DocmillError(f"{url or path} is given twice.")
        samples[sample.id] = sample
    return list(samples.values())
