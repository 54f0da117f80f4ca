"""The workflow's first stages in this process, for `docmill try` and for notebooks."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from docmill import plans
from docmill.accounts import PartAccount
from docmill.convert import part_cores
from docmill.convert.divided_part import convert_on_cores
from docmill.convert.part import convert_part
from docmill.convert.part_plan import plan_parts
from docmill.convert.sources import Source, find_sources
from docmill.isolation.supervisor import NO_LIMITS
from docmill.part_files import PartFiles
from docmill.part_index import Entry
from docmill.settings import Dataset

ONE_BATCH = 1e9  # megabytes


class LocalRun:
    def __init__(self, dataset: Dataset, work: Path) -> None:
        self._part = PartFiles.inside(work)
        self.axml = self._part.axml
        self._dataset, self._work = dataset, work

    def sources(self) -> list[Source]:
        return find_sources(
            self._dataset.name, self._dataset.inputs, Path("results"), self._work / "digests"
        )

    def convert(
        self, sources: Sequence[Source], most_records: int | None = None, cores: int = 1
    ) -> PartAccount:
        """With several `cores`, a large file may be divided among child processes."""
        work, settings = self._work, self._dataset.convert
        plan, outputs = work / "parts", self._part
        plan_parts(sources, settings.filter, ONE_BATCH, plan, work / "left-out", [])
        total = PartAccount.load(work / "left-out")
        for part in plans.names(plan):  # one, unless everything was left out
            if not most_records and part_cores.usable(plan, part, settings, cores) > 1:
                convert_on_cores(plan, part, settings, outputs, NO_LIMITS, cores)
            else:
                convert_part(plan, part, settings, outputs, most_records)
            total.add(PartAccount.load(outputs.account))
        return total

    def split(self, shard_mb: float | None = None) -> Iterator[tuple[Path, Path]]:
        """Each shard's documents and originals, which the next one replaces."""
        from docmill.split.shard import split_shard
        from docmill.split.shard_plan import plan_shards

        work, dataset = self._work, self._dataset
        parts = [self._part] if self.axml.exists() else []
        plan_shards(
            dataset.name,
            parts,
            work / "left-out",
            dataset.convert.key,
            shard_mb or dataset.shard_mb,
            work / "shards",
            [],
        )

        def place(shard: str) -> int:
            _, first_entry = plans.read(work / "shards", shard)[0]
            return Entry(*first_entry).offset

        for shard in sorted(plans.names(work / "shards"), key=place):
            files = work / "documents", work / "shard-originals"
            split_shard(work / "shards", shard, dataset.name, dataset.base_of_ids, *files)
            yield files
