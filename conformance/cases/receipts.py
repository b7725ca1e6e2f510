"""Groups and objects as JSON: members, proofs, the order of the checks, and chains."""

from functools import partial
from typing import Any, Sequence

from ..corpus import ACCEPTED, Cases, Step, alike, case, of_lines, refused, unconfirmed
from ..items import (ABSENT, FIRST_VERSION, JUNE, SOME_HASH, Item, Spelt, changed, contents_of,
                     flipped, group, group_link, line, lines, objects, tree, with_proof, without)
from ..mistakes import NOT_OBJECTS, NOT_RFC_3339, NOT_STRINGS, NOT_U64S, mistyped, not_hex
from ..signers import ALICE, CAROL, DAVE, SUITE
from .records import IDENTITY_KEY

MALFORMED, PQ_MALFORMED = refused("malformed"), refused("pq_malformed")
BAD_LABEL, BAD_SIGNATURE = refused("group_label_invalid"), refused("signature_verify_failed")
BAD_PROOF, NO_GROUP = refused("merkle_proof_invalid"), refused("group_not_accepted")
BROKEN, PARENT_UNKNOWN = refused("chain_broken"), unconfirmed("parent_unknown")
TOO_LARGE = refused("limit_exceeded")


def cases() -> Cases:
    for topic in (whole_groups, group_members, group_times, versions, signed_members, order,
                  object_members, proofs, belonging, chains):
        yield from topic()


def whole(item: Item) -> list[Step]:
    return alike([item, *objects(item)], ACCEPTED)


def whole_groups() -> Cases:
    for count in (1, 2, 3, 4, 5, 8, 9):
        yield of_lines(f"group/of-{count}", "receipt", whole(group(CAROL, over=contents_of(count))))
    yield of_lines("group/hybrid", "receipt", whole(group(ALICE)), require_hybrid=True)
    yield of_lines("group/first-version", "receipt", whole(group(CAROL, **FIRST_VERSION)))
    extreme = group(CAROL, track_alias=2**64 - 1, group_id=2**53 + 1, joules_total=2**63)
    yield of_lines("group/u64-members-are-exact", "receipt", [
        (extreme, ACCEPTED), (changed(objects(extreme)[0], joules_micro=2**64 - 1), ACCEPTED),
        (changed(objects(extreme)[0], group_id=2**53), refused("group_mismatch"))])
    accented = group(CAROL, signer_id="célèr\0")
    respelt = line(accented).replace("é".encode(), b"\\u00e9").replace(b'":', b'" : ')
    saved = b"\xef\xbb\xbf" + lines([respelt, b"", objects(accented)[0]]).replace(b"\n", b"\r\n")
    yield case("group/as-editors-save-it", "receipt", saved, [ACCEPTED] * 2)
    yield case("group/after-two-marks", "receipt", b"\xef\xbb\xbf" * 2 + line(accented),
               [refused("malformed")])


def group_members() -> Cases:
    good = group(CAROL)
    wrong: dict[str, Sequence[Any]] = {
        "kind": [ABSENT, None, "claim", "Group"], "track_alias": NOT_U64S, "group_id": NOT_U64S,
        "leaf_count": NOT_U64S, "joules_total": NOT_U64S, "root_hash": not_hex(good["root_hash"]),
        "group_start": NOT_RFC_3339, "group_end": NOT_RFC_3339, "signer_id": NOT_STRINGS,
        "signer_pubkey": not_hex(good["signer_pubkey"]), "sig": not_hex(good["sig"]),
        "parent_receipt_hash": ["", False, *not_hex(SOME_HASH)]}
    yield from mistyped("group", "receipt", wrong, partial(changed, good), MALFORMED)
    yield of_lines("group/member-missing", "receipt",
                   alike([without(good, name) for name in wrong if name != "kind"],
                         refused("missing_required_field")))
    yield of_lines("group/member-unknown", "receipt",
                   alike([changed(good, note=None), changed(good, pq_suite=SUITE)],
                         refused("unknown_member")))
    yield of_lines("group/not-strict-json", "receipt",
                   alike([b"{", b"[]", line(good)[:-1] + b',"group_id":4}', line(good) + b"x",
                          changed(good, signer_id=Spelt(b'"\\ud800"')),
                          changed(good, group_id=Spelt(b"04")), changed(good, note=Spelt(b"1e309")),
                          changed(good, note=Spelt(b"NaN"))], MALFORMED))
    yield of_lines("group/almost-binary", "receipt", [(b"WJR", MALFORMED), (good, ACCEPTED)])
    yield of_lines("limit/group-line", "receipt",
                   [(good, ACCEPTED), (group(DAVE, signer_id="cellar."), TOO_LARGE)],
                   max_record_size=len(line(good)))
    yield of_lines("limit/objects-in-a-group", "receipt", [
        (group(CAROL, leaf_count=2**24 + 1), TOO_LARGE), (objects(good)[0], NO_GROUP),
        (group(CAROL, leaf_count=2**24), ACCEPTED)])
    yield of_lines("group/of-none", "receipt",
                   [(group(CAROL, over=contents_of(1), leaf_count=0), ACCEPTED),
                    (objects(good, contents_of(1))[0], BAD_PROOF)])


