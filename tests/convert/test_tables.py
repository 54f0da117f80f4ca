import csv
import io
import re
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stages import convert_bytes

from docmill.convert.formats.table import Table
from docmill.errors import DocmillError
from docmill.settings import ConverterSettings

ROWS = [
    ["id", "name", "price"],
    ["007", "Zoë Müller, Köln", "1,5"],
    ["12345678901234567890", 'says "hi"\ntwice; or so', "2,25"],
]
EXPECTED = [list(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets, formats=None):
    book = openpyxl.Workbook()  # its first sheet stays empty, as spare sheets do
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


@given(
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "windows-1252"]),
    above=st.sampled_from(
        [
            [],
            [[]],
            [["Prices"]],
            [["Prices", "", ""], ["", "", ""]],
            [["Prices"], ["Exported:", "2024-05-01"], []],
        ]
    ),
    between=st.sampled_from([[], [[]], [["", "", ""]], ROWS[:1]]),
    name=st.sampled_from(["a.csv", "Año 1.CSV", "a.tsv"]),
)
def test_any_way_of_saving_gives_the_same_documents(
    delimiter, quoting, line_end, encoding, above, between, name
):
    rows = [*above, *ROWS[:2], *between, ROWS[2], []]
    text = as_csv(rows, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    converted = convert_bytes(text.encode(encoding), name)
    assert converted.fields == EXPECTED
    assert [document.url[-6:] for document in converted.documents] == ["?row=1", "?row=2"]
    assert convert_bytes(as_xlsx(rows), "a.xlsx").fields == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=;\na;b\n1,5;2", [[("a", "1,5"), ("b", "2")]]),
        ("a;b\r1,5;2,5\r", [[("a", "1,5"), ("b", "2,5")]]),
        ('a, b\nx, "y, z"', [[("a", "x"), ("b", "y, z")]]),
        ('a\tb\n"Hi" he said\t5" nail', [[("a", '"Hi" he said'), ("b", '5" nail')]]),
        (
            "note\nplain\nyes, really\nmore\nagain",
            [[("note", n)] for n in ("plain", "yes, really", "more", "again")],
        ),
        (",name\n0,Ann", [[("column 1", "0"), ("name", "Ann")]]),
        ("a,a,\nx,y,z", [[("a", "x"), ("a", "y"), ("column 3", "z")]]),
        ("a,b\nx\ny,z,extra", [[("a", "x")], [("a", "y"), ("b", "z"), ("column 3", "extra")]]),
        ("land,2019,2020\nNO,1,2", [[("land", "NO"), ("2019", "1"), ("2020", "2")]]),
        (
            "1,Ann\n2,Bo",
            [[("column 1", n), ("column 2", v)] for n, v in (("1", "Ann"), ("2", "Bo"))],
        ),
        ("a,b\nNA,null", [[("a", "NA"), ("b", "null")]]),
    ],
)
def test_layouts(text, expected):
    assert convert_bytes(text, "a.csv").fields == expected


def test_an_encoding_that_shows_only_late():
    data = b"name,town\n" + b"Ann,Oslo\n" * 150_000 + "Zoë Müller,Köln\n".encode("windows-1252")
    assert convert_bytes(data, "a.csv").fields[-1] == [("name", "Zoë Müller"), ("town", "Köln")]


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        ("a,b\n", "a.csv", "a header and no rows"),
        ('a,b\n1,2\n3,"open\n5,6\n', "a.csv", "line 3 has a quote that is not closed"),
        ("a,b\n1,2", "a.xlsx", "not a readable xlsx file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.xlsx", "password-protected"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.xls", "old or"),
    ],
)
def test_rejections(data, name, reason):
    converted = convert_bytes(data, name)
    assert converted.documents == [] and reason in converted.reasons[0]


def test_cells_read_as_they_were_typed():
    cells = [
        7,
        123456789012345,
        1e20,
        0.1 + 0.2,
        True,
        datetime(2024, 5, 1),
        datetime(2024, 5, 1, 9, 30),
    ]
    [fields] = convert_bytes(
        as_xlsx([list("abcdefg"), cells], formats={"A2": "000"}), "a.xlsx"
    ).fields
    assert [value for _, value in fields] == [
        "007", "123456789012345", "100000000000000000000", "0.3", "true", "2024-05-01", "2024-05-01T09:30:00",
    ]  # fmt: skip


