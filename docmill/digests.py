"""Short content hashes, which name parts and shards and detect changes."""

import hashlib
from pathlib import Path

LENGTH = 20  # hex digits: 80 bits keep collisions out of reach among billions of documents
_BLOCK = 1 << 16


def digest(*pieces: str | bytes) -> str:
    hasher = hashlib.sha256()
    for piece in pieces:
        data = piece.encode("utf-8", "surrogatepass") if isinstance(piece, str) else piece
        hasher.update(b"%d:%s" % (len(data), data))
    return hasher.hexdigest()[:LENGTH]


def file_digest(path: str | Path) -> str:
    """hashlib's own function clears a large buffer, which doubles a small file's time."""
    hasher = hashlib.sha256()
    with open(path, "rb", buffering=0) as stream:
        while block := stream.read(_BLOCK):
            hasher.update(block)
    return hasher.hexdigest()[:LENGTH]
