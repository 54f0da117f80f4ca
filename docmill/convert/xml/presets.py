"""Known vocabularies: what their records are, and where their title, text and date stand."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lxml import etree

from docmill.convert.xml import vocabularies
from docmill.convert.xml.fields import local_name
from docmill.document import Field

_ATOM = ("http://www.w3.org/2005/Atom", "http://purl.org/atom/ns#")


class Preset(NamedTuple):
    name: str
    records: tuple[str, ...]
    fields: Callable[[etree._Element], list[Field]]  # none, for a record that is withdrawn


def recognize(opening: Sequence[etree._Element]) -> Preset | None:
    """`opening` holds a file's first few elements."""
    root, *inner = map(local_name, opening)
    namespace = etree.QName(opening[0]).namespace or ""
    if root == "rss" or (root == "RDF" and "channel" in inner):
        return Preset("RSS", ("item",), vocabularies.rss_item)
    if root in ("feed", "entry") and (namespace in _ATOM or "entry" in inner):
        return Preset("Atom", ("entry",), vocabularies.atom_entry)
    if root == "OAI-PMH":
        return Preset("OAI-PMH", ("record",), vocabularies.oai_record)
    if root in ("PubmedArticleSet", "PubmedArticle"):
        return Preset("PubMed", ("PubmedArticle", "PubmedBookArticle"), vocabularies.pubmed_article)
    if root in ("collection", "record") and ("MARC21" in namespace or "leader" in inner):
        return Preset("MARCXML", ("record",), vocabularies.marc_record)
    if root == "mediawiki":
        return Preset("MediaWiki", ("page",), vocabularies.wiki_page)
    if root == "pmc-articleset" or (
        root == "article" and {"front", "processing-meta"} & set(inner)
    ):
        return Preset("JATS", ("article",), vocabularies.jats_article)
    if root in ("TEI", "TEI.2", "teiCorpus"):
        return Preset("TEI", ("TEI", "TEI.2"), vocabularies.tei_text)
    return None
