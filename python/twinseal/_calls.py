"""Calling the library: arguments that ctypes would bend are refused, and failures are raised."""

from __future__ import annotations

import ctypes
import sys
from typing import Any, Callable, Iterable, TypeVar, Union

from . import _library as c
from ._errors import Error, Refused, Rejected, Unconfirmed

BytesLike = Union[bytes, bytearray, memoryview]
T = TypeVar("T")


class Handle:
    """Owns one of the library's objects. ctypes takes it as an argument, and so keeps it alive."""

    def __init__(self, free: Callable[[ctypes.c_void_p], None]) -> None:
        self._as_parameter_ = self.pointer = ctypes.c_void_p()
        self._free = free

    def __del__(self) -> None:
        self._free(self.pointer)


class Wrapper:
    """An immutable object that has a handle, and is therefore its own copy."""

    __slots__ = ("_handle",)
    _handle: Handle

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is made by one of its class methods")

    def __copy__(self: T) -> T:
        return self

    def __deepcopy__(self: T, memo: object) -> T:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled; make one in each process")


W = TypeVar("W", bound=Wrapper)


def wrap(kind: type[W], handle: Handle) -> W:
    wrapper = object.__new__(kind)
    wrapper._handle = handle
    return wrapper


def expect(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {kind.__name__}, not {type(value).__name__}")
    return value


def handle_of(value: object, kind: type[Wrapper], name: str) -> Handle:
    """Every handle is a bare pointer to ctypes, so this is all that keeps them apart."""
    return expect(value, kind, name)._handle


def _expect_bytes(value: object, name: str) -> BytesLike:
    if not isinstance(value, (bytes, bytearray, memoryview)):
        raise TypeError(f"{name} must be bytes, not {type(value).__name__}")
    return value


def bytes_in(value: object, name: str) -> c.Bytes:
    """What is mutable is copied, since another thread could change it during the call."""
    data = bytes(_expect_bytes(value, name))
    return c.Bytes(data, len(data))


class SecretIn:
    """As `bytes_in`, but the copy is wiped, so that a caller who wipes a bytearray leaves none."""

    copy = bytearray()

    def __init__(self, value: object, name: str) -> None:
        self.copy = bytearray(_expect_bytes(value, name))
        array = (ctypes.c_char * len(self.copy)).from_buffer(self.copy)
        self._as_parameter_ = c.Bytes(ctypes.addressof(array), len(array))

    def __del__(self) -> None:
        self.copy[:] = bytes(len(self.copy))


def string_in(value: bytes, name: str) -> bytes:
    if b"\0" in value:
        raise ValueError(f"{name} contains a null character")
    return value


def text_in(value: object, name: str) -> bytes:
    return string_in(expect(value, str, name).encode(), name)


def size_in(value: object, name: str, least: int) -> int:
    size = expect(value, int, name)
    if not least <= size <= sys.maxsize:
        raise ValueError(f"{name} must be from {least} to {sys.maxsize}")
    return size


def signing_in(deterministic: bool) -> int:
    return c.SIGNING_DETERMINISTIC if deterministic else c.SIGNING_HEDGED


def batch_in(items: Iterable[T]) -> list[T]:
    if isinstance(items, (dict, str, bytes, bytearray, memoryview)):
        raise TypeError(f"a batch is a list of items, not one {type(items).__name__}")
    batch = list(items)
    if not batch:
        raise ValueError("the batch is empty, so there is nothing to accept")
    return batch


def bytes_out(lent: c.LentBytes) -> bytes:
    return ctypes.string_at(lent.data, lent.size)


def error_of(status: c.Status) -> Error:
    kinds = {c.VERDICT_REFUSED: Refused, c.VERDICT_UNCONFIRMED: Unconfirmed}
    kind = kinds.get(status.verdict, Error)
    return kind(c.reason_name(status.reason).decode(), status.message.decode())


def rejections_in(statuses: Iterable[c.Status]) -> dict[int, Rejected]:
    """Every item that was not accepted. One that could not even be checked is raised."""
    rejected = {}
    for index, status in enumerate(statuses):
        if status.verdict != c.VERDICT_ACCEPTED:
            error = error_of(status)
            if not isinstance(error, Rejected):
                raise error
            rejected[index] = error
    return rejected


def call(function: Any, *arguments: object) -> None:
    status = c.Status()
    if not function(*arguments, status):
        raise error_of(status)


def make(function: Any, free: Any, *arguments: object) -> Handle:
    handle = Handle(free)
    call(function, *arguments, ctypes.byref(handle.pointer))
    return handle


def make_bytes(function: Any, *arguments: object) -> bytes:
    buffer = make(function, c.buffer_free, *arguments)
    return bytes_out(c.buffer_bytes(buffer))
