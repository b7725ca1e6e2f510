"""What is raised. A wrong type or range of argument is TypeError or ValueError, as anywhere."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._records import Verified


class Error(Exception):
    """`reason` is a stable code, such as "bad_signature", and `message` is for people."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"


class Rejected(Error):
    """Something was checked, and not accepted."""


class Refused(Rejected):
    """Something contradicts the item."""


class Unconfirmed(Rejected):
    """Nothing contradicts the item, but the verifier lacks what it needs, such as its key."""


class BatchRejected(Rejected):
    """Some items of a batch were not accepted. `reason` is that of the first.

    `rejected` has each of them by its index. `accepted` has all the other records by theirs, and is
    empty for raw signatures.
    """

    def __init__(self, rejected: dict[int, Rejected], accepted: dict[int, Verified]) -> None:
        index, first = next(iter(rejected.items()))
        others = f" (and {len(rejected) - 1} more)" if len(rejected) > 1 else ""
        super().__init__(first.reason, f"item {index}{others}: {first.message}")
        self.rejected = rejected
        self.accepted = accepted

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rejected, self.accepted)
