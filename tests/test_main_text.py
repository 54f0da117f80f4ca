import pytest
import trafilatura
from lxml import html

from docmill import main_text

PROSE = "<p>" + "The ferry left the harbour an hour late, and nobody was told why. " * 5 + "</p>"


def test_a_table_s_rows_are_plain_lines():
    table = "<table><tr><th>Port</th><th>Line</th></tr><tr><td>Oslo</td><td>North | South</td></tr></table>"
    text = main_text.main_text(main_text.parse(f"<article>{PROSE}{table}{PROSE}</article>"))
    assert text.splitlines()[1:3] == ["Port\tLine", "Oslo\tNorth | South"]
    assert len(text.splitlines()) == 4


def test_real_pages_give_what_stock_trafilatura_finds(shared):
    def found(metadata):
        return metadata.title, metadata.author, metadata.date, metadata.language

    pages = sorted((shared / "corpus/html").glob("*.html"))[::3]
    assert len(pages) > 30
    for path in pages:
        tree = main_text.parse(path.read_text("utf-8", "replace"))
        ours = found(main_text.metadata(tree)), main_text.main_text(tree)
        tree = main_text.parse(path.read_text("utf-8", "replace"))
        tree.getroottree().parser.set_element_class_lookup(html.HtmlElementClassLookup())
        stock = trafilatura.extract_metadata(tree, None, main_text.DATE_SEARCH, extensive=False)
        text = trafilatura.extract(tree, fast=True, include_comments=False)
        assert ours == (found(stock), text and main_text.without_table_markup(text)), path.name


@pytest.mark.parametrize("tag", ["div", "section", "aside", "details", "ul", "span"])
@pytest.mark.parametrize(
    "marks",
    [
        "id='comments'",
        "id='disqus_thread'",
        "class='infinite-scroll'",
        "class='elementor-share-buttons'",
    ],
)
def test_the_same_parts_are_left_out_as_by_stock_trafilatura(tag, marks):
    page = (
        f"<article>{PROSE}<{tag} {marks}><li>{PROSE.replace('ferry', 'bus')}</li></{tag}></article>"
    )
    stock = trafilatura.extract(main_text.parse(page), fast=True, include_comments=False)
    assert main_text.main_text(main_text.parse(page)) == stock


def test_references_to_control_characters_become_spaces():
    page = (
        f"<article>{PROSE}<p>One&#1;two&#x1f three&#65535;four, as <b>it</b>&#8 goes.</p></article>"
    )
    assert main_text.main_text(main_text.parse(page)).endswith("One two three four, as it goes.")


def test_trafilatura_is_left_as_it_was():
    page = f'<html><body>{PROSE}<a rel="license" href="https://creativecommons.org/licenses/by/4.0/">CC</a></body></html>'
    assert main_text.metadata(main_text.parse(page)).license is None
    assert trafilatura.extract_metadata(page).license == "CC BY 4.0"
