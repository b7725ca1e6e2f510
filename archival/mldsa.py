"""ML-DSA-65 verification. Names and algorithm numbers are those of FIPS 204 (August 2024)."""

from functools import lru_cache
from hashlib import shake_128, shake_256
from itertools import count, islice
from typing import Callable, Iterator, Optional, Sequence

# Table 1, for ML-DSA-65.
Q = 8380417
ZETA = 1753
D = 13
TAU = 49
LAMBDA = 192
GAMMA1 = 2**19
GAMMA2 = (Q - 1) // 32
K, L = 6, 5
ETA = 4
BETA = TAU * ETA
OMEGA = 55

T1_BITS = (Q - 1).bit_length() - D
Z_BITS = 1 + (GAMMA1 - 1).bit_length()
W1_VALUES = (Q - 1) // (2 * GAMMA2)
KEY_SIZE = 32 + 32 * K * T1_BITS
SIGNATURE_SIZE = LAMBDA // 4 + 32 * L * Z_BITS + OMEGA + K

# Appendix B: ζ to the power of each index with its eight bits reversed.
ZETAS = [pow(ZETA, int(f"{m:08b}"[::-1], 2), Q) for m in range(256)]

Poly = Sequence[int]  # 256 coefficients.
Hint = Sequence[set[int]]  # For each of K polynomials, the positions of its ones.


def verify(pk: bytes, message: bytes, signature: bytes, context: bytes) -> bool:
    """Algorithm 3, ML-DSA.Verify. The caller has checked the three lengths."""
    return verify_internal(pk, bytes([0, len(context)]) + context + message, signature)


def verify_internal(pk: bytes, message: bytes, signature: bytes) -> bool:
    """Algorithm 8, ML-DSA.Verify_internal, as far as μ."""
    tr = shake_256(pk).digest(64)
    return verify_mu(pk, shake_256(tr + message).digest(64), signature)


