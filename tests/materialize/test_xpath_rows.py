import pytest
from lxml import etree

from docmill.materialize import xpath
from docmill.materialize.xml_rows import row_reader

TREE = """<r id="7"><h k="a">A</h><h k="b">B</h><div>3</div>
<g><h>C<i>c</i></h><d n="1"/><d n="x"/></g><g><d n="2"/></g></r>"""


def rows(iterator, *paths, xml=TREE):
    return row_reader(iterator, paths, {})(etree.fromstring(xml), "b", "")


@pytest.mark.parametrize(
    ("iterator", "count"),
    [("r/g", 2), ("g", 0), ("*", 1), (".", 1), (".//d", 3), ("r/h | (r/g)[1]", 3), ("r[g | x]", 1)],
)
@pytest.mark.parametrize("path", ["name()", "upper-case(name())"])
def test_a_relative_iterator_starts_at_the_document(iterator, count, path):
    assert len(rows(iterator, path)) == count


@pytest.mark.parametrize("iterator", [".", "//h", "//@k", "//h/text()", "//d", "//comment()"])
def test_a_row_s_own_text_is_the_same_on_both_engines(iterator):
    xml = TREE.replace("<i>", "<!--note--><i>")
    assert rows(iterator, ".", xml=xml) == rows(iterator, "string-join(.)", xml=xml) != []


@pytest.mark.parametrize(
    "path",
    [
        "../h",
        "../h/text()",
        "../../h[2]/@k",
        "../../h[@k = 'a'][1] | ../h/i",
        "../../../r/@id",
        "../../../../r",
        "..//i",
        "//h[last()]",
        "(//h)[last()]",
        "/r/div div 3",
        "../*[1]",
        "../h/ancestor::r/@id",
        "../child::h",
        "concat('../h', ../h, /r/h[../g], count(//d[@n = ../d/@n]))",
    ],
)
@pytest.mark.parametrize("iterator", ["//d", "/r"])
def test_shared_searches_give_what_libxml2_gives(iterator, path):
    def texts(node):
        if isinstance(node.xpath(path), list):
            return [
                own if isinstance(own, str) else own.xpath("string()") for own in node.xpath(path)
            ]
        return [node.xpath(f"string({path})")]

    nodes = etree.fromstring(TREE).xpath(iterator)
    assert rows(iterator, path) == [(tuple(filter(None, texts(node))),) for node in nodes]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("upper-case(../h[@k = __URL__])", ("B",)),
        ("for $k in ('b', 'a') return (../h[@k = $k])", ("B", "A")),
        ("string-join((/r/h, ../../../r, d ! (../h/i), ../Q{}div))", ("ABcc3",)),
    ],
)
def test_shared_searches_in_xpath_3(path, expected):
    assert rows("/r/g[1]", path) == [(expected,)]


def test_a_shared_search_sees_the_tokens():
    assert rows("/r/g[1]", "../h[@k = __URL__]") == [(("B",),)]


@pytest.mark.parametrize(
    "path", ["../h", "concat(/r/h, '')", "../d[@k]", "//h", "upper-case(../h)"]
)
def test_each_of_many_rows_can_look_above_itself(path):
    found = rows("/r/d", path, xml=f"<r><h>H</h><d k=''>H</d>{'<d/>' * 39_999}</r>")
    assert found == [(("H",),)] * 40_000


@pytest.mark.parametrize(
    "path", ["../h[docmill:date(.)]", "/r/h[docmill:date(.)]", "//h[docmill:date(.)]"]
)
def test_rows_with_one_ancestor_share_one_search(monkeypatch, path):
    searches = []
    monkeypatch.setattr(xpath, "iso_date", lambda text: searches.append(text) or text)
    assert rows("/r/d", path, xml=f"<r><h>H</h>{'<d/>' * 50}</r>") == [(("H",),)] * 50
    assert searches == ["H"]


def test_xpath_1_keeps_its_rules_beside_xpath_3():
    assert rows("//d[@n > 1]", "upper-case(@n)") == [(("2",),)]
    assert rows("/r[exists(h)]", "normalize-space(h)", "h") == [(("A",), ("A", "B"))]


@pytest.mark.parametrize(
    ("iterator", "term"),
    [("//d[exists(@n)]", "$(docmill:date(.))"), ("//d[re:test(., 'x')]", "$(upper-case(.))")],
)
def test_own_functions_do_not_mix_with_xpath_3(run, iterator, term):
    assert "must be XPath 3.1 too" in run(f'[d.xml, "{iterator}"]', term, d_xml=TREE)
