"""Dicts as JSON. The library makes it canonical; this refuses what that would silently change."""

from __future__ import annotations

import json
import math
import sys
from decimal import Decimal

MAX_DEPTH = 256
# Canonical JSON spells a whole number below this in digits, and so Python reads it as an int.
FIRST_WITH_EXPONENT = 10**21
LAST_SAFE_INTEGER = 2**53


class NotJson(Exception):
    """A fault, and the steps to it from the innermost out."""

    def __init__(self, fault: str) -> None:
        super().__init__()
        self.fault = fault
        self.steps: list[str | int] = []

    def __str__(self) -> str:
        path = "".join(f"[{ascii(step)[:50]}]" for step in self.steps[:-9:-1])
        return f"record{path}{'...' if len(self.steps) > 8 else ''} {self.fault}"


def _reads_back(number: float) -> int | float:
    """What Python makes of the canonical form of `number`: the shortest spelling of a double."""
    double = float(number)
    return int(Decimal(repr(double))) if abs(double) < FIRST_WITH_EXPONENT else double


def _check_number(number: float) -> None:
    if abs(number) <= LAST_SAFE_INTEGER:
        return
    if isinstance(number, float) and not math.isfinite(number):
        raise NotJson(f"is {number}, which JSON does not have")
    if abs(number) > sys.float_info.max or _reads_back(number) != number:
        raise NotJson("is a number that canonical JSON would change; write it as a string")


def _check_text(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise NotJson("holds a surrogate, which is not Unicode text") from None


def _check_member(step: str | int, value: object, depth: int) -> None:
    try:
        _check(value, depth)
    except NotJson as error:
        error.steps.append(step)
        raise


def _check(value: object, depth: int) -> None:
    if isinstance(value, str):
        _check_text(value)
    elif isinstance(value, (int, float)):
        _check_number(value)
    elif isinstance(value, (dict, list)) and depth == MAX_DEPTH:
        raise NotJson(f"is nested more than {MAX_DEPTH} deep, or contains itself")
    elif isinstance(value, dict):
        for name, member in value.items():
            if not isinstance(name, str):
                raise NotJson(f"has a key that is {type(name).__name__}, and not str")
            _check_text(name)
            _check_member(name, member, depth + 1)
    elif isinstance(value, list):
        for index, element in enumerate(value):
            _check_member(index, element, depth + 1)
    elif value is not None:
        raise NotJson(f"is {type(value).__name__}, which JSON does not have")


_as_ascii = json.JSONEncoder(separators=(",", ":")).encode
_as_unicode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode


def to_json(record: object, max_size: int) -> bytes:
    """A record's text, given as that or as a dict. Raises `NotJson`."""
    if isinstance(record, (bytes, bytearray, memoryview)):
        return bytes(record)
    if not isinstance(record, (str, dict)):
        raise NotJson(f"is {type(record).__name__}, and not a dict or JSON text")
    _check(record, 0)
    if isinstance(record, str):
        return record.encode()
    # Python writes ASCII several times faster, but its escapes must not count against the limit.
    text = _as_ascii(record)
    return (text if len(text) <= max_size else _as_unicode(record)).encode()
