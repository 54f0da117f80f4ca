from io import BytesIO

import morph_kgc
import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stages import BASE, document, materialize

from docmill import document_xml
from docmill.settings import DEFAULT_MAPPING

XSD = "http://www.w3.org/2001/XMLSchema#"
C = "$(content[@name='c'])"


def mapping(*po, s="__ID__", source="[__DOCUMENT__~xpath, /document]", more=""):
    statements = "".join(f"\n      - {statement}" for statement in po)
    subject = f"s: {s}" if s else ""
    return f"""prefixes: {{ex: "http://e/", schema: "https://schema.org/"}}
mappings:
  m:
    sources: [{source}]
    {subject}
    po: {statements}
{more}"""


@pytest.mark.parametrize(
    ("written", "value", "expected"),
    [
        (f'"{C}"', 'say "hi"\\\n\t', ['"say \\"hi\\"\\\\\\n\\t"']),
        (f'"{C}"', "nan", ['"nan"']),
        (f'"{C}"', "", []),
        (f'"{C}"', ["b", "a", "b"], ['"a"', '"b"']),
        (f'"{C}", xsd:integer', "007", [f'"007"^^<{XSD}integer>']),
        (f'"{C}", xsd:integer', "n/a", [f'"n/a"^^<{XSD}integer>']),
        (f'"{C}", xsd:dateTime', "1 May 2024", [f'"1 May 2024"^^<{XSD}dateTime>']),
        (f'"{C}", xsd:string', "a", ['"a"']),
        (f'"{C}", de-CH~lang', "a", ['"a"@de-CH']),
        (f'"{C} {C}"', "a", ['"a a"']),
        (f'"ex:~me/{C}~iri"', "a b/é~", ["<http://e/~me/a%20b%2F%C3%A9~>"]),
        (f'"{C}~iri"', " http://e/a b[1]%#x#y", ["<http://e/a%20b%5B1%5D%25#x%23y>"]),
        (f'"{C}~iri"', "/img/a.png", ["<http://site/img/a.png>"]),
        ('"ex:$(count(content))"', ["a", "b"], ["<http://e/2>"]),
        ('"$(content/../@group-id | content/text())"', "a", ['"1"', '"a"']),
        ("\"$(concat(')', content))\"", "a", ['")a"']),
        ("$(1 div 100000)", "a", ['"0.00001"']),
        ("$(content/@missing)", "a", []),
        ("a", "x", ['"a"']),
        ("http client", "x", ['"http client"']),
        ("'a {0} \"c\"'", "x", ['"a {0} \\"c\\""']),
        ("007", "x", ['"007"']),
        ("schema:InStock", "x", ["<https://schema.org/InStock>"]),
        ("__ID__#main", "x", ["<http://id/1#main>"]),
        ("ex:__URL__", "x", ["<http://e/http%3A%2F%2Fsite%2F1>"]),
        ("__URL__~literal", "x", ['"http://site/1"']),
        ("MY__URL__", "x", ['"MY__URL__"']),
    ],
)
def test_objects(written, value, expected):
    assert materialize(mapping(f"[ex:p, {written}]"), [document(c=value)]).objects == expected


def test_a_base_completes_relative_iris():
    rules = mapping("[p, $(content)~iri]", s="n/$(@group-id)", more="base: http://b/")
    assert materialize(rules, [document(c="x")]).lines == [
        "<http://b/n/1> <http://b/p> <http://b/x> ."
    ]


def test_a_url_cannot_alter_the_mapping():
    url = "http://site/'\"$(@id)"
    rules = mapping("[ex:p, __URL__~literal]", """[ex:q, "$(@url = '__URL__')"]""")
    assert materialize(rules, [document(url=url)]).objects == [
        '"http://site/\'\\"$(@id)"',
        '"true"',
    ]


def test_what_cannot_be_an_iri_is_reported_and_costs_one_triple():
    mapped = materialize(
        mapping(f'[ex:p, "{C}~iri"]', "[ex:q, kept]"), [document(c="http://e:port/")]
    )
    assert mapped.objects == ['"kept"']
    [dropped] = mapped.accounts[0].dropped
    assert (dropped["source"], dropped["value"]) == ("http://site/1", "http://e:port/")


@given(st.text(min_size=1), st.text("aZ1-_ ", min_size=1, max_size=5))
def test_any_text_gives_a_graph_that_loads_with_the_text_intact(text, language):
    rules = mapping(
        f'[ex:text, "{C}", "$(content[2])~lang"]', f'[ex:p, "{C}~iri"]', f'["ex:f/{C}", "ex:{C}"]'
    )
    lines = materialize(rules, [document(c=text, language=language)]).lines
    store = pyoxigraph.Store()
    store.load(BytesIO("\n".join(lines).encode()), "application/n-quads")
    [quad] = store.quads_for_pattern(None, pyoxigraph.NamedNode("http://e/text"), None)
    assert quad.object.value == document_xml.legal_text(text)


