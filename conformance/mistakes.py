"""For each type of member, values that come close to it."""

from typing import Any, Callable, Iterator, Mapping, Sequence

from .corpus import Case, alike, of_lines
from .items import JUNE, Item, Spelt

Values = Sequence[Any]


def not_hex(good: str) -> Values:
    """`good` is of the right length, and has a letter in it."""
    return [good.upper(), good[:-2], good + "00", good[:-1] + "g", good[:-2] + " \n", 7, [good]]


NOT_STRINGS: Values = [None, 7, ["text"]]
NOT_OBJECTS: Values = [None, "{}", []]
NOT_COUNTS: Values = [None, True, "1", -1, Spelt(b"0.5"), Spelt(b"1e+21")]
# Receipts are not signed as JSON, so other spellings of a whole number don't count as it.
NOT_U64S: Values = [*NOT_COUNTS, 2**64, Spelt(b"4.0"), Spelt(b"4e0"), Spelt(b"-0")]
NOT_TIMES: Values = [1938038400, JUNE[:10], JUNE.lower(), JUNE[:-1] + "+00:00", JUNE[:-1] + ".0Z",
                     "2031-02-29T00:00:00Z"]
NOT_RFC_3339: Values = [None, 1938038400, JUNE[:10], JUNE[:-1], "2031-02-29T00:00:00Z"]


def mistyped(prefix: str, kind: str, wrong: Mapping[str, Values], build: Callable[..., Item],
             verdict: str, **options: Any) -> Iterator[Case]:
    """A case for each member, with a line for each wrong value."""
    for name, values in wrong.items():
        items = [build(**{name: value}) for value in values]
        yield of_lines(f"{prefix}/mistyped-{name}", kind, alike(items, verdict), **options)
