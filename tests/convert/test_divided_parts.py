"""One file on several cores must give what it gives on one."""

import gzip
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from archives import tarred, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from stylesheets import module, one_field

from docmill import document_xml, part_index, plans
from docmill.accounts import PartAccount
from docmill.convert import limits, part_cores
from docmill.convert.divided_part import convert_on_cores
from docmill.convert.part_plan import plan_parts
from docmill.convert.sources import Source
from docmill.convert.turns import Claims
from docmill.convert.xslt.libxslt import Libxslt
from docmill.digests import file_digest
from docmill.original_store import OriginalStore
from docmill.part_files import PartFiles
from docmill.settings import ConverterSettings, ConvertSettings, FilterSettings, Limits

BY_KIND = module("""
  <xsl:template match="/"><documentList><xsl:apply-templates select="//d"/></documentList></xsl:template>
  <xsl:template match="d">
    <document><content name="id"><xsl:value-of select="@id"/></content>
      <content name="place"><xsl:value-of select="concat(../@n, ' ', count(//d), ' ', .)"/></content></document>
  </xsl:template>
  <xsl:template match="d[. = 'twice']"><document url="urn:a"/><document url="urn:b"/></xsl:template>
  <xsl:template match="d[. = 'filtered']"/>
  <xsl:template match="d[. = 'bad']"><xsl:message terminate="yes">no <xsl:value-of select="@id"/></xsl:message></xsl:template>
  <xsl:template match="d[. = 'hangs']" name="hang"><xsl:param name="n" select="60"/>
    <xsl:for-each select="(. | ..)[$n > 0]"><xsl:for-each select="//d"><xsl:call-template name="hang">
      <xsl:with-param name="n" select="$n - 1"/></xsl:call-template></xsl:for-each></xsl:for-each>
  </xsl:template>""")
MEMBERS = {
    "a.xml": b"<r><d>1</d><d>bad</d><d>3</d></r>",
    "b.html": b"<title>T</title><p>A page.</p>",
    "c.csv": b"id,x\n1,2\n3,4\n",
    "broken.xml": b"<r><d>1</d><d>bad</d><d>",
    "empty.txt": b"",
    "skipped.txt": b"Left out by the filter.",
    "inner.zip": zipped([("x.txt", b"One."), ("y.txt", b"Two.")]),
    "packed.txt.gz": gzip.compress(b"Packed."),
}
schedules = st.lists(st.integers(0, 2), min_size=1, max_size=9).map(bytes)


@pytest.fixture(autouse=True, scope="module")
def small_files_are_divided():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(part_cores, "_BYTES_PER_CORE", 1)
        yield


def records(kinds):
    lists = (
        f'<list n="{start}">'
        + "".join(
            f'<d id="{n % 50}">{kinds[n]}</d>' for n in range(start, min(start + 70, len(kinds)))
        )
        + "</list>"
        for start in range(0, len(kinds), 70)
    )
    return f"<r>{''.join(lists)}</r>".encode()


def planned(folder, files):
    sources = []
    for name, data in files.items():
        (path := folder / name).write_bytes(data)
        sources.append(Source(f"file:///d/{name}", str(path), len(data), file_digest(path)))
    plan_parts(sources, FilterSettings(), 0.001, folder / "plan", folder / "left-out", [])
    return folder / "plan"


def with_stylesheet(folder, xslt=BY_KIND, type_out="application/axml", **own):
    (folder / "s.xsl").write_text(xslt)
    return ConvertSettings(
        (ConverterSettings(folder / "s.xsl", type_out=type_out),), records="d", **own
    )


@contextmanager
def scheduled(schedule):
    """Fix which process is first at each turn. An empty schedule leaves it to chance."""
    among = Claims.among

    @contextmanager
    def claimed(processes):
        with among(processes) as claims:
            os.write(claims.descriptor, schedule * 1000)
            yield claims

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Claims, "among", claimed)
        yield


