import pytest
from stages import convert_bytes


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Muñoz de A Coruña", "cp1252"),
        ("Þór í Reykjavík", "cp1252"),
        ("Søren Århus", "cp1252"),
        ("Wałęsa z Łodzi", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("山田太郎 東京都", "shift_jis"),
    ],
)
def test_one_row_among_many_plain_ones_tells_the_encoding(name, encoding):
    table = "id,name\n" + "".join(f"{n},Person {n}\n" for n in range(200)) + f"200,{name}\n"
    assert convert_bytes(table.encode(encoding), "a.csv").documents[-1].first("name") == name
