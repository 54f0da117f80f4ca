import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stages import convert_bytes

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
