"""Build a record's fields: first those that a preset picks out, then all the rest."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from lxml import etree

from docmill.convert.xml.fields import readable_text, remaining_fields
from docmill.dates import iso_date, month_number
from docmill.document import Field

type Reader = Callable[[etree._Element], str]
_YEAR_AND_MONTH = re.compile(r"(?<!\d)(\d{4})(?:-(0[1-9]|1[0-2])(?!\d))?")


class Record:
    """Paths are ElementPath, and their names match in any namespace."""

    def __init__(self, element: etree._Element) -> None:
        self._element = element
        self._fields: list[Field] = []
        self._taken: set[etree._Element] = set()
        self._reserved: set[str] = set()

    def find(self, *paths: str) -> list[etree._Element]:
        """The elements of the first path that leads to any text."""
        for path in paths:
            found = self._element.iterfind(_in_any_namespace(path))
            if with_text := [e for e in found if any(map(str.strip, e.itertext()))]:
                return with_text
        return []

    def add(self, name: str, *values: str | None) -> None:
        self._fields += [Field(name, value.strip()) for value in values if value and value.strip()]

    def take(self, elements: Iterable[etree._Element], read: Reader = readable_text) -> list[str]:
        """The texts of some elements, which then give no fields of their own."""
        elements = [element for element in elements if element not in self._taken]
        self._taken.update(elements)
        return list(map(read, elements))

    def one(self, name: str, *paths: str, read: Reader = readable_text) -> None:
        self.each_of(name, self.find(*paths)[:1], read)

    def each(self, name: str, *paths: str, read: Reader = readable_text) -> None:
        self.each_of(name, self.find(*paths), read)

    def each_of(self, name: str, elements: Iterable[etree._Element], read: Reader) -> None:
        self._reserved.add(name.lower())  # a cited article's PMID must not pass for the record's
        self.add(name, *(" ".join(text.split()) for text in self.take(elements, read)))

    def joined(self, name: str, *paths: str, read: Reader = readable_text) -> None:
        self.add(name, "\n".join(self.take(self.find(*paths), read)))

    def date(self, *paths: str) -> None:
        """YYYY-MM-DD, or as much of it as is known. The elements keep their fields."""
        elements = (e for path in paths for e in self._element.iterfind(_in_any_namespace(path)))
        self.add("date", next(filter(None, map(_date_of, elements)), None))

    def language(self) -> None:
        self.add(
            "language", self._element.xpath("string(ancestor-or-self::*[@xml:lang][1]/@xml:lang)")
        )

    def fields(self) -> list[Field]:
        return self._fields + remaining_fields(self._element, self._taken, self._reserved)


def partial_date(text: str) -> str | None:
    found = _YEAR_AND_MONTH.search(text)
    return iso_date(text.strip()) or (found[0] if found else None)


def _date_of(element: etree._Element) -> str | None:
    parts = {etree.QName(child).localname.lower(): (child.text or "").strip() for child in element}
    if "year" not in parts:
        return partial_date(element.get("when") or readable_text(element))
    month, day = month_number(parts.get("month", "")), parts.get("day", "")
    known = [f"{month:02}", *([day] if day.isdigit() else [])] if month else []
    return partial_date("-".join([parts["year"], *known]))


@cache
def _in_any_namespace(path: str) -> str:
    return re.sub(r"(^|/)(?=[A-Za-z])", r"\1{*}", path)
