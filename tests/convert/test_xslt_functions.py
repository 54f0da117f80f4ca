"""XSLT 1.0's extension functions."""

import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from stages import convert_bytes
from stylesheets import module, one_field

from docmill.convert.xslt import date_formats, expressions
from docmill.errors import DocmillError
from docmill.settings import ConverterSettings

DATA = '<r id="7"><a>x</a><a>y<b/></a><div>4102444800</div><n>1e+10</n></r>'
TOP = """<xsl:variable name="tree"><a>1</a><a>2</a></xsl:variable>
  <xsl:variable name="later" select="$seconds"/><xsl:variable name="seconds" select="r/div + 1"/>
  <xsl:variable name="mixed">1 &lt; 2 <b>x</b> there</xsl:variable>
  <xsl:decimal-format name="de" decimal-separator="," grouping-separator="."/>
  <xsl:key name="text" match="r/*" use="."/><xsl:key name="number" match="r/*" use="number(.)"/>
  <func:function name="java:twice"><xsl:param name="n"/><func:result select="$n * 2"/></func:function>"""


@pytest.fixture
def run(project):
    return lambda xslt, data=DATA: convert_bytes(
        data, converters=(ConverterSettings(project.write("s.xsl", xslt)),)
    )


@pytest.mark.parametrize(
    ("select", "expected"),
    [
        ("ama:formatDate(1199186392)", "2008-01-01T11:19:52+0000"),
        (
            "ama:formatDate(1199186392296 div 1000, '%a %d %B %Y %I%p %j %Z %s %%')",
            "Tue 01 January 2008 11AM 001 UTC 1199186392 %",
        ),
        ("ama:formatDate(r/div, '%Y')", "2100"),
        ("ama:formatDate(r/gone)", ""),
        ("ama:parseDate('2100-01-01')", "4102444800"),
        ("ama:parseDate('Tue, 01 Jan 2008 06:19:52 EST')", "1199186392"),
        ("ama:parseDate('01/02/2008')", "0"),
        ("ama:parseDate('2008-1-1', '%Y-%m-%d') * 1000", "1199145600000"),
        ("ama:parseDate('2008-01-01', '%F', 'JST')", "1199113200"),
        ("ama:parseDate('soon', '%F')", "0"),
        ("ama:replace('a-b-c', '(\\w)-', '$1\\$')", "a$b$c"),
        ("ama:replace('Aa.', '\\QA.\\E', '', 'i')", "A"),
        ("ama:replace('é1', '(?<l>\\p{L})', '${l}${l}')", "éé1"),
        ("ama:strToLower('ÉA1')", "éa1"),
        ("ama:strToUpper(r/a)", "X"),
        ("ama:strToUpper($tree)", "12"),
        ("ama:test('a.xml', '?.x*', 'wc')", "true"),
        ("ama:test('aa.xml', '?.x*', 'wc')", "false"),
        ("ama:test('b', 'a|b', 'wc-set')", "true"),
        ("ama:test('Abc', 'b.$', 'regex')", "true"),
        ("ama:test('Abc', '^a', 'regex')", "false"),
        ("ama:test('Abc', '^a', 'case-insensitive-regex')", "true"),
        ("ama:concat(r/a | r/@id, ', ')", "7, x, y"),
        ("ama:concat(r/a)", "xy"),
        ("ama:nodeToStr(r/a)", "<a>x</a>"),
        ("ama:nodeToStr(/)", DATA),
        (
            "ama:nodeToStr(r/a[2], false(), true())",
            '<?xml version="1.0" encoding="UTF-8"?><a>y<b/></a>',
        ),
        ("name(ama:ifElse(r/a, r/@id, r/a)/..)", "r"),
        ("ama:ifElse(r/gone, 1, r/div * 1)", "4102444800"),
        (
            "concat(ama:set('k', r/a), count(ama:get('k')), ama:get('k')[2]/../@id, count(ama:get('x')))",
            "270",
        ),
        ("ama:urlResolveBase('../b?c', 'http://e/x/y/z')", "http://e/x/b?c"),
        ("ama:urlResolveBase('mailto:a@e', 'http://e/')", "mailto:a@e"),
        ("ama:crawlEnqueueUrl('http://e/')", ""),
        ("count(xalan:nodeset($tree)/a) + count(exsl:node-set($tree)/a)", "4"),
        ("xalan:tokenize('a b,c', ' ,')[3]", "c"),
        ("count(xalan:distinct(r/a | r/a/text()))", "2"),
        ("concat(xalan:difference(r/a, r/a[1]), xalan:intersection(r/a, r/*[1]))", "yx"),
        ("xalan:hasSameNodes(r/a, r/a[1])", "false"),
        ("xalan:evaluate('$seconds')", "4102444801"),
        (
            "concat(str:padding(2, '-'), math:max(xalan:nodeset($tree)/a), count(set:leading(r/*, r/n)))",
            "--23",
        ),
        ("dyn:sum(r/a, 'string-length(.)')", "2"),
        ("date:year('2008-01-01')", "2008"),
        (
            "date:format-date('2008-01-01T15:04:00Z', \"EEE d MMM yy 'at' h:mm a\")",
            "Tue 1 Jan 08 at 3:04 PM",
        ),
        ("java:twice(r/div)", "8204889600"),
        (
            "function-available('xalan:nodeset') and not(function-available('java:x') and java:x())",
            "true",
        ),
        (
            "concat('t', $later, ' ', -r/div div 1, ' ', 0.00001 * 0.5, ' ', r/n)",
            "t4102444801 -4102444800 0.000005 1e+10",
        ),
        ("string-length(r/div * 1000)", "13"),
        ("0 div 0", "NaN"),
        ("ama:concat(str:split(',a,,c,', ','), '|')", "|a||c"),
        ("str:split('1 and 2 AND 3', ' and ')[2]", "2 AND 3"),
        (
            "concat(count(str:split('')), str:split('abc', '')[last()], name(str:split('a')))",
            "0ctoken",
        ),
        ("str:tokenize(r/div * 1, '8')[1]", "4102444"),
        (
            "concat(format-number(2.5, '0'), format-number(3.5, '0'), format-number(0.5, '#'))",
            "240",
        ),
        ("format-number(0.125, '0.00')", "0.12"),
        ("substring-after(format-number(1.125, \"'Rs.'0.00\"), 1)", ".12"),
        ("count(str:split('x y')[not(key('text', .))])", "2"),
        ("format-number(0.15, '0.0')", "0.1"),
        ("format-number(0.125, '0%')", "12%"),
        ("format-number(-0.4, '0')", "-0"),
        ("format-number(r/a, '0')", "NaN"),
        ("format-number(1000.125, '#.##0,00', 'de')", "1.000,12"),
        ("count(key('text', 4102444800) | key('text', r/a))", "3"),
        ("name(key('number', '4102444800'))", "div"),
        ("concat(ama:set('k', $mixed), ama:get('k'))", "1 < 2 x there"),
        ("concat(ama:set('k', /), count(ama:get('k')/r/a))", "2"),
        ("concat(ama:set('k', 1 = 2), ama:get('k'), ama:set('k', 2), ama:get('k') + 1)", "false3"),
        ("ama:nodeToStr($mixed)", "1 &lt; 2 <b>x</b> there"),
        ("ama:concat($mixed, '|')", "1 < 2 x there"),
        ("ama:replace('a\u2019b', '[\\x{2019}]', '-')", "a-b"),
        (
            "date:format-date('2024-12-30T10:00:00+01:00', 'X XX XXX w W F Y G z LLL')",
            "+01 +0100 +01:00 1 5 5 2025 AD GMT+01:00 Dec",
        ),
        ("date:format-date('2024-03-05T10:00:00Z', 'XXX ww W z')", "Z 10 2 GMT"),
    ],
)
def test_value(run, select, expected):
    assert run(one_field(select, TOP)).fields == [[("v", expected)]]


