"""Whether a signer is trusted, in which form, and at what time."""

from typing import Callable

from ..corpus import ACCEPTED, Cases, alike, of_lines, refused, unconfirmed
from ..items import (JANUARY, JUNE, MARCH, SEPTEMBER, Item, claim, entry, group, objects, pinned,
                     record)
from ..signers import ALICE, BOB, CAROL, DAVE, Key
from .revisions import ROOT, start

UNKNOWN, DOWNGRADE = unconfirmed("unknown_key"), refused("hybrid_downgrade")
MISMATCH, REVOKED = refused("pq_key_mismatch"), refused("key_revoked")
EARLY, LATE = refused("key_not_yet_valid"), refused("key_expired")

# What someone who can forge Alice's Ed25519 half would sign with.
COUSIN = Key(ALICE.ed, BOB.pq)


def cases() -> Cases:
    yield from direct_keys()
    yield from entries()
    yield from windows()


def direct_keys() -> Cases:
    for name, keys, steps in [
        ("several", [ALICE, CAROL], [(ALICE, ACCEPTED), (CAROL, ACCEPTED), (DAVE, UNKNOWN)]),
        ("downgraded", [ALICE], [(ALICE.classical, DOWNGRADE)]),
        ("another-pq-half", [ALICE], [(COUSIN, MISMATCH)]),
        ("only-the-pq-half", [BOB], [(COUSIN, UNKNOWN)]),
        ("classical-used-as-hybrid", [ALICE.classical], [(ALICE, MISMATCH)]),
        ("in-three-forms", [ALICE.classical, ALICE, COUSIN],
         [(ALICE, ACCEPTED), (COUSIN, ACCEPTED), (ALICE.classical, DOWNGRADE)]),
    ]:
        yield of_lines(f"keys/{name}", "record", [(record(key), verdict) for key, verdict in steps],
                       keys=[key.pem for key in keys])
    yield of_lines("keys/always-valid", "record",
                   alike([record(CAROL, issued_at=time)
                          for time in ("0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z")], ACCEPTED),
                   keys=[CAROL.pem])
    stranger = group(DAVE)
    yield of_lines("keys/objects-of-a-stranger", "receipt",
                   [(stranger, UNKNOWN), (objects(stranger)[0], unconfirmed("group_not_accepted"))],
                   keys=[CAROL.pem])


def entries() -> Cases:
    log = start(keys=[entry(ALICE), entry(CAROL)])
    makers: dict[str, Callable[[Key], Item]] = {"record": record, "claim": claim, "receipt": group}
    for kind, make in makers.items():
        steps = [(COUSIN, MISMATCH), (ALICE, ACCEPTED), (CAROL, ACCEPTED), (DAVE, UNKNOWN),
                 (ROOT, UNKNOWN)]
        yield of_lines(f"confirm/{kind}", kind, [(make(key), verdict) for key, verdict in steps],
                       **pinned([log], log))
    log = start(keys=[entry(ALICE.classical)])
    yield of_lines("confirm/classical-entry-used-as-hybrid", "record", [(record(ALICE), MISMATCH)],
                   **pinned([log], log))

    # Each item fails two steps, and gets the reason of the first.
    log = start(keys=[entry(ALICE, revoked=True), entry(CAROL, not_before=MARCH, not_after=JUNE,
                                                        revoked=True)])
    yield of_lines("order/form-before-revocation", "record",
                   [(record(DAVE), UNKNOWN), (record(ALICE.classical), DOWNGRADE),
                    (record(COUSIN), MISMATCH), (record(CAROL), unconfirmed("hybrid_required"))],
                   anchor_requires_hybrid=True, **pinned([log], log))
    yield of_lines("order/revocation-before-time", "record",
                   alike([record(CAROL, issued_at=time) for time in (JANUARY, MARCH, SEPTEMBER)],
                         REVOKED), **pinned([log], log))


def windows() -> Cases:
    log = start(keys=[entry(CAROL, not_before=MARCH, not_after=JUNE)])
    edges = [("2031-02-28T23:59:59Z", EARLY), (MARCH, ACCEPTED), ("2031-05-31T23:59:59Z", ACCEPTED),
             (JUNE, LATE)]
    after = pinned([log], log, at=SEPTEMBER)
    yield of_lines("window/record", "record",
                   [(record(CAROL, issued_at=time), verdict) for time, verdict in edges], **after)
    yield of_lines("window/claim", "claim",
                   [(claim(CAROL, issued_at=time), verdict) for time, verdict in edges],
                   no_chain=True, **after)
    spelt = [("2031-02-28T23:59:59.999999999999Z", EARLY), ("2031-05-31T23:59:59.9999Z", ACCEPTED),
             ("2031-03-01T05:29:59+05:30", EARLY), ("2031-03-01T05:30:00+05:30", ACCEPTED),
             ("2031-05-31T20:29:59-03:30", ACCEPTED), ("2031-05-31T20:30:00-03:30", LATE),
             ("2031-02-28T23:59:60Z", EARLY), ("2031-05-31T23:59:60Z", ACCEPTED),
             ("0000-01-01T00:00:00+23:59", EARLY), ("9999-12-31T23:59:59-23:59", LATE)]
    yield of_lines("window/group-end", "receipt",
                   [(group(CAROL, group_start=JANUARY, group_end=time), verdict)
                    for time, verdict in edges + spelt], no_chain=True, **after)
    for time, verdict in edges:
        yield of_lines(f"window/undated-at-{time}", "record", [(record(CAROL), verdict)],
                       **pinned([log], log, at=time))
    not_times = [MARCH[:10], MARCH[:-1] + "+00:00", "2031-04-31T00:00:00Z", None, 7]
    yield of_lines("window/issued-at-is-no-time", "record",
                   alike([*(record(CAROL, issued_at=value) for value in not_times),
                          record(CAROL, entry={"issued_at": MARCH})], LATE), **after)
    yield of_lines("window/start-of-1970", "record",
                   [(record(CAROL, issued_at="1970-01-01T00:00:00Z"), EARLY)],
                   **pinned([log], log, at=MARCH))
    expired = claim(CAROL)
    yield of_lines("window/refused-claim-is-no-head", "claim",
                   [(expired, LATE), (claim(CAROL, issued_at=MARCH), ACCEPTED)], **after)
    yield of_lines("window/refused-group-is-no-head", "receipt",
                   [(group(CAROL), LATE), (group(CAROL, group_end=MARCH), ACCEPTED)], **after)
