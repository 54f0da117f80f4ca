"""A dataset's checked settings, with every default."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ANY_LANGUAGE = "default"
SNAPSHOTS = Path("snapshots")
DEFAULT_MODEL = "en_core_web_md"
DEFAULT_MAPPING = Path(__file__).parent / "materialize" / "default.yarrrml.yml"


@dataclass(frozen=True)
class Limits:
    """What one input may take before it is rejected. A large file is allowed more."""

    seconds: float = 60
    memory_mb: float = 4000


@dataclass(frozen=True)
class ConverterSettings:
    xslt: Path | None = None
    plugin: str | None = None
    type_in: tuple[str, ...] = ()
    type_meta: tuple[str, ...] = ("application/metadata",)
    type_out: str = "application/axml"
    url: str = ""
    params: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.xslt.name if self.xslt else self.plugin or ""


@dataclass(frozen=True)
class DocumentFilterSettings:
    keep_fields: tuple[str, ...] = ()
    drop_fields: tuple[str, ...] = ()
    keep_if: dict[str, str] = field(default_factory=dict)
    drop_if: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class FilterSettings:
    status: tuple[str, ...] = ("2xx",)
    mime: tuple[str, ...] = ()
    url: str = ""
    start: str = ""  # as many digits of a timestamp as were given
    end: str = ""
    latest: bool = False


@dataclass(frozen=True)
class ConvertSettings:
    converters: tuple[ConverterSettings, ...] = ()
    records: str | None = None
    key: str | None = None
    id: str | None = None
    dtds: tuple[Path, ...] = ()
    catalogs: tuple[Path, ...] = ()
    filter: FilterSettings = field(default_factory=FilterSettings)
    document_filter: DocumentFilterSettings = field(default_factory=DocumentFilterSettings)
    keeps_xml_records: bool = False


@dataclass(frozen=True)
class EntitySettings:
    models: dict[str, str] = field(default_factory=lambda: {"en": DEFAULT_MODEL})  # by language
    fields: tuple[str, ...] | None = None
    types: tuple[str, ...] | None = None
    names: tuple[Path, ...] = ()
    tidy: bool = True
    engine: str = "fast"


@dataclass(frozen=True)
class EnrichSettings:
    chains: dict[str, Any] = field(default_factory=dict)
    filter: DocumentFilterSettings = field(default_factory=DocumentFilterSettings)
    entities: EntitySettings | None = None
    exports_records: bool = False


@dataclass(frozen=True)
class WebInput:
    kind: str  # url, list, sitemap or wayback
    value: str
    match: str = ""
    limit: int | None = None
    endpoint: str = "https://web.archive.org"


@dataclass(frozen=True)
class FetchSettings:
    per_host: int = 4
    timeout: float = 30
    retries: int = 2
    max_mb: float = 25
    hops: int = 1
    contact: str = ""
    allow: tuple[str, ...] = ()
    credentials: dict[str, dict[str, str]] = field(default_factory=dict)  # names of variables
    render: bool = False
    wait_for: str = "networkidle"
    browser: str = ""
    headed: bool = False

    @property
    def most_bytes(self) -> int:
        return int(self.max_mb * 1e6)


@dataclass(frozen=True)
class Publication:
    endpoint: str
    graph: str
    credentials: dict[str, str] = field(default_factory=dict)  # names of variables


@dataclass(frozen=True)
class Dataset:
    name: str
    inputs: tuple[str, ...]
    convert: ConvertSettings
    enrich: EnrichSettings
    shapes: tuple[Path, ...]
    mapping: Path = DEFAULT_MAPPING
    web: tuple[WebInput, ...] = ()
    fetch: FetchSettings = field(default_factory=FetchSettings)
    refresh: bool = False
    functions: tuple[Path, ...] = ()
    validate: str = "graph"
    vocabulary: Path | None = None
    exports: tuple[str, ...] = ()
    on_violation: str = "report"
    limits: Limits = field(default_factory=Limits)
    max_rejected: float | None = None  # a share if it is below 1
    publish: Publication | None = None
    base_iri: str = "https://example.org/id/"
    part_mb: float = 12
    shard_mb: float = 5

    @property
    def base_of_ids(self) -> str | None:
        return None if self.convert.id else self.base_iri

    @property
    def can_fail(self) -> bool:
        """Whether its summary is judged."""
        return self.on_violation == "fail" or self.max_rejected is not None

    @property
    def has_own_mapping(self) -> bool:
        return self.mapping != DEFAULT_MAPPING