def group_times() -> Cases:
    real = ["2031-06-01t00:00:00z", "2031-06-01T00:00:00.123456789012Z",
            "2031-06-01T00:00:00-00:00", "2031-06-01T23:59:59+23:59", "2016-12-31T23:59:60Z",
            "2017-01-01T08:59:60+09:00"]
    unreal = ["2031-06-01T24:00:00Z", "2031-06-01T00:60:00Z", "2031-06-01T23:59:61Z",
              "2031-06-01T00:00:00+24:00", "2031-06-01T00:00:00+00:60", "2031-06-01T00:00:00+0100",
              "2031-06-01T00:00:00.Z", "2031-06-01T00:00:00,5Z", "2031-06-01T00:00Z",
              "2016-12-31T23:58:60Z", "2016-12-31T23:59:60+09:00", "2031-06-01 00:00:00Z",
              JUNE + "\n", " " + JUNE, JUNE[:11], ""]
    for name, values, verdict in [("real", real, ACCEPTED), ("unreal", unreal, MALFORMED)]:
        yield of_lines(f"time/rfc-3339-{name}", "receipt",
                       alike([group(CAROL, group_end=value) for value in values], verdict),
                       no_chain=True)


def versions() -> Cases:
    good, hybrid = group(CAROL), group(ALICE)
    for name in ("class", "coverage"):
        labelled = [(group(CAROL, over=[b""], **{name: label}), verdict) for label, verdict in [
            ("", BAD_LABEL), ("x", ACCEPTED), ("x" * 64, ACCEPTED), ("x" * 65, BAD_LABEL),
            ("é" * 32, ACCEPTED), ("é" * 32 + "x", BAD_LABEL)]]
        yield of_lines(f"group/length-of-{name}", "receipt", labelled, no_chain=True)
    yield of_lines("group/label-not-a-string", "receipt",
                   alike([changed(good, **{name: value}) for name in ("class", "coverage")
                          for value in NOT_STRINGS], BAD_LABEL))
    labels = list(FIRST_VERSION)
    yield of_lines("group/labels-incomplete", "receipt",
                   alike([without(good, name) for name in labels]
                         + [without(good, *labels[:i], *labels[i + 1:]) for i in range(3)],
                         BAD_LABEL))
    yield of_lines("group/version-unknown", "receipt",
                   alike([changed(good, sign_version=version)
                          for version in (0, 1, 4, 258, "2", None, Spelt(b"2.0"))], BAD_LABEL))
    yield of_lines("group/version-3-without-its-members", "receipt",
                   [(group(CAROL, sign_version=3), BAD_LABEL)])
    for name in ("pq_key", "pq_sig"):
        yield of_lines(f"group/version-3-without-{name}", "receipt",
                       [(without(hybrid, name), PQ_MALFORMED)])
    yield of_lines("group/hybrid-members-in-another-version", "receipt",
                   alike([group(ALICE, sign_version=2), changed(good, pq_key=None),
                          changed(good, pq_sig="", **FIRST_VERSION),
                          changed(good, pq_key="", pq_sig="", sign_version=4)], PQ_MALFORMED))
    wrong = {name: [None, *not_hex(hybrid[name])[:2]] for name in ("pq_key", "pq_sig")}
    yield from mistyped("group", "receipt", wrong, partial(changed, hybrid), PQ_MALFORMED)


def signed_members() -> Cases:
    good = group(CAROL)
    others = {"track_alias": 13, "group_id": 5, "root_hash": SOME_HASH, "leaf_count": 4,
              "joules_total": 0, "group_start": JUNE, "group_end": JUNE[:-1] + "+00:00",
              "signer_pubkey": DAVE.ed.public.hex(), "signer_id": "attic", "class": "modelled",
              "coverage": "network", "parent_receipt_hash": SOME_HASH}
    yield of_lines("group/each-member-is-signed", "receipt",
                   alike([changed(good, **{name: value}) for name, value in others.items()],
                         BAD_SIGNATURE))
    yield of_lines("group/version-is-signed", "receipt",
                   alike([changed(good, **FIRST_VERSION),
                          changed(good, sig=group(CAROL, **FIRST_VERSION)["sig"])], BAD_SIGNATURE))
    yield of_lines("group/labels-do-not-run-together", "receipt",
                   [({**good, "class": "meterede", "coverage": "ncoder"}, BAD_SIGNATURE)])


