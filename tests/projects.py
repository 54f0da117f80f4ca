"""A user's working folder, in which tests run the real workflow."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml
from lxml import etree

HOME = Path(__file__).parent.parent
SHARED = HOME.parent / "shared"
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

    def run(self, *arguments, cores=2, succeeds=True, **environment):
        command = ["-s", HOME / "Snakefile", "-d", self.folder, "--cores", str(cores), *arguments]
        done = subprocess.run(
            [sys.executable, "-m", "snakemake", *command],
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

    def final_bytes(self, dataset="d"):
        return {name: self.result(name, dataset).read_bytes() for name in FINAL_FILES}


def fields_of(element):
    return [(content.get("name"), content.text) for content in element.iter("content")]