def test_numbers_in_attribute_value_templates(run):
    xslt = module(
        """<xsl:template match="/"><document group-id="{{{r/div * 1000}}}{'}'}"/></xsl:template>"""
    )
    assert run(xslt).documents[0].group_id == "{4102444800000}}"


def one_field_of(body, top=""):
    return one_field("1", top).replace('<xsl:value-of select="1"/>', body)


SORTED = (
    "_z,.z,(z,10,9,a.z,aa,ab,a b,a c,a-c,apple,Apple,banana,Cherry,eclair,Éclair,Straße,Strast,"
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", SORTED),
        ('lang="en" case-order="upper-first"', SORTED.replace("apple,Apple", "Apple,apple")),
        ("""data-type="{'number'}" """, "9,10,"),
    ],
)
def test_sorting(run, options, expected):
    data = "".join(f"<t>{word},</t>" for word in sorted(expected.split(",")[:-1]))
    body = f"""<xsl:for-each select="//t"><xsl:sort select="substring-before(., ',')" {options}/>
      <xsl:value-of select="."/></xsl:for-each>"""
    assert run(one_field_of(body), f"<r>{data}</r>").fields == [[("v", expected)]]


def test_a_pattern_may_use_a_global_variable(run):
    top = """<xsl:param name="w" select="'y'"/><xsl:template match="a"/>
      <xsl:template match="a[. = $w]">[<xsl:value-of select="."/>]</xsl:template>"""
    body = """<xsl:variable name="w" select="'x'"/><xsl:apply-templates select="r/a"/>"""
    assert run(one_field_of(body, top)).fields == [[("v", "[y]")]]


def test_a_stored_tree_outlives_its_variable(run):
    body = """<xsl:for-each select="r/a"><xsl:variable name="all">
      <xsl:copy-of select="ama:get('k')"/>-<xsl:copy-of select="."/></xsl:variable>
      <xsl:value-of select="ama:set('k', $all)"/></xsl:for-each>
      <xsl:value-of select="ama:nodeToStr(ama:get('k'))"/>"""
    assert run(one_field_of(body)).fields == [[("v", "-<a>x</a>-<a>y<b/></a>")]]


