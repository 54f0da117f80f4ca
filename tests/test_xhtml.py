import html5rdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from resiliparse.parse.html import HTMLTree

from docmill import xhtml
from docmill.document_xml import legal_text
from docmill.materialize.alone import text_of_page


def test_it_is_the_browser_s_tree_without_namespaces():
    html = """<html xmlns="http://www.w3.org/1999/xhtml"><p @click=x id=a>one<!-- c -->two\x01<o:p>3</o:p>
<table><tr><td>4</table><svg><a href=b>5</a></svg>"""
    body = etree.tostring(xhtml.parse(f"<!DOCTYPE html>{html}").find("body"), encoding="unicode")
    assert body == (
        '<body><p id="a">onetwo <p>3</p>\n</p>'
        '<table><tbody><tr><td>4</td></tr></tbody></table><svg><a href="b">5</a></svg></body>'
    )


def test_real_pages_give_well_formed_xml(shared):
    pages = sorted((shared / "corpus/html").rglob("*.html"))
    assert len(pages) == 157
    for page in pages:
        tree = xhtml.parse(page.read_text("utf-8", "replace"))
        assert etree.fromstring(etree.tostring(tree)).find("body") is not None


def texts(element):
    if isinstance(element.tag, str):
        yield element.text or ""
        for child in element:
            yield from texts(child)
            yield child.tail or ""


@pytest.mark.filterwarnings("ignore::html5rdf.constants.DataLossWarning")
def test_real_pages_have_the_words_that_another_html5_parser_finds(shared):
    for page in sorted((shared / "corpus/html").rglob("*.html")):
        html = text_of_page(page)
        tree = etree.fromstring(etree.tostring(xhtml.parse(html)))
        expected = legal_text("".join(texts(html5rdf.parse(html))))
        assert "".join(tree.itertext()).split() == expected.split(), page.name
        for element in tree.iter():
            assert not element.nsmap, page.name
            assert not any(":" in name for name in (element.tag, *element.keys())), page.name


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("a\ud800b", "a b"),
        ("a&#1;b&#xffff;c", "a b c"),
        ("<svg><![CDATA[a<b]]><use xlink:href=x /></svg>", "a<b"),
        ("<a$b é=1 c:d=2>one <e:>two", "one two"),
        ("Buy <b>red</b> <!-- x -->tea<?y?>!", "Buy red tea!"),
    ],
)
def test_markup_that_xml_forbids_keeps_its_text(html, text):
    assert "".join(etree.fromstring(etree.tostring(xhtml.parse(html))).itertext()) == text


PIECES = [
    *"<svg> </svg> <math> <style> </style> <script> </script> <!-- --> <template> <link>".split(),
    *"<o:br> <pre> <textarea> <noscript> <plaintext> <foreignObject> <td> <a <c$ > < = /".split(),
    *'" é &amp; &nbsp; &#13; &#1; ]]> <?a <![CDATA[ xlink:href=a viewbox=1 xmlns=a'.split(),
    *"   \n\t",
]


def assert_both_routes_agree(html):
    page = HTMLTree.parse(html)
    walked = xhtml.from_node(page.document.query_selector("html"))
    assert etree.tostring(xhtml.parse(html), method="c14n") == etree.tostring(walked, method="c14n")


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_the_fast_route_gives_the_same_tree(html):
    assert_both_routes_agree(html)


def test_the_fast_route_gives_the_same_tree_for_real_pages(shared):
    for page in (shared / "corpus/html").rglob("*.html"):
        assert_both_routes_agree(page.read_text("utf-8", "replace"))
