import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stages import convert, convert_bytes

from docmill.convert import limits

pytestmark = pytest.mark.usefixtures("either_way_of_reading_xml")


def test_onewex_sample_gives_the_published_fields(shared):
    manual = (shared / "seeds/onewex-converters.txt").read_text("utf-8")
    sample = re.search(r"<\?xml[^>]*>\s*<docs>.*?</docs>", manual, re.S)[0]
    published = re.findall(r'<content flags="" name="([^"]+)">([^<]*)<', manual)
    assert len(published) == 9
    assert convert_bytes(sample).fields == [published]


def test_axml_has_the_onewex_envelope():
    data = "<r><d><a>1</a></d><d><a>2</a></d></r>"
    [crawl_url] = convert_bytes(data, "x y.xml").axml
    assert crawl_url.get("url") == crawl_url.get("group-id") == "file:///d/x%20y.xml"
    documents = crawl_url.findall("crawl-data[@content-type='application/axml']/document")
    assert [(d.get("url"), d.get("group-id"), d.get("size")) for d in documents] == [
        (f"file:///d/x%20y.xml?row={row}",) * 2 + (str(len(data)),) for row in (1, 2)
    ]


@pytest.mark.parametrize(
    ("xml", "count", "rule"),
    [
        ("<r><d><a>1</a></d></r>", 1, "children of the root"),
        ("<r><d a='1'/><d a='2'/></r>", 2, "children of the root"),
        ("<r><a><x>1</x></a><b><x>1</x></b><a><x/></a><b><x/></b></r>", 4, "children of the root"),
        ("<doc><text>Hello</text></doc>", 1, "root element"),
        ("<doc><text lang='en'>Hello</text></doc>", 1, "root element"),
        ("<doc><title>T</title><p>a <b>b</b></p><p>c <b>d</b></p></doc>", 1, "root element"),
        ("<doc><head><t>T</t></head><body><p>a</p></body></doc>", 1, "root element"),
        ("<p>Dear <n id='1'>A</n> and <n id='2'>B</n></p>", 1, "root element"),
        ("<p><n id='1'>A</n><n id='2'>B</n> have left</p>", 1, "root element"),
    ],
)
def test_what_a_document_is(xml, count, rule):
    converted = convert_bytes(xml)
    assert (len(converted.fields), converted.account.record_rules) == (count, {rule: 1})


def test_attributes_namespaces_and_mixed_content():
    xml = """<r xmlns:dc="urn:dc"><cat id="7" xml:lang="en"><dc:title>H<sub>2</sub>O</dc:title>
      <toys><toy dc:kind="ball">Red</toy><toy><![CDATA[<b>&]]></toy></toys><empty/>
      <note>Ask<who role="vet">Ann</who>, <!-- no -->today<p>Next.</p></note></cat></r>"""
    assert convert_bytes(xml).fields == [
        [
            ("element-name", "cat"),
            ("@id", "7"),
            ("@xml:lang", "en"),
            ("dc:title", "H2O"),
            ("toy@dc:kind", "ball"),
            ("toy", "Red"),
            ("toy", "<b>&"),
            ("note", "Ask Ann, today\nNext."),
            ("who@role", "vet"),
        ]
    ]


def test_records_are_found_at_any_depth_and_in_any_namespace():
    xml = "<r xmlns='urn:x'><g><d><a>1</a><d>inner</d></d></g><other/><g><d><a>2</a></d></g></r>"
    assert convert_bytes(xml, records="d").fields == [
        [("element-name", "d"), ("a", "1"), ("d", "inner")],
        [("element-name", "d"), ("a", "2")],
    ]


def test_text_between_late_records_is_kept():
    fields = convert_bytes("<r>" + "<d><a>1</a></d>" * 300 + "stray<d><a>1</a></d></r>").fields
    assert (len(fields), fields[300]) == (302, [("body", "stray")])


