"""Convert XML records, with and without a stylesheet: xml_records.py RECORDS [--xalan JARS]

Each converter is a whole process, start-up included. With Xalan's class path, it runs the same
stylesheet over the whole file, as oneWEX does, and the fields must be equal. They take turns for
several rounds, and the medians count, since a single run of a few seconds varies by a third.
"""

import argparse
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from lxml import etree
from workloads import DOCMILL, measure

from docmill.digests import digest
from docmill.logs import Usage

STYLESHEET = Path(__file__).with_name("flatten.xsl").absolute()
WORDS = (
    "the straw was peeled off from a juice pack and its lid would not close after opening".split()
)


def write_records(path: Path, count: int, words: int) -> None:
    rng = random.Random()
    with path.open("w") as file:
        file.write("<docs>\n")
        for number in range(count):
            fields = {
                "id": f"{number:08}",
                "title": " ".join(rng.choices(WORDS, k=5)),
                "date": f"2008-01-{rng.randint(1, 28):02}",
                "timestamp": rng.randrange(10**12, 2 * 10**12),
                **{name: rng.choice(WORDS) for name in ("category", "subcategory", "product")},
                "text": " ".join(rng.choices(WORDS, k=words)),
            }
            lines = "".join(f"    <{name}>{value}</{name}>\n" for name, value in fields.items())
            file.write(f"  <doc>\n{lines}  </doc>\n")
        file.write("</docs>\n")


def compare(commands: dict[str, list[str | Path]], output: Path, rounds: int) -> None:
    usages: dict[str, list[Usage]] = {name: [] for name in commands}
    fields = set()
    for _ in range(rounds):
        for name, command in commands.items():
            usages[name].append(measure(command, output))
            fields.add(digest(*fields_in(output)))
    if len(fields) > 1:
        sys.exit("The fields differ.")
    for name, own in usages.items():
        seconds, cpu, peak = zip(*own, strict=True)
        print(
            f"{name}: {median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f}), "
            f"{median(cpu):.2f} s of CPU, {median(peak):.0f} MB in the largest process"
        )


def fields_in(axml: Path) -> Iterator[str]:
    for _, document in etree.iterparse(axml, tag="document"):
        if document.get("url"):  # metadata has none
            yield digest(*(f"{content.get('name')}={content.text}" for content in document))
        parent: Any = document.getparent()
        parent.remove(document)  # this process's peak of memory passes to those that it starts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=int)
    parser.add_argument("--words", type=int, default=12, help="in each record's text")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--xalan", help="a class path, such as xalan2.jar:serializer.jar")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        records, output = Path(folder, "records.xml"), Path(folder, "output.xml")
        write_records(records, arguments.records, arguments.words)
        print(f"{arguments.records} records, {records.stat().st_size // 10**6} MB")
        convert: list[str | Path] = [DOCMILL, "try", records, "--records", "doc", "-c"]
        commands = {"built in": [*convert, "xml"], "stylesheet": [*convert, STYLESHEET]}
        if arguments.xalan:
            plain = Path(folder, "plain.xsl")  # Xalan has no ama: functions outside oneWEX
            plain.write_text(
                re.sub(r"ama:\w+\(\)", "'file:///records.xml'", STYLESHEET.read_text())
            )
            java = ["java", "-cp", arguments.xalan, "org.apache.xalan.xslt.Process"]
            commands["Xalan"] = [*java, "-IN", records, "-XSL", plain]
        compare(commands, output, arguments.rounds)


if __name__ == "__main__":
    main()