def converted(plan, own, cores, seconds):
    (folder := plan.with_name(f"on-{cores}")).mkdir()
    [part], outputs = plans.names(plan), PartFiles.inside(folder)
    convert_on_cores(plan, part, own, outputs, Limits(seconds), cores)
    assert sorted(folder.iterdir()) == sorted(outputs)
    entries = list(part_index.read(outputs.entries))
    with OriginalStore(outputs.originals) as store:
        originals = [store._read(entry.original) for entry in entries if entry.original]
    return outputs.axml.read_bytes(), entries, originals, PartAccount.load(outputs.account)


def same_on_three_cores(name, data, schedule=b"\1\2\0", seconds=60, **own):
    """The account, and whether the work was in fact divided."""
    with tempfile.TemporaryDirectory() as scratch, scheduled(schedule):
        plan, own = planned(Path(scratch), {name: data}), with_stylesheet(Path(scratch), **own)
        alone, divided = (converted(plan, own, cores, seconds) for cores in (1, 3))
        is_joined = (plan.with_name("on-3") / "entries").read_bytes().startswith(b"0\n")
    assert divided == alone
    return alone[-1], is_joined


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["plain", "é &amp; 😀", "twice", "filtered", "bad"]), min_size=1),
    st.sampled_from([1, 90]),
    schedules | st.just(b""),
    st.sampled_from([None, "id"]),
)
def test_records_in_any_order_of_turns(kinds, times, schedule, key):
    kinds *= times
    account, is_divided = same_on_three_cores(
        "a.xml", records(kinds), schedule, key=key, keeps_xml_records=True
    )
    assert is_divided
    assert len(account.rejected) == kinds.count("bad")
    assert account.filtered == kinds.count("filtered")
    assert account.records == len(kinds) - len(account.rejected) - account.filtered + kinds.count(
        "twice"
    )
    assert account.record_rules == {"records: d, through s.xsl": 1}


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(list(MEMBERS)), min_size=1, max_size=12),
    st.sampled_from(["a.zip", "a.tar.gz"]),
    schedules,
)
def test_members_in_any_order_of_turns(names, archive, schedule):
    files = [(name, MEMBERS[name]) for name in names]
    data = zipped((f"{n}/{name}", own) for n, (name, own) in enumerate(files))
    if archive != "a.zip":
        data = gzip.compress(tarred([*files, ("link", "a.xml")]))
    wanted = FilterSettings(url="^(?!.*skipped)")
    account, is_divided = same_on_three_cores(archive, data, schedule, filter=wanted)
    assert is_divided and account.filtered == names.count("skipped.txt")


def test_records_are_numbered_through_the_blocks_of_a_long_file():
    kinds = ["bad" if number % 333 == 0 else "long " * 300 for number in range(1, 1001)]
    account, is_divided = same_on_three_cores("a.xml", records(kinds), keeps_xml_records=True)
    assert is_divided and account.records == 997
    assert [own["source"].partition("=")[2] for own in account.rejected] == ["333", "666", "999"]


def test_compressed_records_are_divided():
    account, is_divided = same_on_three_cores("a.xml.gz", gzip.compress(records(["x"] * 500)))
    assert is_divided and account.records == 500


@pytest.mark.parametrize(
    ("name", "data", "count", "reason"),
    [
        ("a.xml", records(["x", "bad"] * 5000)[:-9], 0, "not well-formed"),
        ("a.xml", b"<r><e/></r>", 0, "no <d> element"),
        ("a.csv", b"a,b\n1,2\n3,4\n", 2, None),
        ("a.bin", b"\0\1\2", 0, "unknown file type"),
        ("a.zip", zipped(MEMBERS.items())[:-30], 0, "damaged"),
        ("a.tar", tarred([(f"{n}.txt", b"Text.") for n in range(9)])[:4700], 5, "damaged"),
    ],
    ids=["cut-xml", "no-records", "table", "unknown", "cut-zip", "cut-tar"],
)
def test_a_file_that_cannot_be_divided_counts_once(name, data, count, reason):
    account, _ = same_on_three_cores(name, data)
    assert account.records == count
    assert [reason in own["reason"] for own in account.rejected] == ([True] if reason else [])


