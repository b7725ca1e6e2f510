"""The edges of Ed25519 and ML-DSA-65, where implementations differ."""

from itertools import count

from archival.ed25519 import L, encode
from archival.mldsa import Q

from .. import crafted
from ..corpus import ACCEPTED, Cases, alike, of_lines, refused
from ..crafted import BOUND, NO_ONES, TORSION, little, response
from ..items import Item, flipped, record, text, without
from ..mldsa_signer import ML_DSA_65
from ..signers import ALICE, CAROL, Key, ml_dsa

SIGN_BIT = 2**255


def cases() -> Cases:
    yield from ed25519_keys()
    yield from ed25519_signatures()
    yield from ml_dsa_that_holds()
    yield from ml_dsa_that_fails()


def ed25519_keys() -> Cases:
    minus_one = int.from_bytes(encode(TORSION[4]), "little")
    for name, keys in {
        "small-order": [encode(point) for point in TORSION],
        "zero-with-a-sign": [little(1 + SIGN_BIT), little(minus_one + SIGN_BIT)],
        "y-not-reduced": crafted.ys_past_p(on_curve=True),
        "off-the-curve": [little(2), little(2 + SIGN_BIT), *crafted.ys_past_p(on_curve=False)[:1]],
    }.items():
        items = [record(Key(crafted.unable(key))) for key in keys]
        yield of_lines(f"ed25519/key-{name}", "record", alike(items, refused("bad_key")))
    # These are points of large order, so it is only the signature that fails.
    items = [record(Key(crafted.unable(little(y)))) for y in (3, 3 + SIGN_BIT, 4, 5)]
    yield of_lines("ed25519/key-with-a-small-y", "record", alike(items, refused("bad_signature")))


def with_r_of_order(torsion: int) -> Item:
    """A record whose equation holds exactly, with this point of small order as R."""
    r = encode(TORSION[torsion])
    half = crafted.ed25519_with_r(r, key_torsion=1)
    items = (record(Key(half), entry=attempt) for attempt in count())
    return next(item for item in items if r == crafted.small_order_residue(
        half, b"wai:record\x01" + text(without(item, "sig"), canonical=True)))


def ed25519_signatures() -> Cases:
    bad = refused("bad_signature")
    for name, halves, verdict in [
        ("mixed-order-key", [crafted.ed25519(torsion) for torsion in (1, 2, 4)], ACCEPTED),
        ("mixed-order-key-and-r", [crafted.ed25519(1, 3), crafted.ed25519(4, 4)], ACCEPTED),
        ("key-needs-the-cofactor", [crafted.ed25519(t, exact=False) for t in (1, 2, 4)], bad),
        ("r-needs-the-cofactor", [crafted.ed25519(0, t, exact=False) for t in (1, 2, 4)], bad),
        ("s-not-reduced", [crafted.ed25519(excess=n * L) for n in (1, 2, 8, 14)], bad),
        ("s-with-its-top-bit", [crafted.ed25519(excess=SIGN_BIT)], bad),
        ("r-is-the-identity", [crafted.ed25519_with_r(little(1))], bad),
        ("r-not-canonical", [crafted.ed25519_with_r(r) for r in
                             (little(1 + SIGN_BIT), crafted.ys_past_p(on_curve=True)[1])], bad),
    ]:
        items = [record(Key(half)) for half in halves]
        yield of_lines(f"ed25519/{name}", "record", alike(items, verdict))
    yield of_lines("ed25519/r-of-small-order", "record",
                   alike(map(with_r_of_order, (1, 2, 4)), bad))
    yield of_lines("ed25519/a-bit-flipped", "record",
                   alike([flipped(record(CAROL), "sig", index) for index in (0, 31, 32, 63)], bad))
    yield of_lines("ed25519/as-strict-in-a-hybrid", "record",
                   [(record(Key(crafted.ed25519(excess=L), ALICE.pq)), bad),
                    (record(Key(crafted.unable(little(1)), ALICE.pq)), refused("bad_key"))])


def ml_dsa_that_holds() -> Cases:
    gamma2 = ML_DSA_65.gamma2
    halves = {
        "response-at-its-bounds": crafted.ml_dsa(response(BOUND - 1, *[0] * 1278, 1 - BOUND)),
        "no-hints": crafted.ml_dsa(),
        "55-hints": crafted.ml_dsa(ones=[range(0, 250, 5), [], [], [], [], range(251, 256)]),
        "hints-where-w-is-zero": crafted.ml_dsa(response(), [[0, 255], [0], [], [255], [], [0]]),
        "matrix-draws-q": crafted.ml_dsa(rho=crafted.rho_that_draws(Q)),
        "matrix-draws-q-less-one": crafted.ml_dsa(rho=crafted.rho_that_draws(Q - 1)),
        "w-at-gamma2": crafted.ml_dsa_with_w(gamma2, hinted=False),
        "w-past-gamma2": crafted.ml_dsa_with_w(gamma2 + 1, hinted=False),
        "w-before-the-wrap": crafted.ml_dsa_with_w(Q - 1 - gamma2, hinted=True),
        "w-at-the-wrap": crafted.ml_dsa_with_w(Q - gamma2, hinted=False),
        "w-at-q-less-one": crafted.ml_dsa_with_w(Q - 1, hinted=True),
        "hint-on-a-low-part-of-one": crafted.ml_dsa_with_w(2 * gamma2 + 1, hinted=True),
    }
    for name, half in halves.items():
        yield of_lines(f"ml-dsa/{name}", "record", [(record(Key(ALICE.ed, half)), ACCEPTED)])


def ml_dsa_that_fails() -> Cases:
    """Each crafted one has the right challenge, so only the rule in its name refuses it."""
    halves = {
        "response-at-the-bound": crafted.ml_dsa(response(BOUND)),
        "response-at-minus-the-bound": crafted.ml_dsa(response(*[0] * 1279, -BOUND)),
        "response-at-gamma1": crafted.ml_dsa(response(*[0] * 700, ML_DSA_65.gamma1)),
        "hint-repeated": crafted.ml_dsa(ones=[[9, 9], *NO_ONES[1:]]),
        "hints-out-of-order": crafted.ml_dsa(ones=[*NO_ONES[1:], [9, 8]]),
        "hint-padding-not-zero": crafted.ml_dsa(packed_hint=bytes(54) + b"\1" + bytes(6)),
        "hint-count-falls": crafted.ml_dsa(ones=[[0], *NO_ONES[1:]],
                                           packed_hint=bytes(55) + bytes([1, 1, 1, 1, 1, 0])),
        # The 56th position would be read from the first count.
        "56-hints": crafted.ml_dsa(ones=[range(54), [], [], [], [], [7, 54]],
                                   packed_hint=bytes([*range(54), 7, 54, 54, 54, 54, 54, 56])),
        "no-context": ml_dsa("alice", context=b""),
    }
    items = {name: record(Key(ALICE.ed, half)) for name, half in halves.items()}
    # Only a verifier that compares all of the challenge notices this: w does not depend on it.
    items["end-of-the-challenge"] = flipped(record(Key(ALICE.ed, crafted.ml_dsa())), "pq_sig", 47)
    items["a-bit-of-the-response"] = flipped(record(ALICE), "pq_sig", 2000)
    for name, item in items.items():
        yield of_lines(f"ml-dsa/{name}", "record", [(item, refused("pq_signature_invalid"))])
