"""File signatures, in the record form and raw."""

from functools import partial
from typing import Any, Sequence

from .. import crafted
from ..corpus import ACCEPTED, UNUSABLE, Case, Cases, alike, case, of_lines, refused, unconfirmed
from ..items import (ABSENT, JANUARY, JUNE, MARCH, SEPTEMBER, Item, Spelt, changed, entry,
                     file_signature, first_revision, flip, flipped, line, pinned, raw_signature,
                     record, without)
from ..mistakes import NOT_COUNTS, NOT_STRINGS, NOT_TIMES, mistyped, not_hex
from ..signers import ALICE, BOB, CAROL, DAVE, Key, classical

CONTENTS = b"Casks 1 to 41 are in the north cellar.\n"
MALFORMED, MISMATCH = refused("record_malformed"), refused("content_mismatch")
ROOT, NEXT_ROOT = classical("root"), classical("next root")


def cases() -> Cases:
    yield from record_form()
    yield from statements()
    yield from raw_form()
    yield from raw_trust()


def file_case(name: str, signature: Item, verdict: str, contents: bytes = CONTENTS,
              **options: Any) -> Case:
    return case(f"file/{name}", "file", contents, [verdict], signature=line(signature) + b"\n",
                **options)


def record_form() -> Cases:
    sign = partial(file_signature, CAROL, CONTENTS)
    good, hybrid = sign(), file_signature(ALICE, CONTENTS)
    yield file_case("hybrid", hybrid, ACCEPTED, keys=[ALICE.pem], require_hybrid=True)
    yield file_case("classical", good, ACCEPTED)
    yield file_case("with-a-comment", sign(comment="the spring count"), ACCEPTED)
    yield file_case("renamed", sign(name="stock.txt"), ACCEPTED)
    yield file_case("empty", file_signature(CAROL, b""), ACCEPTED, b"")
    yield file_case("size-spelt-otherwise", sign(size=Spelt(b"3.9e1", b"39")), ACCEPTED)
    yield file_case("a-bit-flipped", good, MISMATCH, flip(CONTENTS))
    yield file_case("line-ends-changed", good, MISMATCH, CONTENTS.replace(b"\n", b"\r\n"))
    yield file_case("only-the-size-is-wrong", sign(size=len(CONTENTS) + 1), MISMATCH)
    yield file_case("only-the-digest-is-wrong",
                    sign(sha512=flipped(good, "sha512", 63)["sha512"]), MISMATCH)
    yield case("file/blank-signature", "file", CONTENTS, UNUSABLE, signature=b" \r\n")
    yield file_case("signed-as-a-record", record(CAROL, entry=ABSENT, **without(good, "sig")),
                    refused("bad_signature"))
    yield file_case("pq-half-flipped", flipped(hybrid, "pq_sig"), refused("pq_signature_invalid"))
    yield file_case("classical-under-the-policy", good, refused("hybrid_required"),
                    require_hybrid=True)
    yield file_case("signature-before-statement", changed(good, size=None),
                    refused("bad_signature"))
    yield file_case("statement-before-confirmation", sign(size=None), MALFORMED, keys=[DAVE.pem])
    yield file_case("confirmation-before-content", good, unconfirmed("unknown_key"), b"other",
                    keys=[DAVE.pem])
    log = first_revision(ROOT, NEXT_ROOT, keys=[entry(CAROL, not_after=JUNE)])
    yield file_case("judged-at-its-own-time", sign(issued_at=MARCH), ACCEPTED,
                    **pinned([log], log, at=SEPTEMBER))
    yield file_case("expired-at-its-own-time", good, refused("key_expired"),
                    **pinned([log], log, at=MARCH))


def statements() -> Cases:
    """As a record in the domain `file`, a signature gets every check but the file's."""
    sign = partial(file_signature, CAROL, CONTENTS)
    wrong: dict[str, Sequence[Any]] = {
        "name": [*NOT_STRINGS, "cellar/input", "/"], "size": NOT_COUNTS,
        "sha512": not_hex(sign()["sha512"]), "issued_at": NOT_TIMES, "comment": NOT_STRINGS}
    yield from mistyped("file", "record", wrong, sign, MALFORMED, domain="file")
    missing = [sign(**{name: ABSENT}) for name in ("name", "size", "sha512", "issued_at")]
    yield of_lines("file/member-missing", "record", alike(missing, MALFORMED), domain="file")
    yield of_lines("file/member-unknown", "record", [(sign(mode=420), MALFORMED)], domain="file")

    real = ["0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2000-02-29T00:00:00Z",
            "2032-02-29T00:00:00Z", "1969-12-31T23:59:59Z"]
    unreal = ["2100-02-29T00:00:00Z", "2031-04-31T00:00:00Z", "2031-00-01T00:00:00Z",
              "2031-13-01T00:00:00Z", "2031-01-00T00:00:00Z", "2031-01-01T24:00:00Z",
              "2031-01-01T00:60:00Z", "2016-12-31T23:59:60Z", "2031-01-01 00:00:00Z",
              "+031-01-01T00:00:00Z", "２031-01-01T00:00:00Z", JUNE + "\n", " " + JUNE, ""]
    for name, values, verdict in [("real", real, ACCEPTED), ("unreal", unreal, MALFORMED)]:
        yield of_lines(f"time/{name}", "record",
                       alike([sign(issued_at=value) for value in values], verdict), domain="file")


