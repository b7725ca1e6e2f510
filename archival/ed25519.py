"""Ed25519 verification (RFC 8032, §5.1), under rules that leave no signature to a library's taste.

A key is the canonical encoding of a point that is not of small order; mixed order is allowed. S is
reduced, R is not of small order, and the equation is not multiplied by the cofactor.
"""

from hashlib import sha512
from typing import Optional

KEY_SIZE, SIGNATURE_SIZE = 32, 64

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)

Point = tuple[int, int, int, int]  # (X, Y, Z, T), with x = X/Z, y = Y/Z and xy = T/Z.
IDENTITY: Point = (0, 1, 1, 0)
BASE_X = 15112221349535400772501151409588531511454012693041857206046113283949847762202
BASE_Y = 4 * pow(5, -1, P) % P
BASE: Point = (BASE_X, BASE_Y, 1, BASE_X * BASE_Y % P)


def add(first: Point, second: Point) -> Point:
    """§5.1.4. The formula is complete, so it doubles too."""
    x1, y1, z1, t1 = first
    x2, y2, z2, t2 = second
    a, b = (y1 - x1) * (y2 - x2) % P, (y1 + x1) * (y2 + x2) % P
    c, d = 2 * D * t1 * t2 % P, 2 * z1 * z2 % P
    e, f, g, h = b - a, d - c, d + c, b + a
    return (e * f % P, g * h % P, f * g % P, e * h % P)


def negate(point: Point) -> Point:
    x, y, z, t = point
    return (-x, y, z, -t)


def multiply(scalar: int, point: Point) -> Point:
    product = IDENTITY
    for bit in f"{scalar:b}":
        product = add(product, product)
        if bit == "1":
            product = add(product, point)
    return product


def encode(point: Point) -> bytes:
    """§5.1.2."""
    inverse = pow(point[2], -1, P)
    x, y = point[0] * inverse % P, point[1] * inverse % P
    return (y | (x & 1) << 255).to_bytes(32, "little")


def decode(data: bytes) -> Optional[Point]:
    """§5.1.3."""
    sign, y = divmod(int.from_bytes(data, "little"), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    if x * x % P != square:
        x = x * SQRT_MINUS_ONE % P
    if x * x % P != square:
        return None
    if x & 1 != sign:
        x = -x
    point = (x, y, 1, x * y % P)
    # Only a canonical encoding comes back: y below p, and no sign on an x of zero.
    return point if encode(point) == data else None


def has_small_order(point: Point) -> bool:
    return encode(multiply(8, point)) == encode(IDENTITY)


def decode_key(key: bytes) -> Optional[Point]:
    """The key's point, unless the key is one that no signature may be checked under."""
    point = decode(key)
    return None if point is None or has_small_order(point) else point


def verify(a: Point, message: bytes, signature: bytes) -> bool:
    """§5.1.7, for a point from `decode_key`. R is never decoded: its bytes are compared."""
    r, s = signature[:32], int.from_bytes(signature[32:], "little")
    k = int.from_bytes(sha512(r + encode(a) + message).digest(), "little") % L
    expected_r = add(multiply(s, BASE), multiply(k, negate(a)))
    return s % L == s and encode(expected_r) == r and not has_small_order(expected_r)
