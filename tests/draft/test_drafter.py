import json
from pathlib import Path

import pytest

from docmill.cli.main import main
from docmill.draft.samples import read_samples


def article(number, head=""):
    return f"""<html><head><title>Tide table {number} is out | Harbour Post</title>
<link rel=canonical href="https://post.example/{number}">
<meta property=og:image content="/{number}.png"><meta name=author content="Writer {number}">{head}
<body><h1>Harbour Post</h1><h1>Tide  table {number} is out</h1><p>{number} MAY 2024</p>"""


def script(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


@pytest.fixture
def draft(project, monkeypatch):
    monkeypatch.chdir(project.folder)

    def run(kind, *pages, options=()):
        paths = [str(project.write(f"in/{n}.html", page)) for n, page in enumerate(pages)]
        status = main(["draft", *paths, "--type", kind, *options])
        return status, read(Path("draft/pages"))

    return run


def read(folder):
    pages = (json.loads(path.read_bytes()) for path in folder.glob("*.jsonld"))
    return sorted(pages, key=lambda page: page["@id"])


def test_an_article_is_drafted_from_tags_and_headings(draft):
    status, [page, _] = draft("NewsArticle", article(1), article(2))
    assert status == 0
    assert page["@id"] == "https://post.example/1"
    assert page["@type"] == "NewsArticle"
    assert page["headline"] == "Tide table 1 is out"
    assert page["datePublished"] == "2024-05-01"
    assert page["author"]["name"] == "Writer 1"
    assert page["image"] == {"@id": "https://post.example/1.png"}
    assert "dateModified is recommended" in Path("draft/shacl.ttl").read_text()
    mapping = Path("draft/mapping.yarrrml.yml").read_text()
    assert not any(value in mapping for value in ("Tide", "Writer", "post.example", "2024"))


def test_the_mapping_runs_unchanged_on_other_pages_of_a_dataset(draft, project):
    data = script({"@type": "Article", "dateModified": "2024-06-01T10:00:00Z"})
    draft("Article", article(1, data))
    project.write("in/new.html", article(7, script('{"@type": "Article", "broken": }')))
    project.configure(mapping="draft/mapping.yarrrml.yml", export=["pages"])
    project.run()
    found = {own["headline"]: own.get("dateModified") for own in read(project.result("pages"))}
    assert found == {"Tide table 1 is out": "2024-06-01T10:00:00Z", "Tide table 7 is out": None}


@pytest.mark.parametrize(
    "broken",
    ["", "{", '{"a": 1,}', '{"a": "\\x"}', "{} {}", '{"a": 01}', "{1: 2}", '{"a": "b"c"}', "<!--"],
)
def test_broken_json_ld_is_passed_over(draft, broken):
    data = {"@type": "Article", "body": 'long "é" ' * 20_000, "author": {"name": "Zoë"}}
    _, [page] = draft("Article", article(1, script(broken) + script({"@graph": [data]})))
    assert page["author"]["name"] == "Zoë"


def test_a_selector_that_holds_on_every_sample_wins(draft):
    data = script({"@type": "Article", "image": "https://post.example/data.png"})
    tagged = f"<h1>One</h1>{data}<meta property=og:image content=tag.png>"
    _, pages = draft("Article", tagged, f"<h1>Two</h1>{data}")
    assert [page["image"]["@id"] for page in pages] == ["https://post.example/data.png"] * 2
    assert "og:image" not in Path("draft/mapping.yarrrml.yml").read_text()


def test_samples_that_differ_each_get_their_values(draft):
    data = script({"@type": "BlogPosting", "author": "Ann", "datePublished": "2020-01-02"})
    _, pages = draft("Article", f"<h1>One</h1>{data}", article(2))
    assert [(own["author"]["name"], own["datePublished"]) for own in pages] == [
        ("Ann", "2020-01-02"),
        ("Writer 2", "2024-05-02"),
    ]


def test_microdata_keeps_nested_items_apart(draft):
    status, [page] = draft(
        "Product",
        """<div itemscope itemtype="https://schema.org/Product">
<p itemprop=brand itemscope><b itemprop=name>Acme</b></p><h2 itemprop=name>Kettle</h2>
<p itemprop=offers itemscope><meta itemprop=price content=9.50>
<meta itemprop=priceCurrency content=EUR></p></div>""",
    )
    assert (status, page["name"]) == (0, "Kettle")
    assert page["offers"].items() >= {"@type": "Offer", "price": "9.50"}.items()


def test_each_question_keeps_its_own_answer(draft):
    questions = [{"name": f"Q{n}", "acceptedAnswer": {"text": f"A{n}"}} for n in (1, 2)]
    status, [page] = draft("FAQPage", script({"@type": "FAQPage", "mainEntity": questions}))
    found = [(own["name"], own["acceptedAnswer"]["text"]) for own in page["mainEntity"]]
    assert (status, found) == (0, [("Q1", "A1"), ("Q2", "A2")])


def test_lists_and_addresses(draft):
    place = {"name": "Hall", "address": {"@type": "PostalAddress", "a": "1 Quay", "b": "Cork"}}
    event = {"@type": "Event", "name": "Fair", "startDate": "2025-03-01T19:00", "location": place}
    status, [page] = draft("Event", script(event))
    assert (status, page["startDate"]) == (0, "2025-03-01T19:00")
    assert page["location"]["address"] == "1 Quay, Cork"


def test_a_recipe_has_all_its_ingredients_and_steps(draft):
    texts = [f"Step {number}" for number in range(12)]
    steps = [texts[0], *({"text": text} for text in texts[1:])]
    recipe = {"@type": "Recipe", "name": "Tea", "image": [{"url": "tea.png"}]}
    recipe |= {"recipeIngredient": ["leaves", "water"], "recipeInstructions": steps}
    status, [page] = draft("Recipe", script(recipe))
    assert (status, page["recipeIngredient"]) == (0, ["leaves", "water"])
    assert [step["text"] for step in page["recipeInstructions"]] == texts


def test_your_own_shapes_name_the_properties(draft, project):
    project.write(
        "shapes.ttl",
        """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <http://schema.org/> .
[] sh:targetClass s:Book ; sh:property [ sh:path s:isbn ; sh:minCount 1 ] .""",
    )
    book = script({"@type": "Book", "isbn": "123"})
    status, [page] = draft("Book", book, options=["--shapes", "shapes.ttl"])
    assert (status, page["isbn"]) == (0, "123")


@pytest.mark.parametrize(
    ("kind", "page", "message"),
    [
        ("Product", article(1), "0.html: offers or review or aggregateRating is required."),
        ("Article", "<p>Nothing here", "0.html: none of these was found: author"),
    ],
)
def test_a_failing_draft_says_what_is_missing(draft, capsys, kind, page, message):
    assert draft(kind, page)[0] == 1
    assert message in capsys.readouterr().err
    assert Path("draft/mapping.yarrrml.yml").is_file()


def test_a_given_url_beats_the_canonical_link(draft):
    _, [page] = draft("Article", article(1), options=["--url", "https://other.example/a"])
    assert page["url"] == {"@id": "https://other.example/a"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "in"], "in is in use"),
        (["--output", "in/0.html"], "is in use"),
        (["--type", "Artikle"], "Did you mean 'Article'?"),
        (["--url", "nowhere"], "absolute URL"),
        (["--url", "https://a.example", "--url", "https://b.example"], "once for each page"),
        (["--model", "m"], "go together"),
        (["--quality-check"], "needs --endpoint"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(draft, capsys, options, message):
    assert draft("Article", article(1), options=options) == (2, [])
    assert message in capsys.readouterr().err
    assert Path("in/0.html").read_text() == article(1)


def test_real_articles_get_a_heading_and_a_date_from_one_mapping(shared, tmp_path):
    paths = sorted((shared / "corpus/html").glob("aeb-*.html"))
    assert main(["draft", *map(str, paths), "--type", "Article", "--output", str(tmp_path)]) == 0
    pages = {page["@id"]: page for page in read(tmp_path / "pages")}
    for sample in read_samples(paths, []):
        headings = [own.xpath("normalize-space()") for own in sample.tree.iter("h1")]
        assert pages[sample.id]["headline"] in headings
        assert pages[sample.id]["datePublished"][:4] in ("2017", "2018", "2019")
    assert len(pages) == 69
