"""Find the records in a JSON file."""

import re
from collections import Counter
from typing import NamedTuple, TextIO

from docmill.convert.formats.json_stream import ITEM, Path, dotted, walk

_LIST_NAMES = frozenset(
    "data docs documents entries features hits items records results rows value".split()
)
# At the top, these show that the object is a record itself.
_OF_A_RECORD = re.compile(
    r"id|text|body|content|(?!page|seq)\w+(_no|_number|(?-i:No|Number))", re.I
)
# What a service says about its answer.
_ENVELOPE = re.compile(
    r"[@_$].*|(api|has|next|page|pagin|prev|request|total).*|.*(cursor|token|url|version)|"
    r"code|count|crs|bbox|etag|info|kind|limit|links|message|meta(data)?|object|offset|query|"
    r"self|status|success|timestamp|type",
    re.I,
)


class Layout(NamedTuple):
    records: list[Path]  # none if the whole value is one record
    left_out: list[str]


def survey(text: TextIO) -> Layout:
    """Reads all of a top-level object, since its last array may be its largest."""
    arrays: Counter[Path] = Counter()  # characters in each array of objects
    rest: Counter[Path] = Counter()
    counters = set()
    is_record = is_feed = False
    for index, (path, kind, value) in enumerate(walk(text)):
        if not path and (index or kind == "start_array"):
            return Layout([() if index else (ITEM,)], [])
        if kind.startswith("start") or value is None:
            continue
        item = path.index(ITEM) + 1 if ITEM in path else 0
        if 0 < item < len(path) and path[item] is not ITEM:
            arrays[path[:item]] += len(str(value))
            continue
        rest[path] += len(str(value))
        if kind != "string" and not item:
            counters.add(path)
        is_record |= len(path) == 1 and bool(_OF_A_RECORD.fullmatch(dotted(path)))
        is_feed |= path == ("version",) and "jsonfeed.org" in str(value)
    records: list[Path] = []
    if is_feed:
        records = [("items", ITEM)]
    elif arrays and not is_record:
        records = _record_arrays(arrays, rest, counters)
    others = (dotted(path) for path in (*rest, *arrays) if path not in records)
    return Layout(records, list(dict.fromkeys(others)) if records else [])


def _record_arrays(arrays: Counter[Path], rest: Counter[Path], counters: set[Path]) -> list[Path]:
    """All the arrays of objects, if little of substance lies outside them."""
    [(largest, weight)] = arrays.most_common(1)
    sizes = {**arrays, **rest}
    if str(largest[-2]).lower() in _LIST_NAMES and weight > 0.25 * sum(sizes.values()):
        sizes = {
            path: size
            for path, size in sizes.items()
            if path == largest or not (path in counters or _is_envelope(path, largest))
        }
    records = [path for path in arrays if path in sizes]
    total = sum(sizes.values())
    together = sum(arrays[path] for path in records)
    return records if weight > 0.9 * total or together > 0.99 * total else []


def _is_envelope(path: Path, records: Path) -> bool:
    """Judged by the key at which a path leaves that of the records."""
    key = next((own for own, theirs in zip(path, records, strict=False) if own != theirs), None)
    return bool(_ENVELOPE.fullmatch(key or ""))
