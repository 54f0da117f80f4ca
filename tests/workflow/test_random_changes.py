"""After any series of changes, an incremental run has the bytes of a clean one."""

import os
import random

import pytest
from projects import SMALL, records

from docmill.settings import DEFAULT_MAPPING

XSL = 'version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"'
WORDS = ["Mia Roth in Oslo", "Kiel", "Acme Corporation"]


class Changes:
    """Each draws on few values, so that earlier states come back."""

    def __init__(self, project, rng, models):
        self.project, self.rng, self.models = project, rng, models
        self.top, self.settings, self.undo = dict(SMALL), {"entities": False}, []
        project.write(
            "s.xsl", f'<xsl:stylesheet {XSL}><xsl:include href="i.xsl"/></xsl:stylesheet>'
        )
        project.write("in/kept.txt", "Mia Roth stays.")
        project.write("in/kept.styled.xml", "<a/>")
        for change in (
            self.add,
            self.add,
            self.include,
            self.plugin,
            self.mapping,
            self.shapes,
            self.setting,
        ):
            change()
        self.undo.clear()

    def write(self, name, content):
        path = self.project.folder / name
        self.undo.append((path, path.read_text() if path.exists() else None))
        return self.project.write(name, content)

    def source(self):
        return self.rng.choice(sorted(self.project.folder.glob("in/?.xml")) or [self.add()])

    def content(self):
        start = self.rng.choice([0, 10, 20])
        return records(range(start, start + 15), self.rng.choice(WORDS))

    def add(self):
        return self.write(f"in/{self.rng.choice('abcd')}.xml", self.content())

    def edit(self):
        self.write(self.source(), self.rng.choice([self.content(), self.content(), "<broken"]))

    def edit_with_old_mtime(self):
        before = (path := self.source()).stat()
        self.write(path, path.read_text().replace("from", "form", 1))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def touch(self):
        self.source().touch()

    def delete(self):
        self.write(self.source(), "").unlink()

    def rename(self):
        self.source().rename(self.project.folder / f"in/{self.rng.choice('abcd')}.xml")

    def revert(self):
        for path, content in reversed(self.undo[-3:]):
            path.unlink(missing_ok=True) if content is None else path.write_text(content)

    def include(self):
        field = f'<content name="text">{self.rng.choice(WORDS)}</content>'
        template = f'<xsl:template match="/"><document>{field}</document></xsl:template>'
        self.write("i.xsl", f"<xsl:stylesheet {XSL}>{template}</xsl:stylesheet>")

    def plugin(self):
        self.write(
            "p.py",
            "from docmill.plugins import *\nclass P(Converter):\n"
            f"    def convert(self, resource): yield Document([Field('text', {self.rng.choice(WORDS)!r})])",
        )

    def mapping(self):
        name = self.rng.choice(["schema:text", "schema:abstract"])
        self.write("m.yml", DEFAULT_MAPPING.read_text().replace("schema:text", name))

    def shapes(self):
        self.write(
            "s.ttl",
            "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix s: <http://schema.org/> .\n"
            f"s:S sh:targetClass s:CreativeWork ; sh:property [ sh:path s:text ; sh:maxLength {self.rng.choice([5, 20, 25])} ] .",
        )

    def model(self):
        others = [own for own in [False, *self.models] if own != self.settings["entities"]]
        self.settings["entities"] = self.rng.choice(others)
        self.configure()

    def setting(self):
        self.top |= self.rng.choice(
            [{"shard_mb": 0.003}, {"shard_mb": 1}, {"part_mb": 1}, {"base_iri": "urn:x:"}]
        )
        self.settings |= self.rng.choice(
            [{"export": "turtle"}, {"validate": "documents"}, {"validate": "graph", "export": []}]
        )
        self.configure()

    def configure(self):
        converters = [
            {"xslt": "s.xsl", "url": "styled"},
            {"plugin": "p.py:P", "type_in": "text/plain"},
        ]
        self.project.configure(
            self.top, converters=converters, mapping="m.yml", shapes="s.ttl", **self.settings
        )


KINDS = "add edit edit_with_old_mtime touch delete rename revert include plugin mapping shapes model setting".split()


def visible(project):
    return {path for path in project.listing() if not {".work", "logs"} & set(path.parts)}


@pytest.mark.parametrize("seed", map(int, os.environ.get("DOCMILL_SEEDS", "1").split()))
def test_incremental_equals_clean(project, tmp_path_factory, model, small_model, seed):
    rng = random.Random(seed)
    changes = Changes(project, rng, [{"model": str(own)} for own in (model, small_model)])
    project.run()
    kinds = rng.sample(KINDS, len(KINDS)) + rng.choices(KINDS, k=3)
    while kinds:
        applied = [kinds.pop() for _ in range(min(len(kinds), rng.randint(1, 3)))]
        for kind in applied:
            getattr(changes, kind)()
        before = project.final_bytes()
        is_idle = "Nothing to be done" in project.run("--dry-run").output
        assert project.final_bytes() == before
        assert is_idle == (not project.run().jobs), applied
        clean = project.clean_copy(tmp_path_factory.mktemp("clean"))
        assert project.final_bytes() == clean.final_bytes(), applied
        assert visible(project) == visible(clean), applied
    assert "Nothing to be done" in project.run("--dry-run").output
