"""What an item is given: accepted, or the first check that it failed."""

from dataclasses import dataclass
from typing import Callable, Collection, Optional, Union

ACCEPTED = "accepted"
REFUSED = "refused"  # Something contradicts the item.
UNCONFIRMED = "unconfirmed"  # Nothing does, but the verifier lacks what it needs.


@dataclass
class Rejection(Exception):
    """A failed check."""

    reason: str  # A stable code.
    message: str  # A sentence for people.
    verdict: str = REFUSED


class Unusable(Exception):
    """The request cannot be carried out, so no item gets a verdict."""


def require(condition: object, reason: str, message: str, verdict: str = REFUSED) -> None:
    if not condition:
        raise Rejection(reason, message, verdict)


@dataclass(frozen=True)
class Outcome:
    # The item's line, or its position in binary input, from 1. Or the path of some content.
    place: Union[int, str]
    verdict: str
    reason: str = ""
    message: str = ""
    content: Optional[bytes] = None  # What an accepted record or claim says, in canonical form.


def judge(place: int, check: Callable[[], Optional[bytes]]) -> Outcome:
    """Runs an item's checks. An item is accepted only if they run to their end."""
    try:
        return Outcome(place, ACCEPTED, content=check())
    except Rejection as rejection:
        return Outcome(place, rejection.verdict, rejection.reason, rejection.message)


def exit_status(verdicts: Collection[str]) -> int:
    if not verdicts:
        raise Unusable("the input holds no items")
    if REFUSED in verdicts:
        return 1
    return 3 if UNCONFIRMED in verdicts else 0
