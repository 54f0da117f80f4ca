"""What docmill needs of Snakemake's scheduling. All use of its internals is here."""

from typing import Any

_USUAL_LIMIT = (100, 1)  # jobs, and seconds; docmill never starts jobs that fast


def lift_usual_rate_limit(workflow: Any) -> None:
    """A limit that the user has set stays, as does a scheduler that is built another way.

    Under a rate limit, each finished job starts one more timer that wakes the scheduler every
    second for as long as any job waits. After a few hundred jobs that takes a whole core.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == _USUAL_LIMIT:
        workflow.scheduler.job_rate_limiter = None


def cores_at_hand(workflow: Any) -> int:
    """The most that one job may ask for. On a cluster, a node may have only one."""
    return int(workflow.cores) if is_local(workflow) else 1


def is_local(workflow: Any) -> bool:
    return bool(workflow.local_exec and not workflow.remote_exec)
