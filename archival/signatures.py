"""The signature members and steps that every family shares."""

from dataclasses import dataclass
from hashlib import sha512

from . import composite, ed25519, jcs, mldsa
from .jcs import Object
from .keys import PublicKey
from .shapes import Shape, hex_of, require_present, require_types
from .verdicts import Rejection, require

SIGNATURE_MEMBERS = ("signer_pubkey", "sig", "pq_suite", "pq_key", "pq_sig")

is_ed25519_key = hex_of(ed25519.KEY_SIZE)
is_ed25519_signature = hex_of(ed25519.SIGNATURE_SIZE)
is_ml_dsa_key = hex_of(mldsa.KEY_SIZE)
is_ml_dsa_signature = hex_of(mldsa.SIGNATURE_SIZE)

POST_QUANTUM_HALF: Shape = {"pq_key": is_ml_dsa_key, "pq_sig": is_ml_dsa_signature}


@dataclass(frozen=True)
class Reasons:
    """What a family calls each way in which a signature fails."""

    bad_key: str
    bad_signature: str
    bad_pq_signature: str = "pq_signature_invalid"


@dataclass(frozen=True)
class Signature:
    signer: PublicKey
    ed25519: bytes
    ml_dsa: bytes  # Empty if the signer is classical.


def check_hybrid_members(item: Object, half: Shape) -> None:
    """WAI §3.1: `pq_suite` and the members of `half` are all absent, or all present and sound."""
    if item.keys().isdisjoint(["pq_suite", *half]):
        return
    require_present(item, half, "pq_malformed")
    require(isinstance(item.get("pq_suite"), str), "pq_malformed", "pq_suite is not a string")
    require(item["pq_suite"] == composite.SUITE, "pq_suite_unknown", "the suite is not known")
    require_types(item, half, "pq_malformed")


def signature_of(item: Object, key: str = "signer_pubkey", pq_key: str = "pq_key") -> Signature:
    """The signature of an item whose members have been checked."""
    signer = PublicKey(bytes.fromhex(item[key]), bytes.fromhex(item.get(pq_key, "")))
    return Signature(signer, bytes.fromhex(item["sig"]), bytes.fromhex(item.get("pq_sig", "")))


def json_message(domain: bytes, item: Object) -> bytes:
    """WAI §3.2: M, for the families that are signed as JSON."""
    return domain + jcs.canonical(jcs.without(item, "sig", "pq_sig"))


def check_signature(signature: Signature, message: bytes, reasons: Reasons,
                    require_hybrid: bool) -> None:
    """WAI §4.2."""
    signer = signature.signer
    point = ed25519.decode_key(signer.ed25519)
    if point is None:
        raise Rejection(reasons.bad_key, "the Ed25519 key is no canonical point of large order")
    require(signer.hybrid or not require_hybrid, "hybrid_required", "Ed25519 alone signed it")
    if signer.hybrid:
        message = composite.representative(sha512(message).digest())
    require(ed25519.verify(point, message, signature.ed25519),
            reasons.bad_signature, "the Ed25519 signature does not match")
    if signer.hybrid:
        require(mldsa.verify(signer.ml_dsa, message, signature.ml_dsa, composite.LABEL),
                reasons.bad_pq_signature, "the ML-DSA signature does not match")
