"""Groups and objects in the binary form."""

from typing import Sequence

from ..corpus import ACCEPTED, Cases, case, refused, unconfirmed
from ..items import (FIRST_VERSION, SOME_HASH, binary, changed, contents_of, flip, flipped, group,
                     lines, object_bytes, objects, payload, string, with_proof)
from ..signers import ALICE, CAROL

MALFORMED, BAD_PROOF = refused("malformed"), refused("merkle_proof_invalid")
HEADER_SIZE = 8


def cases() -> Cases:
    first = group(CAROL)
    second, hybrid = group(CAROL, first), group(ALICE)
    members = objects(first)
    alone, full = binary(first), binary(first, members)
    single = group(CAROL, over=contents_of(1))
    flag_at = HEADER_SIZE + len(payload(second)) - 33
    with_flag_2 = binary(second)[:flag_at] + b"\2" + binary(second)[flag_at + 1:]
    files: dict[str, tuple[bytes, Sequence[str]]] = {
        "classical": (full, [ACCEPTED] * 4),
        "hybrid": (binary(hybrid, objects(hybrid)), [ACCEPTED] * 4),
        "no-objects": (alone, [ACCEPTED]),
        "no-siblings": (binary(single, objects(single)), [ACCEPTED] * 2),
        "any-subset-in-any-order": (binary(first, [members[2], members[0], members[2]]),
                                    [ACCEPTED] * 4),
        "joined": (full + binary(second, objects(second)[:1]), [ACCEPTED] * 6),
        "replayed": (alone + binary(first, members[:1]),
                     [ACCEPTED, refused("chain_broken"), refused("group_not_accepted")]),
        "from-the-middle": (binary(second, objects(second)[:1]),
                            [unconfirmed("parent_unknown"), unconfirmed("group_not_accepted")]),
        "forged-group-stops-nothing": (binary(flipped(first, "sig"), members[:1]) + alone, [
            refused("signature_verify_failed"), refused("group_not_accepted"), ACCEPTED]),
        "bad-proofs-stop-nothing": (binary(first, [
            changed(members[2], object_id=3), flipped(members[0], "content_hash"),
            with_proof(members[0], siblings=[]), with_proof(members[0], siblings=[SOME_HASH] * 70),
            members[1]]), [ACCEPTED, *[BAD_PROOF] * 4, ACCEPTED]),
        "bad-members-stop-nothing": (
            binary(group(CAROL, coverage="")) + binary(group(CAROL, group_end="today")) + alone,
            [refused("group_label_invalid"), MALFORMED, ACCEPTED]),

        # What does not parse ends the input, whatever follows it.
        "first-version": (binary(group(CAROL, **FIRST_VERSION)) + alone, [MALFORMED]),
        "version-1-with-labels": (binary(group(CAROL, sign_version=1)) + alone, [MALFORMED]),
        "version-4": (binary(group(CAROL, sign_version=4)) + alone, [MALFORMED]),
        "another-domain": (flip(alone, HEADER_SIZE) + alone, [MALFORMED]),
        "another-magic": (alone + flip(binary(second), 3) + binary(second), [ACCEPTED, MALFORMED]),
        "parent-flag-is-2": (alone + with_flag_2 + binary(second), [ACCEPTED, MALFORMED]),
        "signer-id-not-utf-8": (binary(group(CAROL, signer_id="\udcff")) + alone, [MALFORMED]),
        "origin-not-utf-8": (binary(first, [changed(members[0], origin="\udcff"), members[1]]),
                             [ACCEPTED, MALFORMED]),
        "a-line-end-after": (full + b"\n", [ACCEPTED] * 4 + [MALFORMED]),
        "json-after": (alone + lines([second]), [ACCEPTED, MALFORMED]),
        "more-objects-than-stated": (alone + object_bytes(members[0]), [ACCEPTED, MALFORMED]),
        "fewer-objects-than-stated": (full[:4] + b"\0\0\0\4" + full[HEADER_SIZE:],
                                      [ACCEPTED] * 4 + [MALFORMED]),
        "string-of-4-gib": (alone.replace(string("cellar"), b"\xff" * 10), [MALFORMED]),
        "cut-after-the-magic": (full[:4], [MALFORMED]),
        "cut-in-the-payload": (full[:100], [MALFORMED]),
        "cut-in-the-signature": (alone[:-1], [MALFORMED]),
        "cut-in-the-pq-signature": (binary(hybrid)[:-1], [MALFORMED]),
        "cut-after-the-group": (full[:len(alone)], [ACCEPTED, MALFORMED]),
        "cut-in-the-last-sibling": (full[:-1], [ACCEPTED] * 3 + [MALFORMED]),
        "cut-in-the-next-magic": (alone + b"WJ", [ACCEPTED, MALFORMED]),
    }
    for name, (data, expect) in files.items():
        yield case(f"binary/{name}", "receipt", data, expect)
    yield case("limit/binary-at-it", "receipt", full, [ACCEPTED] * 4, max_record_size=len(alone))
    yield case("limit/binary-past-it", "receipt", full, [MALFORMED], max_record_size=len(alone) - 1)
