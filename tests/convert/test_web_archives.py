import base64
import gzip
import hashlib
import io
import zipfile
import zlib

import brotlicffi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stages import convert, convert_bytes
from web_archives import capture, cdx_line, page, record

from docmill.convert import limits
from docmill.errors import DocmillError
from docmill.settings import FilterSettings

A, B, C = (capture(f"http://e.org/{name}", page(name)) for name in "abc")
EVERYTHING = FilterSettings(status=("all",), mime=("*",))


def titles(converted):
    return [document.first("title") for document in converted.documents]


def packed(*records):
    return b"".join(map(gzip.compress, records))


def in_wacz(data):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("archive/data.warc.gz", data)
        archive.writestr("datapackage.json", '{"title": "A crawl"}')
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.warc", A + B),
        ("a.warc.gz", packed(A, B)),
        ("A.WARC.GZ", gzip.compress(A + B)),
        ("a.warc.gz", A + B),
        ("download", packed(A, B)),
        ("a.wacz", in_wacz(packed(A, B))),
    ],
    ids=["plain", "gzip", "one stream", "misnamed", "unnamed", "wacz"],
)
def test_every_wrapping_gives_the_same_documents(name, data):
    converted = convert_bytes(data, name)
    assert not converted.reasons
    assert [(d.url, d.first("title"), d.first("captured")) for d in converted.documents] == [
        ("http://e.org/a", "a", "2020-01-01T00:00:00Z"),
        ("http://e.org/b", "b", "2020-01-01T00:00:00Z"),
    ]


def as_zstd(body):
    """A frame of one raw block."""
    return b"\x28\xb5\x2f\xfd\x20%c%s%s" % (
        len(body),
        (len(body) << 3 | 1).to_bytes(3, "little"),
        body,
    )


def chunked(body):
    return b"%x\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (9, body[:9], len(body) - 9, body[9:])


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (chunked(page("Köln")), "Transfer-Encoding: Chunked"),
        (page("Köln"), "Transfer-Encoding: chunked"),
        (
            chunked(gzip.compress(page("Köln"))),
            "Transfer-Encoding: chunked\r\nContent-Encoding: gzip",
        ),
        (brotlicffi.compress(page("Köln")), "Content-Encoding: br"),
        (page("Köln"), "Content-Encoding: gzip"),
        (zlib.compress(page("Köln")), "Content-Encoding: deflate"),
        (as_zstd(page("Köln")), "Content-Encoding: zstd"),
    ],
    ids=["chunked", "already joined", "both", "brotli", "already expanded", "deflate", "zstd"],
)
def test_bodies_are_decoded(body, headers):
    assert titles(convert_bytes(capture("http://e.org/", body, headers=headers), "a.warc")) == [
        "Köln"
    ]


def test_a_damaged_or_endless_body_is_rejected(monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 2_000_000)
    data = capture(
        "http://e.org/1", gzip.compress(page("a"))[:-8] + bytes(8), headers="Content-Encoding: gzip"
    )
    data += capture(
        "http://e.org/2",
        brotlicffi.compress(bytes(9_000_000), quality=1),
        headers="Content-Encoding: br",
    )
    damaged, endless = convert_bytes(data, "a.warc").reasons
    assert "is damaged" in damaged
    assert "limit" in endless


def test_the_server_s_charset_counts():
    body = page("Łódź").decode().encode("cp1250")
    data = capture("http://e.org/", body, mime="text/html; charset=windows-1250")
    assert titles(convert_bytes(data, "a.warc")) == ["Łódź"]


def test_each_type_goes_to_its_converter_and_pictures_are_no_fault():
    data = (
        capture("http://e.org/t", b"name,city\nAnn,Oslo\nBo,Rome\n", mime="text/csv")
        + capture("http://e.org/p.png", b"\x89PNG\r\n\x1a\n", mime="image/png")
        + record("resource", "file:///r.txt", b"A resource.", mime="text/plain")
        + record("conversion", "http://e.org/w", b"Extracted text.", mime="text/plain")
    )
    converted = convert_bytes(data, "a.warc")
    values = {d.first("city") or d.first("text") for d in converted.documents}
    assert values == {"Oslo", "Rome", "A resource.", "Extracted text."}
    assert (converted.reasons, converted.account.filtered) == ([], 1)


