"""JSON: reading it strictly (RFC 7493), and writing its canonical form (RFC 8785)."""

import json
import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Callable, NoReturn

from .verdicts import Rejection, require

MAX_DEPTH = 256
DEFAULT_MAX_SIZE = 16 * 2**20
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
WHITE_SPACE = b" \t\r\n"

# Values are None, bool, str, Number, list and dict. The module `shapes` checks which.
Object = dict[str, Any]


@dataclass(frozen=True)
class Number:
    """A number as it is spelt, so that none is rounded unnoticed and `true` is never 1."""

    text: str


def number_as_spelt(literal: str) -> Number:
    if math.isinf(float(literal)):
        raise ValueError("a number is too large for a double")
    return Number(literal)


def signed_number(literal: str) -> Number:
    """A number of signed JSON, in its canonical spelling (§3.2.2.3)."""
    value = float(number_as_spelt(literal).text)
    shortest = Decimal(repr(value + 0.0)).normalize()  # Adding zero turns -0 into 0.
    text = format(shortest, "f" if -7 < shortest.adjusted() < 21 else "e")
    if re.fullmatch("-?[0-9]+", literal) and Decimal(literal) != shortest:
        raise ValueError(f"the integer {literal} would become {text}: write it as a string")
    return Number(text)


def parse(text: bytes, malformed: str, max_size: int = DEFAULT_MAX_SIZE,
          number: Callable[[str], Number] = signed_number) -> Any:
    """One JSON value. `malformed` is the reason that the item's family gives for a bad one."""
    text = trim(text)
    require(len(text) <= max_size, "limit_exceeded", f"the item is longer than {max_size} bytes")
    try:
        value = json.loads(text.decode("utf-8"), object_pairs_hook=without_duplicates,
                           parse_int=number, parse_float=number, parse_constant=not_a_number)
        require(depth(value) <= MAX_DEPTH, malformed, f"it is nested more than {MAX_DEPTH} deep")
        size = len(canonical(value))  # A lone surrogate cannot be encoded, and fails here.
    except (ValueError, RecursionError) as error:
        raise Rejection(malformed, f"this is not strict JSON: {error}") from error
    require(size <= max_size, "limit_exceeded", f"its canonical form passes {max_size} bytes")
    return value


def parse_object(text: bytes, malformed: str, max_size: int = DEFAULT_MAX_SIZE,
                 number: Callable[[str], Number] = signed_number) -> Object:
    value: Object = parse(text, malformed, max_size, number)
    require(isinstance(value, dict), malformed, "this is not a JSON object")
    return value


def trim(text: bytes) -> bytes:
    return text.removeprefix(BYTE_ORDER_MARK).strip(WHITE_SPACE)


def without_duplicates(members: list[tuple[str, Any]]) -> Object:
    value = dict(members)
    if len(value) != len(members):
        raise ValueError("two members of an object have one name")
    return value


def not_a_number(word: str) -> NoReturn:
    """Python's reader would take NaN and Infinity."""
    raise ValueError(f"{word} is not a JSON number")


def depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0


def utf16_code_units(name: str) -> bytes:
    return name.encode("utf-16-be")


def canonical(value: Any) -> bytes:
    if isinstance(value, Number):
        return value.text.encode()
    if isinstance(value, list):
        return b"[" + b",".join(map(canonical, value)) + b"]"
    if isinstance(value, dict):
        names = sorted(value, key=utf16_code_units)  # §3.2.3
        members = [canonical(name) + b":" + canonical(value[name]) for name in names]
        return b"{" + b",".join(members) + b"}"
    # Python escapes exactly the characters that §3.2.2.2 does, and in the same way.
    return json.dumps(value, ensure_ascii=False).encode("utf-8")


def without(item: Object, *names: str) -> Object:
    return {name: value for name, value in item.items() if name not in names}
