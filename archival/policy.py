"""What the person who verifies has chosen."""

from dataclasses import dataclass
from typing import Optional

from . import jcs
from .keys import PublicKey
from .trust import Trust


@dataclass(frozen=True)
class Policy:
    trust: Optional[Trust]  # None takes any signer.
    at: int  # The time of an item that states none.
    require_hybrid: bool = False
    follow_chains: bool = True
    max_size: int = jcs.DEFAULT_MAX_SIZE

    def confirm(self, signer: PublicKey, stated_time: Optional[int]) -> None:
        if self.trust is not None:
            self.trust.confirm(signer, self.at if stated_time is None else stated_time)
