"""The items of an input, each with its place."""

from typing import Iterable, Iterator

from .jcs import trim

Items = Iterable[tuple[int, bytes]]


def items_of(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. A whole document is given as one line."""
    return ((number, line) for number, line in enumerate(lines, 1) if trim(line))
