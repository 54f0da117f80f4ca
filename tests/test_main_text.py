from docmill import main_text
from docmill.enrich.entities.language import languages

PROSE = "<p>" + "The ferry left the harbour an hour late, and nobody was told why. " * 5 + "</p>"


def test_a_table_s_rows_are_plain_lines():
    table = "<table><tr><th>Port</th><th>Line</th></tr><tr><td>Oslo</td><td>North | South</td></tr></table>"
    text = main_text.main_text(main_text.parse(f"<article>{PROSE}{table}{PROSE}</article>"))
    assert text.splitlines()[1:3] == ["Port\tLine", "Oslo\tNorth | South"]
    assert len(text.splitlines()) == 4


def test_separators_do_not_make_a_list_of_names_another_language():
    menu = " | ".join(
        ["Forum", "Audio", "Video", "Status", "Museum", "Radio", "Campus", "Opera"] * 6
    )
    assert languages([menu], "", {"en"}) == ["en"]