def order() -> Cases:
    """Each item has two faults, and gets the reason of the first."""
    edit = partial(changed, group(CAROL))
    for name, item, reason in [
        ("kind-before-missing", edit(kind="x", sig=ABSENT), "malformed"),
        ("missing-before-hybrid-members", edit(sig=ABSENT, pq_key=""), "missing_required_field"),
        ("hybrid-members-before-labels", edit(pq_key="", coverage=""), "pq_malformed"),
        ("labels-before-unknown", edit(coverage="", a_note=1), "group_label_invalid"),
        ("unknown-before-types", edit(zone=1, group_id=None), "unknown_member"),
        ("types-before-key", group(IDENTITY_KEY, group_start="today"), "malformed"),
        ("key-before-policy", group(IDENTITY_KEY), "bad_signer_key"),
        ("policy-before-signature", flipped(edit(), "sig"), "hybrid_required"),
        ("ed25519-before-ml-dsa", flipped(flipped(group(ALICE), "sig"), "pq_sig"),
         "signature_verify_failed"),
    ]:
        yield of_lines(f"order/group-{name}", "receipt", [(item, refused(reason))],
                       require_hybrid=True, keys=[DAVE.pem])
    yield of_lines("order/group-confirmation-before-chain", "receipt",
                   [(group(CAROL, parent_receipt_hash=SOME_HASH), unconfirmed("unknown_key"))],
                   keys=[DAVE.pem])
    stray = changed(objects(edit())[0], group_id=5, object_id=1)
    yield of_lines("order/object", "receipt", [
        (changed(stray, origin=None), MALFORMED), (flipped(edit(), "sig"), BAD_SIGNATURE),
        (stray, NO_GROUP), (edit(), ACCEPTED), (stray, refused("group_mismatch"))])


def object_members() -> Cases:
    head = group(CAROL, over=contents_of(2))
    good = objects(head)[0]
    wrong: dict[str, Sequence[Any]] = {
        "kind": [None, "Object"], "track_alias": NOT_U64S, "group_id": NOT_U64S,
        "object_id": NOT_U64S, "joules_micro": NOT_U64S, "origin": NOT_STRINGS,
        "content_hash": not_hex(good["content_hash"]), "merkle_proof": NOT_OBJECTS}
    in_proof: dict[str, Sequence[Any]] = {
        "siblings": [None, "", {}, *([each] for each in not_hex(SOME_HASH)), [SOME_HASH, None]],
        "direction_bits": NOT_U64S, "leaf_index": NOT_U64S}
    faults = {f"mistyped-{name}": [edit(good, **{name: value}) for value in [*values, ABSENT]]
              for edit, table in ((changed, wrong), (with_proof, in_proof))
              for name, values in table.items()}
    faults["member-unknown"] = [changed(good, note=None), with_proof(good, note=None)]
    for name, items in faults.items():
        yield of_lines(f"object/{name}", "receipt", [(head, ACCEPTED), *alike(items, MALFORMED)])
    yield of_lines("object/unsigned-members", "receipt",
                   alike([head, changed(good, origin="", joules_micro=0)], ACCEPTED))


def proofs() -> Cases:
    head = group(CAROL)
    first, second, last = objects(head)
    siblings = first["merkle_proof"]["siblings"]

    def moved(item: Item, index: int) -> Item:
        return with_proof(changed(item, object_id=index), direction_bits=index, leaf_index=index)

    for name, items in {
        "content-hash-changed": [flipped(first, "content_hash", 31)],
        "siblings-changed": [with_proof(first, siblings=each) for each in (
            [SOME_HASH, siblings[1]], [siblings[0], SOME_HASH], siblings[::-1], siblings[:1], [],
            [*siblings, SOME_HASH], [SOME_HASH] * 65)],
        "object-id-differs": [changed(first, object_id=1)],
        "leaf-index-differs": [with_proof(first, leaf_index=1)],
        "direction-bits-differ": [with_proof(first, direction_bits=bits) for bits in (1, 4, 2**63)],
        "moved": [moved(first, 1), moved(second, 0)],
        # The last leaf pairs with itself, so its walk from one place on gives the root too.
        "past-the-last-leaf": [moved(last, 3)],
        "index-wraps": [moved(first, index) for index in (4, 2**32, 2**63)],
    }.items():
        yield of_lines(f"proof/{name}", "receipt", [(head, ACCEPTED), *alike(items, BAD_PROOF)])

    # Each walk gives the signed root, but the signed count implies another height.
    for name, real, stated in [("too-short", 2, 3), ("too-long", 3, 2), ("too-long-for-one", 2, 1)]:
        liar = group(CAROL, over=contents_of(real), leaf_count=stated)
        yield of_lines(f"proof/{name}", "receipt",
                       [(liar, ACCEPTED), (objects(liar, contents_of(real))[0], BAD_PROOF)])
    inner = tree(contents_of(3))[1]
    yield of_lines("proof/inner-node-as-a-leaf", "receipt", [
        (head, ACCEPTED),
        (with_proof(changed(first, content_hash=inner[0].hex()), siblings=[inner[1].hex()]),
         BAD_PROOF)])


