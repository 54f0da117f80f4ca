from dataclasses import dataclass

import pytest

from docmill.convert.warc.capture import Capture
from docmill.convert.warc.opening import open_capture
from docmill.fetch import pacing
from docmill.fetch.dataset import fetch_dataset
from docmill.fetch_manifest import Manifest
from docmill.workflow.config import load_datasets


@dataclass
class Fetched:
    bodies: dict[str, bytes]
    reasons: dict[str, str]
    manifest: Manifest


@pytest.fixture
def fetch(project, site, monkeypatch):
    monkeypatch.setattr(pacing, "_FIRST_PAUSE", 0.001)

    def fetch(*inputs, **settings):
        entries = [site.url + own if isinstance(own, str) else own for own in inputs]
        [dataset] = load_datasets({"input": entries, **settings}, project.folder).values()
        fetch_dataset(dataset, project.folder / "snapshots", project.folder / "manifest")
        manifest = Manifest.load(project.folder / "manifest")
        captures = list(map(Capture.from_json, manifest.captures))
        opened = [open_capture(own, lambda place: open(place.path, "rb")) for own in captures]  # noqa: SIM115
        return Fetched(
            {own.group_id.removeprefix(site.url): own.read() for own in opened},
            {url.removeprefix(site.url): reason for url, reason in manifest.rejected},
            manifest,
        )

    return fetch
