import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from archives import tarred, zipped
from stages import convert_bytes

from docmill.convert import limits

XML = b"<r><d a='1'/><d a='2'/></r>"


@pytest.mark.parametrize(
    ("name", "data", "url"),
    [
        ("a.xml.gz", gzip.compress(XML), "a.xml.gz"),
        ("a.BZ2", bz2.compress(XML), "a.BZ2"),
        ("a.xml.xz", lzma.compress(XML), "a.xml.xz"),
        ("a.xml", gzip.compress(XML), "a.xml"),
        ("a.zip", zipped([("é/x y.xml", XML), ("__MACOSX/._x", b"\0")]), "a.zip!/%C3%A9/x%20y.xml"),
        ("a.tgz", gzip.compress(tarred([("./x.xml", XML)])), "a.tgz!/x.xml"),
        (
            "a.zip.gz",
            gzip.compress(zipped([("b.tar", tarred([("x.gz", gzip.compress(XML))]))])),
            "a.zip.gz!/b.tar!/x.gz",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_inside(name, data, url):
    converted = convert_bytes(data, name)
    assert [document.url for document in converted.documents] == [
        f"file:///d/{url}?row={n}" for n in "12"
    ]
    assert not converted.reasons


def test_each_member_stands_alone_and_none_leads_outside(project):
    secret = project.write("secret.txt", "hidden")
    files = [
        ("bad.xml", b"<a>"),
        ("link.txt", str(secret)),
        ("../up.txt", b"1"),
        ("../up.txt", b"2"),
        ("empty.txt", b""),
    ]
    converted = convert_bytes(tarred(files), "a.tar")
    assert [(d.url.partition("!")[2], d.first("text")) for d in converted.documents] == [
        ("/../up.txt", "1"),
        ("/../up.txt?copy=2", "2"),
    ]
    assert [r["source"].partition("!/")[2] for r in converted.account.rejected] == [
        "bad.xml",
        "link.txt",
        "empty.txt",
    ]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt.gz", gzip.compress(bytes(range(32, 127)) * 9000)[:-40], "cut short"),
        ("a.txt.gz", b"plain", "damaged"),
        ("a.txt.gz", gzip.compress(b""), "empty"),
        ("a.zip", zipped([("a.txt", b"x")])[:-30], "damaged"),
        ("a.zip", zipped([]), "no files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(name, data, reason):
    converted = convert_bytes(data, name)
    assert converted.documents == [] and reason in converted.reasons[0]


def test_a_tar_that_is_cut_short_keeps_its_whole_files():
    converted = convert_bytes(tarred([("a.txt", b"whole"), ("b.txt", b"x" * 5000)])[:3000], "a.tar")
    assert len(converted.documents) == 1 and "cut short" in converted.reasons[0]


def test_a_member_with_a_bad_checksum_spares_the_others():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "first")
        archive.writestr("b.txt", "second")
    converted = convert_bytes(data.getvalue().replace(b"first", b"firsT"), "a.zip")
    assert len(converted.documents) == 1 and "CRC" in converted.reasons[0]


def test_a_damaged_zstandard_member_spares_the_others():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("a.txt", "first")
        archive.writestr("b.txt", "second")
    converted = convert_bytes(data.getvalue().replace(b"\x28\xb5", b"\0\0", 1), "a.zip")
    assert len(converted.documents) == 1 and "damaged" in converted.reasons[0]


def test_expansion_and_nesting_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALWAYS_ALLOWED", 2_000_000)
    piece = gzip.compress(b"a" * 900_000)
    assert not convert_bytes(piece, "a.txt.gz").reasons
    bombs = {
        "a.txt.gz": gzip.compress(b"a" * 3_000_000),
        "a.zip": zipped([("a.txt", b"a" * 3_000_000)]),
        "b.zip": zipped([(f"{n}.txt.gz", piece) for n in range(50)]),
        "a.docx": zipped([("word/document.xml", b" " * 3_000_000)]),
    }
    for name, data in bombs.items():
        reasons = convert_bytes(data, name).reasons
        assert 0 < len(reasons) < 3 and "expands past the limit" in reasons[0]
    nested = XML
    for _ in range(6):
        nested = gzip.compress(nested)
    assert "nested more than 5" in convert_bytes(nested, "a.gz").reasons[0]


def test_a_file_too_large_for_one_document_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 1_000_000)
    assert "limit of 1 MB" in convert_bytes(gzip.compress(b"<p>" * 400_000), "a.html.gz").reasons[0]


THREE = tarred([(f"{name}.txt", name.encode()) for name in "abc"])


@pytest.mark.parametrize(
    ("data", "kept"),
    [
        (THREE[:1024] + b"x" * 512 + THREE[1536:], "ac"),
        (THREE[:1024] + bytes(512) + THREE[1536:], "ac"),
        (THREE[:1100], "a"),
        (THREE[:1024], "a"),
    ],
    ids=["overwritten", "zeroed", "cut in a header", "cut before a header"],
)
def test_a_bad_tar_header_is_reported_and_spares_the_other_files(data, kept):
    converted = convert_bytes(data, "a.tar")
    assert "".join(document.first("text") for document in converted.documents) == kept
    [reason] = converted.reasons
    assert "damaged or cut short: there is no readable header" in reason


def test_tar_files_joined_end_to_end_are_all_read():
    assert len(convert_bytes(THREE + tarred([("d" * 200 + ".txt", b"d")]), "a.tar").fields) == 4


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx", "a.docx", "a.zip.gz"])
def test_a_zip_with_a_piece_missing(name):
    data = zipped([("a.txt", bytes(range(256)))])
    data = data[:50] + data[150:]
    [reason] = convert_bytes(gzip.compress(data) if name[-2:] == "gz" else data, name).reasons
    assert "bytes are missing" in reason


def test_a_zip_with_a_name_that_is_not_the_utf_8_it_claims():
    data = zipped([("é.txt", b"x")]).replace("é".encode(), b"\xe9e")
    assert "e.txt' is marked as UTF-8, but is not" in convert_bytes(data, "a.zip").reasons[0]
