"""Flatten a JSON value into fields."""

from decimal import Decimal
from typing import Any

from docmill.document import Field
from docmill.errors import UnusableInput

_DEEPEST = 200


def json_fields(record: Any) -> list[Field]:
    """Nested keys are joined with dots, and an array is a repeated field."""
    fields: list[Field] = []
    _flatten("", record, fields, 0)
    return fields


def check_depth(depth: int) -> None:
    if depth > _DEEPEST:
        raise UnusableInput(f"it is nested more than {_DEEPEST} deep")


def _flatten(name: str, value: Any, fields: list[Field], depth: int) -> None:
    check_depth(depth)
    if isinstance(value, dict):
        for key, inner in value.items():
            _flatten(f"{name}.{key}" if name else key, inner, fields, depth + 1)
    elif isinstance(value, list) and not (depth and value and _is_matrix(value)):
        for inner in value:
            _flatten(name, inner, fields, depth + 1)
    elif text := _text(value).strip():
        fields.append(Field(name or "value", text))


def _is_matrix(value: list[Any]) -> bool:
    """Arrays of arrays of numbers, such as coordinates, mean nothing once they are taken apart."""
    return all(isinstance(row, list) and _only_numbers(row) for row in value)


def _only_numbers(value: Any) -> bool:
    return (
        all(map(_only_numbers, value))
        if isinstance(value, list)
        else isinstance(value, int | Decimal)
    )


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return f"[{','.join(map(_text, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal) and -30 < value.adjusted() < 30:
        return format(value, "f")
    return "" if value is None else str(value)
