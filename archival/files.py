"""Signatures of files: as a record in the domain `file`, or as the bare composite value."""

from hashlib import sha512
from typing import BinaryIO

from . import composite, ed25519, jcs, mldsa
from .keys import PublicKey
from .policy import Policy
from .records import FILE_DOMAIN, check_record
from .verdicts import Unusable, require

# What every other family's message begins with. Their signatures have no context.
RESERVED_PREFIXES = (b"wai:", b"moq-jwp:")
RESERVED_CONTEXT = b"ZKFMI:SIGNATURE:"
BLOCK_SIZE = 2**20


def measure(file: BinaryIO) -> tuple[bytes, int, bytes]:
    """The file's first few bytes, its size and its SHA-512."""
    start = file.read(max(map(len, RESERVED_PREFIXES)))
    size, digest = len(start), sha512(start)
    for block in iter(lambda: file.read(BLOCK_SIZE), b""):
        size += len(block)
        digest.update(block)
    return start, size, digest.digest()


def check_file(file: BinaryIO, signature: bytes, policy: Policy) -> bytes:
    """Returns what the signature states."""
    statement = check_record(signature, FILE_DOMAIN, policy)
    _, size, digest = measure(file)
    require(size == int(statement["size"].text) and digest.hex() == statement["sha512"],
            "content_mismatch", "the file is not the one that was signed")
    return jcs.canonical(statement)


def check_raw(file: BinaryIO, signature: bytes, context: bytes, policy: Policy) -> None:
    """A raw signature does not name its signer, so each trusted hybrid key is tried."""
    if policy.trust is None:
        raise Unusable("a raw signature does not name its signer, so a trusted key is needed")
    if len(context) > composite.MAX_CONTEXT_SIZE:
        raise Unusable(f"a context has at most {composite.MAX_CONTEXT_SIZE} bytes")
    policy.trust.require_head()
    keys = [entry.key for entry in policy.trust.entries if entry.key.hybrid]
    if not keys:
        raise Unusable("a raw signature needs a hybrid key")

    require(len(signature) == composite.SIGNATURE_SIZE,
            "malformed", f"a raw signature has {composite.SIGNATURE_SIZE} bytes")
    start, _, digest = measure(file)
    require(context or not start.startswith(RESERVED_PREFIXES),
            "reserved_prefix", "without a context, this file's signature would be a record's")
    require(not context.startswith(RESERVED_CONTEXT),
            "reserved_prefix", "under this context, the signature would be an instruction's")
    message = composite.representative(digest, context)
    ml_dsa_half, ed25519_half = composite.split(signature)
    keys = [key for key in keys if ed25519_holds(key, message, ed25519_half)]
    require(keys, "bad_signature", "the Ed25519 signature matches under no trusted key")
    keys = [key for key in keys if mldsa.verify(key.ml_dsa, message, ml_dsa_half, composite.LABEL)]
    require(keys, "pq_signature_invalid", "the ML-DSA signature does not match")
    policy.confirm(keys[0], None)


def ed25519_holds(key: PublicKey, message: bytes, signature: bytes) -> bool:
    point = ed25519.decode_key(key.ed25519)
    return point is not None and ed25519.verify(point, message, signature)
