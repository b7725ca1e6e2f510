"""Raw signatures of any bytes."""

from __future__ import annotations

from typing import Iterable, NamedTuple

from . import _library as c
from ._calls import (BytesLike, batch_in, bytes_in, expect, handle_of, make_bytes, rejections_in,
                     signing_in)
from ._errors import BatchRejected, Rejected
from ._keys import PublicKey, SecretKey
from ._verifier import Verifier, verifier_in


class RawItem(NamedTuple):
    key: PublicKey
    message: BytesLike
    signature: BytesLike
    context: BytesLike = b""


def sign_raw(key: SecretKey, message: BytesLike, *, context: BytesLike = b"",
             deterministic: bool = False) -> bytes:
    """The signature of `message`. `context` is up to 255 bytes that the verifier must give too."""
    return make_bytes(c.sign_raw, handle_of(key, SecretKey, "key"), bytes_in(message, "message"),
                      bytes_in(context, "context"), signing_in(deterministic))


def verify_raw(key: PublicKey, message: BytesLike, signature: BytesLike, *,
               context: BytesLike = b"", verifier: Verifier | None = None) -> None:
    """Returns only if the signature is the key's, and raises `Refused` otherwise."""
    rejected = _judge([RawItem(key, message, signature, context)], verifier)
    if rejected:
        raise rejected[0]


def verify_raw_batch(items: Iterable[RawItem], *, verifier: Verifier | None = None) -> None:
    """The same for each item, and faster.

    Returns only if all are accepted. Otherwise `BatchRejected` has every one that was not.
    """
    rejected = _judge(batch_in(items), verifier)
    if rejected:
        raise BatchRejected(rejected, {})


def _item_in(item: RawItem) -> c.RawItem:
    key, message, signature, context = expect(item, RawItem, "each item")
    return c.RawItem(handle_of(key, PublicKey, "key").pointer, bytes_in(message, "message"),
                     bytes_in(signature, "signature"), bytes_in(context, "context"))


def _judge(items: list[RawItem], verifier: Verifier | None) -> dict[int, Rejected]:
    converted = (c.RawItem * len(items))(*map(_item_in, items))
    statuses = (c.Status * len(items))()
    c.verify_raw_batch(verifier_in(verifier), converted, len(items), statuses)
    return rejections_in(statuses)
