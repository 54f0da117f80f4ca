"""Find a model: a folder, an installed package, or a name fetched into the user's cache."""

import asyncio
import importlib.util
import os
import re
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from docmill.errors import DocmillError, needing_extra

needing_the_extra = partial(needing_extra, "bert", "A Hugging Face model")
VERSION = "3.8.0"
_OFFICIAL_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_[a-z]+")
_HUB_NAME = re.compile(r"hf:(?!.*--)[\w.-]+/[\w.-]+", re.ASCII)
_HUB_FILES = ["config.json", "model.safetensors", "tokenizer_config.json", "vocab.txt"]
_WITHOUT_DOWNLOAD = "To work without a download, set entities.model to a folder that holds it."
# Other models are checked against the hash that the channel's index gives.
_PINNED_SHA256 = {
    "de_core_news_sm": "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc",
    "en_core_web_lg": "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    "en_core_web_md": "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "xx_ent_wiki_sm": "f81ff07a6519e196ff787ecf994ddc613ede0d728347d2ee70035b595a507693",
}


def own_folder(model: str) -> Path | None:
    """Where the user keeps a model, or None for a name that docmill fetches."""
    if Path(model).is_dir():
        return _data_folder(Path(model))
    if model.isidentifier() and (spec := importlib.util.find_spec(model)) and spec.origin:
        return _data_folder(Path(spec.origin).parent)
    if _HUB_NAME.fullmatch(model):
        with needing_the_extra():
            importlib.import_module("safetensors")
    elif not _OFFICIAL_NAME.fullmatch(model):
        raise DocmillError(
            f"The model '{model}' is not a folder, an installed package, "
            "or a name such as en_core_web_md or hf:dslim/bert-base-NER."
        )
    return None


def is_transformer(model: str) -> bool:
    return model.startswith("hf:") or model.endswith("_trf") or Path(model, "config.json").exists()


def _data_folder(folder: Path) -> Path:
    """A packaged model keeps its data one level down."""
    for config in [
        folder / "config.cfg",
        folder / "config.json",
        *sorted(folder.glob("*/config.cfg")),
    ]:
        if config.is_file():
            return config.parent
    raise DocmillError(f"{folder} is not a model: it has no config.cfg or config.json.")


def cached_folder(name: str) -> Path:
    cache = Path(os.environ.get("DOCMILL_CACHE") or user_cache_path("docmill")).absolute()
    return cache / "models" / (slug(name) if _HUB_NAME.fullmatch(name) else f"{name}-{VERSION}")


def fetch(name: str) -> Path:
    """The model's folder in the cache. It appears there whole, so runs may fetch side by side."""
    folder = cached_folder(name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if _HUB_NAME.fullmatch(name):
                _download_from_hub(name.removeprefix("hf:"), fetched := Path(scratch, "model"))
            else:
                asyncio.run(_download(name, Path(scratch)))
                fetched = Path(scratch, "site-packages", name)
            try:
                _data_folder(fetched).rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return folder


def fetch_missing(names: Iterable[str]) -> None:
    for name in names:
        if not own_folder(name):
            fetch(name)


def folder_of(model: str) -> Path:
    return own_folder(model) or cached_folder(model)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def slug(name: str) -> str:
    """A name as a file name."""
    return re.sub("[:/]", "--", name)


def fetch_and_link(model_slug: str, link: Path) -> None:
    """The link breaks when the cache is emptied, which makes Snakemake fetch again."""
    folder = fetch(model_slug.replace("--", ":", 1).replace("--", "/"))
    link.symlink_to(next(folder.glob("config.*")))


def _download_from_hub(repository: str, destination: Path) -> None:
    with needing_the_extra():
        from huggingface_hub import snapshot_download
    try:
        snapshot_download(repository, local_dir=destination, allow_patterns=_HUB_FILES)
    except Exception as error:  # from the hub's client, its HTTP library or the disk
        raise DocmillError(
            f"The model {repository} could not be fetched: {error}\n{_WITHOUT_DOWNLOAD}"
        ) from error


async def _download(name: str, destination: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    package, pinned = f"spacy-model-{name}", _PINNED_SHA256.get(name)
    try:
        [records] = await Gateway().query(
            ["conda-forge"], ["noarch"], [f"{package} =={VERSION}"], recursive=False
        )
        builds = [r for r in records if r.sha256 and pinned in (None, r.sha256.hex())]
        if builds:
            build = min(builds, key=lambda record: record.build_number)
            await download_and_extract(Client(), build.url, destination, build.sha256)
    except Exception as error:  # rattler's errors share no narrower base
        raise DocmillError(
            f"The model {name} could not be fetched: {error}\n{_WITHOUT_DOWNLOAD}"
        ) from error
    if not builds:
        expected = " with the expected hash" if pinned else ""
        raise DocmillError(
            f"conda-forge has no model {name} {VERSION}{expected}. {_WITHOUT_DOWNLOAD}"
        )
