"""Key logs: the six rules of a revision, and the walk from a pinned revision to the head."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Iterator, Mapping, Optional, Sequence, cast

from . import jcs, times
from .blake3 import blake3
from .jcs import Object
from .keys import PublicKey
from .lines import Items
from .shapes import (Shape, is_boolean, is_hash, is_object, is_string, is_time, is_u64, list_of,
                     optional_bytes, or_null, require_exactly)
from .signatures import (Reasons, Signature, check_hybrid_members, check_signature, is_ed25519_key,
                         is_ed25519_signature, is_ml_dsa_key, is_ml_dsa_signature, json_message,
                         signature_of)
from .trust import Entry, Trust
from .verdicts import Outcome, Rejection, judge, require

MALFORMED = "key_log_malformed"
REASONS = Reasons(*["key_log_signature_invalid"] * 3)

REVISION: Shape = {
    "kind": lambda kind: kind == "key-set",
    "origin": lambda origin: is_string(origin) and origin != "",
    "seq": is_u64,
    "parent": or_null(is_hash),
    "issued_at": is_time,
    "root": is_ed25519_key,
    "next_root": is_hash,
    "keys": list_of(is_object),
    "sig": is_ed25519_signature,
}
HYBRID_ROOT: Shape = {"root_pq_key": is_ml_dsa_key, "pq_sig": is_ml_dsa_signature}
ENTRY: Shape = {
    "pubkey": is_ed25519_key,
    "not_before": is_time,
    "not_after": or_null(is_time),
    "revoked": is_boolean,
}
HYBRID_ENTRY: Shape = {"pq_key": is_ml_dsa_key}


@dataclass(frozen=True)
class Revision:
    hash: bytes
    origin: str
    seq: int
    parent: Optional[bytes]
    issued_at: float
    next_root: bytes
    entries: Sequence[Entry]
    signature: Signature
    message: bytes

    @property
    def root(self) -> PublicKey:
        return self.signature.signer


def commitment(key: PublicKey) -> bytes:
    version = b"\x02" if key.hybrid else b"\x01"
    return blake3(b"wai:key-set-next" + version + key.ed25519 + key.ml_dsa)


def instant(value: object) -> float:
    """A member that has passed as a time, or as null: never."""
    return math.inf if value is None else cast(int, times.exact_time(value))


def read_entry(entry: Object) -> Entry:
    require_exactly(jcs.without(entry, "pq_suite", *HYBRID_ENTRY), ENTRY, MALFORMED)
    key = PublicKey(bytes.fromhex(entry["pubkey"]), bytes.fromhex(entry.get("pq_key", "")))
    not_before, not_after = instant(entry["not_before"]), instant(entry["not_after"])
    require(not_before < not_after, MALFORMED, "a key's validity does not end after it begins")
    return Entry(key, not_before, not_after, entry["revoked"])


def read_revision(line: bytes) -> Revision:
    """Rule 1."""
    item = jcs.parse_object(line, MALFORMED)
    check_hybrid_members(item, HYBRID_ROOT)
    if isinstance(item.get("keys"), list):
        for entry in item["keys"]:
            if is_object(entry):
                check_hybrid_members(entry, HYBRID_ENTRY)
    require_exactly(jcs.without(item, "pq_suite", *HYBRID_ROOT), REVISION, MALFORMED)
    revision = Revision(
        hash=blake3(b"wai:key-set-link\x01" + jcs.canonical(item)),
        origin=item["origin"],
        seq=int(item["seq"].text),
        parent=optional_bytes(item["parent"]),
        issued_at=instant(item["issued_at"]),
        next_root=bytes.fromhex(item["next_root"]),
        entries=[read_entry(entry) for entry in item["keys"]],
        signature=signature_of(item, "root", "root_pq_key"),
        message=json_message(b"wai:key-set\x01", item))
    require((revision.parent is None) == (revision.seq == 0),
            MALFORMED, "the first revision, and only it, has no parent")
    check_keys_are_apart(revision)
    return revision


def check_keys_are_apart(revision: Revision) -> None:
    keys = [revision.root, *(entry.key for entry in revision.entries)]
    halves = [key.ed25519 for key in keys] + [key.ml_dsa for key in keys if key.hybrid]
    require(len(set(halves)) == len(halves), MALFORMED, "a key appears twice")
    for key in keys:
        require(revision.next_root != commitment(key)
                and revision.next_root != commitment(PublicKey(key.ed25519)),
                MALFORMED, "next_root commits to a key that is in use")


def check_own_signature(revision: Revision) -> None:
    """Rule 3."""
    check_signature(revision.signature, revision.message, REASONS, require_hybrid=False)


def check_child(child: Revision, parent: Revision) -> None:
    """Rules 2 to 6."""
    require(child.origin == parent.origin, "key_log_wrong_origin", "it names another origin")
    check_own_signature(child)
    require(child.seq == parent.seq + 1 and child.parent == parent.hash
            and child.issued_at >= parent.issued_at,
            "key_log_chain_broken", "it does not follow the revision before it")

    # By rule 1 the parent does not commit to its own root, so a committed root is a new one.
    unchanged = child.root == parent.root and child.next_root == parent.next_root
    require(unchanged or commitment(child.root) == parent.next_root,
            "key_log_root_not_committed", "its root or next root is not one that was committed to")

    require(len(child.entries) >= len(parent.entries),
            "key_log_rewrites_history", "an entry has been dropped")
    for old, new in zip(parent.entries, child.entries):
        require(new.key == old.key and new.not_before == old.not_before
                and new.not_after <= old.not_after and (new.revoked or not old.revoked),
                "key_log_rewrites_history", "an entry has changed, other than by being restricted")


def verify_log(items: Items) -> Iterator[Outcome]:
    """Checks each revision against the last that was accepted."""
    last: Optional[Revision] = None

    def check(line: bytes) -> None:
        nonlocal last
        revision = read_revision(line)
        if last is None:
            check_own_signature(revision)
        else:
            check_child(revision, last)
        last = revision

    for place, line in items:
        yield judge(place, lambda: check(line))


class Tree:
    """A log's revisions, whatever their order and however often each is repeated."""

    def __init__(self, items: Items, anchor_requires_hybrid: bool) -> None:
        self.anchor_requires_hybrid = anchor_requires_hybrid
        self.by_hash: dict[bytes, Revision] = {}
        self.by_parent: Mapping[Optional[bytes], list[Revision]] = defaultdict(list)
        self.hash_on_line: dict[int, Optional[bytes]] = {}
        for place, line in items:
            self.hash_on_line[place] = None
            with suppress(Rejection):
                revision = read_revision(line)
                self.hash_on_line[place] = revision.hash
                self.by_hash[revision.hash] = revision
        for revision in self.by_hash.values():
            self.by_parent[revision.parent].append(revision)

    def anchor(self, pin: bytes) -> Revision:
        require(pin in self.by_hash, "anchor_not_found", "the log lacks the pinned revision")
        try:
            check_own_signature(self.by_hash[pin])
        except Rejection as flaw:
            raise Rejection("anchor_not_found", "the pinned revision is badly signed") from flaw
        return self.by_hash[pin]

    def children(self, parent: Revision) -> Iterator[Revision]:
        """A revision that breaks a rule is nobody's child."""
        for revision in self.by_parent[parent.hash]:
            with suppress(Rejection):
                check_child(revision, parent)
                if revision.root.hybrid or not self.anchor_requires_hybrid:
                    yield revision

    def reign(self, start: Revision) -> tuple[list[Revision], list[Revision]]:
        """`start` with its descendants under the same root, and the rotations out of those."""
        descendants = [start]
        rotations: list[Revision] = []
        for revision in descendants:  # The list grows as it is walked.
            for child in self.children(revision):
                (descendants if child.root == start.root else rotations).append(child)
        return descendants, rotations

    def head(self, pin: bytes) -> Revision:
        """A rotation outranks whatever the old root signed, which may have been stolen."""
        descendants, rotations = self.reign(self.anchor(pin))
        while rotations:
            require(len(rotations) == 1, "key_log_forked", "the log has two rival rotations")
            descendants, rotations = self.reign(rotations[0])
        require(len({revision.seq for revision in descendants}) == len(descendants),
                "key_log_forked", "the log branches")
        return descendants[-1]

    def trust(self, pin: bytes) -> tuple[Trust, Optional[Revision]]:
        """What the head lists, and that head if there is one."""
        try:
            head = self.head(pin)
        except Rejection as doubt:
            return Trust(doubt=doubt), None
        return Trust(head.entries, self.anchor_requires_hybrid), head
