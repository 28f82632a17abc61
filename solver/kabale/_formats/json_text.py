"""From lines of text to a JSON value."""

import json
import re
from itertools import accumulate
from typing import Any

from kabale._errors import InputError
from kabale._formats.text import Line, joined, quoted

_MAX_DEPTH = 10


def parse_json(lines: list[Line]) -> Any:
    """The JSON value on these lines. A comma before a closing bracket is let pass."""
    text = joined(lines)
    steps = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[\[\]{}]", text))
    if any(depth > _MAX_DEPTH for depth in accumulate(steps)):
        raise InputError("this JSON is nested more deeply than any deal or list of moves")
    try:
        return json.loads(
            re.sub(r",(?=\s*+[\]}])", " ", text), object_pairs_hook=_object, parse_int=_integer
        )
    except json.JSONDecodeError as error:
        found = quoted(error.doc[error.pos :].partition("\n")[0])
        raise InputError(
            f"line {error.lineno}: this is not valid JSON ({error.msg.lower()}: {found})"
        ) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in pairs:
        if key.lower() in keys:
            raise InputError(f"the JSON key {quoted(key)} is given twice")
        keys[key.lower()] = value
    return keys


def _integer(digits: str) -> int:
    if len(digits) > 80:
        raise InputError(f"the number {quoted(digits)} is too long")
    return int(digits)
