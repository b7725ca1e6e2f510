"""Keys and signatures that no honest signer makes, each on one side of one rule."""

from hashlib import shake_128
from itertools import count
from typing import Optional, Sequence

from archival.ed25519 import BASE, IDENTITY, L, P, Point, add, decode, encode, multiply, negate
from archival.mldsa import Q, inverse_ntt

from .mldsa_signer import ML_DSA_65, Vector, centred, h, mu_of, times
from .signers import SUITE, Half, label_of, scalar_from


def little(number: int) -> bytes:
    return number.to_bytes(32, "little")


def point_of_order_8() -> Point:
    points = (decode(little(y)) for y in count(2))
    torsion = (multiply(L, point) for point in points if point is not None)
    return next(point for point in torsion if encode(multiply(4, point)) != encode(IDENTITY))


TORSION = [multiply(i, point_of_order_8()) for i in range(8)]
SECRET = scalar_from(b"a crafted key")


def unable(public: bytes) -> Half:
    """A key with no known secret. Its signature is (B, 1), which holds if the key is 0."""
    return Half(public, lambda _: encode(BASE) + little(1))


def ed25519(key_torsion: int = 0, r_torsion: int = 0, *, exact: bool = True,
            excess: int = 0) -> Half:
    """Adds points of small order to A and R, and `excess` to S.

    The equation always holds once it is multiplied by 8. It holds as it stands if `exact`.
    """
    public = encode(add(multiply(SECRET, BASE), TORSION[key_torsion]))

    def sign(message: bytes) -> bytes:
        nonces = (scalar_from(little(attempt), message) for attempt in count())
        while True:
            nonce = next(nonces)
            r = encode(add(multiply(nonce, BASE), TORSION[r_torsion]))
            k = scalar_from(r, public, message)
            if ((r_torsion + k * key_torsion) % 8 == 0) == exact:
                return r + little((nonce + k * SECRET) % L + excess)

    return Half(public, sign)


def ed25519_with_r(r: bytes, key_torsion: int = 0) -> Half:
    """Takes S = ka, so that [S]B − [k]A has small order. Under an honest key it is the identity."""
    public = encode(add(multiply(SECRET, BASE), TORSION[key_torsion]))
    return Half(public, lambda message: r + little(scalar_from(r, public, message) * SECRET % L))


def small_order_residue(key: Half, message: bytes) -> bytes:
    """[S]B − [k]A for a signature by `ed25519_with_r`."""
    signature, point = key.sign(message), decode(key.public)
    assert point is not None
    k = scalar_from(signature[:32], key.public, message)
    return encode(add(multiply(k * SECRET % L, BASE), negate(multiply(k, point))))


def ys_past_p(on_curve: bool) -> list[bytes]:
    """The encodings with y ≥ p."""
    return [little(P + y) for y in range(19) if (decode(little(y)) is not None) == on_curve]


# Under an ML-DSA key whose t1 is zero, the verifier's w is A·z whatever the challenge. So any
# response and any hint can be signed, and a case can put them exactly on a boundary.

RHO = h(b"a crafted matrix", 32)
BOUND = ML_DSA_65.gamma1 - ML_DSA_65.beta
NO_ONES: Sequence[Sequence[int]] = [[]] * 6


def response(*first: int) -> Vector:
    """These coefficients, and then zeros."""
    flat = [*first] + [0] * (5 * 256 - len(first))
    return [flat[start:start + 256] for start in range(0, len(flat), 256)]


DENSE = response(*(centred(i**5, 2**18) for i in range(5 * 256)))


def ml_dsa(z: Vector = DENSE, ones: Sequence[Sequence[int]] = NO_ONES,
           packed_hint: Optional[bytes] = None, rho: bytes = RHO) -> Half:
    """Signs with this response and hint. The challenge is right, however the hint is packed."""
    p = ML_DSA_65
    public = rho + bytes(6 * 320)

    def hinted(r: int) -> int:
        r1, r0 = p.decompose(r)
        return (r1 + (1 if r0 > 0 else -1)) % p.w1_values

    def sign(message: bytes) -> bytes:
        w1 = [[hinted(r) if j in positions else p.decompose(r)[0] for j, r in enumerate(poly)]
              for poly, positions in zip(times(p.expand_a(rho), z), ones)]
        c_tilde = p.challenge(mu_of(public, message, label_of(SUITE)), w1)
        return c_tilde + p.pack_response(z) + (packed_hint or p.pack_hint(ones))

    return Half(public, sign)


def ml_dsa_with_w(target: int, hinted: bool) -> Half:
    """Signs so that one coefficient of the verifier's w is `target`."""
    a = inverse_ntt(ML_DSA_65.expand_a(RHO)[0][0])
    factors = (centred(target * pow(coefficient, -1, Q)) for coefficient in a)
    j, factor = next((j, factor) for j, factor in enumerate(factors) if abs(factor) < BOUND)
    return ml_dsa(response(factor), [[j] if hinted else [], *NO_ONES[1:]])


def rho_that_draws(candidate: int) -> bytes:
    """A seed for which ExpandA meets `candidate`, with the bit above it clear."""
    pattern = candidate.to_bytes(3, "little")
    return next(rho for rho in map(little, count()) for r in range(6) for s in range(5)
                for at in [shake_128(rho + bytes([s, r])).digest(3 * 256).find(pattern)]
                if at >= 0 and at % 3 == 0)
