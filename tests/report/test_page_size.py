"""The page stays small, and says what it leaves out, however much there is to show."""

import json

import pytest
from lxml import html
from projects import Project

from docmill.report.page.writing import write_page

FILES = "summary.json findings.jsonl rejected.jsonl dropped.jsonl .work/survey.json .work/provenance-excerpt.json".split()
LONG = "<&😀/" * 150  # each of these takes several bytes on the page


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """A real run's results, with every list and value then made long."""
    project = Project(tmp_path_factory.mktemp("crowded"))
    record = {f"field{n}": LONG for n in range(15)}
    project.write("in/a.json", json.dumps([record] * 70))
    project.configure()
    project.run()

    def update(name, **changes):
        path = project.result(name)
        path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))

    def write_lines(name, record):
        lines = (json.dumps(record(f"{LONG}{chr(0x4E00 + min(n, 70))}")) + "\n" for n in range(120))
        project.result(name).write_text("".join(lines))

    place = {"id": LONG, "url": LONG, "file": LONG}
    finding = {"severity": "Violation", "constraint": "", "documents": [place] * 4}
    write_lines(
        "findings.jsonl",
        lambda own: finding | dict.fromkeys(["message", "focus", "path", "value", "shape"], own),
    )
    for name in ("rejected.jsonl", "dropped.jsonl"):
        write_lines(
            name,
            lambda own: (
                {"stage": "convert"} | dict.fromkeys(["source", "file", "value", "reason"], own)
            ),
        )
    names = [f"{n}{LONG}" for n in range(70)]
    types = dict.fromkeys(names, 1)
    update(
        "summary.json",
        conforms=False,
        messages=names,
        unmatched_references=names,
        entity_types=types,
    )
    top = [{"name": LONG, "mentions": 1, "documents": 1}] * 10
    largest = [{"iri": LONG, "nodes": 1, "property_count": 99, "properties": [[LONG, 1]] * 20}] * 40
    update(
        FILES[4],
        entities={name: {"distinct": 99, "top": top} for name in names[:5]},
        classes={"count": 99, "largest": largest},
    )
    update(FILES[5], files=[{"role": "shapes", "path": LONG, "hash": "0"}] * 99)
    return project.result("")


def written(folders, destination):
    write_page(*([folder / name for folder in folders] for name in FILES), destination)
    assert destination.stat().st_size < 5_000_000
    # libxml2 does not know that <wbr> is empty, and would nest them until it gives up.
    return html.fromstring(destination.read_text("utf-8").replace("<wbr>", ""))


def test_every_finding_is_shown_or_counted(crowded, tmp_path):
    page = written([crowded], tmp_path / "page.html")
    for section, total in (("d.findings", 120), ("d.left-out", 240)):
        shown = page.xpath("//*[@id=$id]//tr[td]", id=section)
        notes = page.xpath("//*[@id=$id]//p[@class='rest'][contains(code, '.jsonl')]", id=section)
        assert shown
        assert len(shown) + sum(int(own.text.split()[0].replace(",", "")) for own in notes) == total
    samples = page.xpath("//*[@id='d.documents']")[0]
    count = len(samples.findall(".//details"))
    assert f"A sample of {count} of the 70 documents" in samples.text_content()


def test_any_number_of_datasets_fits(crowded, tmp_path):
    summary = json.loads((crowded / FILES[0]).read_bytes())
    folders = [tmp_path / str(n) for n in range(400)]
    for number, folder in enumerate(folders):
        (folder / ".work").mkdir(parents=True)
        for name in FILES[1:]:
            (folder / name).symlink_to(crowded / name)
        own = {"dataset": f"{number:0200}", "conforms": number != 399}
        (folder / FILES[0]).write_text(json.dumps(summary | own))
    page = written(folders, tmp_path / "page.html")
    assert page.xpath("//h1")[0].text_content().endswith("399 does not conform")
    assert page.xpath("//*[@class='overall']")[0].text.strip() == "399 of 400 datasets conform."
    assert "Each of the other 360" in page.text_content()
