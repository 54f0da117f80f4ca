import shutil

import pytest

from docmill.enrich.entities import models
from docmill.errors import DocmillError


def test_an_installed_package_is_used(small_model, tmp_path, monkeypatch):
    shutil.copytree(small_model, tmp_path / "my_model/my_model-1.0")
    (tmp_path / "my_model/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    assert models.own_folder("my_model") == tmp_path / "my_model/my_model-1.0"


def test_a_folder_must_hold_a_model(small_model, tmp_path):
    assert models.own_folder(str(small_model)) == small_model
    with pytest.raises(DocmillError, match="not a model"):
        models.own_folder(str(tmp_path))
    with pytest.raises(DocmillError, match="not a folder"):
        models.own_folder("models/gone")


def test_a_name_is_fetched_once(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCMILL_CACHE", str(tmp_path))
    folder = models.fetch("en_core_web_sm")
    assert (folder / "ner/model").is_file()
    assert list(folder.parent.iterdir()) == [folder]
    monkeypatch.delattr(models, "_download")
    assert models.fetch("en_core_web_sm") == folder


def test_a_download_with_another_hash_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCMILL_CACHE", str(tmp_path))
    monkeypatch.setitem(models._PINNED_SHA256, "en_core_web_sm", "0" * 64)
    with pytest.raises(DocmillError, match="expected hash"):
        models.fetch("en_core_web_sm")
    assert not models.cached_folder("en_core_web_sm").exists()
