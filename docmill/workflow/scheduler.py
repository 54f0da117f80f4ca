"""Keep Snakemake's scheduler from polling. All use of its internals is here.

Under a rate limit, each finished job starts one more timer that wakes the scheduler every second
for as long as any job waits. After a few hundred jobs that takes a whole core.
"""

from typing import Any

_USUAL_LIMIT = (100, 1)  # jobs, and seconds; docmill never starts jobs that fast


def lift_usual_rate_limit(workflow: Any) -> None:
    """A limit that the user has set stays, as does a scheduler that is built another way."""
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == _USUAL_LIMIT:
        workflow.scheduler.job_rate_limiter = None
