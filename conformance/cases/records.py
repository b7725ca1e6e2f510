"""Records: their members, their domains, and the order of the signature steps."""

from functools import partial
from typing import Union

from .. import crafted
from ..corpus import ACCEPTED, UNUSABLE, Cases, alike, case, of_lines, refused
from ..items import ABSENT, Item, changed, flipped, line, record, text, without
from ..mistakes import mistyped, not_hex
from ..signers import ALICE, BOB, CAROL, DAVE, SUITE, Key

MALFORMED, PQ_MALFORMED = refused("record_malformed"), refused("pq_malformed")
BAD_SIGNATURE = refused("bad_signature")
IDENTITY_KEY = Key(crafted.unable(crafted.little(1)))


def cases() -> Cases:
    yield from content()
    yield from domains()
    yield from members()
    yield from order()


def content() -> Cases:
    nested = record(CAROL, entry={"sig": "a", "pq_sig": "b", "pq_suite": "c"})
    for name, item, verdict in [
        ("hybrid", record(ALICE), ACCEPTED),
        ("classical", record(CAROL), ACCEPTED),
        ("no-content", record(CAROL, entry=ABSENT), ACCEPTED),
        ("nested-signature-members", nested, ACCEPTED),
        ("nested-sig-changed", changed(nested, entry={**nested["entry"], "sig": ""}),
         BAD_SIGNATURE),
        ("member-changed", changed(record(ALICE), entry="cask 42 filled"), BAD_SIGNATURE),
        ("member-added", changed(record(CAROL), note=None), BAD_SIGNATURE),
        ("member-removed", without(record(CAROL), "entry"), BAD_SIGNATURE),
        ("signer-replaced", changed(record(CAROL), signer_pubkey=DAVE.ed.public.hex()),
         BAD_SIGNATURE),
        ("pq-key-replaced", changed(record(ALICE), pq_key=record(BOB)["pq_key"]), BAD_SIGNATURE),
    ]:
        yield of_lines(f"record/{name}", "record", [(item, verdict)])
    hybrid = record(ALICE)
    message = b"wai:record\x01" + text(without(hybrid, "sig", "pq_sig"), canonical=True)
    yield of_lines("record/classical-half-over-m", "record",
                   [(changed(hybrid, sig=ALICE.ed.sign(message).hex()), BAD_SIGNATURE)])
    yield of_lines("record/hybrid-under-the-policy", "record", [(hybrid, ACCEPTED)],
                   require_hybrid=True)


def domains() -> Cases:
    longest = "0a._-" + "z" * 59
    yield of_lines("domain/named", "record",
                   [(record(CAROL, "stock"), ACCEPTED), (record(CAROL), BAD_SIGNATURE),
                    (record(CAROL, "stock.v2"), BAD_SIGNATURE)], domain="stock")
    yield of_lines("domain/longest", "record", [(record(CAROL, longest), ACCEPTED)], domain=longest)
    for name, domain in [("too-long", longest + "z"), ("upper-case", "Stock"), ("dot-first", ".a")]:
        yield case(f"domain/{name}", "record", line(record(CAROL, domain)), UNUSABLE, domain=domain)


def members() -> Cases:
    hybrid, classical = record(ALICE), record(CAROL)
    yield of_lines("record/member-missing", "record",
                   alike([record(CAROL, signer_pubkey=ABSENT), without(classical, "sig"), {}],
                         MALFORMED))
    wrong = {name: [None, *not_hex(classical[name])] for name in ("signer_pubkey", "sig")}
    yield from mistyped("record", "record", wrong, partial(record, CAROL), MALFORMED)
    three = ("pq_suite", "pq_key", "pq_sig")
    for name in three:
        yield of_lines(f"record/without-{name}", "record", [(without(hybrid, name), PQ_MALFORMED)])
        yield of_lines(f"record/only-{name}", "record",
                       alike([record(CAROL, **{name: value}) for value in (hybrid[name], None)],
                             PQ_MALFORMED))
    wrong = {name: [None, *not_hex(hybrid[name])[:3]] for name in three[1:]}
    yield from mistyped("record", "record", {"pq_suite": [None, [SUITE]], **wrong},
                        partial(changed, hybrid), PQ_MALFORMED)
    yield of_lines("record/suite-unknown", "record",
                   alike([record(CAROL, pq_suite=suite, pq_key="", pq_sig="")
                          for suite in ("", SUITE.lower(), SUITE + " ", SUITE + "\0", SUITE[:-1])],
                         refused("pq_suite_unknown")))


def order() -> Cases:
    """Each item has two faults, and gets the reason of the first."""
    classical = record(CAROL)
    faults: list[tuple[str, Union[Item, bytes], str]] = [
        ("json-before-hybrid-members", b'{"pq_key":1,"pq_key":2}', "record_malformed"),
        ("presence-before-suite", changed(classical, pq_suite="other", pq_key=""), "pq_malformed"),
        ("suite-before-lengths", changed(classical, pq_suite="other", pq_key=1, pq_sig=2),
         "pq_suite_unknown"),
        ("hybrid-members-before-classical", {"pq_suite": SUITE, "pq_key": "", "pq_sig": ""},
         "pq_malformed"),
        ("members-before-key", record(IDENTITY_KEY, sig="00"), "record_malformed"),
        ("key-before-policy", record(IDENTITY_KEY), "bad_key"),
        ("policy-before-signature", flipped(classical, "sig"), "hybrid_required"),
        ("ed25519-before-ml-dsa", flipped(flipped(record(ALICE), "sig"), "pq_sig"),
         "bad_signature"),
        ("ml-dsa-before-confirmation", flipped(record(ALICE), "pq_sig"), "pq_signature_invalid"),
    ]
    for name, item, reason in faults:
        yield of_lines(f"order/record-{name}", "record", [(item, refused(reason))],
                       require_hybrid=True, keys=[DAVE.pem])
