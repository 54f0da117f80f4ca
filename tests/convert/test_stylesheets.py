"""What holds on both engines."""

import http.server
import itertools
import logging
import threading

import pytest
from stages import convert_bytes
from stylesheets import NAMESPACES, module, one_field

from docmill import burst
from docmill.convert.resource import Resource
from docmill.convert.xslt import converter as stylesheet_converter
from docmill.errors import DocmillError
from docmill.settings import ConverterSettings, ConvertSettings
from docmill.workflow import user_code

RECORDS = "<r desk='x'><d><a>1</a></d><d><a>2</a></d></r>"


@pytest.fixture(params=["1.0", "2.0", "3.0"])
def run(request, project):
    def run(xslt, data=RECORDS, name="a.xml", records=None, key=None, **converter):
        path = project.write("s.xsl", xslt.replace('version="1.0"', f'version="{request.param}"'))
        converters = (ConverterSettings(path, **converter),)
        return convert_bytes(data, name, converters=converters, records=records, key=key)

    return run


def test_ama_functions_identify_the_input(run):
    xslt = module("""<xsl:template match="/"><documentList><xsl:for-each select="r/d">
      <document url="{ama:documentUrl()}?row={position()}" group-id="{ama:groupId()}#{a}"/>
      </xsl:for-each></documentList></xsl:template>""")
    assert [(d.url, d.group_id) for d in run(xslt).documents] == [
        ("file:///d/a.xml?row=1", "file:///d/a.xml#1"),
        ("file:///d/a.xml?row=2", "file:///d/a.xml#2"),
    ]


def test_metadata_is_at_hand_unless_type_meta_withholds_it(run):
    xslt = one_field(
        "ama:metaCrawlData()[@content-type='application/metadata']/document/content[@name='name']"
    )
    assert run(xslt, name="é.xml").fields == [[("v", "é.xml")]]
    assert run(xslt, type_meta=()).fields == [[("v", "")]]


def test_a_document_without_identity_inherits_it(run):
    [document] = run(one_field("1")).documents
    assert document.url == document.group_id == "file:///d/a.xml"


def test_parameters_stay_text(run):
    value = """it's "quoted" or 1=1 é"""
    converted = run(one_field("$input", '<xsl:param name="input"/>'), params={"input": value})
    assert converted.fields == [[("v", value)]]


def test_output_settings_do_not_alter_the_fields(run):
    output = '<xsl:output method="html" encoding="ISO-8859-1" indent="yes"/><xsl:variable name="v" select="/r"/>'
    assert run(one_field("$v", output), "<r>é 😀 &lt;</r>").fields == [[("v", "é 😀 <")]]


def test_with_records_it_sees_one_at_a_time_inside_its_ancestors(run):
    xslt = one_field("concat(/r/@desk, count(//d), /r/g/d/a, ama:documentUrl())")
    converted = run(
        xslt,
        "<r desk='x'><g><d><a>1</a></d></g><g><d><a>2</a></d><d><a>3</a></d></g></r>",
        records="d",
    )
    assert converted.fields == [[("v", f"x1{row}file:///d/a.xml?row={row}")] for row in (1, 2, 3)]


def test_with_a_key_a_record_s_identity_does_not_depend_on_its_place(run):
    converted = run(
        one_field("concat(ama:documentUrl(), ' ', ama:documentGroupId())").replace('"v"', '"from"'),
        records="d",
        key="a",
    )
    assert converted.fields[1] == [("from", "file:///d/a.xml?key=2 2")]


def test_a_record_that_fails_or_gives_nothing_costs_only_itself(run):
    xslt = module("""<xsl:template match="/"><xsl:if test="//a = 1"><xsl:message terminate="yes">no ones</xsl:message></xsl:if>
      <xsl:if test="//a = 3"><document/></xsl:if></xsl:template>""")
    converted = run(xslt, RECORDS.replace("</r>", "<d><a>3</a></d></r>"), records="d")
    assert [document.url for document in converted.documents] == ["file:///d/a.xml?row=3"]
    [rejection] = converted.account.rejected
    assert rejection["source"].endswith("?row=1") and "no ones" in rejection["reason"]
    assert converted.account.filtered == 1


def test_it_takes_html(run):
    converted = run(one_field("//li[2]"), "<ul><li>a<li>b</ul>", "a.html", type_in=("text/html",))
    assert converted.fields == [[("v", "b")]]


def test_it_sees_comments_and_standard_entities(run):
    assert run(one_field("concat(/r, /r/comment())"), "<r>&eacute;<!--c--></r>").fields == [
        [("v", "éc")]
    ]


