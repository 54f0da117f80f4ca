"""Files of what a model found in a shard's texts, which a shard hands on to those that replace it.

A line has the rank of the text's group, a key, and the findings as JSON.
"""

import json
import re
from pathlib import Path

from docmill.batching import rank

SUFFIX = ".mentions"
_LINE = re.compile(rb"^([0-9a-f]{16}) ([0-9a-f]+) ([^\n\0]+)\n", re.M)


def line(group_id: str, key: str, findings: object) -> bytes:
    return f"{rank(group_id):016x} {key} {json.dumps(findings, separators=(',', ':'))}\n".encode()


def ranked_lines(path: Path) -> list[tuple[int, bytes]]:
    return [(int(own[1], 16), own[0]) for own in _LINE.finditer(path.read_bytes())]


def findings_by_key(path: Path) -> dict[str, bytes]:
    return {own[2].decode(): own[3] for own in _LINE.finditer(path.read_bytes())}
