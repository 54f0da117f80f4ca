"""File sources and XPath 3.1, through `docmill map`."""

import re

import pytest
from projects import HOME

from docmill.cli.main import main


@pytest.fixture
def run(project, capsys):
    def run(source, term, *options, subject="s: ex:row", **files):
        for name, content in files.items():
            project.write("a $,b/" + name.replace("_", "."), content)
        mapping = f"prefixes: {{ex: 'http://e/', n: 'urn:n', fn: 'http://example.org/fn#'}}\nmappings:\n  m:\n    sources: [{source}]\n    {subject}\n    po:\n      - p: ex:p\n        o: {term}\n"
        code = main(["map", str(project.write("a $,b/m.yml", mapping)), *map(str, options)])
        out, err = capsys.readouterr()
        return err if code else [line.split(" ", 2)[2][:-2] for line in out.splitlines()]

    return run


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
    assert "failed on d.xml" in run("[d.xml]", "$(unparsed-text(.))", d_xml=f"<r>{uri}</r>")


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
