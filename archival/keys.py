"""Public keys, and their files: a SubjectPublicKeyInfo (RFC 5280), in DER or PEM (RFC 7468)."""

import base64
import binascii
import re
from dataclasses import dataclass

from . import ed25519, mldsa
from .verdicts import Unusable

# DER gives a value one encoding, and both kinds of key have one length. So all that comes before
# the key's own bytes is fixed: two SEQUENCE headers, the algorithm's OID, a BIT STRING's header.
CLASSICAL_HEADER = bytes.fromhex("302a 3005 06032b6570 032100")  # 1.3.101.112
HYBRID_HEADER = bytes.fromhex("308207d1 300a 06082b06010505070630 038207c100")  # 1.3.6.1.5.5.7.6.48
PEM_BLOCK = re.compile(rb"-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----")


@dataclass(frozen=True)
class PublicKey:
    ed25519: bytes
    ml_dsa: bytes = b""  # Empty in a classical key.

    @property
    def hybrid(self) -> bool:
        return self.ml_dsa != b""


def read_key_file(contents: bytes) -> PublicKey:
    blocks = PEM_BLOCK.findall(contents)
    if len(blocks) > 1:
        raise Unusable("the file holds more than one key")
    try:
        der = base64.b64decode(b"".join(blocks[0].split()), validate=True) if blocks else contents
    except binascii.Error as error:
        raise Unusable("the PEM block is not base64") from error
    key = from_der(der)
    if ed25519.decode_key(key.ed25519) is None:
        raise Unusable("the Ed25519 key is not a canonical point, or has small order")
    return key


def from_der(der: bytes) -> PublicKey:
    before, last = der[:-ed25519.KEY_SIZE], der[-ed25519.KEY_SIZE:]
    if before == CLASSICAL_HEADER:
        return PublicKey(last)
    if before[:-mldsa.KEY_SIZE] == HYBRID_HEADER:
        return PublicKey(last, before[-mldsa.KEY_SIZE:])
    raise Unusable("this is no Ed25519 or id-MLDSA65-Ed25519-SHA512 public key")
