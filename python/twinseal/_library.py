"""twinseal.h, declared for ctypes."""

from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any

NAME = "libtwinseal.so.0"
VARIABLE = "TWINSEAL_LIBRARY"

VERDICT_ACCEPTED, VERDICT_REFUSED, VERDICT_UNCONFIRMED = 1, 2, 3
KEY_HYBRID, KEY_CLASSICAL = 1, 2
ENCODING_PEM, ENCODING_DER = 0, 1
BACKEND_STANDARD = 0
SIGNING_HEDGED, SIGNING_DETERMINISTIC = 0, 1
ANCHOR_REQUIRES_HYBRID = 1


class Status(ctypes.Structure):
    _fields_ = [("verdict", c_uint32), ("reason", c_uint32), ("message", c_char * 504)]


class Bytes(ctypes.Structure):
    """Bytes for the library. ctypes keeps them alive for as long as this, or any copy of it."""

    _fields_ = [("data", c_char_p), ("size", c_size_t)]


class LentBytes(ctypes.Structure):
    """Bytes from the library."""

    _fields_ = [("data", c_void_p), ("size", c_size_t)]


class VerifierOptions(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("backend", c_uint32),
                ("cache_bytes", POINTER(c_size_t))]


class RecordOptions(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("domain", c_char_p), ("signing", c_uint32),
                ("max_size", c_size_t)]


class Policy(ctypes.Structure):
    _fields_ = [("struct_size", c_size_t), ("domain", c_char_p), ("require_hybrid", c_uint32),
                ("max_size", c_size_t), ("verifier", c_void_p), ("at", POINTER(c_int64))]


class RawItem(ctypes.Structure):
    _fields_ = [("key", c_void_p), ("message", Bytes), ("signature", Bytes), ("context", Bytes)]


def _load() -> ctypes.CDLL:
    path = os.environ.get(VARIABLE) or NAME
    try:
        return ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"twinseal cannot load its library: {error}. Install {NAME}, or set "
                          f"{VARIABLE} to its path.") from None


_library = _load()


def _declare(name: str, result: Any, *parameters: Any) -> Any:
    try:
        function = _library["twinseal_" + name]
    except AttributeError as error:
        raise ImportError(f"this is not twinseal's library, or is too old: {error}") from None
    function.restype = result
    function.argtypes = parameters
    return function


_HANDLE = c_void_p
_OUT = POINTER(_HANDLE)
_STATUS = POINTER(Status)


def _maker(name: str, *parameters: Any) -> Any:
    return _declare(name, c_bool, *parameters, _OUT, _STATUS)


version = _declare("version", c_char_p)
reason_name = _declare("reason_name", c_char_p, c_uint32)

buffer_bytes = _declare("buffer_bytes", LentBytes, _HANDLE)
buffer_save = _declare("buffer_save", c_bool, _HANDLE, c_char_p, _STATUS)
buffer_free = _declare("buffer_free", None, _HANDLE)

public_key_parse = _maker("public_key_parse", Bytes)
public_key_load = _maker("public_key_load", c_char_p)
public_key_from_halves = _maker("public_key_from_halves", Bytes, Bytes)
public_key_copy = _maker("public_key_copy", _HANDLE)
public_key_kind = _declare("public_key_kind", c_uint32, _HANDLE)
public_key_ed25519 = _declare("public_key_ed25519", LentBytes, _HANDLE)
public_key_ml_dsa = _declare("public_key_ml_dsa", LentBytes, _HANDLE)
public_key_encode = _maker("public_key_encode", _HANDLE, c_uint32)
public_key_fingerprint = _maker("public_key_fingerprint", _HANDLE)
public_key_free = _declare("public_key_free", None, _HANDLE)

secret_key_generate = _maker("secret_key_generate", c_uint32, c_uint32)
secret_key_parse = _maker("secret_key_parse", Bytes, Bytes, c_uint32)
secret_key_load = _maker("secret_key_load", c_char_p, Bytes, c_uint32)
secret_key_public = _declare("secret_key_public", _HANDLE, _HANDLE)
secret_key_encode = _maker("secret_key_encode", _HANDLE, c_uint32)
secret_key_encrypt = _maker("secret_key_encrypt", _HANDLE, Bytes, c_uint32)
secret_key_free = _declare("secret_key_free", None, _HANDLE)

verifier_create = _maker("verifier_create", POINTER(VerifierOptions))
verifier_prepare = _declare("verifier_prepare", c_bool, _HANDLE, _HANDLE, _STATUS)
verifier_cached_bytes = _declare("verifier_cached_bytes", c_size_t, _HANDLE)
verifier_free = _declare("verifier_free", None, _HANDLE)

trust_keys = _maker("trust_keys", POINTER(_HANDLE), c_size_t)
trust_any_signer = _maker("trust_any_signer")
trust_key_log = _maker("trust_key_log", Bytes, c_char_p, c_uint32)
trust_free = _declare("trust_free", None, _HANDLE)

sign_record = _maker("sign_record", _HANDLE, Bytes, POINTER(RecordOptions))
verify_record_batch = _maker("verify_record_batch", _HANDLE, POINTER(Bytes), c_size_t,
                             POINTER(Policy))
record_content = _declare("record_content", LentBytes, _HANDLE)
record_signer = _declare("record_signer", _HANDLE, _HANDLE)
record_free = _declare("record_free", None, _HANDLE)

sign_raw = _maker("sign_raw", _HANDLE, Bytes, Bytes, c_uint32)
verify_raw_batch = _declare("verify_raw_batch", c_bool, _HANDLE, POINTER(RawItem), c_size_t,
                            _STATUS)


def library_version() -> str:
    """The release of the library that was loaded, as "major.minor.patch"."""
    return bytes(version()).decode()
