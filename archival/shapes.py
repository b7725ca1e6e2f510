"""Tables that say which members an object has, and of what type each is."""

import re
from typing import Any, Callable, Mapping, Optional

from . import times
from .jcs import Number, Object
from .verdicts import require

Type = Callable[[Any], object]  # Gives a true result for the values of the type.
Shape = Mapping[str, Type]


def require_present(item: Object, shape: Shape, reason: str) -> None:
    for name in shape:
        require(name in item, reason, f"the member {name} is missing")


def require_no_others(item: Object, shape: Shape, reason: str) -> None:
    for name in item:
        require(name in shape, reason, f"the member {name!a} is not defined")


def require_types(item: Object, shape: Shape, reason: str) -> None:
    for name, is_of_type in shape.items():
        require(is_of_type(item[name]), reason, f"the member {name} is not of its type")


def require_exactly(item: Object, shape: Shape, reason: str) -> None:
    require_present(item, shape, reason)
    require_no_others(item, shape, reason)
    require_types(item, shape, reason)


def is_string(value: object) -> bool:
    return isinstance(value, str)


def is_boolean(value: object) -> bool:
    return isinstance(value, bool)


def is_object(value: object) -> bool:
    return isinstance(value, dict)


def is_time(value: object) -> bool:
    return times.exact_time(value) is not None


def is_rfc_3339(value: object) -> bool:
    return times.rfc_3339(value) is not None


def is_u64(value: object) -> bool:
    return (isinstance(value, Number) and bool(re.fullmatch("[0-9]{1,20}", value.text))
            and int(value.text) < 2**64)


def hex_of(size: int) -> Type:
    return lambda value: (isinstance(value, str) and len(value) == 2 * size
                          and re.fullmatch("[0-9a-f]*", value))


def or_null(is_of_type: Type) -> Type:
    return lambda value: value is None or is_of_type(value)


def list_of(is_of_type: Type) -> Type:
    return lambda value: isinstance(value, list) and all(is_of_type(each) for each in value)


is_hash = hex_of(32)


def optional_bytes(value: Any) -> Optional[bytes]:
    """The bytes of a member that has passed as hex or null."""
    return None if value is None else bytes.fromhex(value)
