"""The corpus's keys. Each comes from its name, so anyone can sign with it."""

import base64
import textwrap
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256, sha512
from typing import Callable, Optional

from archival.ed25519 import BASE, L, encode, multiply

from .mldsa_signer import ML_DSA_65, ParameterSet, SigningKey

SUITE = "id-MLDSA65-Ed25519-SHA512"


@dataclass(frozen=True)
class Half:
    """One algorithm's key. `sign` may be dishonest."""

    public: bytes
    sign: Callable[[bytes], bytes]


def seed(algorithm: str, name: str) -> bytes:
    return sha256(f"twinseal conformance, {algorithm}, {name}".encode()).digest()


def scalar_from(*parts: bytes) -> int:
    return int.from_bytes(sha512(b"".join(parts)).digest(), "little") % L


def ed25519_from_seed(secret: bytes) -> Half:
    """RFC 8032, §5.1.5 and §5.1.6."""
    digest = sha512(secret).digest()
    a = int.from_bytes(digest[:32], "little") & (2**254 - 8) | 2**254
    public = encode(multiply(a, BASE))

    @lru_cache(maxsize=None)
    def sign(message: bytes) -> bytes:
        nonce = scalar_from(digest[32:], message)
        r = encode(multiply(nonce, BASE))
        return r + ((nonce + scalar_from(r, public, message) * a) % L).to_bytes(32, "little")

    return Half(public, sign)


def ed25519(name: str) -> Half:
    return ed25519_from_seed(seed("Ed25519", name))


def label_of(suite: str) -> bytes:
    return b"COMPSIG-" + suite.removeprefix("id-").encode()


def ml_dsa(name: str, parameters: ParameterSet = ML_DSA_65,
           context: bytes = label_of(SUITE)) -> Half:
    key = SigningKey(seed("ML-DSA", name), parameters)
    return Half(key.public, lru_cache(maxsize=None)(lambda message: key.sign(message, context)))


def der(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    length = bytes([len(body)]) if len(body) < 128 else b"\x82" + len(body).to_bytes(2, "big")
    return bytes([tag]) + length + body


def spki(oid: bytes, key: bytes, parameters: bytes = b"") -> bytes:
    return der(0x30, der(0x30, der(0x06, oid), parameters), der(0x03, b"\0", key))


def pem(contents: bytes, label: str = "PUBLIC KEY") -> bytes:
    body = "\n".join(textwrap.wrap(base64.b64encode(contents).decode(), 64))
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()


ED25519_OID = bytes([43, 101, 112])
COMPOSITE_OID = bytes([43, 6, 1, 5, 5, 7, 6, 48])


@dataclass(frozen=True)
class Key:
    ed: Half
    pq: Optional[Half] = None
    suite: str = SUITE

    @property
    def classical(self) -> "Key":
        """The Ed25519 half, used alone."""
        return Key(self.ed)

    @property
    def der(self) -> bytes:
        if self.pq is None:
            return spki(ED25519_OID, self.ed.public)
        return spki(COMPOSITE_OID, self.pq.public + self.ed.public)

    @property
    def pem(self) -> bytes:
        return pem(self.der)

    def sign(self, message: bytes, context: bytes = b"") -> tuple[bytes, bytes]:
        """The Ed25519 half, and the ML-DSA half or no bytes (WAI §4.1)."""
        if self.pq is None:
            return self.ed.sign(message), b""
        representative = (b"CompositeAlgorithmSignatures2025" + label_of(self.suite)
                          + bytes([len(context)]) + context + sha512(message).digest())
        return self.ed.sign(representative), self.pq.sign(representative)


def hybrid(name: str) -> Key:
    return Key(ed25519(name), ml_dsa(name))


def classical(name: str) -> Key:
    return Key(ed25519(name))


ALICE, BOB = hybrid("alice"), hybrid("bob")
CAROL, DAVE = classical("carol"), classical("dave")