def test_rows_of_several_sheets_stay_apart():
    converted = convert_bytes(as_xlsx([["a"], ["x"]], [["Only a note"]], [["b"], ["y"]]), "a.xlsx")
    assert [(document.url[-5:], document.fields) for document in converted.documents] == [
        ("row=1", [("sheet", "S0"), ("a", "x")]),
        ("row=2", [("sheet", "S2"), ("b", "y")]),
    ]
    assert converted.reasons == ["the sheet 'S1': it has a header and no rows"]


def cells(text):
    return [line.split(",") for line in text.split(" / ")]


def records(names, rows):
    return [
        [(name or f"column {n}", cell) for n, (name, cell) in enumerate(zip(names + [""] * 9, row, strict=False), 1) if cell]
        for row in rows
    ]  # fmt: skip


def with_params(data, name, plugin, **params):
    return convert_bytes(data, name, converters=(ConverterSettings(plugin=plugin, params=params),))


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (",name,city / A,Ann,Oslo / B,Bob,Rome / C,Cy,10115", 0),
        (",Tier,Ort / A,Elch,Oslo / B,Wolf,Rom / C,Luchs,10115", 0),
        ("Tier,,Ort / Elch,Kuh,Oslo / Wolf,Welpe,10115", 0),
        ("Tier,Ort, / Elch,Oslo,scheu / Wolf,Rom,selten", 0),
        ("name,email,phone, / Ann,a@x.org,n/a,vip / Bob,b@x.org,555-1234,new", 0),
        ("name, / Ann,vip / Bob,new", 0),
        ("Tier,Ort, / Elch,Oslo, / Wolf,Rom,selten / Luchs,Bern,scheu / Reh,Wien,oft", 0),
        ("id,name / 1,Ann,Oslo,x,y / 2,Bob,Rome,z,w", 0),
        ("id,name / 1,Ann,x / 2,Bob,y", 0),
        ("name,city / Ann,Oslo,5 / Bob,Rome,6", 0),
        ("question,answer / Why,Because / Who,Me,x / What,That,y / How many,3,z", 0),
        ("Country,2023 / Norway,5 / Italy,59", 0),
        ("Land,2023 / Norway,5 / Italy,2001 / Peru,7", 0),
        ("Ware,2024-01,2024-02 / Apple,5,6 / Pear,7,8", 0),
        ("Ware,31.01.2024,2023/24 / Apple,5,6 / Pear,7,8", 0),
        ("# of items,shop / 5,Ann / 6,Bob", 0),
        ("# Items sold,shop / 5,Ann / 6,Bob", 0),
        ("Customer list,March / name,city,country / Ann,Oslo,NO / Bob,Rome,IT", 1),
        ("Customer list,March / Name,City / Ann,Oslo / Bob,Rome", 1),
        ("Tierliste,März / art,ort,land / Elch,Oslo,NO / Wolf,Rom,IT", 1),
        ("Exported:,2024-05-01 / Tier,Zahl / Elch,5 / Wolf,6", 1),
        (",Prices / product,price / Tea,5", 1),
        ("# exported by foo, v1 / # date: 2024 / Tier,Ort / Elch,Oslo / Wolf,Rom", 2),
        ("Ann,,,, / Bob,12,b@x.org,Rome,hi / Cy,13,c@x.org,Rome,hi", None),
        ("1,Ann, / 2,, / 3,Cy,x / 4,Di,y / 5,Ed,z", None),
        ("Ann,1990 / Bob,1985", None),
        ("2024-05-01,rain / 2024-05-02,sun", None),
        ("Ann,Oslo,a@x.org / Bob,Rome,b@x.org", None),
    ],
)
def test_the_header_is_found_and_skipped_lines_are_reported(text, header):
    rows = cells(text)
    expected = records([], rows) if header is None else records(rows[header], rows[header + 1 :])
    for name, data in [("a.csv", as_csv(rows)), ("a.xlsx", as_xlsx(rows))]:
        converted = convert_bytes(data, name)
        assert converted.fields == expected
        skipped = [rule for rule in converted.account.record_rules if "skipped" in rule]
        assert skipped == ([f"lines skipped above the header: {header}"] if header else [])


