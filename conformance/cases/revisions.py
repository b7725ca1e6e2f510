"""The six rules of a key log's revision, as `keylog verify` applies them."""

from functools import partial
from typing import Any, Sequence

from ..corpus import ACCEPTED, BOM, UNUSABLE, Cases, Step, alike, case, of_lines, refused
from ..items import (ABSENT, JANUARY, JUNE, MARCH, SEPTEMBER, SOME_HASH, Item, Spelt, changed,
                     commitment, entry, first_revision, flipped, line, revision, revision_hash,
                     signed, without)
from ..mistakes import NOT_COUNTS, NOT_STRINGS, NOT_TIMES, mistyped, not_hex
from ..signers import ALICE, BOB, CAROL, DAVE, SUITE, Key, classical, hybrid
from .records import IDENTITY_KEY

ROOT, NEXT_ROOT, THIRD_ROOT = classical("root"), classical("next root"), classical("third root")
HYBRID_ROOT = hybrid("hybrid root")

MALFORMED, PQ_MALFORMED = refused("key_log_malformed"), refused("pq_malformed")
BAD_SIGNATURE, BROKEN = refused("key_log_signature_invalid"), refused("key_log_chain_broken")
NOT_COMMITTED, REWRITES = refused("key_log_root_not_committed"), refused("key_log_rewrites_history")

start = partial(first_revision, ROOT, NEXT_ROOT)


def cases() -> Cases:
    for topic in (form, hybrid_members, keys_apart, own_signature, succession, roots, history,
                  order):
        yield from topic()


def listing(**members: Any) -> Item:
    return start(keys=[entry(CAROL, **members)])


def form() -> Cases:
    good = start()
    yield of_lines("revision/no-keys", "keylog", [(good, ACCEPTED)])
    yield case("revision/none", "keylog", b"\n", UNUSABLE)
    yield of_lines("revision/not-strict-json", "keylog",
                   alike([b"{", b"[]", line(good)[:-1] + b',"seq":0}'], MALFORMED))
    yield of_lines("revision/a-mark-counts-only-first", "keylog",
                   [*alike([BOM + BOM + line(good), b" " + BOM + line(good)], MALFORMED),
                    (BOM + line(good), ACCEPTED)])
    yield of_lines("revision/seq-spelt-otherwise", "keylog",
                   [(start(seq=Spelt(b"-0.0", b"0")), ACCEPTED)])
    largest = 2**64 - 1616  # The greatest integer below 2^64 that canonical JSON can hold.
    yield of_lines("revision/greatest-seq", "keylog",
                   [(start(seq=largest + 2000, parent=SOME_HASH), MALFORMED),
                    (start(seq=largest, parent=SOME_HASH), ACCEPTED)])
    wrong: dict[str, Sequence[Any]] = {
        "kind": [None, "claim"], "origin": ["", *NOT_STRINGS], "issued_at": [None, *NOT_TIMES],
        "seq": NOT_COUNTS, "parent": not_hex(SOME_HASH), "root": not_hex(good["root"]),
        "next_root": [None, *not_hex(SOME_HASH)], "sig": not_hex(good["sig"]),
        "keys": [None, {}, "", [None], [[]], [entry(CAROL), "x"]]}
    later = partial(start, seq=1, parent=SOME_HASH)
    yield from mistyped("revision", "keylog", wrong, later, MALFORMED)
    yield of_lines("revision/member-missing", "keylog",
                   alike([start(**{name: ABSENT}) for name in wrong], MALFORMED))
    yield of_lines("revision/member-unknown", "keylog",
                   alike([start(note=None), start(pq_key=""), start(signer_pubkey=good["root"])],
                         MALFORMED))
    yield of_lines("revision/parent-just-after-the-first", "keylog",
                   [(start(parent=SOME_HASH), MALFORMED), (start(seq=1), MALFORMED),
                    (later(), ACCEPTED)])

    wrong = {"pubkey": not_hex(CAROL.ed.public.hex()), "not_before": [None, *NOT_TIMES],
             "not_after": ["", False, *NOT_TIMES], "revoked": [None, 0, 1, "false"]}
    yield from mistyped("entry", "keylog", wrong, listing, MALFORMED)
    yield of_lines("entry/member-missing", "keylog",
                   alike([listing(**{name: ABSENT}) for name in wrong], MALFORMED))
    yield of_lines("entry/member-unknown", "keylog",
                   alike([listing(note=None), listing(pq_sig="")], MALFORMED))
    yield of_lines("entry/window", "keylog", [
        (listing(not_before=MARCH, not_after=JANUARY), MALFORMED),
        (listing(not_after=JANUARY), MALFORMED),
        (listing(not_after="2031-01-01T00:00:01Z"), ACCEPTED)])


