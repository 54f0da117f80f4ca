"""A dataset's checked settings, with every default."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_MAPPING = Path(__file__).parent / "materialize" / "default.yarrrml.yml"


@dataclass(frozen=True)
class ConverterSettings:
    xslt: Path | None = None
    plugin: str | None = None
    type_in: tuple[str, ...] = ()
    type_meta: tuple[str, ...] = ("application/metadata",)
    type_out: str = "application/axml"
    url: str = ""
    params: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class DocumentFilterSettings:
    keep_fields: tuple[str, ...] = ()
    drop_fields: tuple[str, ...] = ()
    keep_if: dict[str, str] = field(default_factory=dict)
    drop_if: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ConvertSettings:
    converters: tuple[ConverterSettings, ...] = ()
    records: str | None = None
    key: str | None = None
    dtds: tuple[Path, ...] = ()
    catalogs: tuple[Path, ...] = ()
    document_filter: DocumentFilterSettings = field(default_factory=DocumentFilterSettings)


@dataclass(frozen=True)
class EntitySettings:
    model: str = "en_core_web_md"
    fields: tuple[str, ...] | None = None
    tidy: bool = True
    engine: str = "fast"
    english_only: bool = True  # until the user names a model


@dataclass(frozen=True)
class Dataset:
    name: str
    inputs: tuple[str, ...]
    convert: ConvertSettings
    entities: EntitySettings | None
    shapes: tuple[Path, ...]
    mapping: Path = DEFAULT_MAPPING
    on_violation: str = "report"
    base_iri: str = "https://example.org/id/"
    part_mb: float = 12
    shard_mb: float = 5

    @property
    def has_own_mapping(self) -> bool:
        return self.mapping != DEFAULT_MAPPING
