"""Claims: a signed statement about an object, a group or another claim (WAI §6.3)."""

from typing import Iterator

from . import jcs, times
from .blake3 import blake3
from .chains import ClaimChains
from .lines import Items
from .policy import Policy
from .shapes import (Shape, is_hash, is_object, is_string, is_time, optional_bytes, or_null,
                     require_no_others, require_present, require_types)
from .signatures import (POST_QUANTUM_HALF, SIGNATURE_MEMBERS, Reasons, check_hybrid_members,
                         check_signature, is_ed25519_key, is_ed25519_signature, json_message,
                         signature_of)
from .verdicts import Outcome, judge, require

REASONS = Reasons("bad_signer_key", "signature_verify_failed")

# Besides `kind` and `subject_type`, which are checked first.
CLAIM: Shape = {
    "subject": is_hash,
    "statement": is_object,
    "issued_at": is_time,
    "signer_id": is_string,
    "signer_pubkey": is_ed25519_key,
    "parent_receipt_hash": or_null(is_hash),
    "sig": is_ed25519_signature,
}


def check_claim(text: bytes, chains: ClaimChains, policy: Policy) -> bytes:
    """Returns the claim without its signature members."""
    item = jcs.parse_object(text, "malformed", policy.max_size)
    require(item.get("kind") == "claim", "malformed", 'its kind is not "claim"')
    require(item.get("subject_type") in ("object", "group", "claim"),
            "subject_type_unknown", "its subject is no object, group or claim")
    check_hybrid_members(item, POST_QUANTUM_HALF)
    rest = jcs.without(item, "kind", "subject_type", "pq_suite", *POST_QUANTUM_HALF)
    require_no_others(rest, CLAIM, "unknown_member")
    require_present(rest, CLAIM, "missing_required_field")
    require_types(rest, CLAIM, "malformed")

    signature = signature_of(item)
    message = json_message(b"moq-jwp:claim\x01", item)
    check_signature(signature, message, REASONS, policy.require_hybrid)
    policy.confirm(signature.signer, times.exact_time(item["issued_at"]))
    if policy.follow_chains:
        link = blake3(b"moq-jwp:claim-link\x01" + jcs.canonical(item))
        chains.extend(signature.signer.ed25519, optional_bytes(item["parent_receipt_hash"]), link)
    return jcs.canonical(jcs.without(item, *SIGNATURE_MEMBERS))


def verify_claims(items: Items, policy: Policy) -> Iterator[Outcome]:
    chains = ClaimChains()
    for place, text in items:
        yield judge(place, lambda: check_claim(text, chains, policy))
