# The functions through which rules say what they need of a cluster.

import math

from docmill.convert import part_cores
from docmill.workflow.scheduler import cores_at_hand


def growing(base, per_mb=0, size=None):
    """An amount that follows the job's megabytes, and doubles with each retry."""

    def amount(wildcards, input, attempt):
        megabytes = (size(wildcards) if size else input.size_mb) if per_mb else 0
        return math.ceil(base + per_mb * megabytes) * 2 ** (attempt - 1)

    return amount


def part_plan(wildcards):
    return results() / wildcards.dataset / ".work/part-plan"


def part_mb(wildcards):
    return plans.megabytes(part_plan(wildcards), wildcards.part)


def part_threads(wildcards):
    settings = DATASETS[wildcards.dataset].settings.convert
    cores = cores_at_hand(workflow)
    return part_cores.by_size(part_plan(wildcards), wildcards.part, settings, cores)


def part_memory(wildcards, input, threads, attempt):
    return growing(500 + 500 * threads, 2, part_mb)(wildcards, input, attempt)


def shard_mb(wildcards):
    """From the plan, because a group of jobs is submitted before its files exist."""
    return plans.megabytes(results() / wildcards.dataset / ".work/shard-plan", wildcards.shard)


def enrich_memory(wildcards, input, attempt):
    model = 1500 if DATASETS[wildcards.dataset].has_large_model else 0
    return growing(1000 + model, 80, shard_mb)(wildcards, input, attempt)


def enrich_minutes(wildcards, input, attempt):
    per_mb = 20 if DATASETS[wildcards.dataset].has_large_model else 1
    return growing(10, per_mb, shard_mb)(wildcards, input, attempt)


def mapped_files_mb(wildcards):
    files = DATASETS[wildcards.dataset].mapping.source_files
    return sum(path.stat().st_size for path in files) / 1e6
