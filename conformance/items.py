"""Builds the items of each family, as their formats define them. Nothing here checks anything."""

import json
from dataclasses import dataclass
from hashlib import sha512
from typing import Any, Iterable, Optional, Sequence, Union

from archival.blake3 import blake3

from .signers import Key

Item = dict[str, Any]

JANUARY, MARCH, JUNE, SEPTEMBER = (f"2031-{month:02}-01T00:00:00Z" for month in (1, 3, 6, 9))
ABSENT = object()  # As a member's value, leaves the member out.
SOME_HASH = blake3(b"something else").hex()


@dataclass(frozen=True)
class Spelt:
    """JSON as it is written, and its canonical form if that differs."""

    written: bytes
    canonical: Optional[bytes] = None


def text(value: Any, canonical: bool = False) -> bytes:
    """Only `Spelt` may hold fractions, or names that are not ASCII, so this stays simple."""
    if isinstance(value, Spelt):
        return (value.canonical or value.written) if canonical else value.written
    if isinstance(value, list):
        return b"[" + b",".join(text(each, canonical) for each in value) + b"]"
    if isinstance(value, dict):
        names = sorted(value) if canonical else value
        return b"{" + b",".join(text(n) + b":" + text(value[n], canonical) for n in names) + b"}"
    return json.dumps(value, ensure_ascii=False).encode()


def line(item: Union[Item, bytes]) -> bytes:
    return item if isinstance(item, bytes) else text(item)


def lines(items: Iterable[Union[Item, bytes]]) -> bytes:
    return b"".join(line(item) + b"\n" for item in items)


def changed(item: Item, **members: Any) -> Item:
    return {name: value for name, value in {**item, **members}.items() if value is not ABSENT}


def without(item: Item, *names: str) -> Item:
    return changed(item, **dict.fromkeys(names, ABSENT))


def flip(data: bytes, index: int = 0) -> bytes:
    edited = bytearray(data)
    edited[index] ^= 1
    return bytes(edited)


def flipped(item: Item, name: str, index: int = 0) -> Item:
    return changed(item, **{name: flip(bytes.fromhex(item[name]), index).hex()})


def key_members(key: Key, name: str = "signer_pubkey", pq_name: str = "pq_key") -> Item:
    if key.pq is None:
        return {name: key.ed.public.hex()}
    return {name: key.ed.public.hex(), "pq_suite": key.suite, pq_name: key.pq.public.hex()}


def with_signature(item: Item, key: Key, message: bytes) -> Item:
    sig, pq_sig = key.sign(message)
    return changed(item, sig=sig.hex(), pq_sig=pq_sig.hex() or ABSENT)


def signed(key: Key, domain: bytes, body: Item, members: Item) -> Item:
    """`members` are put in before signing, so a wrong one is the item's only fault."""
    body = changed(body, **members)
    item = with_signature(body, key, domain + text(without(body, "sig", "pq_sig"), canonical=True))
    return changed(item, **members)


def record(key: Key, domain: str = "record", /, **members: Any) -> Item:
    body = {"entry": "cask 41 filled", **key_members(key)}
    return signed(key, f"wai:{domain}\x01".encode(), body, members)


def file_signature(key: Key, contents: bytes, /, **members: Any) -> Item:
    body = {"name": "input", "size": len(contents), "sha512": sha512(contents).hexdigest(),
            "issued_at": JUNE, **key_members(key)}
    return signed(key, b"wai:file\x01", body, members)


def raw_signature(key: Key, contents: bytes, context: bytes = b"") -> bytes:
    sig, pq_sig = key.sign(contents, context)
    return pq_sig + sig


def claim_link(item: Item) -> str:
    return blake3(b"moq-jwp:claim-link\x01" + text(item, canonical=True)).hex()


def claim(key: Key, after: Optional[Item] = None, /, **members: Any) -> Item:
    body = {"kind": "claim", "subject_type": "object", "subject": content_hash(b"a frame").hex(),
            "statement": {"graded": True}, "issued_at": JUNE, "signer_id": "cellar",
            "parent_receipt_hash": after and claim_link(after), **key_members(key)}
    return signed(key, b"moq-jwp:claim\x01", body, members)


def content_hash(content: bytes) -> bytes:
    return blake3(b"moq-jwp:object\x01" + content)


def contents_of(count: int) -> list[bytes]:
    return [b"frame %d" % index for index in range(count)]


def leaf(content: bytes) -> bytes:
    return blake3(b"moq-jwp:merkle-leaf\x01" + content_hash(content))


def node(left: bytes, right: bytes) -> bytes:
    return blake3(b"moq-jwp:merkle-node\x01" + left + right)


def tree(contents: Sequence[bytes]) -> list[list[bytes]]:
    """Every level, from the leaves to the root, with each odd last hash repeated."""
    levels = [[leaf(content) for content in contents]]
    while len(level := levels[-1]) > 1:
        level += level[-1:] * (len(level) % 2)
        levels.append([node(*pair) for pair in zip(level[::2], level[1::2])])
    return levels


