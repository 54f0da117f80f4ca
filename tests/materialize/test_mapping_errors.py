import pytest
from stages import BASE

from docmill.errors import DocmillError
from docmill.materialize.checks import check
from docmill.materialize.reading import read_mapping

START = """mappings:
  m:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
"""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("po: [[schema:name, $(content[@name='a'])]]", "malformed YAML.*put quotes"),
        ("predicateobject: [[schema:name, $(a/)]]", "mapping 'm': bad XPath a/"),
        ("po: [[schema:name, '$(a[upper(.)])']]", r"no function upper\(\)"),
        ("po: [[schema:name, '$(a[x:b])']]", "'x:' is not declared"),
        ("po: [[schema:name, $(count(a)]]", "parenthesis is not closed"),
        ("po: [[shema:name, x]]", "prefix 'shema' is not declared"),
        ("po: [[name, x]]", "'name' is not an IRI"),
        ("predicateobjets: []", "Did you mean 'predicateobjects'"),
        ("po: [[schema:name]]", r"write \[predicate, object\]"),
        ("po: [{p: schema:name, o: {mapping: n}}]", "there is no mapping 'n'"),
        ("po: [{p: schema:name, o: {function: grel:toUpercase}}]", "no function.*toUpperCase"),
        ("po: [{p: schema:name, o: {function: grel:toUpperCase}}]", "needs the parameter"),
        ("po: [{p: schema:name, o: {function: grel:date_now}}]", "another graph in every run"),
        ("po: [[schema:name, schema:x~iri, xsd:date]]", "datatype or a language"),
        ("""po: [[schema:name, "$(a[re:test(., '(5')])"]]""", "bad XPath.*unterminated"),
        ("po: [{p: schema:name, o: [x, en~lang]}]", "a language follows its value"),
        ("po: [{p: schema:name, o: }]", "'objects' is missing"),
        ("subjects: __URL__", "'subjects' and 's' are the same key"),
        ("po: [{p: schema:name, o: x, objects: y}]", "'objects' and 'o' are the same key"),
        ("po: [{p: schema:name, o: [$(n), xsd:integer]}]", "a datatype follows its value"),
        ("po: [[schema:name, [$(n), xsd:integer]]]", "a datatype follows its value"),
        ("po: [{p: schema:name, o: [[x, xsd:string, y]]}]", "one datatype or language"),
        ("po: [{p: schema:name, o: {function: equal, pms: [['', x]]}}]", "'parameter' is missing"),
        ("po: [{p: schema:name, o: {function: equal, pms: [[a, {}]]}}]", "'value' is missing"),
        ("po: [{p: schema:name, o: {function: grel:concat}}]", "Did you mean .*function#concat"),
        ("s: __URL__", "'s' appears twice"),
    ],
)
def test_errors_name_the_file_and_line(project, line, message):
    path = project.write("my map.yml", f"{START}    {line}\n")
    with pytest.raises(DocmillError, match=f"my map.yml, line 5.*{message}"):
        check(read_mapping(path, BASE))