def test_key_names_the_record():
    xml = "<r><d><id> a/b c </id></d><d><x>no key</x></d></r>"
    keyed, keyless = convert_bytes(xml, key="id").documents
    assert (keyed.url, keyed.group_id) == ("file:///d/a.xml?key=a%2Fb%20c", "a/b c")
    assert keyless.url == keyless.group_id == "file:///d/a.xml?row=2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1", "windows-1252"])
def test_declared_encodings(encoding):
    xml = f"<?xml version='1.0' encoding='{encoding}'?><doc><text>Café</text></doc>"
    assert convert_bytes(xml.encode(encoding), "A.XML").fields[0][1] == ("text", "Café")


def test_a_file_that_breaks_late_gives_no_documents_and_spares_its_neighbours(tmp_path):
    (tmp_path / "bad.xml").write_text("<r>" + "<d><a>1</a></d>" * 50_000 + "<d>")
    (tmp_path / "good.xml").write_text("<doc><text>Fine</text></doc>")
    converted = convert(tmp_path)
    assert [document.url for document in converted.documents] == ["file:///d/good.xml"]
    [rejection] = converted.account.rejected
    assert rejection["source"] == "file:///d/bad.xml"
    assert "not well-formed" in rejection["reason"] and "line 1" in rejection["reason"]


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE r [<!ENTITY x SYSTEM "{secret}">]>',
        '<!DOCTYPE r SYSTEM "{dtd}">',
        '<!DOCTYPE r [<!ENTITY % p SYSTEM "{dtd}"> %p;]>',
    ],
)
def test_external_entities_are_never_read(tmp_path, doctype):
    (secret := tmp_path / "secret").write_text("hidden")
    (dtd := tmp_path / "x.dtd").write_text('<!ENTITY x "hidden">')
    converted = convert_bytes(
        doctype.format(secret=secret.as_uri(), dtd=dtd.as_uri()) + "<r>&x;</r>"
    )
    assert converted.documents == []
    assert "never read" in converted.reasons[0]
    assert "hidden" not in converted.reasons[0]


def test_internal_entities_are_resolved_but_not_without_bound():
    assert convert_bytes('<!DOCTYPE r [<!ENTITY x "y">]><r>&x;</r>').fields[0][1] == ("body", "y")
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    bomb = convert_bytes(f'<!DOCTYPE r [<!ENTITY e0 "boom">{levels}]><r>&e10;</r>')
    assert "amplification" in bomb.reasons[0]


words = st.text("abcé<&", min_size=1, max_size=4).map(lambda word: escape(word))
markup = st.recursive(
    words,
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(["a", "p", "x", "y"]),
        st.lists(inner, max_size=4),
    ),
)


@given(st.lists(markup, min_size=1, max_size=5))
def test_no_text_is_lost(parts):
    xml = f"<r>{''.join(parts)}</r>"
    fields = [field for record in convert_bytes(xml).fields for field in record]
    kept = iter(escape("".join(value for name, value in fields if name != "element-name")))
    assert all(character in kept for character in re.sub("<[^>]*>", "", xml))


@pytest.mark.parametrize("beside", ["", "<name>Shop</name>"])
def test_records_in_a_wrapper_are_pointed_out(beside):
    converted = convert_bytes(f"<c>{beside}<books>{'<book><t>x</t></book>' * 3}</books></c>")
    assert len(converted.fields) == 1
    assert "'records: book' would give" in list(converted.account.record_rules)[1]


def test_a_child_of_the_root_is_limited_like_any_document(monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 1_000_000)
    books = f"<books>{('<book><t>' + 'x' * 10_000 + '</t></book>') * 150}</books>"
    [reason] = convert_bytes(f"<c>{books}</c>").reasons
    assert "limit of 1 MB" in reason and "set 'records'" in reason
    assert len(convert_bytes(f"<c>{books}</c>", records="book").fields) == 150
    assert len(convert_bytes(books).fields) == 150


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Note<a>1</a><b>2</b><code>3</code>", "Note 1 2 3"),
        ("Two (<a>kite</a>s) <b>f</b>ly", "Two (kites) fly"),
    ],
)
def test_links_and_code_start_a_word(content, text):
    assert convert_bytes(f"<rec>{content}</rec>").documents[0].first("body") == text
