import gzip

import pytest
from lxml import etree
from projects import HOME
from stages import convert_bytes
from stylesheets import module, one_field

from docmill.convert import limits
from docmill.errors import DocmillError
from docmill.workflow.config import load_datasets

ROWS = '[{"id": "1", "name": "Ann", "note": "draft"}, {"id": "2", "name": "Bo"}]'
MBOX = """From a Mon Jan  1 00:00:00 2024
Subject: Hello
Date: Mon, 01 Jan 2024 10:00:00 +0000

First.

From b Mon Jan  1 00:00:00 2024
Subject: Out of office

Away.

From c Mon Jan  1 00:00:00 2024
Content-Type: image/png

"""


@pytest.fixture
def run(project):
    def run(data, name, *converters, **settings):
        config = {"input": "x", "converters": list(converters), **settings}
        [dataset] = load_datasets(config, project.folder).values()
        return convert_bytes(data, name, **vars(dataset.convert))

    return run


@pytest.fixture
def plugin(project):
    def write(body):
        project.write(
            "p.py",
            f"from docmill.plugins import *\nclass P(Converter):\n  def convert(self, resource):\n    {body}",
        )
        return {"plugin": "p.py:P"}

    return write


def test_every_source_has_metadata_and_no_time():
    [metadata, _] = convert_bytes(gzip.compress(b"Hi"), "a.txt.gz").axml[0]
    assert metadata.get("content-type") == "application/metadata"
    assert {c.get("name"): c.text for c in metadata.iter("content")} == {
        "name": "a.txt",
        "content-type": "text/plain",
    }


@pytest.mark.parametrize(
    "converters",
    [
        [{"type_in": "application/json", "xslt": "s.xsl"}],
        [{"type_in": "application/axml", "xslt": "s.xsl"}],
        [
            {"plugin": "json", "type_out": "application/x-row"},
            {"type_in": "application/x-row", "xslt": "s.xsl"},
        ],
    ],
)
def test_a_stylesheet_follows_the_json_converter(run, project, converters):
    project.write(
        "s.xsl", one_field("concat(/document/content[@name='name'], ' ', ama:documentUrl())")
    )
    assert run(ROWS, "a.json", *converters).fields == [
        [("v", "Ann file:///d/a.json?row=1")],
        [("v", "Bo file:///d/a.json?row=2")],
    ]


def test_a_stylesheet_follows_the_pdf_converter(run, project, shared):
    project.write("s.xsl", one_field("ama:strToUpper(//content[@name='title'])"))
    pdf = (shared / "corpus/office/multi-column-2p.pdf").read_bytes()
    [[(_, title)]] = run(pdf, "a.pdf", {"type_in": "application/pdf", "xslt": "s.xsl"}).fields
    assert title == "DENSE PASSAGE RETRIEVAL FOR OPEN-DOMAIN QUESTION ANSWERING"


def test_output_of_another_type_feeds_the_next_converter(run, project):
    project.write(
        "1.xsl",
        module('<xsl:template match="/"><list><xsl:value-of select="/r"/></list></xsl:template>'),
    )
    project.write(
        "2.xsl",
        module(
            '<xsl:output method="text"/><xsl:template match="/list">n&#10;<xsl:value-of select="."/></xsl:template>'
        ),
    )
    chain = [{"xslt": "1.xsl", "type_out": "text/xml"}, {"xslt": "2.xsl", "type_out": "text/csv"}]
    assert run("<r>é</r>", "a.xml", *chain).fields == [[("n", "é")]]


def test_the_url_condition_and_the_order_decide(run, project):
    for name in "12":
        project.write(f"{name}.xsl", one_field(name))
    chain = [{"xslt": "1.xsl", "url": r"/one\."}, {"xslt": "2.xsl", "type_in": "application/xml"}]
    assert [run("<r/>", name, *chain).fields for name in ("one.xml", "two.xml")] == [
        [[("v", n)]] for n in "12"
    ]


def test_a_built_in_converter_takes_other_files_and_parameters(run):
    csv = {"url": r"\.dat$", "plugin": "csv", "params": {"delimiter": "#", "header": False}}
    assert run("a#b", "x.dat", csv).fields == [[("column 1", "a"), ("column 2", "b")]]


