"""What the halves of id-MLDSA65-Ed25519-SHA512 sign (draft-ietf-lamps-pq-composite-sigs-19)."""

from . import ed25519, mldsa

SUITE = "id-MLDSA65-Ed25519-SHA512"
PREFIX = b"CompositeAlgorithmSignatures2025"
LABEL = b"COMPSIG-MLDSA65-Ed25519-SHA512"
SIGNATURE_SIZE = mldsa.SIGNATURE_SIZE + ed25519.SIGNATURE_SIZE
MAX_CONTEXT_SIZE = 255


def representative(sha512_of_message: bytes, context: bytes = b"") -> bytes:
    """M′, which both halves sign. ML-DSA also takes the label as its own context."""
    return PREFIX + LABEL + bytes([len(context)]) + context + sha512_of_message


def split(signature: bytes) -> tuple[bytes, bytes]:
    """The ML-DSA half of a composite signature value, and the Ed25519 half."""
    return signature[:mldsa.SIGNATURE_SIZE], signature[mldsa.SIGNATURE_SIZE:]
