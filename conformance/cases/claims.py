"""Claims: their members, the order of their checks, and their chains."""

from functools import partial
from typing import Any, Sequence

from ..corpus import ACCEPTED, Cases, Step, alike, of_lines, refused, unconfirmed
from ..items import (ABSENT, SOME_HASH, Spelt, changed, claim, claim_link, flipped, line, signed,
                     text, without)
from ..mistakes import NOT_OBJECTS, NOT_STRINGS, NOT_TIMES, mistyped, not_hex
from ..signers import ALICE, CAROL, DAVE, SUITE
from .records import IDENTITY_KEY

MALFORMED, BROKEN = refused("malformed"), refused("chain_broken")
BAD_SIGNATURE, PARENT_UNKNOWN = refused("signature_verify_failed"), unconfirmed("parent_unknown")


def cases() -> Cases:
    yield from members()
    yield from order()
    yield from chains()


def members() -> Cases:
    make = partial(claim, CAROL)
    good = make()
    yield of_lines("claim/subject-types", "claim",
                   alike([make(subject_type=each) for each in ("object", "group", "claim")],
                         ACCEPTED), no_chain=True)
    yield of_lines("claim/empty-members", "claim", [(make(statement={}, signer_id=""), ACCEPTED)])
    yield of_lines("claim/as-a-document", "claim", [(line(good).replace(b",", b",\n"), ACCEPTED)],
                   document=True)
    yield of_lines("claim/not-strict-json", "claim",
                   alike([b"{", b"[]", make(statement=Spelt(b'{"a":1,"a":1}', b'{"a":1}')),
                          make(statement={"n": Spelt(b"9007199254740993", b"9007199254740992")})],
                         MALFORMED))
    yield of_lines("claim/past-the-size-limit", "claim", [(good, refused("limit_exceeded"))],
                   max_record_size=len(line(good)) - 1)
    yield of_lines("claim/subject-type-unknown", "claim",
                   alike([make(subject_type=each)
                          for each in ("track", "Object", "", None, ["claim"], ABSENT)],
                         refused("subject_type_unknown")))
    wrong: dict[str, Sequence[Any]] = {
        "kind": [ABSENT, None, "group", "Claim"], "subject": [None, *not_hex(good["subject"])],
        "statement": NOT_OBJECTS, "issued_at": [None, *NOT_TIMES], "signer_id": NOT_STRINGS,
        "signer_pubkey": not_hex(good["signer_pubkey"]), "sig": not_hex(good["sig"]),
        "parent_receipt_hash": ["", False, *not_hex(SOME_HASH)]}
    yield from mistyped("claim", "claim", wrong, make, MALFORMED)
    yield of_lines("claim/member-missing", "claim",
                   alike([make(**{name: ABSENT}) for name in wrong if name != "kind"],
                         refused("missing_required_field")))
    yield of_lines("claim/member-unknown", "claim",
                   alike([make(note=None), make(root_pq_key="")], refused("unknown_member")))
    yield of_lines("claim/statement-changed", "claim",
                   [(changed(good, statement={"graded": False}), BAD_SIGNATURE)])
    yield of_lines("claim/signed-in-a-record-domain", "claim",
                   [(signed(CAROL, b"wai:claim\x01", without(good, "sig"), {}), BAD_SIGNATURE)])


def order() -> Cases:
    """Each item has two faults, and gets the reason of the first."""
    make = partial(claim, CAROL)
    for name, item, reason in [
        ("kind-before-subject-type", make(kind="x", subject_type="x"), "malformed"),
        ("subject-type-before-hybrid-members", make(subject_type="x", pq_suite=SUITE),
         "subject_type_unknown"),
        ("hybrid-members-before-unknown", make(pq_suite=SUITE, note=1), "pq_malformed"),
        ("suite-before-unknown", make(pq_suite="x", pq_key="", pq_sig="", note=1),
         "pq_suite_unknown"),
        ("unknown-before-missing", make(subject=ABSENT, zone=1), "unknown_member"),
        ("missing-before-types", make(issued_at=7, subject=ABSENT), "missing_required_field"),
        ("types-before-key", claim(IDENTITY_KEY, signer_id=7), "malformed"),
        ("key-before-policy", claim(IDENTITY_KEY), "bad_signer_key"),
        ("policy-before-signature", flipped(make(), "sig"), "hybrid_required"),
        ("ed25519-before-ml-dsa", flipped(flipped(claim(ALICE), "sig"), "pq_sig"),
         "signature_verify_failed"),
    ]:
        yield of_lines(f"order/claim-{name}", "claim", [(item, refused(reason))],
                       require_hybrid=True, keys=[DAVE.pem])
    yield of_lines("order/claim-confirmation-before-chain", "claim",
                   [(make(parent_receipt_hash=SOME_HASH), unconfirmed("unknown_key"))],
                   keys=[DAVE.pem])


def chains() -> Cases:
    first = claim(CAROL)
    second = claim(CAROL, first)
    third, rival = claim(CAROL, second), claim(CAROL, first, signer_id="rival")
    other, hybrid = claim(DAVE), claim(ALICE)
    respelt = claim(CAROL, statement=Spelt(b'{ "b":1.0, "a":"\\u0041" }', b'{"a":"A","b":1}'))
    unsigned_link = claim(CAROL, parent_receipt_hash=claim_link(without(first, "sig")))
    histories: dict[str, list[Step]] = {
        "three-in-a-row": alike([first, second, third], ACCEPTED),
        "one-for-each-signer": alike([first, other, second, claim(DAVE, other)], ACCEPTED),
        "hybrid-or-not": alike([hybrid, claim(ALICE.classical, hybrid)], ACCEPTED),
        "link-is-canonical": alike([respelt, claim(CAROL, respelt)], ACCEPTED),
        "link-covers-the-signature": [(first, ACCEPTED), (unsigned_link, BROKEN)],
        "parent-of-another-signer": [(first, ACCEPTED), (claim(DAVE, first), PARENT_UNKNOWN)],
        "from-the-middle": [(second, PARENT_UNKNOWN), (third, ACCEPTED)],
        "repeated": [(first, ACCEPTED), (first, BROKEN), (second, ACCEPTED), (second, BROKEN)],
        "fork-leaves-the-head": [(first, ACCEPTED), (second, ACCEPTED), (rival, BROKEN),
                                 (claim(CAROL, rival), BROKEN), (third, ACCEPTED)],
        "gap-is-never-mended": [(first, ACCEPTED), (third, BROKEN), (claim(CAROL, third), BROKEN)],
        "forgery-is-no-head": [(flipped(first, "sig"), BAD_SIGNATURE), (first, ACCEPTED),
                               (flipped(second, "sig"), BAD_SIGNATURE), (second, ACCEPTED)],
    }
    for name, steps in histories.items():
        yield of_lines(f"claim-chain/{name}", "claim", steps)
    yield of_lines("claim-chain/not-followed", "claim", alike([third, first, first], ACCEPTED),
                   no_chain=True)

    # A link hash is where BLAKE3 meets inputs of any length: its blocks, chunks and tree.
    base = len(b"moq-jwp:claim-link\x01" + text(claim(CAROL, signer_id="")))
    for size in (511, 512, 513, 1023, 1024, 1025, 2048, 2049, 3072, 3073, 4097):
        long = claim(CAROL, signer_id="x" * (size - base))
        yield of_lines(f"blake3/{size}-bytes", "claim", alike([long, claim(CAROL, long)], ACCEPTED))
