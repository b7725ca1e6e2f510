"""Signing keys and their files."""

from __future__ import annotations

import os
from typing import Any, Optional, Union

from . import _library as c
from ._calls import (BytesLike, Handle, SecretIn, Wrapper, bytes_in, bytes_out, call, make,
                     make_bytes, string_in, wrap)

Path = Union[str, "os.PathLike[str]"]
Passphrase = Optional[Union[str, BytesLike]]


def _path_in(path: Path) -> bytes:
    return string_in(os.fsencode(path), "path")


def _passphrase_in(passphrase: Passphrase) -> c.Bytes | SecretIn:
    if passphrase is None:
        return c.Bytes()
    if isinstance(passphrase, str):
        # Python's own error would quote the passphrase.
        if any("\ud800" <= character <= "\udfff" for character in passphrase):
            raise ValueError("passphrase is not valid Unicode; give it as bytes")
        passphrase = passphrase.encode()
    return SecretIn(passphrase, "passphrase")


def _encoding_in(der: bool) -> int:
    return c.ENCODING_DER if der else c.ENCODING_PEM


class PublicKey(Wrapper):
    """A value: it can be compared, hashed and pickled."""

    __slots__ = ()

    @classmethod
    def parse(cls, contents: BytesLike) -> PublicKey:
        """Reads the contents of a public key file, PEM or DER."""
        return cls._make(c.public_key_parse, bytes_in(contents, "contents"))

    @classmethod
    def load(cls, path: Path) -> PublicKey:
        return cls._make(c.public_key_load, _path_in(path))

    @classmethod
    def from_halves(cls, ed25519: BytesLike, ml_dsa: BytesLike = b"") -> PublicKey:
        """From the raw halves. Without `ml_dsa` the key is classical."""
        return cls._make(c.public_key_from_halves, bytes_in(ed25519, "ed25519"),
                         bytes_in(ml_dsa, "ml_dsa"))

    @classmethod
    def _make(cls, function: Any, *arguments: object) -> PublicKey:
        return wrap(cls, make(function, c.public_key_free, *arguments))

    @property
    def hybrid(self) -> bool:
        """False for a classical key, which is Ed25519 alone."""
        return bool(c.public_key_kind(self._handle) == c.KEY_HYBRID)

    @property
    def ed25519(self) -> bytes:
        return bytes_out(c.public_key_ed25519(self._handle))

    @property
    def ml_dsa(self) -> bytes:
        """Empty for a classical key."""
        return bytes_out(c.public_key_ml_dsa(self._handle))

    @property
    def fingerprint(self) -> str:
        """The prefix "sha256:" and 64 hex digits, which cover both halves."""
        return make_bytes(c.public_key_fingerprint, self._handle).decode()

    def encode(self, *, der: bool = False) -> bytes:
        """The contents of a public key file."""
        return make_bytes(c.public_key_encode, self._handle, _encoding_in(der))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return self.ed25519 == other.ed25519 and self.ml_dsa == other.ml_dsa

    def __hash__(self) -> int:
        return hash(self.ed25519)

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicKey.from_halves, (self.ed25519, self.ml_dsa)

    def __repr__(self) -> str:
        return f"<PublicKey {self.fingerprint}>"


class SecretKey(Wrapper):
    """Kept in the library's memory, and wiped when the last reference to it goes.

    It cannot be pickled.
    """

    __slots__ = ()

    @classmethod
    def generate(cls, *, classical: bool = False) -> SecretKey:
        return cls._make(c.secret_key_generate, c.KEY_CLASSICAL if classical else c.KEY_HYBRID)

    @classmethod
    def parse(cls, contents: BytesLike, passphrase: Passphrase = None) -> SecretKey:
        """Reads the contents of a secret key file, PEM or DER."""
        return cls._make(c.secret_key_parse, SecretIn(contents, "contents"),
                         _passphrase_in(passphrase))

    @classmethod
    def load(cls, path: Path, passphrase: Passphrase = None) -> SecretKey:
        return cls._make(c.secret_key_load, _path_in(path), _passphrase_in(passphrase))

    @classmethod
    def _make(cls, function: Any, *arguments: object) -> SecretKey:
        return wrap(cls, make(function, c.secret_key_free, *arguments, c.BACKEND_STANDARD))

    @property
    def public_key(self) -> PublicKey:
        return PublicKey._make(c.public_key_copy, c.secret_key_public(self._handle))

    def save(self, path: Path, *, passphrase: Passphrase, der: bool = False) -> None:
        """Writes a new file of mode 0600, and never overwrites. None means no encryption."""
        call(c.buffer_save, self._file(passphrase, der), _path_in(path))

    def encode(self, *, passphrase: Passphrase, der: bool = False) -> bytes:
        """What `save` would write. Python cannot wipe the result."""
        file = self._file(passphrase, der)
        return bytes_out(c.buffer_bytes(file))

    def _file(self, passphrase: Passphrase, der: bool) -> Handle:
        if passphrase is None:
            return make(c.secret_key_encode, c.buffer_free, self._handle, _encoding_in(der))
        return make(c.secret_key_encrypt, c.buffer_free, self._handle, _passphrase_in(passphrase),
                    _encoding_in(der))

    def __repr__(self) -> str:
        return f"<SecretKey for {self.public_key.fingerprint}>"
