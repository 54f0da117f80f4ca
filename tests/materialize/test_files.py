"""File sources and XPath 3.1, through `docmill map`."""

import re

import pytest
from projects import HOME

from docmill.cli.main import main


@pytest.mark.parametrize(
    "table",
    [
        b'id,Full Name\n1,"Jos\xc3\xa9, ""J"""\n2,\n3,nan\n',
        b'Staff, 2024\r\n\r\nID;full name\r\n1;"Jos\xe9, ""J"""\r\n;\r\n2\r\n3;nan',
        'id\tFull Name\n1\tJosé, "J"\n3\tnan\n'.encode("utf-16"),
        'id, Full Name\n1, "José, ""J"""\n3, nan\n',
    ],
)
def test_a_table_as_people_save_it(run, table):
    assert run("[t.csv~csv]", "$(id) $(Full Name)", t_csv=table) == [r'"1 José, \"J\""', '"3 nan"']


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("price", ['"1.50"']),
        ("big", ['"99999999999999999999"']),
        ("ok", ['"false"']),
        ("none", []),
        ("first name", ['"Al"']),
        ("tags", ['"a"', '"b"']),
        ("$.tags[1]", ['"b"']),
        ("parts[?@.n > 1.5].part-id", ['"y"']),
        ("parts.*.n", ['"1"', '"2.0"']),
    ],
)
def test_json_references(run, reference, expected):
    data = """{"rows": [{"price": 1.50, "big": 99999999999999999999, "ok": false, "none": null, "first name": "Al",
    "tags": ["a", "b"], "parts": [{"n": 1, "part-id": "x"}, {"n": 2.0, "part-id": "y"}]}]}"""
    assert run("[d.json~jsonpath, '$.rows[*]']", f"$({reference})", d_json=data) == expected


@pytest.mark.parametrize(
    ("iterator", "term", "expected"),
    [
        ("/r/n:d", "$(n:c)", ['"x"', '"é, big"']),
        ("/r/n:d", "$(../@id)", ['"7"']),
        ("/r/n:d", "$(@k) $(tokenize(n:c, ', '))", ['"1 big"', '"1 é"']),
        ("/r/n:d", "$(if (@k) then 'k' else position())", ['"2"', '"k"']),
        ("//n:d[matches(., 'big$')]", "$(upper-case(.)) $(@k)", ['"É, BIG 1"']),
        ("/r", "$(string-join(//n:c ! string-length(), '+'))", ['"6+1"']),
    ],
)
def test_xml_references(run, iterator, term, expected):
    data = '<?xml version="1.0" encoding="ISO-8859-1"?><r id="7"><d xmlns="urn:n" k="1"><c>é, <b>big</b></c></d><d xmlns="urn:n"><c>x</c></d></r>'
    assert (
        run(f'[d.xml~xpath, "{iterator}"]', f'"{term}"', d_xml=data.encode("latin-1")) == expected
    )


def test_xpath_opens_no_file_that_a_document_names(run, project):
    uri = project.write("secret.txt", "secret").as_uri()
    assert run("[d.xml]", "$(unparsed-text(.))", d_xml=f"<r>{uri}</r>") == []
    assert re.search(r"of d.xml\?row=1.*the XPath failed.*(disallowed|prohibited)", run.messages)
    assert "failed on d.xml" in run("[d.xml, '/r[unparsed-text(.)]']", "x")


def test_a_page_and_its_tokens(run, project):
    page = ["--xhtml", project.write("p.html", "<p>Hi<a href=b>")]
    url = ["--url", "http://e/it's/$(a)"]
    assert run("[__XHTML__, //a]", "$(@href)~iri", *page, *url) == ["<http://e/it's/b>"]
    assert run("[__XHTML__, //p]", "$(lower-case(__URL__))", *page, *url) == [
        '"http://e/it\'s/$(a)"'
    ]
    assert run("[__XHTML__, //p]", "__ID__#x", *page, "--id", "urn:a") == ["<urn:a#x>"]
    assert "give --id" in run("[__XHTML__, //p]", "__ID__", *page, *url)
    assert "Give --xhtml" in run("[__XHTML__, //p]", "x")


def test_blank_nodes_stay_and_each_row_has_its_own(project, capsys):
    project.write("t.csv", "a\n1\n1\n")
    main(
        [
            "map",
            str(
                project.write(
                    "m.yml", "mappings: {m: {sources: [t.csv], po: [[schema:name, $(a)]]}}"
                )
            ),
        ]
    )
    assert len(set(re.findall(r"^_:\w+", capsys.readouterr().out, re.M))) == 2


