import json

import pytest

ROW = {"tags": ["b", "a", "b"], "one": "aab", "n": ["0.1", "0.2", "007"], "kind": "ex:Book"}


@pytest.fixture
def call(run):
    def call(text, *options, style=""):
        term = f"{{function: {json.dumps(text)}{style}}}"
        return run("[d.json]", term, *options, d_json=json.dumps(ROW))

    return call


def joined(array):
    return f"grel:array_join(p_array_a = {array}, p_string_sep = '|')"


def date_diff(first, second, unit):
    return f"grel:date_diff(p_datetime_d = {first}, p_datetime_d2 = {second}, p_string_timeunit = {unit})"


def date_inc(date, amount, unit):
    return f"grel:date_inc(p_date_d = {date}, p_dec_n = {amount}, p_string_unit = {unit})"


LENGTH = "grel:array_length(p_array_a = $(tags))"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (joined("$(tags)"), "b|a|b"),
        (joined("$(tags), p_array_a = $(one)"), "b|a|b|aab"),
        ("grel:array_join(p_array_a = $(tags), p_string_sep = '')", "bab"),
        (joined("grel:array_slice(p_array_a = $(tags), p_int_i_from = 1)"), "a|b"),
        (joined("grel:array_uniques(p_array_a = $(tags))"), "b|a"),
        (joined("grel:array_sort(p_array_a = $(tags))"), "a|b|b"),
        ("grel:array_uniques(p_array_a = $(one))", "aab"),
        ("grel:array_get(p_array_a = $(tags), p_int_i_from = 1)", "a"),
        ("grel:array_length(p_array_a = $(one))", "1"),
        ("grel:array_sum(p_array_a = $(n))", "7.3"),
        (joined("grel:toUpperCase(valueParam = grel:array_sort(p_array_a = $(tags)))"), "A|B|B"),
        (joined(r"grel:string_match(valueParam = 12-34, p_string_regex = '(\d+)-(\d+)')"), "12|34"),
        (joined("grel:string_partition(valueParam = ab, p_fragment = x)"), "ab||"),
        (
            joined("grel:string_splitByLengths(valueParam = abcd, p_int_i = 1, p_int_i2 = 2)"),
            "a|bc",
        ),
        (joined("grel:string_splitByCharType(valueParam = Café-12)"), "C|afé|-|12"),
        (
            "grel:string_replaceChars(valueParam = abcba, p_string_find = abc, p_string_replace = ba)",
            "baab",
        ),
        ("grel:string_substring(valueParam = abcd, p_int_i_from = 1, p_int_i_opt_to = 3)", "bc"),
        ("grel:string_diff(valueParam = abc, valueParam2 = abde)", "de"),
        ("grel:string_toTitlecase(valueParam = it's OK)", "It's Ok"),
        (r"grel:string_unescape(valueParam = caf\u00e9\/, modeParam = javascript)", "café/"),
        (f"grel:math_abs(p_dec_n = {LENGTH})", "3"),
        (f"grel:string_length(valueParam = {LENGTH})", "1"),
        ("grel:math_mod(p_int_i = grel:string_toNumber(p_any_e = 007), p_int_i2 = 4)", "3"),
        ("grel:math_round(p_dec_n = 2.5)", "3"),
        (date_diff("2024-01-03T01:00", "2024-01-01", "hours"), "49"),
        (date_diff("2024-01-02", "2024-01-01", "seconds"), "86400"),
        (date_diff("2024-01-01", "2024-01-11", "weeks"), "-1"),
        (date_diff("2024-03-14", "2023-01-15", "months"), "13"),
        (date_diff("2024-03-14", "2020-03-14", "years"), "4"),
        (date_diff("2024-01-01T12:00Z", "2024-01-01T12:00+02:00", "h"), "2"),
        (date_inc("2024-01-31", 1, "months"), "2024-02-29T00:00:00"),
        (date_inc("2024-01-01T23:00+02:00", 2, "hours"), "2024-01-02T01:00:00+02:00"),
        ("grel:date_datePart(p_date_d = 2024-05-01, p_string_unit = months)", "5"),
        ("grel:date_datePart(p_date_d = 1970-01-01T01:00:01+01:00, p_string_unit = time)", "1000"),
        (
            "grel:date_toDate(valueParam = Wed 1 May 2024, p_string_pattern = EEE d MMM yyyy)",
            "2024-05-01T00:00:00",
        ),
        ("idlab-fn:concat(str = a, otherStr = b, delimiter = -)", "a-b"),
        ("idlab-fn:trueCondition(strBoolean = equal(1, 1), str = $(one))", "aab"),
        ("idlab-fn:trueCondition(strBoolean = equal(1, 2), str = $(one))", None),
        ("idlab-fn:toUpperCaseURL(str = https://e.org)", "https://E.ORG"),
        ("grel:controls_if(bool_b = $(gone), any_true = a, any_false = b)", "b"),
        ("grel:toUpperCase(valueParam = grel:controls_if(bool_b = false, any_true = a))", None),
        (joined("$(gone), p_array_a = x"), None),
    ],
)
def test_built_in_functions(call, run, text, expected):
    assert call(text) == ([f'"{expected}"'] if expected else [])
    assert "Left out" not in run.messages


