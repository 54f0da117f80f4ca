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
  <func:function name="java:twice"><xsl:param name="n"/><func:result select="$n * 2"/></func:function>"""


@pytest.fixture
def run(project):
    return lambda xslt: convert_bytes(
        DATA, converters=(ConverterSettings(project.write("s.xsl", xslt)),)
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
    ],
)
def test_value(run, select, expected):
    assert run(one_field(select, TOP)).fields == [[("v", expected)]]


def test_numbers_in_attribute_value_templates(run):
    xslt = module(
        """<xsl:template match="/"><document group-id="{{{r/div * 1000}}}{'}'}"/></xsl:template>"""
    )
    assert run(xslt).documents[0].group_id == "{4102444800000}}"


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
