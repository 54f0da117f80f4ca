import pytest
from stages import convert_bytes

from docmill.convert.stylesheet import AMA
from docmill.convert.stylesheet_files import XSL, named_files
from docmill.errors import DocmillError
from docmill.settings import ConverterSettings

RECORDS = "<r desk='x'><d><a>1</a></d><d><a>2</a></d></r>"


def module(top):
    return f"""<xsl:stylesheet version="1.0" xmlns:xsl="{XSL}" xmlns:ama="{AMA}"
      xmlns:exsl="http://exslt.org/common" extension-element-prefixes="exsl">{top}</xsl:stylesheet>"""


def one_field(select, top=""):
    return module(f"""{top}<xsl:template match="/"><document>
      <content name="v"><xsl:value-of select="{select}"/></content></document></xsl:template>""")


@pytest.fixture
def run(project):
    def run(xslt, data=RECORDS, name="a.xml", records=None, **converter):
        converters = (ConverterSettings(project.write("s.xsl", xslt), **converter),)
        return convert_bytes(data, name, converters=converters, records=records)

    return run


def test_ama_functions_identify_the_input(run):
    xslt = module("""<xsl:template match="/"><documentList><xsl:for-each select="r/d">
      <document url="{ama:documentUrl()}?row={position()}" group-id="{ama:documentGroupId()}#{a}"/>
      </xsl:for-each></documentList></xsl:template>""")
    assert [(d.url, d.group_id) for d in run(xslt).documents] == [
        ("file:///d/a.xml?row=1", "file:///d/a.xml#1"),
        ("file:///d/a.xml?row=2", "file:///d/a.xml#2"),
    ]


def test_a_document_without_identity_inherits_it(run):
    [document] = run(one_field("1")).documents
    assert document.url == document.group_id == "file:///d/a.xml"


def test_parameters_stay_text(run):
    value = """it's "quoted" or 1=1"""
    converted = run(one_field("$input", '<xsl:param name="input"/>'), params={"input": value})
    assert converted.fields == [[("v", value)]]


def test_with_records_it_sees_one_at_a_time_inside_its_ancestors(run):
    converted = run(
        one_field("concat(/r/@desk, count(//d), /r/d/a, ama:documentUrl())"), records="d"
    )
    assert converted.fields == [[("v", f"x1{row}file:///d/a.xml?row={row}")] for row in (1, 2)]


def test_it_takes_html(run):
    converted = run(one_field("//li[2]"), "<ul><li>a<li>b</ul>", "a.html", type_in=("text/html",))
    assert converted.fields == [[("v", "b")]]


def test_other_types_go_to_the_built_in_converters(run):
    assert run(one_field("1"), "Plain", "a.txt").fields == [[("text", "Plain")]]


def test_includes_and_named_tables_are_read_and_tracked(run, project):
    table = project.write("lib/código 1.xml", "<t>found</t>")
    variable = """<xsl:variable name="t" select="document('c%C3%B3digo%201.xml')"/>"""
    included = project.write("lib/i.xsl", module(variable))
    converted = run(
        one_field("concat($t, count(document('')/*))", '<xsl:include href="lib/i.xsl"/>')
    )
    assert converted.fields == [[("v", "found1")]]
    assert named_files(project.folder / "s.xsl")[1:] == [included, table]


def test_an_input_cannot_choose_a_file_to_read(run, project):
    secret = project.write("secret.xml", "<s>hidden</s>")
    converted = run(one_field("document(/r/@href)"), f"<r href='{secret.as_uri()}'/>")
    assert converted.documents == []
    assert "only files that it names" in converted.reasons[0]


def test_it_cannot_write_a_file(run, project):
    target = project.folder / "written"
    xslt = module(
        f'<xsl:template match="/"><exsl:document href="{target}">x</exsl:document></xsl:template>'
    )
    assert "failed on it" in run(xslt).reasons[0]
    assert not target.exists()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<html/>", "wrote <html>"),
        ("", "gave no document"),
        ('<xsl:message terminate="yes">no id</xsl:message>', "no id"),
    ],
)
def test_unusable_output_rejects_the_file(run, body, reason):
    assert reason in run(module(f'<xsl:template match="/">{body}</xsl:template>')).reasons[0]


@pytest.mark.parametrize(
    ("xslt", "message"),
    [
        ("<xsl:stylesheet", "not well-formed"),
        (one_field("1 +"), "does not compile"),
        (module('<xsl:import href="gone.xsl"/>'), "line 2: gone.xsl is not a local file"),
    ],
)
def test_a_broken_stylesheet_stops_the_run(run, xslt, message):
    with pytest.raises(DocmillError, match=f"s.xsl.*{message}"):
        run(xslt)
