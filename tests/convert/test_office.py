import io
import zipfile

import pytest
from stages import convert_bytes

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
P = f'xmlns:p="urn:p" xmlns:a="urn:a" xmlns:r="{RELATIONSHIPS}"'


def package(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def related(*pairs):
    entries = (
        f'<Relationship Id="r{n}" Type="{RELATIONSHIPS}/{kind}" Target="{to}"/>'
        for n, (kind, to) in enumerate(pairs)
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def test_word_text_from_everywhere_but_not_what_was_deleted(project):
    secret = project.write("secret.txt", "hidden")
    box = "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    body = f"""<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]><w:document {W}><w:body>
      <w:p><w:r><w:t>Draft&x;</w:t></w:r></w:p>
      <w:p><w:pPr><w:pStyle w:val="Title"/><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ki</w:t></w:r><w:r><w:t>tes</w:t></w:r></w:p>
      <w:sdt><w:p><w:ins><w:r><w:t>new</w:t><w:tab/><w:t>text</w:t></w:r></w:ins><w:del><w:r><w:t>old</w:t></w:r></w:del>
        <w:r><w:instrText>PAGE</w:instrText><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p></w:sdt>
    </w:body></w:document>"""
    parts = {
        "_rels/.rels": related(
            ("officeDocument", "/word/main.xml"), ("core-properties", "core.xml")
        ),
        "core.xml": "<c><title>Word Document</title><creator>Ann</creator><created>2024-05-01T10:00:00Z</created></c>",
        "word/main.xml": body,
        "word/_rels/main.xml.rels": related(("footnotes", "notes.xml")),
        "word/notes.xml": f"<w:footnotes {W}><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnotes>",
    }
    assert convert_bytes(package(parts), "A.DOCX").fields == [
        [
            ("title", "Kites"),
            ("text", "Draft\nKites\nnew\ttext\nIn a box\nA note"),
            ("date", "2024-05-01"),
            ("author", "Ann"),
        ]
    ]


def test_slides_in_their_order_with_notes():
    def slide(kind, text):
        return f'<p:sld {P}><p:sp><p:ph type="{kind}"/><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:sp></p:sld>'

    parts = {
        "_rels/.rels": related(("officeDocument", "ppt/main.xml")),
        "ppt/main.xml": f'<p:presentation {P}><p:sldId id="9" r:id="r1"/><p:sldId id="8" r:id="r0"/></p:presentation>',
        "ppt/_rels/main.xml.rels": related(("slide", "s/1.xml"), ("slide", "s/2.xml")),
        "ppt/s/1.xml": slide("title", "Second"),
        "ppt/s/2.xml": slide("ctrTitle", "First"),
        "ppt/s/_rels/2.xml.rels": related(("notesSlide", "../n.xml")),
        "ppt/n.xml": slide("body", "Say hello"),
    }
    assert convert_bytes(package(parts), "a.pptx").fields == [
        [("title", "First"), ("text", "First\nSay hello\nSecond")]
    ]


def test_open_document_text():
    content = """<d xmlns:t="urn:t"><t:h>Kites</t:h><t:p>Red<t:s/><t:span>ones</t:span> fly<t:note><t:note-citation>1</t:note-citation>
<t:p>Mostly</t:p></t:note></t:p></d>"""
    assert convert_bytes(package({"content.xml": content}), "a.odt").fields == [
        [("title", "Kites"), ("text", "Kites\nRed ones fly\nMostly")]
    ]


def pdf(content):
    return b"""%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>""" % (len(content), content)


def test_pdf_title_and_broken_words():
    content = b"BT /F 9 Tf 50 750 Td (Vol. three) Tj /F 20 Tf 0 -40 Td (Kites) Tj /F 9 Tf 0 -40 Td (They are ef-) Tj 0 -11 Td (ficient.) Tj ET"
    assert convert_bytes(pdf(content), "a.PDF").fields == [
        [("title", "Kites"), ("text", "Vol. three\nKites\nThey are efficient.")]
    ]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", pdf(b"0 0 9 9 re f"), "no text layer"),
        ("a.pdf", b"%PDF-1.4 and no more", "not a readable PDF"),
        ("a.docx", b"plain", "not a readable docx"),
        ("a.pptx", package({"a": "b"}), "not a readable pptx"),
        ("a.odt", package({"content.xml": "<d/>"}), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rejections(name, data, reason):
    assert reason in convert_bytes(data, name).reasons[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Ki*tes*\r\n\r\nSee [this](http://e) &amp; `that`.",
            [("title", "Kites"), ("text", "Kites\n\nSee this & that.")],
        ),
        (
            "---\ntitle: T\nid: 007\ntags: [a, no]\n---\n# H",
            [("title", "T"), ("id", "007"), ("tags", "a"), ("tags", "no"), ("text", "H")],
        ),
        ("---\n\nJust text\n\n---\n", [("text", "Just text")]),
    ],
)
def test_markdown(text, expected):
    assert convert_bytes(text, "a.md").fields == [expected]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (b"(A well-) Tj 0 -11 Td (known kite)", "A well-known kite"),
        (b"(Too self-) Tj 0 -11 Td (ish)", "Too selfish"),
        (b"(An Anglo-) Tj 0 -11 Td (Saxon)", "An Anglo-Saxon"),
        (b"(A box-kite is a box-) Tj 0 -11 Td (kite)", "A box-kite is a box-kite"),
    ],
)
def test_a_compound_keeps_its_hyphen_at_the_end_of_a_line(lines, text):
    data = pdf(b"BT /F 9 Tf 50 750 Td %s Tj ET" % lines)
    assert convert_bytes(data, "a.pdf").documents[0].first("text") == text


def test_what_was_typed_into_a_pdf_form():
    field = b"5 0 obj <</Type /Annot /Subtype /Widget /FT /Tx /T (n) /V (Ann Lee) /Rect [9 9 99 29]>> endobj\n"
    data = (
        pdf(b"BT /F 9 Tf 50 750 Td (Name:) Tj ET")
        .replace(b"/Catalog", b"/Catalog /AcroForm <</Fields [5 0 R]>>")
        .replace(b"/Contents", b"/Annots [5 0 R] /Contents")
        .replace(b"trailer", field + b"trailer")
    )
    assert convert_bytes(data, "a.pdf").documents[0].first("text") == "Name:\nAnn Lee"


def test_the_title_of_a_chart():
    parts = {
        "_rels/.rels": related(("officeDocument", "main.xml")),
        "main.xml": f'<p:presentation {P}><p:sldId id="9" r:id="r0"/></p:presentation>',
        "_rels/main.xml.rels": related(("slide", "1.xml")),
        "1.xml": "<sld/>",
        "_rels/1.xml.rels": related(("chart", "c.xml")),
        "c.xml": f"<chart {P}><title><a:p><a:r><a:t>Sales</a:t></a:r></a:p></title></chart>",
    }
    assert convert_bytes(package(parts), "a.pptx").documents[0].first("text") == "Sales"


def test_a_frame_stands_apart_from_the_words_around_it():
    content = """<d xmlns:f="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"><p>after<f:frame>
      <title>Alt</title><desc>Desc</desc><f:text-box><p>Boxed</p></f:text-box></f:frame>end</p></d>"""
    [document] = convert_bytes(package({"content.xml": content}), "a.odt").documents
    assert document.first("text") == "after end\nBoxed"


@pytest.mark.parametrize(
    ("name", "parts", "kind"),
    [
        ("a.docx", {"xl/workbook.xml": "<w/>"}, "xlsx"),
        ("a.xlsx", {"word/document.xml": "<w/>"}, "docx"),
        ("a.odt", {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}, "ods"),
    ],
)
def test_an_office_file_under_the_wrong_extension(name, parts, kind):
    assert (
        f"its content is {kind}, not {name[2:]}" in convert_bytes(package(parts), name).reasons[0]
    )


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        (rb"[(M) -111 (\310) 444 (uller came)] TJ", "Müller came"),
        (rb"[(Garc) 27 (\302) 306 (\365a came)] TJ", "García came"),
        (rb"(Oguz came) Tj 8.9 0 Td (\306) Tj", "Oğuz came"),
        (
            rb"(it\302s a \301word\301) Tj 0 -11 Td (on the next line) Tj",
            "it\N{ACUTE ACCENT}s a `word`\non the next line",
        ),
    ],
)
def test_an_accent_joins_only_a_letter_that_it_is_drawn_on(drawn, text):
    content = b"BT /F 10 Tf 50 750 Td %s ET" % drawn
    assert convert_bytes(pdf(content), "a.pdf").documents[0].first("text") == text