def test_a_capture_is_a_url_and_a_time(project):
    later = capture("http://e.org/a", page("new"), date="2021-05-05T00:00:00Z")
    project.write("in/1.warc", later + A)
    project.write("in/2.warc", A)
    both = convert(project.folder / "in")
    assert sorted(titles(both)) == ["a", "new"]
    assert len({document.group_id for document in both.documents}) == 2
    assert titles(convert(project.folder / "in", filter=FilterSettings(latest=True))) == ["new"]


def test_a_revisit_takes_its_original_s_body_status_and_type_from_another_file(project):
    digest = "sha1:" + base64.b32encode(hashlib.sha1(page("a")).digest()).decode()
    extra = f"WARC-Payload-Digest: {digest}\r\n"
    revisit = record("revisit", "http://e.org/a", b"", date="2022-01-01T00:00:00Z", extra=extra)
    alone = convert(project.write("in/1.warc", revisit))
    assert "its original is in none of the archives" in alone.reasons[0]
    project.write("in/2.warc", capture("http://e.org/a", page("a"), extra=extra))
    wanted = FilterSettings(start="2022", mime=("text/html",))
    [document] = convert(project.folder / "in", filter=wanted).documents
    assert (document.first("title"), document.first("captured")) == ("a", "2022-01-01T00:00:00Z")


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({}, "ac"),
        ({"status": ("4xx",)}, "b"),
        ({"status": ("200", "404")}, "abc"),
        ({"url": "/c$"}, "c"),
        ({"end": "2020"}, "a"),
        ({"start": "202106"}, "c"),
        ({"mime": ("application/pdf",)}, ""),
    ],
)
def test_filter(wanted, expected):
    data = (
        A
        + capture("http://e.org/b", page("b"), status=404)
        + capture("http://e.org/c", page("c"), date="2021-06-30T00:00:00Z")
    )
    converted = convert_bytes(data, "a.warc", filter=FilterSettings(**wanted))
    assert "".join(titles(converted)) == expected
    assert converted.account.filtered == 3 - len(expected)


@pytest.mark.parametrize(
    "damaged",
    [B[:-30], B.replace(b"Content-Length: ", b"Content-Length: 9"), B[:40] + b"\n", b"junk\r\n"],
    ids=["cut", "too long", "cut header", "junk"],
)
@pytest.mark.parametrize("wrap", [bytes, gzip.compress])
def test_a_damaged_record_costs_only_itself(damaged, wrap):
    first = wrap(A)
    converted = convert_bytes(first + wrap(damaged) + wrap(C), "a.warc")
    assert titles(converted) == ["a", "c"]
    [reason] = converted.reasons
    assert f"offset {len(first)} is damaged" in reason


@given(st.integers(0, len(gzip.compress(B)) - 1), st.integers(1, 255))
def test_no_changed_byte_passes_unnoticed_or_costs_another_record(place, change):
    middle = bytearray(gzip.compress(B, mtime=0))
    middle[place] ^= change
    converted = convert_bytes(packed(A) + middle + packed(C), "a.warc.gz")
    assert titles(converted) == (["a", "c"] if converted.reasons else ["a", "b", "c"])


@pytest.mark.parametrize("kind", ["cdx", "cdxj"])
def test_with_an_index_only_the_chosen_records_are_read(project, kind):
    first, second = packed(A), packed(B)
    project.write("in/a.warc.gz", b"\0" * len(first) + second)
    lines = [
        cdx_line("http://e.org/a", 0, len(first), kind),
        cdx_line("http://e.org/b", len(first), len(second), kind),
    ]
    project.write(f"in/a.{kind}", "".join(lines))
    converted = convert(project.folder / "in", filter=FilterSettings(url="/b"))
    assert (titles(converted), converted.reasons) == (["b"], [])