def u64(number: int) -> bytes:
    return number.to_bytes(8, "big")


def string(value: str) -> bytes:
    utf8 = value.encode("utf-8", "surrogateescape")  # "\udcff" stands for the byte 0xff.
    return len(utf8).to_bytes(4, "big") + utf8


def payload(item: Item) -> bytes:
    version = item.get("sign_version", 1)
    parts = [b"moq-jwp:group-sign", bytes([version]), u64(item["track_alias"]),
             u64(item["group_id"]), bytes.fromhex(item["root_hash"]), u64(item["leaf_count"]),
             u64(item["joules_total"]), string(item["group_start"]), string(item["group_end"]),
             bytes.fromhex(item["signer_pubkey"]), string(item["signer_id"])]
    if "class" in item:
        parent = item["parent_receipt_hash"]
        parts += [string(item["class"]), string(item["coverage"]),
                  bytes.fromhex("01" + parent if parent else "00")]
    return b"".join(parts) + bytes.fromhex(item.get("pq_key", ""))


def group_bytes(item: Item) -> bytes:
    return payload(item) + bytes.fromhex(item["sig"] + item.get("pq_sig", ""))


def group_link(item: Item) -> str:
    return blake3(b"moq-jwp:receipt-link\x01" + group_bytes(item)).hex()


FIRST_VERSION: Item = dict.fromkeys(["sign_version", "class", "coverage"], ABSENT)


def group(key: Key, after: Optional[Item] = None, /, *, over: Sequence[bytes] = contents_of(3),
          **members: Any) -> Item:
    body = {"kind": "group", "track_alias": 12, "group_id": after["group_id"] + 1 if after else 4,
            "root_hash": tree(over)[-1][0].hex(), "leaf_count": len(over), "joules_total": 9,
            "group_start": MARCH, "group_end": JUNE, "signer_id": "cellar",
            "parent_receipt_hash": after and group_link(after), "class": "metered",
            "coverage": "encoder", "sign_version": 3 if key.pq else 2,
            **without(key_members(key), "pq_suite")}
    body = changed(body, **members)
    return with_signature(body, key, payload(body))


def objects(of: Item, over: Optional[Sequence[bytes]] = None) -> list[Item]:
    over = over or contents_of(of["leaf_count"])
    levels = tree(over)[:-1]
    return [{"kind": "object", "track_alias": of["track_alias"], "group_id": of["group_id"],
             "object_id": index, "content_hash": content_hash(content).hex(), "joules_micro": 3,
             "origin": "rack 2", "merkle_proof": {
                 "siblings": [level[(index >> up) ^ 1].hex() for up, level in enumerate(levels)],
                 "direction_bits": index, "leaf_index": index}}
            for index, content in enumerate(over)]


def with_proof(item: Item, **members: Any) -> Item:
    return changed(item, merkle_proof=changed(item["merkle_proof"], **members))


def object_bytes(item: Item) -> bytes:
    siblings = item["merkle_proof"]["siblings"]
    return (u64(item["object_id"]) + bytes.fromhex(item["content_hash"]) + u64(item["joules_micro"])
            + string(item["origin"]) + bytes([len(siblings)]) + bytes.fromhex("".join(siblings)))


def binary(of: Item, members: Sequence[Item] = ()) -> bytes:
    return (b"WJR1" + len(members).to_bytes(4, "big") + group_bytes(of)
            + b"".join(map(object_bytes, members)))


def commitment(key: Key) -> str:
    if key.pq is None:
        return blake3(b"wai:key-set-next\x01" + key.ed.public).hex()
    return blake3(b"wai:key-set-next\x02" + key.ed.public + key.pq.public).hex()


def entry(key: Key, /, **members: Any) -> Item:
    body = {"not_before": JANUARY, "not_after": None, "revoked": False}
    return changed({**key_members(key, "pubkey"), **body}, **members)


def revision_hash(item: Item) -> str:
    return blake3(b"wai:key-set-link\x01" + text(item, canonical=True)).hex()


def first_revision(root: Key, next_root: Key, /, **members: Any) -> Item:
    body = {"kind": "key-set", "origin": "cellar.example", "seq": 0, "parent": None,
            "issued_at": JANUARY, "next_root": commitment(next_root), "keys": [],
            **key_members(root, "root", "root_pq_key")}
    return signed(root, b"wai:key-set\x01", body, members)


def revision(root: Key, parent: Item, /, **members: Any) -> Item:
    """A child that changes nothing but `members`, and the root if that is another."""
    body = {**without(parent, "sig", "pq_sig", "pq_suite", "root_pq_key"), "seq": parent["seq"] + 1,
            "parent": revision_hash(parent), **key_members(root, "root", "root_pq_key")}
    return signed(root, b"wai:key-set\x01", body, members)


def pinned(log: Sequence[Union[Item, bytes]], pin: Item, at: str = JUNE) -> Item:
    """The options of a verifier that trusts `log`."""
    return {"key_log": lines(log), "pin": revision_hash(pin), "at": at}
