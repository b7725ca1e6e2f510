"""Confirmation: whether a key that has signed an item was entitled to."""

import math
from dataclasses import dataclass
from typing import Optional, Sequence

from .keys import PublicKey
from .verdicts import UNCONFIRMED, Rejection, require


@dataclass(frozen=True)
class Entry:
    """A key as a key log lists it. One that is trusted directly has the defaults."""

    key: PublicKey
    not_before: float = -math.inf
    not_after: float = math.inf
    revoked: bool = False


@dataclass(frozen=True)
class Trust:
    entries: Sequence[Entry] = ()
    anchor_requires_hybrid: bool = False
    doubt: Optional[Rejection] = None  # Why a key log has no head, and so confirms nothing.

    def require_head(self) -> None:
        if self.doubt is not None:
            raise Rejection(self.doubt.reason, self.doubt.message, UNCONFIRMED)

    def confirm(self, signer: PublicKey, time: int) -> None:
        self.require_head()
        listed = {entry.key: entry for entry in self.entries if entry.key.ed25519 == signer.ed25519}
        require(listed, "unknown_key", "the signer's key is not a trusted one", UNCONFIRMED)

        # WAI §6.1, step 4a.
        require(signer.hybrid or not any(key.hybrid for key in listed),
                "hybrid_downgrade", "the key is trusted as a hybrid, and Ed25519 alone signed")
        require(signer in listed, "pq_key_mismatch", "the ML-DSA key is not the trusted one")
        require(signer.hybrid or not self.anchor_requires_hybrid,
                "hybrid_required", "the anchor requires hybrid signatures", UNCONFIRMED)

        # A revocation holds whatever the item's time, since a thief can backdate.
        entry = listed[signer]
        require(not entry.revoked, "key_revoked", "the key has been revoked")
        require(entry.not_before <= time, "key_not_yet_valid", "the key was not valid yet")
        require(time < entry.not_after, "key_expired", "the key was no longer valid")