def verify_mu(pk: bytes, mu: bytes, signature: bytes) -> bool:
    """The rest of Algorithm 8."""
    rho, t1 = pk_decode(pk)
    c_tilde, z, h = sig_decode(signature)
    if h is None:
        return False
    c_hat = ntt(sample_in_ball(c_tilde))
    z_hat = [ntt(poly) for poly in z]
    w1 = []
    for row, t1_poly, ones in zip(expand_a(rho), t1, h):
        minus_t_hat = ntt([-(t << D) for t in t1_poly])
        w_approx = inverse_ntt(dot([*row, c_hat], [*z_hat, minus_t_hat]))
        w1.append([use_hint(j in ones, r) for j, r in enumerate(w_approx)])
    norm = max(abs(coefficient) for poly in z for coefficient in poly)
    return norm < GAMMA1 - BETA and c_tilde == shake_256(mu + w1_encode(w1)).digest(LAMBDA // 4)


def simple_bit_unpack(data: bytes, bits: int) -> list[Poly]:
    """Algorithm 18, SimpleBitUnpack, for as many polynomials as `data` holds."""
    polys: list[Poly] = []
    for start in range(0, len(data), 32 * bits):
        packed = int.from_bytes(data[start:start + 32 * bits], "little")
        polys.append([packed >> (i * bits) & (2**bits - 1) for i in range(256)])
    return polys


def simple_bit_pack(polys: Sequence[Poly], bits: int) -> bytes:
    """Algorithm 16, SimpleBitPack, for each polynomial in turn."""
    packed = (sum(w << (i * bits) for i, w in enumerate(poly)) for poly in polys)
    return b"".join(number.to_bytes(32 * bits, "little") for number in packed)


def hint_bit_unpack(y: bytes) -> Optional[Hint]:
    """Algorithm 21, HintBitUnpack. A hint has one encoding, and any other is refused."""
    h = []
    index = 0
    for end in y[OMEGA:]:
        if not index <= end <= OMEGA:
            return None
        positions = y[index:end]
        if any(earlier >= later for earlier, later in zip(positions, positions[1:])):
            return None
        h.append(set(positions))
        index = end
    return None if any(y[index:OMEGA]) else h


def pk_decode(pk: bytes) -> tuple[bytes, list[Poly]]:
    """Algorithm 23, pkDecode."""
    return pk[:32], simple_bit_unpack(pk[32:], T1_BITS)


def sig_decode(signature: bytes) -> tuple[bytes, list[Poly], Optional[Hint]]:
    """Algorithm 27, sigDecode, with Algorithm 19, BitUnpack."""
    z_start, h_start = LAMBDA // 4, SIGNATURE_SIZE - OMEGA - K
    packed = simple_bit_unpack(signature[z_start:h_start], Z_BITS)
    z: list[Poly] = [[GAMMA1 - w for w in poly] for poly in packed]
    return signature[:z_start], z, hint_bit_unpack(signature[h_start:])


def w1_encode(w1: Sequence[Poly]) -> bytes:
    """Algorithm 28, w1Encode."""
    return simple_bit_pack(w1, (W1_VALUES - 1).bit_length())


def squeeze(digest: Callable[[int], bytes]) -> Iterator[int]:
    """A SHAKE's endless output. hashlib gives only prefixes of it, so ask for ever longer ones."""
    for start in count(step=1024):
        yield from digest(start + 1024)[start:]


def sample_in_ball(rho: bytes) -> Poly:
    """Algorithm 29, SampleInBall."""
    stream = squeeze(shake_256(rho).digest)
    signs = int.from_bytes(bytes(islice(stream, 8)), "little")
    c = [0] * 256
    for i in range(256 - TAU, 256):
        j = next(byte for byte in stream if byte <= i)
        c[i] = c[j]
        c[j] = 1 - 2 * (signs >> (i + TAU - 256) & 1)
    return c


def rej_ntt_poly(rho: bytes) -> Poly:
    """Algorithm 30, RejNTTPoly, with Algorithm 14, CoeffFromThreeBytes."""
    stream = squeeze(shake_128(rho).digest)
    candidates = (b0 | b1 << 8 | (b2 & 127) << 16 for b0, b1, b2 in zip(stream, stream, stream))
    return list(islice((z for z in candidates if z < Q), 256))


@lru_cache(maxsize=64)
def expand_a(rho: bytes) -> Sequence[Sequence[Poly]]:
    """Algorithm 32, ExpandA."""
    return [[rej_ntt_poly(rho + bytes([s, r])) for s in range(L)] for r in range(K)]


def decompose(r: int) -> tuple[int, int]:
    """Algorithm 36, Decompose, for r in [0, q)."""
    r0 = r % (2 * GAMMA2)
    if r0 > GAMMA2:
        r0 -= 2 * GAMMA2
    if r - r0 == Q - 1:
        return 0, r0 - 1
    return (r - r0) // (2 * GAMMA2), r0


def use_hint(h: bool, r: int) -> int:
    """Algorithm 40, UseHint."""
    r1, r0 = decompose(r)
    if not h:
        return r1
    return (r1 + 1 if r0 > 0 else r1 - 1) % W1_VALUES


def ntt(poly: Poly) -> Poly:
    """Algorithm 41, NTT."""
    w = list(poly)
    zetas = iter(ZETAS[1:])
    for length in (128, 64, 32, 16, 8, 4, 2, 1):
        for start, z in zip(range(0, 256, 2 * length), zetas):
            for j in range(start, start + length):
                t = z * w[j + length] % Q
                w[j], w[j + length] = w[j] + t, w[j] - t
    return [coefficient % Q for coefficient in w]


def inverse_ntt(poly: Poly) -> Poly:
    """Algorithm 42, NTT⁻¹."""
    w = list(poly)
    zetas = reversed(ZETAS)
    for length in (1, 2, 4, 8, 16, 32, 64, 128):
        for start, z in zip(range(0, 256, 2 * length), zetas):
            for j in range(start, start + length):
                w[j], w[j + length] = w[j] + w[j + length], z * (w[j + length] - w[j]) % Q
    f = pow(256, -1, Q)
    return [f * coefficient % Q for coefficient in w]


def dot(left: Sequence[Poly], right: Sequence[Poly]) -> Poly:
    """One row of Algorithm 48, MatrixVectorNTT."""
    total = [0] * 256
    for a, b in zip(left, right):
        total = [t + x * y for t, x, y in zip(total, a, b)]
    return [t % Q for t in total]
