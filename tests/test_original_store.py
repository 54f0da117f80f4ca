import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from docmill.original import Original
from docmill.original_store import OriginalStore

payloads = st.builds(lambda unit, times: unit * times, st.binary(), st.sampled_from([1, 900]))


@given(st.lists(st.tuples(st.sampled_from("ab\n"), payloads)))
def test_each_document_gets_its_own_originals_back(pieces):
    originals = [(owner, Original("urn:a", "text/xml", payload)) for owner, payload in pieces]
    with tempfile.TemporaryDirectory() as folder:
        part, shard = Path(folder, "part"), Path(folder, "shard")
        with OriginalStore(part, "w") as store:
            names = [(owner, store.add(original)) for owner, original in originals]
        with OriginalStore(part) as source, OriginalStore(shard, "w") as store:
            for owner, name in names:
                store.copy(source, name, owner)
        with OriginalStore(shard) as store:
            for wanted in "ab\n":
                expected = dict.fromkeys(payload for owner, payload in pieces if owner == wanted)
                assert [own.payload for own in store.of_document(wanted)] == list(expected)
