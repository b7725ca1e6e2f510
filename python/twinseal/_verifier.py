"""Prepared keys."""

from __future__ import annotations

import ctypes

from . import _library as c
from ._calls import Wrapper, call, handle_of, make, size_in
from ._keys import PublicKey


class Verifier(Wrapper):
    """A cache of prepared keys, which check faster. It never remembers a verdict.

    A call that is given no verifier uses the process's own, which keeps up to 256 MiB.
    """

    __slots__ = ()

    def __init__(self, *, cache_bytes: int = 256 << 20) -> None:
        size = ctypes.pointer(ctypes.c_size_t(size_in(cache_bytes, "cache_bytes", 0)))
        options = c.VerifierOptions(struct_size=ctypes.sizeof(c.VerifierOptions), cache_bytes=size)
        self._handle = make(c.verifier_create, c.verifier_free, options)

    def prepare(self, key: PublicKey) -> None:
        """Prepares `key` fully now, instead of step by step as it is used. It grants no trust."""
        call(c.verifier_prepare, self._handle, handle_of(key, PublicKey, "key"))

    @property
    def cached_bytes(self) -> int:
        return int(c.verifier_cached_bytes(self._handle))


def verifier_in(verifier: Verifier | None) -> ctypes.c_void_p | None:
    """Valid for as long as the caller holds `verifier`."""
    return None if verifier is None else handle_of(verifier, Verifier, "verifier").pointer