@pytest.mark.parametrize(
    ("line", "sign"),
    [
        (cdx_line("http://e.org/b", 0, 50), "holds http://e.org/a"),
        (cdx_line("http://e.org/a", 7, 50), "no record starts at offset 7"),
        (cdx_line("http://e.org/a", 9000, 50), "beyond the file"),
        (cdx_line("http://e.org/a", 0, 50).replace("a.warc", "z.warc"), "lists z.warc.gz"),
        ("some words\n", "line 1, is not CDX"),
    ],
)
def test_an_index_that_does_not_match_is_an_error(project, line, sign):
    project.write("in/a.warc.gz", packed(A, B))
    project.write("in/a.cdx", line)
    with pytest.raises(DocmillError, match=sign):
        convert(project.folder / "in")


@pytest.mark.parametrize(("name", "captures"), [("iana", 171), ("dupes", 12)])
def test_real_archives_agree_with_their_indexes(shared, name, captures):
    folder = shared / "corpus/warc/pywb"
    archive = folder / f"{name}.warc.gz"
    listed = [line.split() for line in (folder / f"{name}.cdx").read_text().splitlines()[1:]]
    outcomes = []
    for index in ([], [folder / f"{name}.cdx"], [folder / f"{name}.cdxj"]):
        converted = convert(archive, *index, filter=EVERYTHING)
        account = converted.account
        assert account.captures == len(listed) == captures
        assert account.records + account.filtered + len(account.rejected) == captures
        assert {d.group_id for d in converted.documents} <= {f"{c[1]}/{c[2]}" for c in listed}
        outcomes.append(sorted((d.group_id, d.fields) for d in converted.documents))
    assert outcomes[0] == outcomes[1] == outcomes[2] != []


def test_a_real_crawl_is_the_same_as_arc_and_as_warc(shared):
    arc, warc = (convert(shared / f"corpus/warc/aut-example.{kind}.gz") for kind in ("arc", "warc"))
    assert arc.account.captures == warc.account.captures == 299
    assert arc.fields == warc.fields


def test_a_cut_gzip_body_is_rejected_unless_the_crawler_says_so():
    cut = gzip.compress(page("a", "<p>Some words.</p>" * 50))[:-9]
    for extra, reasons in (("", 1), ("WARC-Truncated: length\r\n", 0)):
        data = capture("http://e.org/", cut, headers="Content-Encoding: gzip", extra=extra)
        assert len(convert_bytes(data, "a.warc").reasons) == reasons


@pytest.mark.parametrize("mime", ["text/html, text/html", "TEXT/HTML charset=utf-8"])
def test_a_badly_written_type_is_still_known(mime):
    assert titles(convert_bytes(capture("http://e.org/", page("a"), mime=mime), "a.warc")) == ["a"]


def test_an_index_may_list_metadata_and_revisits_without_a_digest(project):
    refers = (
        "WARC-Refers-To-Target-URI: http://e.org/a\r\nWARC-Refers-To-Date: 2020-01-01T00:00:00Z\r\n"
    )
    notes = packed(record("metadata", "http://e.org/m", b"{}", mime="application/json"))
    revisit = packed(record("revisit", "http://e.org/r", b"", extra=refers))
    first = packed(A)
    project.write("in/a.warc.gz", first + notes + revisit)
    lines = [
        cdx_line("http://e.org/a", 0, len(first)),
        cdx_line("http://e.org/m", len(first), len(notes)),
        cdx_line("http://e.org/r", len(first + notes), len(revisit)).replace(
            "text/html", "warc/revisit"
        ),
    ]
    project.write("in/a.cdx", "".join(lines))
    converted = convert(project.folder / "in")
    assert (titles(converted), converted.reasons) == (["a", "a"], [])
