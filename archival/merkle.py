"""The tree whose root a group signs, and an object's proof of being in it."""

from typing import Sequence

from .blake3 import blake3


def content_hash(content: bytes) -> bytes:
    return blake3(b"moq-jwp:object\x01" + content)


def height(leaf_count: int) -> int:
    """⌈log2 leaf_count⌉. A level's odd last hash pairs with itself, so all proofs are as long."""
    return (leaf_count - 1).bit_length()


def root_from_proof(content: bytes, index: int, siblings: Sequence[bytes]) -> bytes:
    """`content` is a content hash, and the siblings start at its level."""
    node = blake3(b"moq-jwp:merkle-leaf\x01" + content)
    for level, sibling in enumerate(siblings):
        pair = sibling + node if index >> level & 1 else node + sibling
        node = blake3(b"moq-jwp:merkle-node\x01" + pair)
    return node
