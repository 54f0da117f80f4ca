"""A user's working folder, in which tests run the real workflow."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml
from lxml import etree

HOME = Path(__file__).parent.parent
SHARED = HOME.parent / "shared"
SMALL = {"part_mb": 0.005, "shard_mb": 0.004}
FINAL_FILES = ("graph.nq", "graph.jsonld", "shacl.ttl", "summary.json", "rejected.jsonl")


@dataclass
class Run:
    code: int
    output: str

    @property
    def jobs(self):
        return Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", self.output))


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def configure(self, top=None, **dataset):
        config = {"datasets": {"d": {"input": "in", "entities": False, **dataset}}, **(top or {})}
        self.write("config.yaml", yaml.safe_dump(config))

    def command(self, *arguments, cores=2):
        options = ["-s", HOME / "Snakefile", "-d", self.folder, "--cores", str(cores), *arguments]
        return [sys.executable, "-m", "snakemake", *options]

    def run(self, *arguments, cores=2, succeeds=True, **environment):
        return self.execute(self.command(*arguments, cores=cores), succeeds, **environment)

    def docmill(self, *arguments, succeeds=True, **environment):
        return self.execute([sys.executable, "-m", "docmill", *arguments], succeeds, **environment)

    def execute(self, command, succeeds=True, **environment):
        done = subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=self.folder,
            env=os.environ | environment,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        return Run(done.returncode, done.stdout)

    def result(self, name, dataset="d"):
        return self.folder / "results" / dataset / name

    def summary(self, dataset="d"):
        return json.loads(self.result("summary.json", dataset).read_bytes())

    def rejected(self, dataset="d"):
        return list(
            map(json.loads, self.result("rejected.jsonl", dataset).read_bytes().splitlines())
        )

    def documents(self, stage="documents", dataset="d"):
        files = sorted(self.result(stage, dataset).iterdir())
        return [element for path in files for element in etree.parse(path).iter("document")]

    def listing(self):
        return {path.relative_to(self.folder) for path in (self.folder / "results").rglob("*")}

    def clean_copy(self, folder, **options):
        """The same inputs and settings, run from nothing."""
        ignored = shutil.ignore_patterns("results", ".snakemake")
        shutil.copytree(self.folder, folder, ignore=ignored, dirs_exist_ok=True)
        copy = Project(folder)
        copy.run(**options)
        return copy

    def final_bytes(self, dataset="d"):
        return {name: self.result(name, dataset).read_bytes() for name in FINAL_FILES}


def records(numbers, word="Oslo"):
    rows = (f"<d><id>{n}</id><text>Note {n} from {word}.</text></d>" for n in numbers)
    return f"<r>{''.join(rows)}</r>"


def fields_of(element):
    return [(content.get("name"), content.text) for content in element.iter("content")]
