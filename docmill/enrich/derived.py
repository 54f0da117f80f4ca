"""Add the fields of the setting `enrich` to a document."""

from collections.abc import Mapping
from typing import Any

from docmill.accounts import DroppedValue
from docmill.document import Field, Tuple
from docmill.enrich.functions.function import Function
from docmill.enrich.functions.record import Failure, Record, as_text, plain
from docmill.errors import UnusableInput
from docmill.isolation.guard import guard
from docmill.json_fields import json_fields


def derive(record: Record, functions: Mapping[str, Function[Any]]) -> list[DroppedValue]:
    """A derived field replaces the converter's of that name, once its own chain has run."""
    document, dropped = record.document, []
    size = sum(len(original.payload) for original in record.originals)
    size += sum(len(field.value) for field in document.fields)
    for name, function in functions.items():
        known_failures = len(record.failures)
        try:
            with guard((document.id, name), size):
                values = record.enrich(function).values(function)
        except UnusableInput as error:
            values = []
            record.failures.append(Failure(function.name, "", str(error)))
        if values:
            document.fields = [field for field in document.fields if field.name != name]
        for value in values:
            if isinstance(value, dict):
                document.tuples.append(Tuple(name, json_fields(plain(value))))
            else:
                document.fields.append(Field(name, as_text(value)))
        record.forget_fields()
        dropped += [
            DroppedValue(
                source=record.url,
                stage="enrich",
                rule=name,
                value=value,
                reason=f"{step} failed: {reason}",
            )
            for step, value, reason in record.failures[known_failures:]
        ]
    return dropped
