import pytest
from stages import convert_bytes

from docmill.convert.xml.entities import Entities

pytestmark = pytest.mark.usefixtures("either_way_of_reading_xml")

CATALOG = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group xml:base="dtd/">
  <public publicId="-//Shop//EN" uri="shop.dtd"/><system systemId="shop-1.dtd" uri="shop.dtd"/>
  <rewriteSystem systemIdStartString="http://shop.example/" rewritePrefix="./"/></group></catalog>"""


@pytest.fixture
def dtd(project):
    project.write(
        "dtd/more.ent", '<!ENTITY % piece "Kite"><!ENTITY shop "%piece; &amp; Caf&eacute; 5&#37;">'
    )
    return project.write(
        "dtd/shop.dtd", '<!ENTITY % more SYSTEM "more.ent"> %more; <![INCLUDE[ <!ELEMENT r ANY> ]]>'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "prolog",
    [
        "",
        '\n<?xml version="1.0" standalone="yes"?><!-- c -->',
        '<!DOCTYPE r PUBLIC "-//X//EN" "http://127.0.0.1:9/x.dtd">',
        '<!DOCTYPE r [<!ENTITY own "x">]>',
        '<!DOCTYPE r [<!ENTITY % latin SYSTEM "iso-lat1.ent"> %latin;]>',
    ],
)
def test_standard_entities_need_no_dtd(prolog, encoding):
    xml = f'{prolog}<r a="&Ouml;">&eacute;&mgr;&OHgr;&LT;<![CDATA[&eacute;]]></r>'
    assert convert_bytes(xml.encode(encoding)).fields[0][1:] == [
        ("@a", "Ö"),
        ("body", "éμΩ<&eacute;"),
    ]


def test_an_entity_far_into_a_large_file():
    records = "<d><a>x</a></d>" * 10_000
    assert convert_bytes(f"<r>{records}<d><a>&eacute;</a></d></r>").fields[-1][1] == ("a", "é")
    assert (
        "'nothing' not defined"
        in convert_bytes(f"<r>{records}<d><a>&nothing;</a></d>{records}</r>").reasons[0]
    )


def test_the_file_s_own_declaration_wins():
    assert convert_bytes('<!DOCTYPE r [<!ENTITY copy "Copy">]><r>&copy;</r>').fields[0][1] == (
        "body",
        "Copy",
    )


def test_a_named_dtd(dtd):
    assert convert_bytes("<r>&shop;</r>", dtds=(dtd,)).fields[0][1] == ("body", "Kite & Café 5%")
    assert "name it in 'dtd'" in convert_bytes("<r>&shop;</r>").reasons[0]
    assert "'piece' not defined" in convert_bytes("<r>&piece;</r>", dtds=(dtd,)).reasons[0]
    assert Entities([dtd]).files() == [dtd, dtd.with_name("more.ent")]


@pytest.mark.parametrize(
    "identifier",
    ['PUBLIC "-//Shop//EN" "x"', 'SYSTEM "shop-1.dtd"', 'SYSTEM "http://shop.example/shop.dtd"'],
)
def test_a_catalog(project, dtd, identifier):
    catalogs = (project.write("catalog.xml", CATALOG),)
    converted = convert_bytes(f"<!DOCTYPE r {identifier}><r>&shop;</r>", catalogs=catalogs)
    assert converted.fields[0][1] == ("body", "Kite & Café 5%")
    assert dtd in Entities(catalogs=catalogs).files()


def test_a_catalog_does_not_lead_out_of_its_folder(project, dtd):
    project.write("private.dtd", '<!ENTITY shop "hidden">')
    xml = '<!DOCTYPE r SYSTEM "http://shop.example/%2E%2E/private.dtd"><r>&shop;</r>'
    assert convert_bytes(xml, catalogs=(project.write("catalog.xml", CATALOG),)).documents == []


def test_nesting_is_limited():
    assert convert_bytes("<a>" * 2000 + "x" + "</a>" * 2000).fields[0][1] == ("a", "x")
    assert "nested more than 2,048" in convert_bytes("<a>" * 3000 + "</a>" * 3000).reasons[0]