@pytest.mark.parametrize(("as_document", "count"), [(True, 1), ("false", 2)])
def test_root_element_as_document(run, as_document, count):
    xml = {"type_in": "text/xml", "params": {"root-element-as-document": as_document}}
    for data in ("<r><a>1</a><b/></r>", "<r><d x='1'/><d x='2'/></r>"):
        assert len(run(data, "a.xml", xml).fields) == count


@pytest.mark.parametrize(
    ("document_filter", "fields", "filtered"),
    [
        ({"drop_fields": ["n*"]}, [[("id", "1")], [("id", "2")]], 0),
        ({"keep_fields": "name", "drop_if": {"note": "^draft$"}}, [[("name", "Bo")]], 1),
        ({"keep_fields": "name", "keep_if": {"id": 1}}, [[("name", "Ann")]], 1),
    ],
)
def test_document_filter(run, document_filter, fields, filtered):
    converted = run(ROWS, "a.json", document_filter=document_filter, key="ID")
    assert (converted.fields, converted.account.filtered) == (fields, filtered)
    assert converted.documents[0].group_id in "12"


def test_the_example_plugin(run):
    mbox = {
        "plugin": f"{HOME}/resources/example/mbox_plugin.py:MailboxConverter",
        "params": {"skip-subject": "office"},
    }
    converted = run(MBOX, "in.mbox", mbox)
    [document] = converted.documents
    assert [document.first(name) for name in ("title", "text", "mailbox")] == [
        "Hello",
        "First.",
        "in.mbox",
    ]
    assert (converted.account.filtered, converted.reasons) == (1, ["the message has no plain text"])
    assert run("Plain", "a.txt", mbox).fields == [[("text", "Plain")]]


def test_a_plugin_from_an_entry_point(run, project, plugin, monkeypatch):
    plugin("yield Document([Field('a', resource.text())])")
    (project.folder / "p.py").rename(project.folder / "installed_plugin.py")
    project.write("mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    project.write(
        "mine-1.dist-info/entry_points.txt", "[docmill.converters]\nmine = installed_plugin:P\n"
    )
    monkeypatch.syspath_prepend(project.folder)
    assert run("x", "a.bin", {"plugin": "mine"}).fields == [[("a", "x")]]


def test_a_plugin_s_documents_do_not_join_by_accident(run, plugin):
    converted = run(
        "ab", "a.bin", plugin("return [Document([Field('c', c)]) for c in resource.text()]")
    )
    assert [document.group_id for document in converted.documents] == [
        f"file:///d/a.bin?row={n}" for n in "12"
    ]


def test_a_plugin_hands_bytes_on(run, plugin):
    converted = run("x", "a.bin", plugin("yield resource.derive('<title>T</title>', 'text/html')"))
    assert converted.fields[0][0] == ("title", "T")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("yield Document([]); yield Document([]); yield 1 / 0", "ZeroDivisionError"),
        ("raise UnusableInput('not mine')", "not mine"),
        ("yield Document([Field('n', 1)])", "'n' a value that is not text"),
        ("yield {'a': 'b'}", "gave a dict"),
    ],
)
def test_a_failing_plugin_rejects_the_file(run, plugin, body, reason):
    converted = run("x", "a.bin", plugin(body))
    assert converted.documents == [] and reason in converted.reasons[0]


@pytest.mark.parametrize(
    ("converter", "message"),
    [
        ({"plugin": "cvs"}, "Did you mean 'csv'"),
        ({"plugin": "csv", "params": {"delimeter": ";"}}, "Did you mean 'delimiter'"),
        ({"plugin": "p.py:Q"}, "has no Q"),
        ({"plugin": "bad.py:P"}, r"NameError.*bad.py, line 1"),
        ({"plugin": "gone.py:P"}, "gone.py was not found"),
        ({"plugin": "csv", "url": "("}, "not a regular expression"),
        ({"type_in": "pdf"}, "such as application/pdf"),
        ({"params": {}}, "needs 'xslt', 'plugin'"),
    ],
)
def test_mistakes_stop_the_run(run, project, plugin, converter, message):
    plugin("pass")
    project.write("bad.py", "nonsense")
    with pytest.raises(DocmillError, match=message):
        run("x", "a.txt", converter)


