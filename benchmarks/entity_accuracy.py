"""Exact-span F1 on people, organizations and places: entity_accuracy.py LABELLED.jsonl...

Each line has `text` and `spans`, each with `start`, `end` and `label` (PER, ORG or LOC).
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from docmill.accounts import EnrichAccount
from docmill.document import Document, Field
from docmill.enrich.entities import models
from docmill.enrich.entities.finder import EntityFinder
from docmill.settings import ANY_LANGUAGE, EntitySettings

SCORED_AS = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}


def count(path: Path, finder: EntityFinder) -> tuple[int, int]:
    """The spans that are right, and the sum of those found and those labelled."""
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    documents = [Document([Field("text", record["text"])]) for record in records]
    finder.add_to(documents, EnrichAccount())
    right = total = 0
    for record, document in zip(records, documents, strict=True):
        spans = [span for span in record["spans"] if span["label"] in SCORED_AS.values()]
        labelled = {(span["start"], span["end"], span["label"]) for span in spans}
        entities = [entity for entity in document.entities or [] if entity.type in SCORED_AS]
        found = {(entity.start, entity.end, SCORED_AS[entity.type]) for entity in entities}
        right += len(found & labelled)
        total += len(found) + len(labelled)
    return right, total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", help="in place of the default")
    arguments = parser.parse_args()
    chosen = (
        EntitySettings({ANY_LANGUAGE: arguments.model}) if arguments.model else EntitySettings()
    )
    models.fetch_missing(chosen.models.values())
    for tidy in (False, True):
        finder = EntityFinder(replace(chosen, tidy=tidy), "urn:x:")
        counts = {path.stem: count(path, finder) for path in arguments.files}
        counts["all"] = (sum(r for r, _ in counts.values()), sum(t for _, t in counts.values()))
        scores = (f"{name} {200 * right / total:.1f}" for name, (right, total) in counts.items())
        print(f"tidy: {str(tidy).lower():5} ", "  ".join(scores))


if __name__ == "__main__":
    main()