@pytest.mark.parametrize(
    "text",
    [
        "name,city / r1,Ann,Oslo / r2,Bob,Rome / r3,Cy,5",
        "id,Tier / 1,7,Elch / 2,9,Wolf",
        "mpg,cyl / Mazda,21,6 / Fiat,32,4",
    ],
)
def test_row_names_as_r_writes_them(text):
    header, *rows = cells(text)
    converted = convert_bytes(as_csv([header, *rows], delimiter="\t"), "a.tsv")
    assert converted.fields == records(["", *header], rows)
    assert "row names in column 1" in converted.account.record_rules


def test_months_as_the_header_of_a_sheet():
    rows = [["Gebiet", datetime(2024, 1, 1), datetime(2024, 2, 1)], ["N", 5, 6], ["S", 7, 8]]
    assert convert_bytes(as_xlsx(rows), "a.xlsx").fields[0] == [
        ("Gebiet", "N"),
        ("2024-01-01", "5"),
        ("2024-02-01", "6"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name / Smith, John / Doe, Jane / Roe, Richard",
        "Autor / Smith, John / Doe, Jane",
        "title / Home | Site / About | Site / Contact / News | Site",
        "comment / Good, but slow / Fine, thanks / Bad / OK, I guess",
        "tags / a;b / c;d",
        "Preis / 1,50 / 2,30",
    ],
)
def test_one_column_whose_values_hold_a_separator(text):
    name, *values = lines = text.split(" / ")
    assert convert_bytes("\n".join(lines), "a.csv").fields == [[(name, v)] for v in values]


def test_a_title_above_a_table_with_spaces_is_not_one_column():
    assert convert_bytes("Zoo\nTier, Zahl\nElch, 5", "a.csv").fields == [
        [("Tier", "Elch"), ("Zahl", "5")]
    ]


def test_header_names_its_row():
    rows = [["x", "y"], [], ["1", "2"], ["3", "4"]]
    for plugin, data in [("csv", as_csv(rows)), ("xlsx", as_xlsx(rows))]:
        converted = with_params(data, f"a.{plugin}", plugin, header="3")
        assert converted.fields == [[("1", "3"), ("2", "4")]]
    with pytest.raises(DocmillError, match="or a row's number"):
        with_params("a", "a.csv", "csv", header="0")


@pytest.mark.parametrize("plugin", ["csv", "json", "jsonl", "markdown", "text"])
@pytest.mark.parametrize("encoding", ["utf9", "base64"])
def test_an_unknown_encoding_stops_the_run(plugin, encoding):
    with pytest.raises(DocmillError, match=f"unknown encoding '{encoding}'"):
        with_params("a", "a.csv", plugin, encoding=encoding)


COLUMNS = {
    "Tier": ["Elch", "Wolf", "Roter Panda"],
    "name": ["Ann", "Bo", "Cy"],
    "Ort": ["Oslo", "Rom", "10115"],
    "Zahl": ["5", "1.25", "-3"],
    "Tag": ["2024-05-01", "2023-01-31"],
}


@settings(max_examples=300, derandomize=True)
@given(
    data=st.data(),
    names=st.lists(st.sampled_from(list(COLUMNS)), min_size=3, max_size=5, unique=True),
    above=st.sampled_from([[], [["Zoo"]], [["# made by x", "v1"]], [["Zoo"], ["Date:", "1"]]]),
    header=st.sampled_from([None, True]),
)
def test_titles_and_an_unnamed_column_cost_no_row(data, names, above, header):
    row = st.tuples(*(st.sampled_from(COLUMNS[name]) for name in names)).map(list)
    rows = data.draw(st.lists(row, min_size=2, max_size=6))
    blank = data.draw(st.sampled_from([None, *range(len(names) - 1)]))
    names = ["" if index == blank else name for index, name in enumerate(names)]
    assert list(Table([*above, names, *rows], header).records()) == records(names, rows)


@settings(max_examples=300, derandomize=True)
@given(
    st.lists(
        st.lists(st.sampled_from(["", "a", "Bo", "name", "7", "2023", "x:", "# a b"]), max_size=4),
        max_size=6,
    )
)
def test_each_row_is_a_record_or_the_header_or_reported(rows):
    rows = [list(row) for row in dict.fromkeys(map(tuple, rows)) if any(row)]
    table = Table(rows, None, may_name_rows=True)
    skipped = sum(map(int, re.findall(r"above the header: (\d+)", " ".join(table.rules))))
    if left := len(rows) - skipped - ("rows under a header" in table.rules):
        assert len(list(table.records())) == left
