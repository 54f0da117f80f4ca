"""The page of a real run, in headless Chromium."""

import json
import shutil

import pytest
from projects import Project

MARKUP = """</script><script>document.title='run'</script><img src="x.png" onerror="document.title='run'"><a href="javascript:0">{{ 7*7 }}</a>&amp;"""
TEXT = "😀😀 Oslo is not it, but 𝒳👨‍👩‍👧 Mia Roth wrote to Zoë Li."
SHAPES = f"""@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <http://schema.org/> .
<http://e/Short> sh:targetClass s:CreativeWork ;
  sh:property [ sh:path s:name ; sh:maxLength 30 ; sh:message {json.dumps(MARKUP)} ] ."""


@pytest.fixture(scope="module")
def run(tmp_path_factory, small_model):
    project = Project(tmp_path_factory.mktemp("page"))
    records = [
        *({"title": f"Note {n}", "text": "Nothing happened."} for n in range(10)),
        {"title": "Emoji", "text": ["It was a quiet day.", TEXT]},
        {"title": MARKUP, "text": MARKUP, "<b>field</b>": "value"},
    ]
    project.write("in/notes.json", json.dumps(records))
    project.write("in/<img src=x>.xml", "<broken>")
    project.write("in/second.xml", "\n\n<other>")
    project.write("s.ttl", SHAPES)
    project.write(
        "m.yml",
        "mappings: {m: {sources: [[__DOCUMENT__~xpath, /document]], s: __ID__, po: [[http://e/p, $(typo)], [http://e/q, x]]}}",
    )
    notes = {"input": "in/notes.json", "entities": False}
    datasets = {
        "fine": notes,
        "idle": notes | {"mapping": "m.yml"},
        "d": {"input": "in", "shapes": "s.ttl", "entities": {"model": str(small_model)}},
    }
    project.configure({"datasets": datasets})
    project.run()
    return project


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, run):
    """Whatever a test does, the page must ask for nothing, and its script must not fail."""
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    address = (run.folder / "results/report.html").as_uri()
    page.goto(address)
    yield page
    assert (requests, complaints) == ([address], [])
    page.close()


def titles(page):
    return page.locator(".sample:visible summary b").all_text_contents()


def test_the_worst_verdict_comes_first_and_none_is_not_a_pass(page):
    assert page.inner_text(".overall") == "1 of 3 datasets conforms."
    assert page.locator("h1:visible").all_inner_texts() == ["d does not conform"]
    page.click(".side a[href='#idle']")
    page.wait_for_selector("#idle h1")
    assert page.locator("h1:visible").all_inner_texts() == ["idle was not checked"]
    assert not page.locator("#idle .conforms").count()
    assert page.inner_text("#idle .references") == "m: $(typo)"


def test_stages_and_rejections(page):
    convert = " ".join(page.locator("#d .stages li").first.inner_text().split())
    assert convert == "CONVERT 12 records from 3 files 0 filtered, 2 rejected"
    assert page.locator("[id='d.left-out'] .tag").all_inner_texts() == ["2 inputs"]


def test_search(page):
    assert len(titles(page)) == 8
    page.click("#d .samples button")
    assert len(titles(page)) == 12
    for words, expected in [("ZOE wrote", ["Emoji"]), ("</script>", [MARKUP]), ("(.*", [])]:
        page.fill("#d input", words)
        assert titles(page) == expected
        assert page.inner_text("#d output") == f"{len(expected)} of 12 match"
    page.fill("#d input", "")
    assert len(titles(page)) == 12


def test_entities_are_marked_at_their_offsets_also_after_emoji(page, run):
    page.fill("#d input", "Emoji")
    sample = page.locator(".sample:visible")
    field = sample.locator("dd", has_text="Mia Roth")
    assert field.text_content() == TEXT
    marked = field.evaluate(
        """field => [...field.querySelectorAll('mark')].map(mark => {
            const before = new Range();
            before.setStart(field, 0);
            before.setEndBefore(mark);
            return [[...before.toString()].length, mark.textContent, mark.dataset.type];
        })"""
    )
    [document] = [own for own in run.documents("enriched") if own.findtext("content") == "Emoji"]
    found = document.xpath("entities/entity[@occurrence=2]")
    assert marked == [[int(own.get("start")), own.text, own.get("type")] for own in found]
    assert any("Mia Roth" in text for _, text, _ in marked)
    assert json.loads(sample.locator("pre").text_content())["name"] == "Emoji"


def test_markup_stays_text(page):
    finding = page.locator("[id='d.findings']")
    assert finding.locator("summary small").text_content() == MARKUP
    assert finding.locator("samp").text_content() == MARKUP
    assert "in/notes.json" in finding.inner_text()
    finding.locator("td a").click()
    sample = page.locator(".sample:target")
    assert sample.locator("dd").all_text_contents()[:2] == [MARKUP, MARKUP]
    assert json.loads(sample.locator("pre").text_content())["text"] == MARKUP
    assert "in/<img src=x>.xml" in page.text_content("[id='d.left-out']")
    assert page.title() == "docmill report"
    assert page.locator("script").count() == 1
    assert not page.locator("img, [onerror], a:not([href^='#'])").count()


def test_the_policy_stops_any_other_script(browser, run, tmp_path):
    text = (run.folder / "results/report.html").read_text()
    altered = tmp_path / "altered.html"
    altered.write_text(text.replace("<main>", "<main><script>document.title='run'</script>"))
    page = browser.new_page()
    page.goto(altered.as_uri())
    assert page.title() == "docmill report"


def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_all_is_shown_without_scripts(browser, run):
    page = browser.new_page(java_script_enabled=False)
    page.goto((run.folder / "results/report.html").as_uri())
    assert page.locator("h1:visible").count() == 3
    assert len(titles(page)) == 36
