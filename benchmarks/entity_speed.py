"""Words per CPU second, beside spaCy: entity_speed.py BENCH [--python PYTHON...]

Each engine gets a process with one thread, and is timed from text to spans, with cold caches and
its model loaded. --python adds the spaCy of another environment. The entities must be equal.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from lxml import etree
from workloads import make_records, options

from docmill.enrich.entities import models
from docmill.settings import DEFAULT_MODEL

TIMING = """
import json, sys, time, pathlib, spacy
model, texts = pathlib.Path(sys.argv[1]), json.load(sys.stdin)
{load}
start = time.process_time()
found = {find}
print(json.dumps([spacy.__version__, time.process_time() - start, found]))
"""
DOCMILL = TIMING.format(
    load="from docmill.enrich.entities import recognizer; engine = recognizer.load_engine(model)",
    find="recognizer.recognize(engine, texts)",
)
SPACY = TIMING.format(
    load="nlp = spacy.load(model, enable=['ner'])",
    find="[[(e.start_char, e.end_char, e.label_) for e in doc.ents] "
    "for doc in nlp.pipe(texts, batch_size=16)]",
)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--python", nargs="*", default=[])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make_records(arguments.bench, Path(folder), arguments.records, arguments.seed)
        files = sorted(Path(folder).glob("records/*.xml"))
        texts = [own.text or "" for path in files for own in etree.parse(path).iter("text")]
    words, model = sum(len(text.split()) for text in texts), models.fetch(DEFAULT_MODEL)
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

    def measure(python: str, code: str) -> list[Any]:
        command = [python, "-c", code, str(model)]
        return list(
            json.loads(
                subprocess.check_output(command, input=json.dumps(texts).encode(), env=one_thread)
            )
        )

    _, ours, expected = measure(sys.executable, DOCMILL)
    print(f"{words} words, seed {arguments.seed}: docmill {words / ours:,.0f} a second")
    for python in [sys.executable, *arguments.python]:
        version, theirs, found = measure(python, SPACY)
        # Another order of additions can tip a near tie.
        different = sum(own != other for own, other in zip(found, expected, strict=True))
        if different > len(texts) // 1000:
            sys.exit(f"spaCy {version} finds other entities in {different} texts.")
        print(
            f"spaCy {version}: {words / theirs:,.0f} a second, ratio {theirs / ours:.1f}; "
            f"texts that differ: {different}"
        )


if __name__ == "__main__":
    main()