@pytest.mark.parametrize("records", [None, "d"])
def test_it_sees_default_attributes_but_no_external_dtd(run, project, records):
    dtd = project.write("x.dtd", '<!ATTLIST d outer CDATA "hidden">').as_uri()
    data = f'<!DOCTYPE r SYSTEM "{dtd}" [<!ATTLIST d state CDATA "new">]><r><d/></r>'
    converted = run(one_field("concat(//@state, //@outer)"), data, records=records)
    assert converted.fields == [[("v", "new")]]


def test_a_named_table_may_come_with_a_base(run, project):
    project.write("codes.xml", "<t>found</t>")
    assert run(one_field("document('codes.xml', /)")).fields == [[("v", "found")]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{doc('codes.xml')} doc('prose.xml')", "found doc('prose.xml')"),
        ("{unparsed-text('latin.txt', 'iso-8859-1')}", "é"),
        ("{doc-available('codes.xml'), doc-available('latin.txt')}", "true false"),
        ("{doc-available('gone.xml'), unparsed-text-available('codes.xml')}", "false true"),
    ],
)
@pytest.mark.parametrize("mode", ["#unnamed", "m", "ama:m"])
def test_text_templates_and_default_modes(project, text, expected, mode):
    project.write("codes.xml", "<t>found</t>")
    (project.folder / "latin.txt").write_bytes(b"\xe9")
    xslt = one_field("1").replace('<xsl:value-of select="1"/>', text)
    xslt = xslt.replace('"1.0"', f'"3.0" expand-text="yes" default-mode="{mode}"')
    converter = ConverterSettings(project.write("s.xsl", xslt))
    assert convert_bytes(RECORDS, converters=(converter,)).fields == [[("v", expected)]]


def test_other_types_go_to_the_built_in_converters(run):
    assert run(one_field("1"), "Plain", "a.txt").fields == [[("text", "Plain")]]


def test_includes_and_named_tables_are_read_and_tracked(run, project):
    table = project.write("my lib/código 1.xml", "<t>found</t>")
    variable = """<xsl:variable name="t" select="document('código 1.xml')"/>"""
    included = project.write("my lib/i.xsl", module(variable))
    converted = run(
        one_field("concat($t, count(document('')/*))", '<xsl:include href="my%20lib/i.xsl"/>')
    )
    assert converted.fields == [[("v", "found1")]]
    settings = ConvertSettings((ConverterSettings(project.folder / "s.xsl"),))
    assert {included, table} < set(user_code.check(settings))


def test_an_input_can_neither_read_a_file_nor_open_a_connection(run, project):
    requests = []

    class Listener(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for url in (
            project.write("x.xml", "<s>hidden</s>").as_uri(),
            f"http://127.0.0.1:{server.server_port}/",
        ):
            by_entity = run(
                one_field("/r"),
                f'<!DOCTYPE r SYSTEM "{url}" [<!ENTITY x SYSTEM "{url}">]><r>&x;</r>',
            )
            assert "never read" in by_entity.reasons[0]
            by_call = run(one_field("document(/r/@href)"), f"<r href='{url}'/>")
            assert by_call.documents == [] and "failed on it" in by_call.reasons[0]
        server.shutdown()
    assert requests == []


@pytest.mark.parametrize("instruction", ["exsl:document", "xsl:document", "xsl:result-document"])
def test_it_cannot_write_a_file(run, project, instruction):
    target = project.folder / "written"
    body = f'<{instruction} href="{target.as_uri()}">x</{instruction}>'
    try:
        assert run(module(f'<xsl:template match="/">{body}</xsl:template>')).reasons
    except DocmillError as error:
        assert "s.xsl" in str(error)
    assert not target.exists()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<html/>", "wrote <html>"),
        ("only text", "gave no document"),
        (
            '<document><content name="a"/><title>T</title></document>',
            "wrote <title> in a <document>",
        ),
        ("<document>words</document>", "wrote bare text"),
    ],
)
def test_unusable_output_rejects_the_file(run, body, reason):
    assert reason in run(module(f'<xsl:template match="/">{body}</xsl:template>')).reasons[0]


@pytest.mark.parametrize(
    ("xslt", "message"),
    [
        ("<xsl:stylesheet", "not well-formed"),
        (one_field("1 +"), "line 3"),
        (
            one_field(
                "1",
                '<xsl:template name="unused"><xsl:value-of select="ama:nothing(1)"/></xsl:template>',
            ),
            "line 2.*nothing",
        ),
        (module('<xsl:import href="gone.xsl"/>'), "line 2: gone.xsl is not a local file"),
    ],
)
def test_a_broken_stylesheet_stops_the_run(run, xslt, message):
    with pytest.raises(DocmillError, match=f"s.xsl.*{message}"):
        run(xslt)