def belonging() -> Cases:
    head = group(CAROL)
    later = group(CAROL, head)
    first, _, last = objects(head)
    mismatch = refused("group_mismatch")
    histories: dict[str, list[Step]] = {
        "any-subset-in-any-order": alike([head, last, first, last], ACCEPTED),
        "before-its-group": [(first, NO_GROUP), (head, ACCEPTED)],
        "of-another-track": [(head, ACCEPTED), (changed(first, track_alias=13), mismatch)],
        "of-an-earlier-group": [(head, ACCEPTED), (later, ACCEPTED), (first, mismatch)],
        "after-a-bad-line": [(head, ACCEPTED), (b"{", MALFORMED), ({"kind": "x"}, MALFORMED),
                             (first, ACCEPTED)],
        "after-a-malformed-group": [(head, ACCEPTED),
                                    ({"kind": "group"}, refused("missing_required_field")),
                                    (first, NO_GROUP)],
        "after-a-replayed-group": [(head, ACCEPTED), (head, BROKEN), (first, NO_GROUP)],
        "after-an-unconfirmed-group": [(later, PARENT_UNKNOWN),
                                       (objects(later)[0], unconfirmed("group_not_accepted"))],
    }
    for name, steps in histories.items():
        yield of_lines(f"object/{name}", "receipt", steps)


def chains() -> Cases:
    first = group(CAROL, group_id=0)
    second = group(CAROL, first)
    third = group(CAROL, second)
    rival = group(CAROL, first, joules_total=0)
    other, hybrid, old = group(DAVE), group(ALICE), group(CAROL, **FIRST_VERSION)
    half_link = group_link(without(hybrid, "pq_sig"))
    histories: dict[str, list[Step]] = {
        "three-in-a-row": alike([first, second, third], ACCEPTED),
        "ids-may-skip": alike([first, group(CAROL, first, group_id=2**64 - 1)], ACCEPTED),
        "one-for-each-signer": alike([first, other, second, group(DAVE, other)], ACCEPTED),
        "not-one-for-each-track": [(first, ACCEPTED), (group(CAROL, track_alias=13), BROKEN)],
        "hybrid-or-not": alike([hybrid, group(ALICE.classical, hybrid)], ACCEPTED),
        "link-covers-both-halves": [
            (hybrid, ACCEPTED),
            (group(ALICE.classical, hybrid, parent_receipt_hash=half_link), BROKEN)],
        "first-version": alike([old, group(CAROL, old, **FIRST_VERSION)], ACCEPTED),
        "first-version-parent-is-not-signed": [
            (old, ACCEPTED),
            (changed(group(CAROL, group_id=9, **FIRST_VERSION),
                     parent_receipt_hash=group_link(old)), ACCEPTED)],
        "from-the-middle": [(second, PARENT_UNKNOWN), (third, ACCEPTED)],
        "id-stands-still": [(first, ACCEPTED), (group(CAROL, first, group_id=0), BROKEN),
                            (second, ACCEPTED)],
        "id-goes-back": [(second, PARENT_UNKNOWN), (group(CAROL, second, group_id=0), BROKEN)],
        "fork-leaves-the-head": [(first, ACCEPTED), (second, ACCEPTED), (rival, BROKEN),
                                 (third, ACCEPTED)],
        "gap-is-reported-once": [(first, ACCEPTED), (third, BROKEN),
                                 (group(CAROL, third), ACCEPTED), (second, BROKEN)],
        "forgery-is-no-head": [(first, ACCEPTED), (flipped(third, "sig"), BAD_SIGNATURE),
                               (second, ACCEPTED)],
    }
    for name, steps in histories.items():
        yield of_lines(f"group-chain/{name}", "receipt", steps)
    yield of_lines("group-chain/not-followed", "receipt",
                   alike([third, objects(third)[1], first, first], ACCEPTED), no_chain=True)
