"""Pairs object receipts with the bytes that they stand for, where the user has those."""

from typing import Iterable, Iterator, Mapping, Protocol

from .jcs import BYTE_ORDER_MARK, WHITE_SPACE
from .merkle import content_hash
from .verdicts import REFUSED, UNCONFIRMED, Outcome


class Content(Protocol):
    def allows(self, stated_hash: bytes, origin: str) -> bool:
        """Called for each object in turn. False if the content contradicts it."""

    def left_over(self) -> Iterator[Outcome]:
        """The content that no object stood for."""


class Files:
    """Any of the objects. Each file must be one: if its path is an object's origin, that one."""

    def __init__(self, hashes: Mapping[str, bytes]) -> None:
        self.hashes = hashes
        self.unnamed_paths = set(hashes)
        self.unmatched_hashes = set(hashes.values())

    def allows(self, stated_hash: bytes, origin: str) -> bool:
        self.unnamed_paths.discard(origin)
        if self.hashes.get(origin, stated_hash) != stated_hash:
            return False
        self.unmatched_hashes.discard(stated_hash)
        return True

    def left_over(self) -> Iterator[Outcome]:
        for path in sorted(self.unnamed_paths):
            if self.hashes[path] in self.unmatched_hashes:
                yield Outcome(path, REFUSED, "content_mismatch", "no receipt is for its bytes")


class Log:
    """All of the objects, in their order, one on each line that is not blank."""

    def __init__(self, path: str, lines: Iterable[bytes]) -> None:
        self.path = path
        bare = (line.removesuffix(b"\n").removesuffix(b"\r").removeprefix(BYTE_ORDER_MARK)
                for line in lines)
        self.hashes = (content_hash(line) for line in bare if line.strip(WHITE_SPACE))

    def allows(self, stated_hash: bytes, origin: str) -> bool:
        return next(self.hashes, None) == stated_hash

    def left_over(self) -> Iterator[Outcome]:
        if next(self.hashes, None) is not None:
            yield Outcome(self.path, UNCONFIRMED, "content_mismatch",
                          "no receipt covers its last lines")