def test_a_misspelled_parameter_stops_the_run(run):
    with pytest.raises(DocmillError, match="Did you mean 'language'"):
        run(one_field("1", '<xsl:param name="language"/>'), params={"langauge": "en"})


def test_newer_xslt_has_its_own_features(project):
    project.write("codes.json", '{"1": "one"}')
    top = '<xsl:param name="n" as="xs:integer" xmlns:xs="http://www.w3.org/2001/XMLSchema"/>'
    xslt = one_field(
        "string-join((//a ! upper-case(.), json-doc('codes.json')?('1'), $n + 1), '|')", top
    )
    converter = ConverterSettings(
        project.write("s.xsl", xslt.replace('"1.0"', '"3.0"')), params={"n": "4"}
    )
    assert convert_bytes(RECORDS, converters=(converter,)).fields == [[("v", "1|2|one|5")]]


@pytest.mark.parametrize("is_simplified", [False, True])
def test_the_result_has_only_the_stylesheet_s_own_namespaces(run, is_simplified):
    result = '<p{} xmlns:own="urn:own"><xsl:value-of select="concat(count(//d) div 4, \'!\')"/></p>'
    declaration = f' xmlns:xsl="{NAMESPACES["xsl"]}"'
    xslt = (
        result.format(f'{declaration} xsl:version="1.0"')
        if is_simplified
        else f'<xsl:stylesheet version="1.0"{declaration}><xsl:template match="/">{result.format("")}</xsl:template></xsl:stylesheet>'
    )
    assert (
        run(xslt, type_out="text/plain").documents[0].first("text")
        == '<p xmlns:own="urn:own">0.5!</p>'
    )


@pytest.mark.parametrize("declaration", ["", ' xmlns:n="urn:n"'])
def test_records_of_a_long_file_are_each_seen_alone_and_whole(run, declaration):
    rows = "".join(f'<d k="{n}"><a>{n}</a><!--c--></d> tail ' for n in range(2500))
    xslt = one_field("concat(/r/@desk, count(/r/node()), /r/d/@k, ' ', /r, //comment())")
    converted = run(xslt, f'<r desk="x"{declaration}>{rows}</r>', records="d")
    assert converted.fields == [[("v", f"x1{n} {n}c")] for n in range(2500)]


def test_prefixes_that_one_element_declares_stay_its_own(project):
    strings, sets = NAMESPACES["str"], NAMESPACES["set"]
    xslt = f"""<document xmlns:xsl="{NAMESPACES["xsl"]}" xsl:version="1.0" xmlns:xalan="{NAMESPACES["xalan"]}" xmlns:p="urn:p">
      <content><xsl:value-of xmlns:s="{strings}" select="concat(s:padding(2, 'x'), count(xalan:tokenize('a b')))"/></content>
      <content><xsl:value-of xmlns:s="{sets}" select="count(s:distinct(//*) | xalan:distinct(/*))"/></content>
      <content><xsl:value-of xmlns:q="urn:p" select="count(//q:d)"/></content></document>"""
    converters = (ConverterSettings(project.write("s.xsl", xslt)),)
    [fields] = convert_bytes('<r xmlns="urn:p"><d>1</d><d>2</d></r>', converters=converters).fields
    assert [value for _, value in fields] == ["xx2", "3", "2"]


def streamed(project, records, **settings):
    """A stylesheet's outputs, as they come."""
    own = ConverterSettings(project.write("s.xsl", one_field("ama:log('seen')")))
    converter = stylesheet_converter.StylesheetConverter(
        own, ConvertSettings(records="d", **settings)
    )
    return converter.convert(
        Resource.of_bytes("urn:a", "a.xml", "text/xml", f"<r>{records}</r>".encode())
    )


def test_a_kept_record_is_as_it_was_written(project):
    record = '<d xmlns:a="urn:u"><x xmlns:b="urn:u" type="b:T"><b:y>1</b:y></x></d>'
    documents = list(streamed(project, record * 3, keeps_xml_records=True))
    assert [own.original.payload.endswith(record.encode()) for own in documents] == [True] * 3


def test_the_results_of_slow_records_are_not_held(project, monkeypatch, caplog):
    monkeypatch.setattr(burst, "monotonic", itertools.count().__next__)
    caplog.set_level(logging.INFO, "docmill")
    seen = [len(caplog.records) for _ in streamed(project, "<d/>" * 300)]
    assert seen == list(range(1, 301))