def test_the_root_is_written_with_all_its_children(run):
    data = "<?p i?><!--c--><r/>"
    assert run(one_field("ama:nodeToStr(/)"), data).fields == [[("v", data)]]


def test_ids_of_the_internal_dtd(run):
    data = '<!DOCTYPE r [<!ATTLIST i id ID #IMPLIED>]><r><i id="a"/><i id="b">B</i></r>'
    assert run(one_field("id('b')"), data).fields == [[("v", "B")]]
    repeated = data.replace('"a"', '"b"')
    assert "ID b already defined" in run(one_field("id('b')"), repeated).reasons[0]
    assert run(one_field("r"), repeated).fields == [[("v", "B")]]


@pytest.mark.parametrize(
    "body",
    [
        "<xsl:sequence><xsl:fallback>x</xsl:fallback></xsl:sequence>",
        """<xsl:if test="element-available('xsl:sequence')"><xsl:sequence/></xsl:if>x""",
    ],
)
def test_a_guarded_instruction_is_allowed(run, body):
    assert run(one_field_of(body)).fields == [[("v", "x")]]


def test_log(run, caplog):
    caplog.set_level(logging.INFO)
    assert run(
        one_field("concat(ama:log('a'), ama:log(r/a, 'SEVERE'), ama:log('c', 'FINE'))")
    ).fields == [[("v", "")]]
    assert caplog.messages == ["INFO file:///d/a.xml: a", "SEVERE file:///d/a.xml: x"]


@pytest.mark.parametrize(
    ("xslt", "message"),
    [
        (
            one_field("java:java.util.Date.new()"),
            r"line 3: the function java:java.util.Date.new\(\).*plugin",
        ),
        (one_field("ama:strtolower(.)"), "line 3.*Did you mean 'strToLower'"),
        (one_field_of("<xsl:valueof/>"), "line 3.*<xsl:valueof>.*Did you mean 'value-of'"),
        (one_field_of("<xsl:for-each-group/>"), 'line 3.*version="2.0"'),
        (module('<xsl:function name="java:f"/>'), "line 2.*<xsl:function>"),
        (one_field_of('<xsl:call-template name="t"/>'), "line 3: the template 't' is not"),
        (one_field("$nmae", '<xsl:param name="name"/>'), "line 3.*Did you mean 'name'"),
        (
            one_field_of('<xsl:if test="1"><xsl:variable name="v"/></xsl:if><b c="{$v}"/>'),
            "line 3: the variable 'v' is not",
        ),
        (one_field("upper-case(.)"), 'line 3.*version="2.0"'),
        (one_field("ama:replace(., 'a')"), r"line 3: ama:replace\(\) does not take 2"),
        (
            module('<xsl:template match="/"><xalan:write file="x"/></xsl:template>'),
            "line 2.*<xalan:write>",
        ),
    ],
)
def test_unsupported_calls_are_named(run, xslt, message):
    with pytest.raises(DocmillError, match=f"s.xsl, {message}"):
        run(xslt)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Tuesday,  1 JANUARY 2008 11:19:52", "%a, %e %b %Y %T"),
        ("Tue Jan  1 11:19:52 2008", "%c"),
        ("01/01/08 11:19:52 am", "%D %r"),
        ("20080101204952+0930", "%Y%m%d%H%M%S%Z"),
        ("2008-01-01 4:19:52 -7", "%F %k:%M:%S %Z"),
        ("2008-01-01 6:49:52 -04:30", "%F %k:%M:%S %z"),
        ("20 08 1 12:19:52 PM CET", "%C %y %j %l:%M:%S %p %Z"),
        ("2008 0 2 11:19:52", "%Y %W %u %T"),
        ("1199186392", "%s"),
    ],
)
def test_date_codes(text, form):
    assert date_formats.parse_to_seconds(text, form) == 1199186392


@given(st.integers(-(10**10), 10**11))
def test_a_formatted_date_parses_back(seconds):
    assert (
        date_formats.parse_to_seconds(date_formats.format_seconds(str(seconds)), "%FT%T%z")
        == seconds
    )


paths = st.sampled_from(
    ["*", "div", "a[2]/b", "@*", "../r/n", "child::a/text()", "//a | n", "'a, (b'", "2", ".5"]
)
xpaths = st.recursive(
    paths,
    lambda inner: st.one_of(
        st.builds(
            "{} {} {}".format, inner, st.sampled_from(["*", "div", "-", "<=", "and", "!="]), inner
        ),
        st.builds("concat({},{})".format, inner, inner),
        st.builds("-({})".format, inner),
        st.builds("*[{}]".format, inner),
    ),
    max_leaves=6,
)


@given(xpaths)
def test_an_expression_means_the_same_when_it_is_written_again(text):
    root, parsed = etree.fromstring(DATA), expressions.parse(text)
    assert repr(root.xpath(f"string({expressions.write(parsed)})")) == repr(
        root.xpath(f"string({text})")
    )
    if expressions.is_arithmetic(parsed):
        assert isinstance(root.xpath(text), float)
