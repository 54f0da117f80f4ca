from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from stages import convert_bytes

from docmill.convert.resource import Resource
from docmill.convert.xml import reading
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


def elements(content):
    names = st.sampled_from(["d", "e", "g", "g", "x:d"])
    return st.builds("<{0} n='{1}'>{2}</{0}>".format, names, st.integers(0, 9), content)


CONTENT = st.recursive(
    st.sampled_from(["", " ", "some text", "<!--<d>-->", "<?d e?>", "<d/>"]),
    lambda inner: st.lists(inner | elements(inner), max_size=6).map("".join),
    max_leaves=30,
)


@given(elements(CONTENT), st.integers(40, 120))
def test_the_records_do_not_depend_on_where_blocks_end(root, block):
    def seen(record):
        around = [(own.tag, own.get("n")) for own in record.iterancestors()]
        return around, etree.tostring(record, with_tail=False)

    xml = root.replace(" n=", " xmlns:x='u:x' n=", 1) + "<!--after-->"
    named = "*[local-name() = 'd' or local-name() = 'e']"
    expected = etree.fromstring(xml).xpath(f"//{named}[not(ancestor::{named})]")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "_BLOCK", block)
        records = XmlReader(Entities(), keeps_comments=True).named_records(resource(xml), "d", "e")
        assert list(map(seen, records)) == list(map(seen, expected))


@pytest.mark.parametrize("encoding", ["UTF-8", "Shift_JIS"])
def test_the_opening_may_end_anywhere(encoding, monkeypatch):
    xml = (
        f'<?xml version="1.0" encoding="{encoding}"?>\r\n<!DOCTYPE db [<!-- it\'s ]> -->'
        "<!ENTITY e \"]>'\"><?p ]>?>]><db><d a='&gt;>'>日本\r\n&e;&#65;<![CDATA[]]]]></d></db>"
    ).encode(encoding)
    file = Resource.of_bytes("file:///a.xml", "a.xml", "text/xml", xml)
    for length in range(1, len(xml)):
        monkeypatch.setattr(reading, "_OPENING", length)
        found = [(own.get("a"), own.text) for own in READER.named_records(file, "d")]
        assert found == [(">>", "日本\n]>'A]]")], length


def test_records_that_come_from_an_entity_are_all_found():
    xml = '<!DOCTYPE db [<!ENTITY e "<d>e</d>">]><db>&e;<d>x</d>&e;&e;</db>'
    assert [own.text for own in READER.named_records(resource(xml), "d")] == list("exee")


def test_the_first_records_come_before_damage_further_on():
    xml = "<db>" + "<d>text</d>" * 10_000 + "<d>cut o"
    assert next(READER.named_records(resource(xml), "d")).text == "text"


def test_a_long_record_is_not_searched_after_each_block(monkeypatch):
    searches, search = [], reading._outermost
    monkeypatch.setattr(reading, "_outermost", lambda *own: searches.append(1) or search(*own))
    xml = f"<db><d>{'<p>text</p>' * 300_000}</d></db>"
    assert [len(own) for own in READER.named_records(resource(xml), "d")] == [300_000]
    assert len(searches) == 2


@pytest.mark.parametrize("declared", ["UTF-16", "utf-16le", "UTF-32", "Unicode"])
def test_narrow_bytes_that_declare_a_wide_encoding(declared):
    xml = f'<?xml version="1.0" encoding="{declared}"?><a>José</a>'
    assert convert_bytes(xml).fields[0][1] == ("body", "José")


def test_a_converter_s_text_is_not_decoded_by_its_old_declaration():
    text = resource('<?xml version="1.0" encoding="ISO-8859-1"?><a>José</a>')
    assert READER.parse(replace(text, charset="utf-8", is_original=False), 0).text == "José"
