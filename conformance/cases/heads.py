"""The walk from a pin to a key log's head. A record by each key shows which head was reached."""

from functools import partial
from typing import Any, Sequence, Union

from ..corpus import ACCEPTED, Case, Cases, of_lines, refused, unconfirmed
from ..items import (MARCH, SOME_HASH, Item, changed, commitment, entry, first_revision, flipped,
                     line, pinned, record, revision)
from ..signers import ALICE, CAROL, DAVE, classical
from .revisions import HYBRID_ROOT, NEXT_ROOT, ROOT, THIRD_ROOT

THIEF = classical("thief")
UNKNOWN = unconfirmed("unknown_key")

# The verdicts of records by Carol, Dave and the thief.
ONLY_CAROL = [ACCEPTED, UNKNOWN, UNKNOWN]
WITH_DAVE = [ACCEPTED, ACCEPTED, UNKNOWN]
WITH_THIEF = [ACCEPTED, UNKNOWN, ACCEPTED]
FORKED = [unconfirmed("key_log_forked")] * 3
NO_ANCHOR = [unconfirmed("anchor_not_found")] * 3

ADD_DAVE, ADD_THIEF = [entry(CAROL), entry(DAVE)], [entry(CAROL), entry(THIEF)]
FIRST = first_revision(ROOT, NEXT_ROOT, keys=[entry(CAROL)])
rotate = partial(revision, NEXT_ROOT, next_root=commitment(THIRD_ROOT))


def walk(name: str, log: Sequence[Union[Item, bytes]], verdicts: Sequence[str], pin: Item = FIRST,
         **options: Any) -> Case:
    items = [record(key) for key in (CAROL, DAVE, THIEF)]
    return of_lines(f"head/{name}", "record", zip(items, verdicts), **pinned(log, pin), **options)


def cases() -> Cases:
    yield from lines_of_descent()
    yield from theft()
    yield from hybrid_anchors()


def lines_of_descent() -> Cases:
    idle = revision(ROOT, FIRST)
    last = revision(ROOT, idle, keys=ADD_DAVE)
    yield walk("the-pin-itself", [FIRST], ONLY_CAROL)
    yield walk("end-of-the-line", [FIRST, idle, last], WITH_DAVE)
    yield walk("order-and-repeats", [last, idle, b"", last, FIRST, idle, FIRST], WITH_DAVE)
    yield walk("repeat-spelt-otherwise", [FIRST, idle, line(idle).replace(b",", b", "), last],
               WITH_DAVE)
    yield walk("pin-needs-no-ancestors", [idle, last], WITH_DAVE, pin=idle)
    yield walk("gap", [FIRST, last], ONLY_CAROL)
    yield walk("pin-absent", [idle, last], NO_ANCHOR)
    yield walk("pin-forged", [flipped(FIRST, "sig")], NO_ANCHOR, pin=flipped(FIRST, "sig"))
    malformed = first_revision(ROOT, ROOT, keys=[entry(CAROL)])
    yield walk("pin-malformed", [malformed], NO_ANCHOR, pin=malformed)

    bad = partial(revision, ROOT, FIRST, keys=ADD_THIEF)
    for rule, child in enumerate([bad(note=1), bad(origin="x"), flipped(bad(), "sig"), bad(seq=2),
                                  bad(next_root=SOME_HASH), bad(keys=ADD_THIEF[::-1])], 1):
        yield walk(f"breaks-rule-{rule}", [FIRST, child, revision(ROOT, child), idle, last],
                   WITH_DAVE)
    yield walk("lines-that-are-not-json", [b"{", FIRST, b"7", idle, last, b'{"kind":'], WITH_DAVE)


def theft() -> Cases:
    honest, stolen = revision(ROOT, FIRST, keys=ADD_DAVE), revision(ROOT, FIRST, keys=ADD_THIEF)
    yield walk("branch", [FIRST, honest, stolen], FORKED)
    yield walk("longer-branch-is-no-head", [FIRST, honest, stolen, revision(ROOT, stolen)], FORKED)
    yield walk("branch-before-the-pin", [FIRST, honest, stolen], WITH_DAVE, pin=honest)
    yield walk("stolen-root-before-a-rotation", [FIRST, stolen], WITH_THIEF)

    rotated = rotate(FIRST, keys=ADD_DAVE)
    yield walk("rotation-outranks-a-stolen-root", [FIRST, stolen, revision(ROOT, stolen), rotated],
               WITH_DAVE)
    yield walk("rotation-settles-a-branch", [FIRST, stolen, honest, rotate(honest)], WITH_DAVE)
    yield walk("rotation-repeated", [FIRST, rotated, rotated], WITH_DAVE)
    yield walk("old-root-after-a-rotation",
               [FIRST, rotated, revision(ROOT, rotated, keys=[*ADD_DAVE, entry(THIEF)])], WITH_DAVE)
    yield walk("rotation-forged", [FIRST, honest, flipped(rotate(FIRST, keys=ADD_THIEF), "sig")],
               WITH_DAVE)
    quiet = rotate(FIRST)
    again = revision(THIRD_ROOT, quiet, next_root=SOME_HASH)
    after = [FIRST, quiet, revision(NEXT_ROOT, quiet, keys=ADD_THIEF), again,
             revision(THIRD_ROOT, again, keys=ADD_DAVE)]
    yield walk("two-rotations-in-a-row", after, WITH_DAVE)
    yield walk("branch-after-a-rotation", [*after[:3], revision(NEXT_ROOT, quiet)], FORKED)

    # Whoever steals the second root can sign a rival to the rotation that installed it.
    rival = rotate(FIRST, keys=ADD_THIEF)
    yield walk("rival-rotations", [*after, rival], FORKED)
    yield walk("rival-rotations-at-two-depths", [FIRST, honest, rotate(honest), rival], FORKED)
    yield walk("rival-rotation-before-the-pin", [*after, rival], WITH_DAVE, pin=quiet)

    revoked = revision(ROOT, FIRST, keys=[entry(CAROL, revoked=True)], issued_at=MARCH)
    yield walk("revocation", [FIRST, revoked], [refused("key_revoked"), UNKNOWN, UNKNOWN])
    yield of_lines("order/signature-before-the-head", "record",
                   [(changed(record(CAROL), entry=""), refused("bad_signature"))],
                   **pinned([honest], FIRST))


def hybrid_anchors() -> Cases:
    """The pinned revision may be classical, and its hybrid successor comes by a rotation."""
    first = first_revision(ROOT, HYBRID_ROOT)
    migrated = revision(HYBRID_ROOT, first, next_root=commitment(NEXT_ROOT), keys=[entry(ALICE)])
    back = rotate(migrated, keys=[entry(ALICE, revoked=True)])
    log = pinned([first, migrated, back], first)
    yield of_lines("head/hybrid-anchor-ignores-a-classical-rotation", "record",
                   [(record(ALICE), ACCEPTED)], anchor_requires_hybrid=True, **log)
    yield of_lines("head/plain-anchor-follows-it", "record",
                   [(record(ALICE), refused("key_revoked"))], **log)
    branches = [revision(ROOT, FIRST, keys=keys) for keys in (ADD_DAVE, ADD_THIEF)]
    yield walk("classical-branches-do-not-fork-a-hybrid-anchor", [FIRST, *branches],
               [unconfirmed("hybrid_required"), UNKNOWN, UNKNOWN], anchor_requires_hybrid=True)
