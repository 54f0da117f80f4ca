"""OASIS XML catalogs, which say where the DTDs that files name lie on this machine."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from lxml import etree

from docmill.errors import DocmillError

_DTD_SUFFIXES = {".dtd", ".ent", ".mod"}


def local_path(url: str) -> Path | None:
    parts = urlsplit(url)
    return Path(unquote(parts.path)).resolve() if parts.scheme in ("file", "") else None


class Catalog:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._catalogs = [path.resolve() for path in paths]
        self._entries: list[tuple[str, str, str]] = []
        for path in self._catalogs:  # grows as further catalogs are named
            self._read(path)

    def _read(self, path: Path) -> None:
        try:
            root = etree.fromstring(path.read_bytes(), base_url=path.as_uri())
        except (OSError, etree.XMLSyntaxError) as error:
            raise DocmillError(f"The catalog {path} cannot be read: {error}") from error
        for entry in root.iter("*"):
            kind, values = etree.QName(entry).localname, entry.attrib
            target = urljoin(
                entry.base or "",
                values.get("uri") or values.get("rewritePrefix") or values.get("catalog") or "",
            )
            if (
                "catalog" in values
                and (further := local_path(target))
                and further not in self._catalogs
            ):
                self._catalogs.append(further)
            for name in ("publicId", "systemId", "systemIdSuffix", "systemIdStartString"):
                if name in values and "catalog" not in values:
                    self._entries.append((kind, values[name], target))

    def find(self, system: str, public: str | None) -> Path | None:
        for kind, key, target in self._entries:
            if kind == "rewriteSystem" and system.startswith(key):
                # The input chose the rest of the path, so it must not lead out of the folder.
                path = local_path(target + system.removeprefix(key))
                folder = local_path(urljoin(target, "."))
                if (
                    path
                    and folder
                    and path.is_relative_to(folder)
                    and path.suffix in _DTD_SUFFIXES
                    and path.is_file()
                ):
                    return path
            elif (
                (kind == "public" and key == public)
                # libxml2 has already resolved a relative system id against the file's URL.
                or (kind == "system" and (key == system or system.endswith(f"/{key}")))
                or (kind == "systemSuffix" and system.endswith(key))
            ):
                return local_path(target)
        return None

    def files(self) -> list[Path]:
        """The catalogs, and every DTD or module in the folders that they point into."""
        folders = {local_path(urljoin(target, ".")) for _, _, target in self._entries}
        found = {
            path
            for folder in folders
            if folder
            for path in folder.rglob("*")
            if path.suffix in _DTD_SUFFIXES
        }
        return [*self._catalogs, *sorted(found)]