def test_the_manual_s_function(run, project):
    code = re.search(r"```python\n(.*?)```", (HOME / "docs/mapping.md").read_text("utf-8"), re.S)[1]
    own = ["--functions", project.write("f.py", code)]
    call = "{function: fn:initials(name = $(a))}"
    assert run("[t.csv]", call, *own, t_csv="a\nMia Roth\n") == ['"MR"']


@pytest.mark.parametrize(
    ("source", "term", "message"),
    [
        ("[no.csv~csv]", "x", "line 4, mapping 'm': the source 'no.csv' is not"),
        ("[t.csv~sql]", "x", "cannot be read as 'sql'"),
        ("[t.csv]", "$(nmae)", "t.csv: it has no column 'nmae'. Did you mean 'name'"),
        ("[t.csv]", "$(name)", "t.csv: a quote is not closed"),
        ("[t.csv~jsonpath, '$[']", "x", "line 4, mapping 'm': bad JSONPath"),
        ("[t.csv~jsonpath]", "x", "t.csv: it is not JSON"),
        ("[t.csv~xpath]", "x", "t.csv: it is not well-formed"),
        ("[t.csv]", "__URL__", "__URL__ has no value in the rows of t.csv"),
    ],
)
def test_mistakes(run, source, term, message):
    assert message in run(source, term, t_csv='name\n"Al\nBo\n')


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('a\tb\n1\t"x\n2\ty\n', [r'"1 \"x"', '"2 y"']),
        ('a\tb\n1\t"x" y\n2\tz\n', [r'"1 \"x\" y"', '"2 z"']),
        ('a\tb\n1\t"\n2\ty\n3\t5"\n', [r'"1 \""', '"2 y"', r'"3 5\""']),
        ('"Staff\t2024\na\tb\n1\tx\n', ['"1 x"']),
        ('a\tb\tc\n1\t"x\n""y""\tz"\t\n', [r'"1 x\n\"y\"\tz"']),
        (b'\xef\xbb\xbfa,b\r\n1,"x\r\ny\rz\n"\r\n', [r'"1 x\r\ny\rz\n"']),
        (b"a,b\r1,x\r2,y\r", ['"1 x"', '"2 y"']),
    ],
)
def test_quotes_and_line_ends_in_cells(run, table, expected):
    assert run("[t.tsv]", "$(a) $(b)", t_tsv=table) == expected


def test_cells_beyond_the_header_are_reported(run):
    assert run("[t.csv]", "$(b)", t_csv="a,b\n1,x,,\n2,Roth, Mia\n") == ['"Roth"', '"x"']
    assert run.messages == (
        "Left out ' Mia' of t.csv?row=2, in 'm': the row has more cells than the header\n"
    )


def test_apostrophes_in_column_names(run):
    table = "Owner's id,Owner's name,'90s,'80s\n1,Al,2,3\n"
    term = "$(Owner's id) $(Owner's name) $('90s) $('80s)"
    assert run("[t.csv]", term, t_csv=table) == ['"1 Al 2 3"']
    assert run("[t.csv]", """{function: "equal($(Owner's name), 'Al')"}""") == ['"true"']


@pytest.mark.parametrize(
    ("source", "term", "expected"),
    [
        ("[d.json, '$.rows[*]']", "$([0]) $([1])", ['"1 a"', '"2 b"', '"2 c"']),
        ("[d.json, $.rows]", "$([0]) $([1])", ['"1 a"', '"2 b"', '"2 c"']),
        ("[d.json, $]", "$(rows[*])", [r'"[1, \"a\"]"', r'"[2, [\"b\", \"c\"]]"']),
        ("[d.json, $]", "$(rows[*][0])", ['"1"', '"2"']),
        ("[d.jsonl]", "$([0]) $([1])", ['"1 a"']),
    ],
)
def test_an_array_in_an_array_stays_whole(run, source, term, expected):
    files = {"d_json": '{"rows": [[1, "a"], [2, ["b", "c"]]]}', "d_jsonl": '[1, "a"]\n'}
    assert run(source, term, **files) == expected


@pytest.mark.parametrize(
    ("head", "href", "expected"),
    [
        ("<base href='http://cdn/x/'>", "b", "<http://cdn/x/b>"),
        ("<base target=_top><base href='/x/'>", "b", "<http://e/x/b>"),
        ("<base href='http://e:port/'>", "b", "<http://e/d/b>"),
        ("", "\n /a\n/b\t.html ", "<http://e/a/b.html>"),
    ],
)
def test_links_resolve_as_in_a_browser(run, project, head, href, expected):
    page = project.write("p.html", f"{head}<a href='{href}'>")
    options = "--xhtml", page, "--url", "http://e/d/p"
    assert run("[__XHTML__, //a]", "$(@href)~iri", *options) == [expected]