@pytest.mark.parametrize(
    "text",
    [
        date_diff("2024-01-02", "2024-01-01", "fortnights"),
        date_inc("2024-01-02", 1, "fortnights"),
        "grel:date_datePart(p_date_d = 2024-05-01, p_string_unit = fortnights)",
        "grel:array_sum(p_array_a = $(tags))",
    ],
)
def test_a_bad_argument_is_reported(call, run, text):
    assert call(text) == []
    assert "Left out" in run.messages


def test_an_empty_parameter_in_the_list_form(run):
    term = "{function: grel:string_replace, parameters: [[grel:valueParameter, $(a)], [grel:p_string_find, ' '], [grel:p_string_replace, '']]}"
    assert run("[t.csv]", term, t_csv="a\nx y\n") == ['"xy"']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "grel:controls_if(bool_b = equal($(kind), ex:Book), any_true = ex:Y, any_false = ex:N)",
            "Y",
        ),
        (
            "grel:string_replace(valueParam = $(kind), p_string_find = ex:B, p_string_replace = ex:L)",
            "Look",
        ),
        ("idlab-fn:concat(str = ex:, otherStr = ex:a)", "ex:a"),
    ],
)
def test_an_iri_s_prefix_is_expanded_in_the_result_alone(call, text, expected):
    assert call(text, style=", type: iri") == [f"<http://e/{expected}>"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return 'a', 1", ['"1"', '"a"']),
        ("print('hi'); yield 'a'; print('ho'); yield True", ['"a"', '"true"']),
        ("return {'a', 'b'}", ['"a"', '"b"']),
        ("return [['a'], None, b'b']", ['"a"', '"b"']),
        ("yield 'a'; raise ValueError", []),
        ("raise SystemExit(1)", []),
        ("return value + '!'", ['"3!"']),
    ],
)
def test_a_user_s_function(call, project, body, expected):
    code = f"print('hi')\n@udf(fun_id='http://e/uuid', value='http://e/v')\ndef f(value): {body}"
    assert call(f"ex:uuid(v = {LENGTH})", "--functions", project.write("f.py", code)) == expected


def test_a_function_s_annotations_need_not_be_defined(call, project):
    code = (
        "@udf(fun_id='http://e/f', value='http://e/v')\ndef f(value: Later) -> Later: return value"
    )
    assert call("ex:f(v = a)", "--functions", project.write("f.py", code)) == ['"a"']


def test_refused_functions_are_not_offered(call):
    message = call("grel:zzz()")
    assert "array_join" in message
    assert not any(name in message for name in ("uuid", "date_now", "randomNumber"))
