from lxml import etree

from docmill import xhtml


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
