"""A stream of receipts, in either form: groups, each followed by any of its objects."""

from io import BytesIO
from itertools import chain
from typing import BinaryIO, Iterable, Iterator

from . import binary, jcs, merkle
from .chains import GroupChains
from .content import Content
from .groups import check_group
from .jcs import Object
from .lines import items_of
from .policy import Policy
from .shapes import Shape, is_hash, is_object, is_string, is_u64, list_of, require_exactly
from .verdicts import ACCEPTED, REFUSED, Outcome, Rejection, judge, require

OBJECT: Shape = {
    "kind": lambda kind: kind == "object",
    "track_alias": is_u64,
    "group_id": is_u64,
    "object_id": is_u64,
    "content_hash": is_hash,
    "joules_micro": is_u64,
    "origin": is_string,
    "merkle_proof": is_object,
}
PROOF: Shape = {"siblings": list_of(is_hash), "direction_bits": is_u64, "leaf_index": is_u64}


class Receipts:
    """Checks items in order. Each object belongs to the last group before it."""

    def __init__(self, policy: Policy, content: Content) -> None:
        self.policy = policy
        self.content = content
        self.chains = GroupChains()
        self.group: Object = {}
        self.group_verdict = REFUSED

    def check_line(self, line: bytes) -> None:
        # These lines are not signed as JSON, so their numbers stay as they are spelt.
        self.check(jcs.parse_object(line, "malformed", self.policy.max_size, jcs.number_as_spelt))

    def check(self, item: Object) -> None:
        if item.get("kind") == "group":
            self.check_group(item)
        else:
            self.check_object(item)

    def check_group(self, group: Object) -> None:
        try:
            check_group(group, self.chains, self.policy)
        except Rejection as rejection:
            self.group_verdict = rejection.verdict
            raise
        self.group, self.group_verdict = group, ACCEPTED

    def check_object(self, item: Object) -> None:
        require_exactly(item, OBJECT, "malformed")
        require_exactly(item["merkle_proof"], PROOF, "malformed")
        # Asked now, so that an object which fails a later check still takes its turn.
        content_agrees = self.content.allows(bytes.fromhex(item["content_hash"]), item["origin"])
        require(self.group_verdict == ACCEPTED,
                "group_not_accepted", "no accepted group comes before it", self.group_verdict)
        require(item["track_alias"] == self.group["track_alias"]
                and item["group_id"] == self.group["group_id"],
                "group_mismatch", "it names another group than the one before it")
        check_proof(item, self.group)
        require(content_agrees, "content_mismatch", "its content is not what was signed")

    def of_lines(self, lines: Iterable[bytes]) -> Iterator[Outcome]:
        for place, line in items_of(lines):
            yield judge(place, lambda: self.check_line(line))

    def of_binary(self, items: Iterable[Object]) -> Iterator[Outcome]:
        place = 0
        try:
            for place, item in enumerate(items, 1):
                yield judge(place, lambda: self.check(item))
        except Rejection as fault:
            yield Outcome(place + 1, REFUSED, fault.reason, fault.message)


def check_proof(item: Object, group: Object) -> None:
    proof = item["merkle_proof"]
    index, leaf_count = int(item["object_id"].text), int(group["leaf_count"].text)
    siblings = [bytes.fromhex(sibling) for sibling in proof["siblings"]]
    require(proof["leaf_index"] == item["object_id"] == proof["direction_bits"]
            and index < leaf_count and len(siblings) == merkle.height(leaf_count),
            "merkle_proof_invalid", "its proof is not one for its place in the group")
    root = merkle.root_from_proof(bytes.fromhex(item["content_hash"]), index, siblings)
    require(root.hex() == group["root_hash"],
            "merkle_proof_invalid", "its proof does not lead to the group's root")


def verify_receipts(stream: BinaryIO, policy: Policy, content: Content) -> Iterator[Outcome]:
    receipts = Receipts(policy, content)
    start = stream.read(len(binary.MAGIC))
    if start == binary.MAGIC:
        yield from receipts.of_binary(binary.read_items(start, stream, policy.max_size))
    else:
        yield from receipts.of_lines(chain(BytesIO(start + stream.readline()), stream))
    yield from content.left_over()
