import pytest
from lxml import etree

from docmill.materialize.xpath import RowReader

TREE = """<r xmlns:n="urn:n"><e t="A" n:t="B">1</e><e u="A" t="[@t=">2</e><e t-x.y="A">3</e></r>"""


@pytest.mark.parametrize(
    "test",
    [
        "@t='A'",
        " @t = 'A'",
        "@t='[@t='",
        "@t!='A'",
        "@n:t='B'",
        "@*='A'",
        "@t-x.y='A'",
        "@t=../e/@u",
    ],
)
def test_a_test_on_an_attribute_selects_what_plain_lxml_does(test):
    root, prefixes = etree.fromstring(TREE), {"n": "urn:n"}
    expected = tuple(root.xpath(f"e[{test}]/text()", namespaces=prefixes))
    assert expected
    assert RowReader("/r", [f"e[{test}]"], prefixes).read(root, "", "") == [(expected,)]
