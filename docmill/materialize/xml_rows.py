"""The rows of a tree: by libxml2 where XPath 1.0 is enough, which is far faster, else by Saxon."""

from collections.abc import Callable, Mapping, Sequence

from lxml import etree

from docmill.materialize.cells import FailedCell, Row
from docmill.materialize.xpath import RowReader, problem_with

type ReadRows = Callable[[etree._Element, str, str], list[Row]]  # from a root, its URL and its id


def row_reader(iterator: str, paths: Sequence[str], prefixes: Mapping[str, str]) -> ReadRows:
    later = [path for path in (iterator, *paths) if problem_with(path, prefixes)]
    if not later:
        return RowReader(iterator, paths, prefixes).read
    from docmill.materialize.xpath3 import SaxonRowReader

    plain = [path for path in paths if path not in later]
    if iterator in later:
        return SaxonRowReader(iterator, paths, prefixes, older=plain).read
    plain_reader = RowReader(iterator, plain, prefixes)
    later_reader = SaxonRowReader(iterator, later, prefixes, older=[iterator])
    order = [(plain + later).index(path) for path in paths]

    def read(root: etree._Element, url: str, document_id: str) -> list[Row]:
        firsts = plain_reader.read(root, url, document_id)
        try:
            seconds = later_reader.read(root, url, document_id) if firsts else []
            if len(seconds) != len(firsts):
                raise etree.XPathEvalError("the iterator gives other rows in XPath 3.1")
        except etree.XPathEvalError as error:
            seconds = [(FailedCell(str(error)),) * len(later)] * len(firsts)
        halves = zip(firsts, seconds, strict=True)
        return [tuple((first + second)[index] for index in order) for first, second in halves]

    return read
