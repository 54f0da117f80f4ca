from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from docmill.materialize.numbering import once_each

CELLS = st.lists(st.sampled_from("abc"), max_size=3)


@given(st.lists(st.tuples(CELLS, CELLS)))
def test_every_row_gets_all_its_choices_and_each_is_filled_once(rows):
    asked = []

    def fill(choices):
        asked.extend(choices)
        return map("-".join, choices)

    filled = once_each([[row[0] for row in rows], [row[1] for row in rows]], fill)
    assert filled == [tuple(map("-".join, product(*row))) for row in rows]
    assert len(asked) == len(set(asked))
