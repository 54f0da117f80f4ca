"""Decide what a converter's exception costs: one resource, or the run."""

import logging

from docmill.convert.converter import Rejected
from docmill.convert.resource import Resource
from docmill.convert.warc.capture import of_capture
from docmill.errors import DocmillError, UnusableInput, is_machine_trouble

log = logging.getLogger(__name__)


def rejection_for(resource: Resource, error: Exception) -> Rejected:
    """Raises the error again if the resource is not to blame."""
    if isinstance(error, DocmillError) or is_machine_trouble(error):
        raise error
    log.info("Rejected %s", resource.url, exc_info=not isinstance(error, UnusableInput))
    reason = _reason(error)
    if resource.capture:
        reason = of_capture(resource.capture["record"]["timestamp"], reason)
    return Rejected(resource.url, reason)


def _reason(error: Exception) -> str:
    if isinstance(error, UnusableInput):
        return str(error)
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return f"the converter failed on it: {type(error).__name__}: {error}"
