"""Signed JSON records."""

from __future__ import annotations

import ctypes
import json
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Any, Iterable, Union, overload

from . import _library as c
from ._calls import (BytesLike, Wrapper, batch_in, bytes_in, bytes_out, expect, handle_of, make,
                     make_bytes, rejections_in, signing_in, size_in, text_in, wrap)
from ._errors import BatchRejected, Error, Refused, Rejected
from ._json import NotJson, to_json
from ._keys import PublicKey, SecretKey
from ._verifier import Verifier, verifier_in

Record = Union[dict[str, Any], str, BytesLike]

DEFAULT_MAX_SIZE = 16 << 20
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


class Trust(Wrapper):
    """Whose records count. One that only agrees with itself proves nothing."""

    __slots__ = ()

    @classmethod
    def keys(cls, keys: Iterable[PublicKey]) -> Trust:
        """These signers and no others."""
        handles = [handle_of(key, PublicKey, "each key") for key in keys]
        pointers = (ctypes.c_void_p * len(handles))(*(handle.pointer for handle in handles))
        return wrap(cls, make(c.trust_keys, c.trust_free, pointers, len(handles)))

    @classmethod
    def key_log(cls, log: BytesLike, pin: str, *, requires_hybrid: bool = False) -> Trust:
        """The keys that a key log states, followed from the revision whose hash is `pin`."""
        flags = c.ANCHOR_REQUIRES_HYBRID if requires_hybrid else 0
        return wrap(cls, make(c.trust_key_log, c.trust_free, bytes_in(log, "log"),
                              text_in(pin, "pin"), flags))

    @classmethod
    def any_signer(cls) -> Trust:
        """Any valid signature, whoever made it: judging `Verified.signer` is up to the caller."""
        return wrap(cls, make(c.trust_any_signer, c.trust_free))


@dataclass(frozen=True)
class Policy:
    """What a verifier demands of a record."""

    #: What the record must have been signed for. In the domain "file", a file signature is judged
    #: without its file: comparing the two is up to the caller.
    domain: str = "record"
    #: Refuse a record that is signed with Ed25519 alone.
    require_hybrid: bool = False
    #: Refuse a record of more bytes.
    max_size: int = DEFAULT_MAX_SIZE
    #: When a record without a time of its own is taken to have been signed, which matters under a
    #: key log. It needs a time zone. By default, now.
    at: datetime | None = None
    verifier: Verifier | None = None


@dataclass(frozen=True)
class Verified:
    """An accepted record. Use this, and not the input: it is what was signed."""

    #: The record without its signature members.
    content: dict[str, Any]
    #: The same, as canonical JSON.
    canonical: bytes
    signer: PublicKey


@overload
def sign(key: SecretKey, record: dict[str, Any], *, domain: str = ..., deterministic: bool = ...,
         max_size: int = ...) -> dict[str, Any]: ...


@overload
def sign(key: SecretKey, record: str, *, domain: str = ..., deterministic: bool = ...,
         max_size: int = ...) -> str: ...


@overload
def sign(key: SecretKey, record: BytesLike, *, domain: str = ..., deterministic: bool = ...,
         max_size: int = ...) -> bytes: ...


def sign(key: SecretKey, record: Record, *, domain: str = "record", deterministic: bool = False,
         max_size: int = DEFAULT_MAX_SIZE) -> Record:
    """A copy of `record` with its signature members: a dict for a dict, and JSON text for text."""
    options = c.RecordOptions(struct_size=ctypes.sizeof(c.RecordOptions),
                              domain=text_in(domain, "domain"), signing=signing_in(deterministic),
                              max_size=size_in(max_size, "max_size", 1))
    try:
        text = to_json(record, max_size)
    except NotJson as fault:
        raise Error("record_malformed", str(fault)) from None
    signed = make_bytes(c.sign_record, handle_of(key, SecretKey, "key"), bytes_in(text, "record"),
                        options)
    if isinstance(record, dict):
        return dict(json.loads(signed))
    return signed.decode() if isinstance(record, str) else signed


def verify(record: Record, trust: Trust, policy: Policy = Policy()) -> Verified:
    """Returns only if the record is accepted, and raises `Refused` or `Unconfirmed` otherwise."""
    rejected, accepted = _judge([record], trust, policy)
    if rejected:
        raise rejected[0]
    return accepted[0]


def verify_batch(records: Iterable[Record], trust: Trust,
                 policy: Policy = Policy()) -> list[Verified]:
    """The same for each record, in order, and faster.

    Returns only if all are accepted. Otherwise `BatchRejected` has what became of every one.
    """
    rejected, accepted = _judge(batch_in(records), trust, policy)
    if rejected:
        raise BatchRejected(rejected, accepted)
    return list(accepted.values())


def _policy_in(policy: Policy) -> c.Policy:
    expect(policy, Policy, "policy")
    converted = c.Policy(struct_size=ctypes.sizeof(c.Policy),
                         domain=text_in(policy.domain, "domain"),
                         require_hybrid=bool(policy.require_hybrid),
                         max_size=size_in(policy.max_size, "max_size", 1),
                         verifier=verifier_in(policy.verifier))
    if policy.at is not None:
        if expect(policy.at, datetime, "at").utcoffset() is None:
            raise ValueError("at needs a time zone")
        converted.at = ctypes.pointer(ctypes.c_int64((policy.at - EPOCH) // timedelta(seconds=1)))
    return converted


def _verified(record: int | None) -> Verified:
    canonical = bytes_out(c.record_content(record))
    return Verified(json.loads(canonical.decode()), canonical,
                    PublicKey._make(c.public_key_copy, c.record_signer(record)))


def _judge(records: list[Record], trust: Trust,
           policy: Policy) -> tuple[dict[int, Rejected], dict[int, Verified]]:
    demands = _policy_in(policy)
    count = len(records)
    texts = (c.Bytes * count)()
    not_json = {}
    for index, record in enumerate(records):
        try:
            texts[index] = bytes_in(to_json(record, policy.max_size), "record")
        except NotJson as fault:
            # Its text stays empty, which the library refuses too, with less to say.
            not_json[index] = Refused("record_malformed", str(fault))

    found = (ctypes.c_void_p * count)()
    statuses = (c.Status * count)()
    try:
        c.verify_record_batch(handle_of(trust, Trust, "trust"), texts, count, demands, found,
                              statuses)
        rejected = {**rejections_in(statuses), **not_json}
        return rejected, {i: _verified(found[i]) for i in range(count) if i not in rejected}
    finally:
        for pointer in found:
            c.record_free(pointer)
