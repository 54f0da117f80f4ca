import re

import pytest
import yaml
from projects import HOME
from web_archives import capture, page

from docmill import functions
from docmill.enrich.derived import derive
from docmill.enrich.functions.chains import NAMES, read_chains
from docmill.enrich.functions.elements import Element
from docmill.errors import DocmillError
from docmill.functions import Html, HtmlAttribute, HtmlText, LowerCase, load

MANUAL = (HOME / "docs/functions.md").read_text("utf-8")
BODY = """<base href="/docs/"><h1>Kites</h1><script>hidden()</script>
<p class="x">Sold on <time>3 May 2020</time> for 12 or 15.</p><p>Last</p>
<a href="a.html">First</a><a name="top">No target</a><a href="//www.other.org/B"><img></a>
<script type="application/ld+json">{broken</script>
<script type="application/ld+json">{"@graph": [{"author": [{"name": "Al"}, {"name": "Bo"}]}]}</script>"""
PAGE = page("Letters from Mia Roth", BODY)
HTTP = {
    "httpStatusLine": "HTTP/1.1 200 Status",
    "httpHeader": {"Content-Type": "text/html", "Server": "test"},
    "payload": PAGE,
}
EXAMPLES = re.findall(r"^\| `(.+)` \| `(\[.+\])` \| `(.+)` \|$", MANUAL, re.M)
RESULTS = [
    ["<title>Letters from Mia Roth</title>"],
    [
        '<a href="a.html">First</a>',
        '<a name="top">No target</a>',
        '<a href="//www.other.org/B"><img></a>',
    ],
    ["Letters from Mia Roth"],
    ["First", "No target", ""],
    ["letters from mia roth"],
    ["a.html", "//www.other.org/B"],
    ["org,e)/docs/a.html", "org,other)/b"],
    [{"persons": ["Mia Roth"], "organizations": [], "locations": [], "dates": []}],
    [
        {"text": "First", "href": "a.html"},
        {"text": "No target", "href": None},
        {"text": "", "href": "//www.other.org/B"},
    ],
    [HTTP],
    [HTTP],
]


@pytest.fixture
def record(project):
    [only] = load(project.write("a.warc", capture("http://e.org/x/y", PAGE)))
    return only


def chain(written):
    return read_chains({"f": yaml.safe_load(written)})["f"]


def shown(value):
    if isinstance(value, dict):
        return {name: inner for name, inner in value.items() if name != "recordHeader"}
    return str(value) if isinstance(value, Element) else value


@pytest.mark.parametrize(("example", "expected"), list(zip(EXAMPLES, RESULTS, strict=True)))
def test_the_manual_s_archivespark_examples(model, record, example, expected):
    _, config, python = example
    for function in (chain(config), eval(python, vars(functions))):
        assert list(map(shown, record.values(function))) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[text]", ["Kites\nSold on 3 May 2020 for 12 or 15.\nLast\nFirstNo target"]),
        ("[{nth: [p, -1]}, text]", ["Last"]),
        ("[{nth: [p, 5]}, text]", []),
        ("[{all: 'h1 ~ p:not(.x)'}, text]", ["Last"]),
        ("[{first: p}, {first: time}, text, date]", ["2020-05-03"]),
        ("[{first: a}, {attribute: href}, absolute_url]", ["http://e.org/docs/a.html"]),
        ("[surt]", ["org,e)/x/y"]),
        (r"[{regex: 'for (\d+)'}]", ["12"]),
        (r"[{regex_all: '1\d'}]", ["12", "15"]),
        ("[{xpath: 'count(//a[@href])'}]", ["2"]),
        ("[{xpath: '//p/time'}]", ["3 May 2020"]),
        ("[json_ld, {get: author.name}]", ["Al", "Bo"]),
        ("[warc_payload, {get: recordHeader.warc-type}]", ["response"]),
        ("[{get: timestamp}]", ["20200101000000"]),
        ("[{field: captured}, lowercase]", ["2020-01-01t00:00:00z"]),
        ("[main_text, {regex: Sold}]", ["Sold"]),
    ],
)
def test_functions(record, written, expected):
    assert record.values(chain(written)) == expected


def test_the_manual_lists_every_function():
    assert [name for name in NAMES if not re.search(rf"^\| `\{{?{name}\b", MANUAL, re.M)] == []


def test_a_page_is_parsed_once_and_a_shared_step_runs_once(record, monkeypatch):
    calls, parse = [], Element.parse
    shared = Html.first("h1").map("seen", lambda element: calls.append("step") or element.text)
    wanted = [LowerCase.of(shared), shared.map("size", len), HtmlText, chain("[{all: a}]")]
    monkeypatch.setattr(Element, "parse", lambda html: calls.append("parse") or parse(html))
    record.enrich(*wanted)
    assert calls == ["parse", "step"]


