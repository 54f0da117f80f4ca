"""The rows of a tree: by libxml2 where XPath 1.0 is enough, which is far faster, else by Saxon."""

from collections.abc import Callable, Mapping, Sequence

from lxml import etree

from docmill.materialize.xpath import Row, RowReader, problem_with

ReadRows = Callable[[etree._Element, str, str], list[Row]]  # from a root, its URL and its id


def row_reader(iterator: str, paths: Sequence[str], prefixes: Mapping[str, str]) -> ReadRows:
    later = [path for path in (iterator, *paths) if problem_with(path, prefixes)]
    if not later:
        return RowReader(iterator, paths, prefixes).read
    from docmill.materialize.xpath3 import SaxonRowReader

    if iterator in later:
        return SaxonRowReader(iterator, paths, prefixes).read
    plain = [path for path in paths if path not in later]
    readers = RowReader(iterator, plain, prefixes), SaxonRowReader(iterator, later, prefixes)
    order = [(plain + later).index(path) for path in paths]

    def read(root: etree._Element, url: str, document_id: str) -> list[Row]:
        halves = zip(*(reader.read(root, url, document_id) for reader in readers), strict=True)
        return [tuple((first + second)[index] for index in order) for first, second in halves]

    return read