def test_a_record_that_hangs_costs_only_itself():
    kinds = ["x"] * 40 + ["hangs"] + ["x"] * 40
    account, is_divided = same_on_three_cores("a.xml", records(kinds), seconds=1)
    [rejection] = account.rejected
    assert is_divided and account.records == 80
    assert rejection["source"].endswith("?row=41") and "max_seconds" in rejection["reason"]


def test_a_result_that_is_too_large_to_read_costs_only_its_record(monkeypatch):
    read = document_xml.from_element

    def read_or_run_out(element):
        if "huge" in "".join(element.itertext()):
            raise MemoryError
        return read(element)

    transform = Libxslt.elements

    def slow_if_huge(engine, root, source):
        time.sleep(0.05 * ("huge" in root.xpath("string()")))
        return transform(engine, root, source)

    monkeypatch.setattr(document_xml, "from_element", read_or_run_out)
    monkeypatch.setattr(Libxslt, "elements", slow_if_huge)
    account, _ = same_on_three_cores("a.xml", records(["x"] * 500 + ["huge"] + ["x"] * 50))
    [rejection] = account.rejected
    assert account.records == 550
    assert rejection["source"].endswith("?row=501") and "max_memory_mb" in rejection["reason"]


def test_the_limit_on_expansion_is_not_multiplied(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALWAYS_ALLOWED", 500_000)
    monkeypatch.setattr(limits, "EXPANSION_RATIO", 1)
    inner = zipped([("a.txt", b"word " * 20_000)])
    account, _ = same_on_three_cores("a.zip", zipped((f"{n}.zip", inner) for n in range(9)))
    assert account.records == 4 and "expands past" in account.rejected[0]["reason"]


def test_what_all_processes_decompress_counts_once(monkeypatch):
    data = records(["x"] * 500)
    monkeypatch.setattr(limits, "EXPANSION_ALWAYS_ALLOWED", len(data))
    monkeypatch.setattr(limits, "EXPANSION_RATIO", 1)
    account, is_divided = same_on_three_cores("a.xml.gz", gzip.compress(data))
    assert is_divided and account.records == 500


def test_a_rule_that_only_one_process_meets_is_reported():
    as_text = module(
        '<xsl:output method="text"/><xsl:template match="/"><xsl:value-of select="."/></xsl:template>'
    )
    tables = records(["a,b\n1,2\n3,4", "a,b\n1,2\n3,4\n5,6,7\n8,9", "a,b\n1,2\n3,4"])
    account, is_divided = same_on_three_cores("a.xml", tables, xslt=as_text, type_out="text/csv")
    assert is_divided and account.record_rules["columns that the header does not name"] == 1


def test_converters_that_may_remember_keep_one_core(tmp_path):
    plan = planned(tmp_path, {"a.zip": zipped(MEMBERS.items())})
    [part] = plans.names(plan)

    def cores(own):
        return part_cores.usable(plan, part, own, 4)

    ids = one_field("generate-id(/*)")
    assert cores(ConvertSettings()) == cores(with_stylesheet(tmp_path, ids)) == 4
    assert cores(with_stylesheet(tmp_path, ids.replace('version="1.0"', 'version="2.0"'))) == 1
    assert cores(with_stylesheet(tmp_path, one_field("math:random()"))) == 1
    assert cores(ConvertSettings((ConverterSettings(plugin="csv"),))) == 4
    assert cores(ConvertSettings((ConverterSettings(plugin="own.py:Own"),))) == 1


@pytest.mark.parametrize(
    ("sizes", "cores", "shares"),
    [
        ({"a.zip": 100}, 64, [8]),
        ({"a.zip": 95, "b.zip": 5}, 2, [1, 2]),
        ({"a.zip": 50, "b.tgz": 50}, 2, [1, 1]),
        ({"a.zip": 50, "b.TAR.XZ": 50}, 8, [4, 4]),
        ({"a.csv.gz": 100}, 8, [1]),
    ],
)
def test_a_part_gets_its_share_of_the_cores(tmp_path, sizes, cores, shares):
    plan = planned(tmp_path, {name: bytes(size * 10_000) for name, size in sizes.items()})
    found = [part_cores.by_size(plan, own, ConvertSettings(), cores) for own in plans.names(plan)]
    assert sorted(found) == shares