def test_rows_without_a_subject_get_iris_of_their_own():
    rules = mapping("[ex:p, $(.)]", s="", source="[__DOCUMENT__~xpath, /document/content]")
    subjects = [
        line.split()[0]
        for line in materialize(rules, [document(k, c=["a", "a"]) for k in "12"]).lines
    ]
    assert len(set(subjects)) == 4
    assert all(subject.startswith(f"<{BASE}node/m-") for subject in subjects)


def test_graphs_and_inverse_predicates():
    rules = mapping("{p: ex:has, i: ex:of, o: ex:x, g: ex:g$(@group-id)}")
    assert materialize(rules, [document()]).lines == [
        "<http://e/x> <http://e/of> <http://id/1> <http://e/g1> .",
        "<http://id/1> <http://e/has> <http://e/x> <http://e/g1> .",
    ]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("{function: equal, parameters: [[str1, $(@group-id)], [str2, 1]]}", ["1"]),
        ("'equal($(@group-id), 2)'", ["2"]),
        ("{function: notEqual, parameters: [[str1, $(content)], [str2, a]]}", ["2"]),
        ("""'notEqual($(content), "")'""", ["1"]),
        ("'grel:boolean_not(bool_b = equal($(@group-id), 1))'", ["2"]),
        ("{function: idlab-fn:isNull, parameters: [[str, $(content)]]}", ["2"]),
    ],
)
def test_conditions(condition, kept):
    documents = [document("1", c="a"), document("2")]
    on_statement = mapping(f"{{p: ex:p, o: $(@group-id), condition: {condition}}}")
    on_mapping = mapping("[ex:p, $(@group-id)]", more=f"    condition: {condition}")
    for rules in (on_statement, on_mapping):
        assert materialize(rules, documents).objects == [f'"{key}"' for key in kept]


def test_functions_nest_and_their_results_are_escaped():
    split = "{function: grel:string_split, parameters: [[grel:valueParameter, $(content)], [grel:p_string_sep, ';']]}"
    join = f"{{function: grel:array_join, parameters: [[grel:p_array_a, {split}], [grel:p_string_sep, '+']]}}"
    mapped = materialize(
        mapping(f"{{p: ex:p, o: {split}}}", f"{{p: ex:q, o: {join}}}"), [document(c='a";b')]
    )
    assert mapped.objects == ['"a\\""', '"b"', '"a\\"+b"']


def test_a_function_never_runs_a_document_s_text(tmp_path):
    call = "{function: grel:controls_if, parameters: [[grel:bool_b, $(content)], [grel:any_true, yes]]}"
    mapped = materialize(
        mapping(f"{{p: ex:p, o: {call}}}"), [document(c=f"open('{tmp_path}/x', 'w')")]
    )
    assert not (tmp_path / "x").exists()
    assert (mapped.lines, len(mapped.accounts[0].dropped)) == ([], 1)


JOIN = "{p: ex:by, o: {mapping: parent, condition: {function: equal, parameters: [[str1, %s], [str2, %s]]}}}"


@pytest.mark.parametrize("size", [1, 2, 4])
def test_joins_span_shards(size):
    parent = "  parent: {sources: [[__DOCUMENT__~xpath, /document]], s: ex:c$(@group-id)}"
    rules = mapping(JOIN % (f'"{C}"', "$(@group-id)"), more=parent)
    documents = [document("1", c=["3", "4"]), document("2", c="9"), document("3"), document("4")]
    assert materialize(rules, *(documents[n : n + size] for n in range(0, 4, size))).lines == [
        "<http://id/1> <http://e/by> <http://e/c3> .",
        "<http://id/1> <http://e/by> <http://e/c4> .",
    ]


def test_joins_between_pages_stay_within_the_page():
    parent = "  parent: {sources: [[__XHTML__~xpath, //li]], s: ex:$(.)}"
    rules = mapping(
        JOIN % ("$(html/body/p/@id)", "$(@class)"), source="[__XHTML__~xpath, /]", more=parent
    )
    pages = {key: f"<p id=x></p><li class=x>a{key}<li class=y>b{key}" for key in "12"}
    assert materialize(rules, [document("1"), document("2"), document("3")], pages=pages).lines == [
        "<http://id/1> <http://e/by> <http://e/a1> .",
        "<http://id/2> <http://e/by> <http://e/a2> .",
    ]


def test_references_that_match_nothing_are_listed():
    mapped = materialize(mapping("[ex:p, $(content)]", "[ex:q, $(contnet)]"), [document(c="a")])
    assert mapped.accounts[0].unmatched == ["m: $(contnet)"]