def test_each_value_is_exported_under_its_source(record):
    heading = HtmlText.of(Html.first("h1"))
    record.enrich(heading, LowerCase.of(heading), HtmlAttribute("name").of_each(Html.all("a")))
    assert record.to_json()["payload"]["string"]["html"] == {
        "h1": {"text": {"_": "Kites", "lowercase": "kites"}},
        "a": [{"attributes": {"name": "top"}}],
    }


def test_a_failing_function_costs_one_value(record):
    initials = HtmlText.of_each(Html.all("a")).map("initial", lambda text: text[0])
    [dropped] = derive(record, {"initial": initials, "heading": chain("[{first: h1}, text]")})
    assert (dropped["rule"], "IndexError" in dropped["reason"]) == ("initial", True)
    assert record.document.fields[-3:] == [("initial", "F"), ("initial", "N"), ("heading", "Kites")]


def test_a_function_from_an_entry_point(record, project, monkeypatch):
    project.write("shouting.py", "def shout(text, end): return text.upper() + end")
    project.write("s-1.dist-info/METADATA", "Name: s\nVersion: 1\n")
    project.write("s-1.dist-info/entry_points.txt", "[docmill.functions]\nshout = shouting:shout")
    monkeypatch.syspath_prepend(project.folder)
    assert record.values(chain("[{first: h1}, text, {shout: '!'}]")) == ["KITES!"]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("[lowrcase]", "Did you mean 'lowercase'"),
        ("[{all: 'a[['}]", "not a CSS selector"),
        ("[{regex: '('}]", "cannot be used"),
        ("[{xpath: 'nothing()'}]", "cannot be used"),
        ("[{nth: p}]", r"write it as in \{nth: \[p, 2\]\}"),
        ("[{text: p}]", "takes no argument"),
    ],
)
def test_mistakes_are_found_before_any_work(written, message):
    with pytest.raises(DocmillError, match=message):
        chain(written)


def test_the_manual_s_python_example(project, monkeypatch, capsys):
    project.write("crawl.warc.gz", capture("http://e.org/x/y", PAGE))
    monkeypatch.chdir(project.folder)
    exec(re.search(r"```python\n(from docmill.*?)```", MANUAL, re.S)[1], {})
    assert "['http://e.org/docs/a.html', 'http://www.other.org/B']" in capsys.readouterr().out


FEED = b"""<rss xmlns:dc="urn:dc"><channel><title>News</title>
<item><title/><link>http://e/1</link><dc:creator xml:lang="en">Al</dc:creator></item>
<item><title>Two</title><link>http://e/2</link></item></channel></rss>"""


@pytest.mark.parametrize("name", ["a.xml", "a.warc"])
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("[{xpath: //link}]", [["http://e/1"], ["http://e/2"]]),
        ("[{first: link}, text]", [["http://e/1"], ["http://e/2"]]),
        ("[{first: title}, text]", [[""], ["Two"]]),
        ("[{xpath: '//dc:creator'}]", [["Al"], []]),
        ("[{first: 'dc|creator'}, {attribute: 'xml:lang'}]", [["en"], []]),
    ],
)
def test_each_xml_record_is_its_own_payload(project, name, written, expected):
    data = FEED if name == "a.xml" else capture("http://e/", FEED, mime="text/xml")
    assert [own.values(chain(written)) for own in load(project.write(name, data))] == expected


def test_a_joined_document_has_every_piece_s_payload(project):
    xml = '<all xmlns="urn:x"><r><id>1</id><a>x</a></r><r><id>1</id><a>y</a></r></all>'
    [joined] = load(project.write("a.xml", xml), key="id")
    assert joined.values(chain("[{xpath: //a}]")) == ["x", "y"]


def test_chains_read_the_fields_that_earlier_ones_made_and_the_filter_follows(project):
    enrich = {"old": [{"field": "T"}], "t": [{"xpath": "//u"}], "new": [{"field": "T"}]}
    wanted = {"keep_if": {"new": "2"}, "drop_fields": ["old"]}
    xml = project.write("a.xml", "<all><r><t>a</t><u>1</u></r><r><t>b</t><u>2</u></r></all>")
    [kept] = load(xml, enrich=enrich, document_filter=wanted)
    assert (kept.document.first("new"), kept.document.first("old")) == ("2", None)


def test_odd_results_keep_the_json_sound(record):
    nan = HtmlText.map("nan", lambda _: float("nan"))
    letters = HtmlText.map("letters", lambda text: iter(text[:2]))
    tree = record.enrich(functions.Values("record", url=functions.Url, nan=nan), letters).to_json()
    assert tree["record"]["url"] == tree["record_2"]["url"]
    assert tree["record_2"]["nan"] is None
    assert record.values(letters) == ["K", "i"]