def test_its_own_axml_gives_the_same_documents():
    first = convert_bytes(ROWS, "a.json", key="id")
    assert convert_bytes(etree.tostring(first.axml), "again.xml").documents == first.documents


def test_onewex_s_axml_inherits_identity_and_may_hold_a_payload():
    axml = """<crawl-url url="u" group-id="g">
      <crawl-data content-type="application/metadata"><document><content name="m">x</content></document></crawl-data>
      <crawl-data content-type="application/axml"><document><content flags="" name="a">1</content></document></crawl-data>
      <crawl-data content-type="text/csv" url="v"><document><content name="body">a\nb</content></document></crawl-data>
    </crawl-url>"""
    assert [(d.url, d.group_id, d.fields) for d in convert_bytes(axml).documents] == [
        ("u", "g", [("a", "1")]),
        ("v?row=1", "g?row=1", [("a", "b")]),
    ]


@pytest.mark.parametrize(
    ("name", "converters"),
    [
        ("a.csv", [{"xslt": "s.xsl", "type_in": "application/axml", "url": r"\.csv$"}]),
        ("a.csv.gz", [{"xslt": "s.xsl", "type_in": "all"}]),
        (
            "a.dat.gz",
            [{"plugin": "csv", "url": r"\.dat$"}, {"xslt": "s.xsl", "type_in": "application/axml"}],
        ),
        (
            "a.csv",
            [
                {"plugin": "csv", "params": {"delimiter": ","}},
                {"xslt": "s.xsl", "type_in": "text/csv"},
            ],
        ),
    ],
)
def test_a_table_reaches_the_stylesheet_that_is_meant_for_it(run, project, name, converters):
    project.write("s.xsl", one_field("//content[@name='city']"))
    table = b"name,city\nAnn,Oslo\n"
    converted = run(gzip.compress(table) if name.endswith(".gz") else table, name, *converters)
    assert converted.fields == [[("v", "Oslo")]]
    assert converted.account.converters_used == list(range(len(converters)))


@pytest.mark.parametrize(("url", "size"), [("/a", "5"), (r"\.gz$", "25")])
def test_a_plugin_gets_an_archive_only_if_its_url_names_one(run, plugin, url, size):
    measure = plugin("yield Document(Field('n', str(len(own))) for own in [resource.read()])")
    assert run(gzip.compress(b"hello"), "a.gz", measure | {"url": url}).fields == [[("n", size)]]


def test_a_plugin_that_fails_on_one_row_costs_that_row(run, plugin):
    body = "yield Document([Field('n', str(int(resource.document.first('n'))))])"
    converted = run("n\n1\nx\n3\n", "a.csv", plugin(body) | {"type_in": "application/axml"})
    assert len(converted.documents) == 2
    assert [own["source"] for own in converted.account.rejected] == ["file:///d/a.csv?row=2"]


def test_a_plugin_s_missing_file_is_no_trouble_with_the_machine(run, plugin):
    [reason] = run("x", "a.txt", plugin("open('/no/such/file')") | {"url": "a"}).reasons
    assert "FileNotFoundError" in reason


def test_a_plugin_s_text_is_not_decoded_again_by_its_declaration(run, plugin):
    xml = '<?xml version="1.0" encoding="ISO-8859-1"?><a>José</a>'
    hand_on = plugin(f"yield resource.derive({xml!r}, 'text/xml')") | {"url": "a"}
    assert run("x", "a.txt", hand_on).documents[0].first("body") == "José"


def test_a_plugin_that_never_stops_costs_its_file(run, plugin, monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_OUTPUT_ALWAYS_ALLOWED", limits.MB)
    endless = plugin("while True: yield Document([Field('n', 'x')])") | {"url": "a"}
    converted = run("x", "a.txt", endless)
    assert not converted.documents and "endless loop" in converted.reasons[0]
