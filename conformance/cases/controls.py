"""The negative controls that WAI §10.2 lists, in its order, for each family that they apply to."""

from dataclasses import dataclass
from typing import Any, Callable

from ..corpus import ACCEPTED, Case, Cases, case, of_lines, refused, unconfirmed
from ..items import (Item, binary, changed, claim, entry, first_revision, flipped, group, line,
                     pinned, record, revision, without)
from ..mldsa_signer import ML_DSA_44
from ..signers import ALICE, BOB, CAROL, Half, Key, label_of, ml_dsa
from .revisions import HYBRID_ROOT, NEXT_ROOT, NOT_COMMITTED, REWRITES, ROOT, start

OTHER_SUITE = "id-MLDSA44-Ed25519-SHA512"
BAD_PQ_HALF = refused("pq_signature_invalid")


@dataclass(frozen=True)
class Family:
    name: str
    kind: str
    make: Callable[[Key], Item]
    write: Callable[[Item], bytes]
    bad_signature: str

    def control(self, name: str, item: Item, verdict: str, **options: Any) -> Case:
        return case(f"control/{name}/{self.name}", self.kind, self.write(item), [verdict],
                    **options)


FAMILIES = [Family("record", "record", record, line, "bad_signature"),
            Family("claim", "claim", claim, line, "signature_verify_failed"),
            Family("group", "receipt", group, line, "signature_verify_failed"),
            Family("binary", "receipt", group, binary, "signature_verify_failed")]


def cases() -> Cases:
    for topic in (post_quantum_half, classical_items):
        for family in FAMILIES:
            yield from topic(family)
    yield from key_logs()
    yield from other_parameter_set()


def post_quantum_half(family: Family) -> Cases:
    good = family.make(ALICE)
    stripped = without(good, "pq_suite", "pq_key", "pq_sig")
    if family.kind == "receipt":
        stripped = changed(stripped, sign_version=2)
    yield family.control("stripped", stripped, refused(family.bad_signature))
    honest = ml_dsa("alice")
    elsewhere = Key(ALICE.ed, Half(honest.public, lambda message: honest.sign(message + b".")))
    yield family.control("over-other-bytes", family.make(elsewhere), BAD_PQ_HALF)
    yield family.control("bit-flipped", flipped(good, "pq_sig", 100), BAD_PQ_HALF)


def classical_items(family: Family) -> Cases:
    log = start(keys=[entry(ALICE), entry(CAROL)])
    yield family.control("classical-under-the-policy", family.make(CAROL),
                         refused("hybrid_required"), require_hybrid=True)
    yield family.control("classical-under-a-hybrid-entry", family.make(ALICE.classical),
                         refused("hybrid_downgrade"), **pinned([log], log))
    yield family.control("classical-under-a-hybrid-anchor", family.make(CAROL),
                         unconfirmed("hybrid_required"), anchor_requires_hybrid=True,
                         **pinned([log], log))


def key_logs() -> Cases:
    empty = start()
    adds_alice = revision(ROOT, empty, keys=[entry(ALICE)])
    yield of_lines("control/classical-revision-under-a-hybrid-anchor/record", "record",
                   [(record(ALICE), unconfirmed("unknown_key"))], anchor_requires_hybrid=True,
                   **pinned([empty, adds_alice], empty))
    yield of_lines("control/entry-loses-its-pq-key/keylog", "keylog", [
        (adds_alice, ACCEPTED),
        (revision(ROOT, adds_alice, keys=[entry(ALICE.classical)]), REWRITES)])
    parent = first_revision(HYBRID_ROOT, NEXT_ROOT)
    for name, root in {"child-by-ed25519-alone": HYBRID_ROOT.classical,
                       "child-by-another-pq-key": Key(HYBRID_ROOT.ed, BOB.pq)}.items():
        child = revision(root, parent, keys=[entry(CAROL)])
        yield of_lines(f"control/{name}/keylog", "keylog",
                       [(parent, ACCEPTED), (child, NOT_COMMITTED)])
        yield of_lines(f"control/{name}/record", "record",
                       [(record(CAROL), unconfirmed("unknown_key"))],
                       **pinned([parent, child], parent))


def other_parameter_set() -> Cases:
    """Each is validly signed with ML-DSA-44. A group names no suite, so only lengths tell."""
    named = Key(ALICE.ed, ml_dsa("alice", ML_DSA_44, label_of(OTHER_SUITE)), OTHER_SUITE)
    unnamed = Key(ALICE.ed, ml_dsa("alice", ML_DSA_44))
    for family in FAMILIES[:2]:
        yield family.control("other-set-by-name", family.make(named), refused("pq_suite_unknown"))
    for family in FAMILIES[:3]:
        yield family.control("other-set-by-length", family.make(unnamed), refused("pq_malformed"))
    yield FAMILIES[3].control("other-set-by-length", group(unnamed), refused("malformed"))
