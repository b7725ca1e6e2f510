"""Hybrid Ed25519 and ML-DSA-65 signatures for JSON records and bytes.

A verification returns only if it accepts, and raises otherwise. Every object is immutable, threads
may share it, and calls into the library release the GIL.
"""

from ._errors import BatchRejected, Error, Refused, Rejected, Unconfirmed
from ._keys import PublicKey, SecretKey
from ._library import library_version
from ._raw import RawItem, sign_raw, verify_raw, verify_raw_batch
from ._records import Policy, Trust, Verified, sign, verify, verify_batch
from ._verifier import Verifier

__all__ = [
    "BatchRejected",
    "Error",
    "Policy",
    "PublicKey",
    "RawItem",
    "Refused",
    "Rejected",
    "SecretKey",
    "Trust",
    "Unconfirmed",
    "Verified",
    "Verifier",
    "library_version",
    "sign",
    "sign_raw",
    "verify",
    "verify_batch",
    "verify_raw",
    "verify_raw_batch",
]
