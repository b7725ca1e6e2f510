"""Deterministic ML-DSA signing (FIPS 204), for keys that are public. It guards no secret."""

from dataclasses import dataclass
from hashlib import shake_256
from itertools import count, islice
from typing import Sequence

from archival.mldsa import (D, Poly, Q, dot, inverse_ntt, ntt, rej_ntt_poly, simple_bit_pack,
                            simple_bit_unpack, squeeze)

Vector = Sequence[Poly]


def h(data: bytes, size: int) -> bytes:
    return shake_256(data).digest(size)


def centred(value: int, modulus: int = Q) -> int:
    """mod±."""
    return modulus // 2 - (modulus // 2 - value) % modulus


def norm(vector: Vector) -> int:
    return max(abs(centred(value)) for poly in vector for value in poly)


def plus(left: Vector, right: Vector, sign: int = 1) -> Vector:
    return [[(x + sign * y) % Q for x, y in zip(a, b)] for a, b in zip(left, right)]


def times(a_hat: Sequence[Vector], vector: Vector) -> Vector:
    vector_hat = [ntt(poly) for poly in vector]
    return [inverse_ntt(dot(row, vector_hat)) for row in a_hat]


def scaled(c_hat: Poly, vector_hat: Vector) -> Vector:
    return [inverse_ntt(dot([c_hat], [poly])) for poly in vector_hat]


def mu_of(pk: bytes, message: bytes, context: bytes) -> bytes:
    return h(h(pk, 64) + bytes([0, len(context)]) + context + message, 64)


@dataclass(frozen=True)
class ParameterSet:
    """Table 1, and the algorithms that depend on it."""

    k: int
    ell: int
    eta: int
    tau: int
    gamma1: int
    gamma2: int
    omega: int
    c_tilde_size: int

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def w1_values(self) -> int:
        return (Q - 1) // (2 * self.gamma2)

    def expand_a(self, rho: bytes) -> Sequence[Vector]:
        """Algorithm 32."""
        return [[rej_ntt_poly(rho + bytes([s, r])) for s in range(self.ell)] for r in range(self.k)]

    def rej_bounded_poly(self, seed: bytes) -> Poly:
        """Algorithms 31 and 15."""
        stream = squeeze(shake_256(seed).digest)
        halves = (half for byte in stream for half in (byte & 15, byte >> 4))
        values = 2 * self.eta + 1
        return list(islice((self.eta - b % values for b in halves if b < 16 - 16 % values), 256))

    def expand_mask(self, seed: bytes, kappa: int) -> Vector:
        """Algorithm 34."""
        bits = self.gamma1.bit_length()
        data = b"".join(h(seed + (kappa + r).to_bytes(2, "little"), 32 * bits)
                        for r in range(self.ell))
        return [[self.gamma1 - w for w in poly] for poly in simple_bit_unpack(data, bits)]

    def sample_in_ball(self, seed: bytes) -> Poly:
        """Algorithm 29."""
        stream = squeeze(shake_256(seed).digest)
        signs = [byte >> bit & 1 for byte in islice(stream, 8) for bit in range(8)]
        c = [0] * 256
        for i, sign in zip(range(256 - self.tau, 256), signs):
            j = next(byte for byte in stream if byte <= i)
            c[i] = c[j]
            c[j] = (-1) ** sign
        return c

    def decompose(self, r: int) -> tuple[int, int]:
        """Algorithm 36."""
        r0 = centred(r, 2 * self.gamma2)
        return (0, r0 - 1) if r - r0 == Q - 1 else ((r - r0) // (2 * self.gamma2), r0)

    def high_bits(self, vector: Vector) -> Vector:
        return [[self.decompose(r)[0] for r in poly] for poly in vector]

    def challenge(self, mu: bytes, w1: Vector) -> bytes:
        return h(mu + simple_bit_pack(w1, (self.w1_values - 1).bit_length()), self.c_tilde_size)

    def pack_response(self, z: Vector) -> bytes:
        return simple_bit_pack([[self.gamma1 - centred(value) for value in poly] for poly in z],
                               self.gamma1.bit_length())

    def pack_hint(self, ones: Sequence[Sequence[int]]) -> bytes:
        """Algorithm 20. It takes the positions as given, in order or not."""
        ends = [sum(map(len, ones[:i + 1])) for i in range(self.k)]
        return b"".join(map(bytes, ones)).ljust(self.omega, b"\0") + bytes(ends)


ML_DSA_44 = ParameterSet(4, 4, 2, 39, 2**17, (Q - 1) // 88, 80, 32)
ML_DSA_65 = ParameterSet(6, 5, 4, 49, 2**19, (Q - 1) // 32, 55, 48)


class SigningKey:
    def __init__(self, seed: bytes, parameters: ParameterSet) -> None:
        """Algorithm 6, ML-DSA.KeyGen_internal."""
        self.parameters = p = parameters
        seeds = h(seed + bytes([p.k, p.ell]), 128)
        rho, rho_prime, self.key = seeds[:32], seeds[32:96], seeds[96:]
        self.a_hat = p.expand_a(rho)
        s = [p.rej_bounded_poly(rho_prime + r.to_bytes(2, "little")) for r in range(p.ell + p.k)]
        t = plus(times(self.a_hat, s[:p.ell]), s[p.ell:])
        t1 = [[(value - centred(value, 2**D)) >> D for value in poly] for poly in t]
        self.public = rho + simple_bit_pack(t1, 10)
        self.s1_hat = [ntt(poly) for poly in s[:p.ell]]
        self.s2_hat = [ntt(poly) for poly in s[p.ell:]]
        self.t0_hat = [ntt([centred(value, 2**D) for value in poly]) for poly in t]

    def sign(self, message: bytes, context: bytes) -> bytes:
        """Algorithms 2 and 7, in the deterministic variant."""
        p = self.parameters
        mu = mu_of(self.public, message, context)
        mask_seed = h(self.key + bytes(32) + mu, 64)
        kappas = count(step=p.ell)
        while True:
            y = p.expand_mask(mask_seed, next(kappas))
            w = times(self.a_hat, y)
            c_tilde = p.challenge(mu, p.high_bits(w))
            c_hat = ntt(p.sample_in_ball(c_tilde))
            r = plus(w, scaled(c_hat, self.s2_hat), -1)
            if any(abs(p.decompose(x)[1]) >= p.gamma2 - p.beta for poly in r for x in poly):
                continue
            z = plus(y, scaled(c_hat, self.s1_hat))
            if norm(z) >= p.gamma1 - p.beta:
                continue
            ct0 = scaled(c_hat, self.t0_hat)
            ones = [[j for j in range(256) if a[j] != b[j]]
                    for a, b in zip(p.high_bits(r), p.high_bits(plus(r, ct0)))]
            if norm(ct0) < p.gamma2 and sum(map(len, ones)) <= p.omega:
                return c_tilde + p.pack_response(z) + p.pack_hint(ones)