def hybrid_members() -> Cases:
    good = first_revision(HYBRID_ROOT, NEXT_ROOT)
    for name in ("pq_suite", "root_pq_key", "pq_sig"):
        yield of_lines(f"revision/without-{name}", "keylog", [(without(good, name), PQ_MALFORMED)])
        yield of_lines(f"revision/only-{name}", "keylog", [(start(**{name: ""}), PQ_MALFORMED)])
    wrong: dict[str, Sequence[Any]] = {
        "pq_suite": [None], **{name: not_hex(good[name])[:2] for name in ("root_pq_key", "pq_sig")}}
    yield from mistyped("revision", "keylog", wrong, partial(changed, good), PQ_MALFORMED)
    yield of_lines("revision/suite-unknown", "keylog",
                   alike([start(pq_suite="x", root_pq_key="", pq_sig=""),
                          listing(pq_suite="x", pq_key="")], refused("pq_suite_unknown")))
    key = entry(ALICE)["pq_key"]
    yield of_lines("entry/hybrid-members", "keylog",
                   alike([listing(pq_suite=SUITE), listing(pq_key=key),
                          listing(pq_suite=None, pq_key=key),
                          *(listing(pq_suite=SUITE, pq_key=each) for each in not_hex(key)[:2])],
                         PQ_MALFORMED))


def keys_apart() -> Cases:
    for name, item in {
        "two-entries": start(keys=[entry(CAROL), entry(DAVE), entry(CAROL, not_before=MARCH)]),
        "two-entries-in-two-forms": start(keys=[entry(ALICE), entry(ALICE.classical)]),
        "two-entries-pq": start(keys=[entry(ALICE), entry(Key(BOB.ed, ALICE.pq))]),
        "root-and-entry": start(keys=[entry(ROOT)]),
        "root-and-entry-pq": first_revision(HYBRID_ROOT, NEXT_ROOT,
                                            keys=[entry(Key(BOB.ed, HYBRID_ROOT.pq))]),
        "next-root-and-root": first_revision(ROOT, ROOT),
        "next-root-and-hybrid-root": first_revision(HYBRID_ROOT, HYBRID_ROOT),
        "next-root-and-half-the-root": first_revision(HYBRID_ROOT, HYBRID_ROOT.classical),
        "next-root-and-entry": start(keys=[entry(CAROL), entry(NEXT_ROOT)]),
        "next-root-and-hybrid-entry": first_revision(ROOT, ALICE, keys=[entry(ALICE)]),
        "next-root-and-half-an-entry": first_revision(ROOT, ALICE.classical, keys=[entry(ALICE)]),
    }.items():
        yield of_lines(f"shared-key/{name}", "keylog", [(item, MALFORMED)])


def own_signature() -> Cases:
    both = first_revision(HYBRID_ROOT, NEXT_ROOT)
    for name, item, verdict in [
        ("hybrid", both, ACCEPTED),
        ("changed", changed(start(), origin="attic.example"), BAD_SIGNATURE),
        ("root-of-small-order", first_revision(IDENTITY_KEY, NEXT_ROOT), BAD_SIGNATURE),
        ("signed-as-a-record", signed(ROOT, b"wai:record\x01", without(start(), "sig"), {}),
         BAD_SIGNATURE),
        ("ed25519-half-flipped", flipped(both, "sig"), BAD_SIGNATURE),
        ("ml-dsa-half-flipped", flipped(both, "pq_sig"), BAD_SIGNATURE),
        ("stripped", without(both, "pq_suite", "root_pq_key", "pq_sig"), BAD_SIGNATURE),
    ]:
        yield of_lines(f"revision/{name}", "keylog", [(item, verdict)])


def children(topic: str, parent: Item, steps: dict[str, Step]) -> Cases:
    for name, step in steps.items():
        yield of_lines(f"{topic}/{name}", "keylog", [(parent, ACCEPTED), step])


def succession() -> Cases:
    parent = start(issued_at=MARCH)
    child = partial(revision, ROOT, parent)
    yield from children("child", parent, {
        "at-the-same-time": (child(), ACCEPTED),
        "later": (child(issued_at=JUNE), ACCEPTED),
        "a-second-earlier": (child(issued_at="2031-02-28T23:59:59Z"), BROKEN),
        "of-another-origin": (child(origin="Cellar.example"), refused("key_log_wrong_origin")),
        "forged": (flipped(child(), "sig"), BAD_SIGNATURE),
        "skips-a-number": (child(seq=2), BROKEN),
        "of-another-parent": (child(parent=SOME_HASH), BROKEN),
        "hash-covers-the-signature": (child(parent=revision_hash(without(parent, "sig"))), BROKEN),
        "is-its-parent-again": (parent, BROKEN),
    })
    grandchild = revision(ROOT, child())
    yield of_lines("child/repeats-a-number", "keylog",
                   [(child(), ACCEPTED), (revision(ROOT, child(), seq=1), BROKEN)])
    yield of_lines("child/of-the-last-accepted", "keylog", [
        (parent, ACCEPTED), (grandchild, BROKEN), (b"{", MALFORMED), (child(), ACCEPTED),
        (child(issued_at=JUNE), BROKEN), (grandchild, ACCEPTED)])