def test_same_triples_as_stock_morph_kgc(tmp_path):
    documents = [
        document(str(n), c=value) for n, value in enumerate(['a "b"\\', "é/ü ~!*", "x\ny"])
    ]
    rules = mapping(
        "[a, ex:T]",
        "[ex:p, $(content)]",
        "[ex:q, ex:v/$(content)~iri]",
        "[ex:r, $(content), en~lang]",
        s="ex:$(@group-id)",
    )
    document_xml.write_list(documents, tmp_path / "d.xml")
    on_file = rules.replace("__DOCUMENT__", str(tmp_path / "d.xml")).replace(
        "/document]", "/documentList/document]"
    )
    (tmp_path / "m.yml").write_text(on_file)
    stock = morph_kgc.materialize_set(
        f"[CONFIGURATION]\nnumber_of_processes=1\n[s]\nmappings={tmp_path}/m.yml"
    )
    assert len(stock) == 12
    assert materialize(rules, documents).lines == sorted(f"{triple.strip()} ." for triple in stock)


def test_the_default_mapping_keeps_every_field():
    record = document(
        **{"dc:Title": "T", "pubDate": "1 May 2024", "shelf mark": "B 7", "text": "Hi"}
    )
    lines = materialize(DEFAULT_MAPPING.read_text(), [record]).lines
    assert [line.split(" ", 1)[1] for line in lines] == [
        f'<http://schema.org/datePublished> "2024-05-01"^^<{XSD}date> .',
        '<http://schema.org/name> "T" .',
        '<http://schema.org/text> "Hi" .',
        "<http://schema.org/url> <http://site/1> .",
        "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://schema.org/CreativeWork> .",
        f'<{BASE}field/pubDate> "1 May 2024" .',
        f'<{BASE}field/shelf%20mark> "B 7" .',
    ]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("grel:toUpperCase(valueParameter = grel:string_trim(valueParameter = $(content)))", "BOB"),
        (
            "grel:controls_if(bool_b = isNull($(gone)), any_true = unknown, any_false = $(gone))",
            "unknown",
        ),
    ],
)
def test_inline_calls(call, expected):
    rules = mapping(f"{{p: ex:p, o: {{function: '{call}'}}}}")
    assert materialize(rules, [document(c=" bob ")]).objects == [f'"{expected}"']


def test_a_join_s_sides_may_be_marked():
    condition = "{function: equal, parameters: [[a, $(@group-id), o], [b, $(content), s]]}"
    rules = mapping(f"{{p: ex:p, o: {{mapping: m, condition: {condition}}}}}")
    lines = materialize(rules, [document("1", c="2"), document("2")]).lines
    assert lines == ["<http://id/1> <http://e/p> <http://id/2> ."]


def test_an_inner_element_s_attribute_is_not_the_document_s_field():
    record = document(**{"@title": "T", "link@xlink:title": "click", "Journal/Title": "J"})
    lines = materialize(DEFAULT_MAPPING.read_text(), [record]).lines
    assert [line for line in lines if "org/name>" in line] == [
        '<http://id/1> <http://schema.org/name> "T" .'
    ]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("[dct:title, ldp:Container]", ["<http://www.w3.org/ns/ldp#Container>"]),
        ("[rdfa:term, [xsd:date, xsd:time]]", [f"<{XSD}date>", f"<{XSD}time>"]),
        ("[ex:p, [x, xsd:date~iri]]", ['"x"', f"<{XSD}date>"]),
    ],
)
def test_predefined_prefixes_and_datatypes_as_objects(statement, expected):
    assert materialize(mapping(statement), [document()]).objects == expected


@pytest.mark.parametrize("xpath", ["xs:integer(.)", "self::*[re:test('1', string(.))]"])
def test_an_xpath_that_fails_costs_one_value(xpath):
    source = "[__DOCUMENT__, /document/content]"
    rules = mapping(f'[ex:p, "$({xpath})"]', "[ex:q, $(position())]", source=source)
    mapped = materialize(rules, [document("1", c=["(", "1"]), document("2", c="1")])
    assert mapped.objects == ['"1"', '"1"', '"2"', '"1"', '"1"']
    [dropped] = mapped.accounts[0].dropped
    assert (dropped["source"], dropped["value"]) == ("http://site/1", f"$({xpath})")
    assert dropped["reason"].startswith("the XPath failed: ")


@pytest.mark.parametrize("test", ["xs:integer(.) > 0", "re:test('1', string(.))"])
def test_an_iterator_that_fails_costs_its_rows_in_one_document(test):
    rules = mapping("[ex:p, $(.)]", source=f'[__DOCUMENT__, "//content[{test}]"]')
    mapped = materialize(rules, [document("1", c="("), document("2", c="1")])
    assert mapped.lines == ['<http://id/2> <http://e/p> "1" .']
    assert [own["source"] for own in mapped.accounts[0].dropped] == ["http://site/1"]
