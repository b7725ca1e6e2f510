"""BLAKE3, unkeyed and with 32 bytes of output."""

import struct
from typing import Sequence

IV = (0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
      0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19)
PERMUTATION = (2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8)
COLUMNS_THEN_DIAGONALS = ((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15),
                          (0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14))
CHUNK_START, CHUNK_END, PARENT, ROOT = 1, 2, 4, 8
BLOCK_SIZE, CHUNK_SIZE = 64, 1024
WORD = 0xFFFFFFFF


def blake3(data: bytes) -> bytes:
    return struct.pack("<8I", *subtree(data, 0, ROOT))


def subtree(data: bytes, first_chunk: int, root: int) -> Sequence[int]:
    """The chaining value of `data`. The left subtree is the largest full one that leaves a rest."""
    if len(data) <= CHUNK_SIZE:
        return chunk(data, first_chunk, root)
    split = 1 << ((len(data) - 1).bit_length() - 1)
    left = subtree(data[:split], first_chunk, 0)
    right = subtree(data[split:], first_chunk + split // CHUNK_SIZE, 0)
    return compress(IV, struct.pack("<16I", *left, *right), 0, PARENT | root)


def chunk(data: bytes, counter: int, root: int) -> Sequence[int]:
    starts = range(0, max(len(data), 1), BLOCK_SIZE)  # No bytes still make one block.
    flags = [0] * len(starts)
    flags[0] |= CHUNK_START
    flags[-1] |= CHUNK_END | root
    h: Sequence[int] = IV
    for start, flag in zip(starts, flags):
        h = compress(h, data[start:start + BLOCK_SIZE], counter, flag)
    return h


def compress(h: Sequence[int], block: bytes, counter: int, flags: int) -> Sequence[int]:
    m: Sequence[int] = struct.unpack("<16I", block.ljust(BLOCK_SIZE, b"\0"))
    v = [*h, *IV[:4], counter & WORD, counter >> 32, len(block), flags]
    for _ in range(7):
        for i, (a, b, c, d) in enumerate(COLUMNS_THEN_DIAGONALS):
            for word, first, second in ((m[2 * i], 16, 12), (m[2 * i + 1], 8, 7)):
                v[a] = (v[a] + v[b] + word) & WORD
                v[d] = rotate_right(v[d] ^ v[a], first)
                v[c] = (v[c] + v[d]) & WORD
                v[b] = rotate_right(v[b] ^ v[c], second)
        m = [m[i] for i in PERMUTATION]
    return [v[i] ^ v[i + 8] for i in range(8)]


def rotate_right(word: int, bits: int) -> int:
    return (word >> bits | word << (32 - bits)) & WORD
