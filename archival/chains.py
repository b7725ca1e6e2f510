"""Chains: each claim or group names the link hash of the one that its signer made before it."""

from typing import Optional

from .verdicts import UNCONFIRMED, require


def check_parent(parent: Optional[bytes], head: Optional[bytes]) -> None:
    if head is None:
        require(parent is None, "parent_unknown",
                "its parent was not seen; to check it alone, use --no-chain", UNCONFIRMED)
    else:
        require(parent == head, "chain_broken", "its parent is not the signer's last item")


class ClaimChains:
    """The head of each Ed25519 key's chain. A claim that breaks the chain leaves the head alone."""

    def __init__(self) -> None:
        self.heads: dict[bytes, bytes] = {}

    def extend(self, signer: bytes, parent: Optional[bytes], link: bytes) -> None:
        head = self.heads.get(signer)
        if head is None or parent == head:
            self.heads[signer] = link
        check_parent(parent, head)


class GroupChains:
    """Likewise for groups. Any later group becomes the head, so that a gap is reported once."""

    def __init__(self) -> None:
        self.heads: dict[bytes, tuple[Optional[bytes], int]] = {}

    def extend(self, signer: bytes, parent: Optional[bytes], link: bytes, group_id: int) -> None:
        head, head_id = self.heads.get(signer, (None, -1))
        require(group_id > head_id, "chain_broken", "its group_id is not greater than the last")
        self.heads[signer] = (link, group_id)
        check_parent(parent, head)
