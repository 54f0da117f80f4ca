"""Show a stylesheet one record at a time, as the only child in copies of its ancestors' tags."""

import copy

from lxml import etree


class Ancestors:
    def __init__(self) -> None:
        self._parent: etree._Element | None = None
        self._shells: list[etree._Element] = []
        self._has_namespaces = False

    def around(self, record: etree._Element) -> etree._Element:
        """The root of a tree that holds the record, until the next is given.

        It may take the record out of its own tree, so the parser must have finished with it.
        """
        if (parent := record.getparent()) is None:
            return copy.copy(record)  # in lxml, a deep copy
        if parent is not self._parent:
            self._parent, self._shells = parent, _shells_of(record)
            self._has_namespaces = bool(parent.nsmap)
        # Moving is quicker, but takes quadratic time away from namespaces' declarations.
        if self._has_namespaces:
            record = copy.copy(record)
        record.tail = None
        self._shells[-1][0] = record
        return self._shells[0]


def _shells_of(record: etree._Element) -> list[etree._Element]:
    shells: list[etree._Element] = []
    for ancestor in reversed(list(record.iterancestors())):
        shell = etree.Element(ancestor.tag, dict(ancestor.attrib), ancestor.nsmap)
        for outer in shells[-1:]:
            outer.append(shell)
        shells.append(shell)
    etree.SubElement(shells[-1], "record")  # for the first to replace
    return shells
