"""Group receipts. A group is signed over a binary payload, whichever form it is kept in."""

from . import jcs, times
from .blake3 import blake3
from .chains import GroupChains
from .jcs import Number, Object
from .policy import Policy
from .shapes import (Shape, is_hash, is_rfc_3339, is_string, is_u64, optional_bytes, or_null,
                     require_no_others, require_present, require_types)
from .signatures import (POST_QUANTUM_HALF, Reasons, check_signature, is_ed25519_key,
                         is_ed25519_signature, signature_of)
from .verdicts import require

REASONS = Reasons("bad_signer_key", "signature_verify_failed")
DOMAIN = b"moq-jwp:group-sign"
MAX_OBJECTS = 2**24
LABELLED, HYBRID = Number("2"), Number("3")  # The first version has no sign_version.


def is_label(value: object) -> bool:
    return isinstance(value, str) and 1 <= len(value.encode()) <= 64


GROUP: Shape = {
    "track_alias": is_u64,
    "group_id": is_u64,
    "root_hash": is_hash,
    "leaf_count": is_u64,
    "joules_total": is_u64,
    "group_start": is_rfc_3339,
    "group_end": is_rfc_3339,
    "signer_pubkey": is_ed25519_key,
    "signer_id": is_string,
    "parent_receipt_hash": or_null(is_hash),
    "sig": is_ed25519_signature,
}
LABELS: Shape = {
    "sign_version": lambda version: version in (LABELLED, HYBRID),
    "class": is_label,
    "coverage": is_label,
}


def check_members(group: Object) -> None:
    require_present(group, GROUP, "missing_required_field")

    # WAI §6.2.
    third_version = group.get("sign_version") == HYBRID
    if group.keys().isdisjoint(POST_QUANTUM_HALF):
        require(not third_version, "group_label_invalid", "version 3 needs pq_key and pq_sig")
    else:
        require(third_version, "pq_malformed", "only version 3 has pq_key and pq_sig")
        require_present(group, POST_QUANTUM_HALF, "pq_malformed")
        require_types(group, POST_QUANTUM_HALF, "pq_malformed")

    if not group.keys().isdisjoint(LABELS):
        require_present(group, LABELS, "group_label_invalid")
        require_types(group, LABELS, "group_label_invalid")
    require_no_others(jcs.without(group, "kind", *LABELS, *POST_QUANTUM_HALF), GROUP,
                      "unknown_member")
    require_types(group, GROUP, "malformed")
    require(int(group["leaf_count"].text) <= MAX_OBJECTS,
            "limit_exceeded", f"a group has at most {MAX_OBJECTS} objects")


def payload(group: Object) -> bytes:
    def u64(name: str) -> bytes:
        return int(group[name].text).to_bytes(8, "big")

    def string(name: str) -> bytes:
        utf8: bytes = group[name].encode()
        return len(utf8).to_bytes(4, "big") + utf8

    fields = (u64("track_alias") + u64("group_id") + bytes.fromhex(group["root_hash"])
              + u64("leaf_count") + u64("joules_total") + string("group_start")
              + string("group_end") + bytes.fromhex(group["signer_pubkey"]) + string("signer_id"))
    if "sign_version" not in group:
        return DOMAIN + b"\x01" + fields
    parent = optional_bytes(group["parent_receipt_hash"])
    label = string("class") + string("coverage") + (b"\x00" if parent is None else b"\x01" + parent)
    version = bytes([int(group["sign_version"].text)])
    return DOMAIN + version + fields + label + bytes.fromhex(group.get("pq_key", ""))


def check_group(group: Object, chains: GroupChains, policy: Policy) -> None:
    check_members(group)
    signature, message = signature_of(group), payload(group)
    check_signature(signature, message, REASONS, policy.require_hybrid)
    policy.confirm(signature.signer, times.rfc_3339(group["group_end"]))
    if policy.follow_chains:
        link = blake3(b"moq-jwp:receipt-link\x01" + message + signature.ed25519 + signature.ml_dsa)
        chains.extend(signature.signer.ed25519, optional_bytes(group["parent_receipt_hash"]), link,
                      int(group["group_id"].text))