def raw_case(name: str, signature: bytes, verdict: str, contents: bytes = CONTENTS,
             **options: Any) -> Case:
    trust = {} if "key_log" in options else {"keys": [ALICE.pem]}
    return case(f"raw/{name}", "raw", contents, [verdict], signature=signature,
                **{**trust, **options})


def raw_form() -> Cases:
    good, bad = raw_signature(ALICE, CONTENTS), refused("bad_signature")
    longest = raw_signature(ALICE, CONTENTS, b"c" * 255)
    yield raw_case("no-context", good, ACCEPTED)
    yield raw_case("empty-file", raw_signature(ALICE, b""), ACCEPTED, b"")
    yield raw_case("longest-context", longest, ACCEPTED, context="c" * 255)
    yield raw_case("context-not-given", longest, bad)
    yield raw_case("context-not-signed", good, bad, context="c")
    yield raw_case("file-changed", good, bad, flip(CONTENTS))
    yield raw_case("ml-dsa-half-flipped", flip(good), refused("pq_signature_invalid"))
    yield raw_case("ed25519-before-ml-dsa", flip(flip(good), -1), bad)
    yield raw_case("a-byte-short", good[:-1], refused("malformed"))
    yield raw_case("a-byte-long", good + b"\0", refused("malformed"))
    yield raw_case("length-before-prefix", good[-64:], refused("malformed"), b"wai:")
    for name, contents in {"wai": b"wai:record\x01{}", "moq-jwp": b"moq-jwp:"}.items():
        yield raw_case(f"{name}-prefix", raw_signature(ALICE, contents), refused("reserved_prefix"),
                       contents)
    yield raw_case("prefix-before-signature", good, refused("reserved_prefix"), b"wai:")
    yield raw_case("prefix-with-a-context", raw_signature(ALICE, b"wai:", b"c"), ACCEPTED, b"wai:",
                   context="c")
    yield raw_case("reserved-context", raw_signature(ALICE, CONTENTS, b"ZKFMI:SIGNATURE:"),
                   refused("reserved_prefix"), context="ZKFMI:SIGNATURE:")
    yield raw_case("almost-a-prefix", raw_signature(ALICE, b"wai wai:"), ACCEPTED, b"wai wai:")
    yield case("raw/context-too-long", "raw", CONTENTS, UNUSABLE, signature=good, keys=[ALICE.pem],
               context="c" * 256)


def raw_trust() -> Cases:
    good, cousin = raw_signature(ALICE, CONTENTS), Key(ALICE.ed, BOB.pq)
    yield raw_case("each-key-is-tried", good, ACCEPTED,
                   keys=[CAROL.pem, BOB.pem, cousin.pem, ALICE.pem])
    yield raw_case("halves-of-two-keys", raw_signature(cousin, CONTENTS),
                   refused("pq_signature_invalid"), keys=[ALICE.pem, BOB.pem])
    yield case("raw/any-signer", "raw", CONTENTS, UNUSABLE, signature=good)
    yield case("raw/no-hybrid-key", "raw", CONTENTS, UNUSABLE, signature=good,
               keys=[ALICE.classical.pem])

    # A log's entries are not checked to be points, so this one is passed over here.
    unsound = entry(Key(crafted.unable(crafted.little(1)), BOB.pq))
    log = first_revision(ROOT, NEXT_ROOT, keys=[unsound, entry(ALICE, not_after=JUNE)])
    revoked = first_revision(ROOT, NEXT_ROOT, keys=[entry(ALICE, revoked=True)])
    yield raw_case("confirmed-by-a-log", good, ACCEPTED, **pinned([log], log, at=JANUARY))
    yield raw_case("judged-at-the-verifier-time", good, refused("key_expired"),
                   **pinned([log], log, at=JUNE))
    yield raw_case("key-revoked", good, refused("key_revoked"), **pinned([revoked], revoked))
    yield raw_case("log-without-the-pin", good, unconfirmed("anchor_not_found"),
                   **pinned([revoked], log))
