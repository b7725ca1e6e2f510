"""The binary form of receipts, read into the members of the JSON form for the same checks."""

from typing import BinaryIO, Iterator

from . import ed25519, mldsa
from .groups import DOMAIN
from .jcs import Number, Object
from .verdicts import Rejection, require

MAGIC = b"WJR1"


class Reader:
    """Reads one item, which may have `room` bytes."""

    def __init__(self, stream: BinaryIO, room: int) -> None:
        self.stream = stream
        self.room = room

    def take(self, size: int) -> bytes:
        self.room -= size
        require(self.room >= 0, "malformed", "an item is longer than the size limit")
        data = self.stream.read(size)
        require(len(data) == size, "malformed", "the input is cut short")
        return data

    def integer(self, size: int) -> int:
        return int.from_bytes(self.take(size), "big")

    def u64(self) -> Number:
        return Number(str(self.integer(8)))

    def hex(self, size: int) -> str:
        return self.take(size).hex()

    def string(self) -> str:
        try:
            return self.take(self.integer(4)).decode("utf-8")
        except UnicodeDecodeError as error:
            raise Rejection("malformed", "a string is not UTF-8") from error


def read_items(magic: bytes, stream: BinaryIO, max_size: int) -> Iterator[Object]:
    """Gives each whole item. A fault ends the input, since nothing says where the next starts."""
    while magic:
        require(magic == MAGIC, "malformed", "a group does not start with WJR1")
        reader = Reader(stream, max_size - len(MAGIC))
        object_count = reader.integer(4)
        group = read_group(reader)
        yield group
        for _ in range(object_count):
            yield read_object(Reader(stream, max_size), group)
        magic = stream.read(len(MAGIC))


def read_group(reader: Reader) -> Object:
    require(reader.take(len(DOMAIN)) == DOMAIN, "malformed", "this is not a group's payload")
    version = reader.integer(1)
    require(version in (2, 3), "malformed", "the binary form holds versions 2 and 3 only")
    group: Object = {
        "kind": "group",
        "sign_version": Number(str(version)),
        "track_alias": reader.u64(),
        "group_id": reader.u64(),
        "root_hash": reader.hex(32),
        "leaf_count": reader.u64(),
        "joules_total": reader.u64(),
        "group_start": reader.string(),
        "group_end": reader.string(),
        "signer_pubkey": reader.hex(ed25519.KEY_SIZE),
        "signer_id": reader.string(),
        "class": reader.string(),
        "coverage": reader.string(),
    }
    has_parent = reader.integer(1)
    require(has_parent in (0, 1), "malformed", "the parent's flag is neither 0 nor 1")
    group["parent_receipt_hash"] = reader.hex(32) if has_parent else None
    if version == 3:
        group["pq_key"] = reader.hex(mldsa.KEY_SIZE)
    group["sig"] = reader.hex(ed25519.SIGNATURE_SIZE)
    if version == 3:
        group["pq_sig"] = reader.hex(mldsa.SIGNATURE_SIZE)
    return group


def read_object(reader: Reader, group: Object) -> Object:
    object_id = reader.u64()
    return {
        "kind": "object",
        "track_alias": group["track_alias"],
        "group_id": group["group_id"],
        "object_id": object_id,
        "content_hash": reader.hex(32),
        "joules_micro": reader.u64(),
        "origin": reader.string(),
        "merkle_proof": {
            "siblings": [reader.hex(32) for _ in range(reader.integer(1))],
            "direction_bits": object_id,
            "leaf_index": object_id,
        },
    }
