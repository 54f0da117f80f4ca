from dataclasses import replace

import pytest
from stages import convert_bytes

from docmill.convert.resource import Resource
from docmill.convert.xml.entities import Entities
from docmill.convert.xml.reading import XmlReader

pytestmark = pytest.mark.usefixtures("either_way_of_reading_xml")

READER = XmlReader(Entities())


def resource(text):
    return Resource.of_bytes("file:///a.xml", "a.xml", "text/xml", text.encode())


def test_a_child_is_emptied_before_it_is_removed():
    xml = '<db xmlns="u:x"><g><b/><b/></g>between<g><b/></g></db>'
    seen = [(child, len(child)) for child in READER.root_children(resource(xml))]
    assert [size for _, size in seen] == [2, len("between"), 1]
    assert len(seen[0][0]) == 0


def test_what_precedes_a_record_is_freed_while_it_is_read(monkeypatch):
    sizes, parse = [], READER._parse

    def watched(*arguments):
        root = None
        for event, element in parse(*arguments):
            root = element if root is None else root
            if event == "block" and root is not None:
                sizes.append(root.xpath("count(//*)"))
            yield event, element

    monkeypatch.setattr(READER, "_parse", watched)
    books = "<book><t>title</t></book>" * 100_000
    xml = f"<db><books>{books}</books><orders><order>1</order></orders></db>"
    assert [order.text for order in READER.named_records(resource(xml), "order")] == ["1"]
    assert len(sizes) > 30 and max(sizes) < 6_000


@pytest.mark.parametrize("root", ["db", "d"])
def test_records_stay_whole_across_blocks(root):
    record = "<d>" + "<db/><d>x</d>" * 50_000 + "</d>"
    xml = f"<{root}>{record}<db>{record}</db></{root}>"
    sizes = [len(own.findall(".//d")) for own in READER.named_records(resource(xml), "d")]
    assert sizes == ([50_000] * 2 if root == "db" else [100_002])


@pytest.mark.parametrize("declared", ["UTF-16", "utf-16le", "UTF-32", "Unicode"])
def test_narrow_bytes_that_declare_a_wide_encoding(declared):
    xml = f'<?xml version="1.0" encoding="{declared}"?><a>José</a>'
    assert convert_bytes(xml).fields[0][1] == ("body", "José")


def test_a_converter_s_text_is_not_decoded_by_its_old_declaration():
    text = resource('<?xml version="1.0" encoding="ISO-8859-1"?><a>José</a>')
    assert READER.parse(replace(text, charset="utf-8", is_original=False), 0).text == "José"