def roots() -> Cases:
    parent = start()
    rotate = partial(revision, next_root=commitment(THIRD_ROOT))
    yield from children("root", parent, {
        "rotated": (rotate(NEXT_ROOT, parent), ACCEPTED),
        "rotated-with-the-old-commitment": (revision(NEXT_ROOT, parent), MALFORMED),
        "not-committed": (rotate(DAVE, parent), NOT_COMMITTED),
        "not-committed-and-next-root-kept": (revision(DAVE, parent), NOT_COMMITTED),
        "next-root-changed-in-place": (rotate(ROOT, parent), NOT_COMMITTED),
        "gains-a-pq-half": (revision(Key(ROOT.ed, ALICE.pq), parent), NOT_COMMITTED),
        "hybrid-but-committed-as-classical": (rotate(Key(NEXT_ROOT.ed, ALICE.pq), parent),
                                              NOT_COMMITTED),
    })
    parent = first_revision(ROOT, HYBRID_ROOT)
    yield from children("root", parent, {
        "classical-but-committed-as-hybrid": (rotate(HYBRID_ROOT.classical, parent), NOT_COMMITTED),
        "committed-with-another-pq-half": (rotate(Key(HYBRID_ROOT.ed, ALICE.pq), parent),
                                           NOT_COMMITTED),
    })
    migrated = rotate(HYBRID_ROOT, parent)
    yield of_lines("root/migrates-to-hybrid", "keylog",
                   alike([parent, migrated, revision(HYBRID_ROOT, migrated)], ACCEPTED))
    cousin = Key(ROOT.ed, ALICE.pq)
    parent = first_revision(ROOT, cousin)
    yield from children("root", parent, {"rotated-in-one-half": (rotate(cousin, parent), ACCEPTED)})


def history() -> Cases:
    open_ended, retired = entry(CAROL, not_before=MARCH), entry(DAVE, not_after=JUNE, revoked=True)
    parent = start(keys=[open_ended, retired])
    newcomer = entry(classical("erin"))

    def first(**members: Any) -> list[Item]:
        return [changed(open_ended, **members), retired]

    def second(**members: Any) -> list[Item]:
        return [open_ended, changed(retired, **members)]

    yield from children("history", parent, {
        name: (revision(ROOT, parent, keys=keys), verdict) for name, keys, verdict in [
            ("unchanged", first(), ACCEPTED),
            ("key-added", [*first(), newcomer], ACCEPTED),
            ("key-retired", first(not_after=JUNE), ACCEPTED),
            ("key-revoked", first(revoked=True), ACCEPTED),
            ("end-brought-forward", second(not_after=MARCH), ACCEPTED),
            ("end-put-off", second(not_after="2031-06-01T00:00:01Z"), REWRITES),
            ("end-removed", second(not_after=None), REWRITES),
            ("revocation-undone", second(revoked=False), REWRITES),
            ("start-earlier", first(not_before=JANUARY), REWRITES),
            ("start-later", first(not_before=SEPTEMBER), REWRITES),
            ("key-replaced", first(pubkey=newcomer["pubkey"]), REWRITES),
            ("key-gains-a-pq-half", first(pq_suite=SUITE, pq_key=entry(BOB)["pq_key"]), REWRITES),
            ("last-key-dropped", [open_ended], REWRITES),
            ("keys-reordered", first()[::-1], REWRITES),
            ("key-added-in-front", [newcomer, *first()], REWRITES)]})
    yield from children("history", parent, {"binds-a-rotation-too": (
        revision(NEXT_ROOT, parent, next_root=commitment(THIRD_ROOT), keys=second(revoked=False)),
        REWRITES)})
    parent = start(keys=[entry(ALICE)])
    yield from children("history", parent, {"pq-half-replaced": (
        revision(ROOT, parent, keys=[entry(Key(ALICE.ed, BOB.pq))]), REWRITES)})


def order() -> Cases:
    """Each child breaks two rules, and gets the reason of the first."""
    parent = listing()
    child = partial(revision, ROOT, parent)
    yield from children("order", parent, {
        "revision-root-before-entries": (
            child(pq_suite="x", root_pq_key="", pq_sig="", keys=[entry(CAROL, pq_key="")]),
            refused("pq_suite_unknown")),
        "revision-entries-in-turn": (
            child(keys=[entry(CAROL, pq_suite="x", pq_key=""), entry(DAVE, pq_key="")]),
            refused("pq_suite_unknown")),
        "revision-hybrid-members-before-form": (child(pq_sig="", kind="x"), PQ_MALFORMED),
        "revision-entry-hybrid-members-before-form": (
            child(note=1, keys=[entry(CAROL, revoked=0), None, entry(DAVE, pq_key="")]),
            PQ_MALFORMED),
        "revision-form-before-origin": (child(origin="x", note=1), MALFORMED),
        "revision-origin-before-signature": (flipped(child(origin="x"), "sig"),
                                             refused("key_log_wrong_origin")),
        "revision-signature-before-chain": (flipped(child(seq=5), "sig"), BAD_SIGNATURE),
        "revision-chain-before-root": (child(seq=5, next_root=SOME_HASH), BROKEN),
        "revision-root-before-history": (child(next_root=SOME_HASH, keys=[]), NOT_COMMITTED),
    })
