"""Cases with no stated verdict, for comparing the verifiers. Each function takes a `Random`.

An edit to a signed item seldom gets past its signature, so most of these sign what they make up.
"""

import json
import struct

from archival import jcs
from archival.verdicts import Rejection
from conformance import items
from conformance.corpus import blob, case
from conformance.items import ABSENT, JANUARY, JUNE, MARCH, SEPTEMBER, SOME_HASH, Spelt
from conformance.signers import CAROL, DAVE, SUITE, classical
from corpora import data_of

ROOTS = [classical(f"root {number}") for number in range(4)]
SIGNERS = [CAROL, DAVE, classical("erin")]
TIMES = [JANUARY, MARCH, JUNE, SEPTEMBER]
FRAGMENTS = [b'"', b"\\", b",", b":", b"{", b"}", b"[", b"]", b" ", b"\r", b"\n", b"\0", b"\xff",
             b"0", b"-", b".0", b"e1", b"A", b"null", b"\\u0061", b"\\ud800", b"\xc3\xa9", b"WJR1"]
ODD_VALUES = [ABSENT, ABSENT, None, True, False, 0, 1, 2, 3, -1, 2**24, 2**24 + 1, 2**53 + 1,
              2**64 - 1, 2**64, 0.5, 2.0, 1e300, Spelt(b"1e999"), "", "00", "group", "object",
              "claim", SUITE, SOME_HASH, JUNE, [], [SOME_HASH], {}, [{}]]
ODD_NAMES = ["note", "", "kind", "pq_suite", "pq_key", "pq_sig", "sign_version", "class", "comment"]


def made_up(kind, data, **options):
    return json.loads(json.dumps(case("random", kind, data, [], **options), default=blob))


def edit_bytes(random, data):
    at = random.randrange(len(data) + 1)
    return random.choice([
        data[:at],
        data[:at] + data[at + random.choice([1, 2, 32]):],
        data[:at] + random.choice(FRAGMENTS) + data[at:],
        data[:at] + random.choice(FRAGMENTS) + data[at + 1:],
        data[:at] + bytes(byte ^ 1 << random.randrange(8) for byte in data[at:at + 1])
        + data[at + 1:]])


def edit_member(random, value):
    """Sets or removes one member, at any depth."""
    if isinstance(value, list) and value:
        at = random.randrange(len(value))
        return [*value[:at], edit_member(random, value[at]), *value[at + 1:]]
    if not isinstance(value, dict):
        return random.choice(ODD_VALUES[2:])
    name = random.choice([*value, random.choice(ODD_NAMES)])
    deeper = isinstance(value.get(name), (dict, list)) and random.random() < 0.8
    new = edit_member(random, value[name]) if deeper else random.choice(ODD_VALUES)
    return {key: each for key, each in {**value, name: new}.items() if each is not ABSENT}


def edit_lines(random, data):
    lines = data.split(b"\n")
    at, other = random.randrange(len(lines)), random.randrange(len(lines))
    choice = random.randrange(6)
    if choice == 0:
        lines.insert(other, lines[at])
    elif choice == 1:
        lines.insert(other, lines.pop(at))
    else:
        try:
            value = json.loads(lines[at])
            for _ in range(random.choice([1, 1, 2])):
                value = edit_member(random, value)
            lines[at] = items.text(value)
        except (ValueError, RecursionError):
            return edit_bytes(random, data)
    return b"\n".join(lines)


def edited_case(random, cases):
    """A case of the corpus, with a change to its input, key log or signature."""
    original = random.choice(cases)
    parts = {"input": original["input"], **original["options"]}
    name = random.choice([name for name in ("input", "key_log", "signature") if name in parts])
    parts[name] = random.choice([edit_bytes, edit_lines, edit_lines])(random, data_of(parts[name]))
    data = parts.pop("input")
    return {**made_up(original["type"], data, **parts), "name": original["name"]}


def number(random):
    double = struct.unpack("<d", random.randbytes(8))[0]
    digits = str(random.getrandbits(random.randrange(1, 90)))
    return random.choice([
        repr(double), f"{double:.25e}", digits, f"-{digits}000000",
        str(2**random.randrange(52, 70) + random.randrange(-3, 4)),
        f"{digits}e{random.randrange(-345, 310)}", f"{digits}E{random.randrange(-30, 25):+}",
        f"0.{'0' * random.randrange(9)}{digits}"])


def string(random):
    ranges = [(0, 0x80), (0x61, 0x63), (0x80, 0x900), (0xE000, 0x10000), (0x10000, 0x110000)]
    characters = [chr(random.randrange(*random.choice(ranges))) for _ in range(random.randrange(4))]
    return json.dumps("".join(characters), ensure_ascii=random.random() < 0.5)


def json_text(random, depth=0):
    choice = random.randrange(4 if depth < 3 else 2)
    if choice < 2:
        return (number, string)[choice](random)
    parts = [json_text(random, depth + 1) for _ in range(random.randrange(4))]
    if choice == 2:
        return "[" + " ,".join(parts) + "]"
    return "{" + ",".join(f"{string(random)}: {part}" for part in parts) + "}"


def spellings(random):
    """Records signed over the archival verifier's canonical form, which the command must match."""
    records = []
    for _ in range(8):
        written = json_text(random).encode()
        try:
            canonical = jcs.canonical(jcs.parse(written, "malformed"))
        except Rejection:
            canonical = None
        records.append(items.record(CAROL, entry=Spelt(written, canonical)))
    return made_up("record", items.lines(records))


def rfc_3339_or_nearly(random):
    def field(*values):
        return random.choice(values[:3] * 6 + values)

    return (f"{field('2031', '2031', '2031', '0000', '9999', '2032')}-"
            f"{field('02-28', '03-01', '05-31', '02-29', '06-01', '01-01', '12-31', '06-31')}"
            f"{field('T', 'T', 't', ' ')}{field('00', '23', '18', '24')}:"
            f"{field('00', '59', '29', '60')}:{field('00', '59', '30', '60', '61')}"
            f"{field('', '', '.999', '.', '.0000000000000000000001')}"
            f"{field('Z', '+05:30', '-05:31', 'z', '-00:00', '+23:59', '-23:59', '+24:00', '')}")


def windows(random):
    log = items.first_revision(*ROOTS[:2], keys=[items.entry(CAROL, not_before=MARCH,
                                                             not_after=JUNE)])
    kind, make, member = random.choice([("receipt", items.group, "group_end"),
                                        ("receipt", items.group, "group_start"),
                                        ("record", items.record, "issued_at")])
    made = [make(CAROL, **{member: rfc_3339_or_nearly(random)}) for _ in range(8)]
    return made_up(kind, items.lines(made), **items.pinned([log], log, random.choice(TIMES)),
                   no_chain=kind == "receipt")


def next_revision(random, parent, root):
    """A child of `parent`, whose root is ROOTS[root]. Most keep the rules."""
    keys = [dict(entry) for entry in parent["keys"]]
    choice = random.randrange(4)
    if choice == 0 or not keys:
        keys.append(items.entry(SIGNERS[len(keys) % len(SIGNERS)]))
    elif choice == 1:
        random.choice(keys)["not_after"] = random.choice([*TIMES[1:], None])
    elif choice == 2:
        random.choice(keys)["revoked"] = random.random() < 0.7
    root = (root + random.choice([0] * 7 + [1, 1, 2])) % len(ROOTS)
    members = {"keys": keys, "next_root": items.commitment(ROOTS[(root + 1) % len(ROOTS)])}
    if random.random() < 0.15:
        members.update(random.choice([{"issued_at": random.choice(TIMES)}, {"origin": "x"},
                                      {"seq": random.randrange(4)}, {"next_root": SOME_HASH}]))
    return items.revision(ROOTS[root], parent, **members), root


def key_logs(random):
    """A tree of revisions, with rotations, branches and broken rules."""
    tree = [(items.first_revision(*ROOTS[:2], keys=[items.entry(CAROL)]), 0)]
    for _ in range(random.randrange(1, 8)):
        tree.append(next_revision(random, *random.choice([tree[-1]] * 2 * len(tree) + tree)))
    log = [revision for revision, _ in tree]
    if random.random() < 0.3:
        return made_up("keylog", items.lines(log[random.randrange(2):]))
    pin = random.choice(log[:3])
    random.shuffle(log)
    return made_up("record", items.lines(items.record(key) for key in SIGNERS),
                   **items.pinned(log + log[:1], pin, random.choice(TIMES)))


def chains(random):
    """Claims or groups, with forks, gaps, repeats and strangers."""
    form = random.choice(["claim", "receipt", "binary"])
    history = {key: [None] for key in SIGNERS}
    pieces = []
    for _ in range(8):
        key = random.choice([CAROL] * 4 + SIGNERS)
        parent = random.choice([history[key][-1]] * 8 + history[key])
        if form == "claim":
            item = items.claim(key, parent, signer_id=random.choice("ab"))
            pieces.append(items.lines([item]))
        else:
            number = max(0, (parent or {}).get("group_id", 0) + random.choice([1, 1, 1, 2, 0, -1]))
            item = items.group(key, parent, group_id=number,
                               over=items.contents_of(random.randrange(1, 10)))
            members = random.choices(items.objects(item), k=random.randrange(3))
            pieces.append(items.binary(item, members) if form == "binary"
                          else items.lines([item, *members]))
        history[key].append(item)
    kept = [piece for piece in pieces for _ in range(random.choice([1] * 8 + [0, 2]))]
    return made_up("claim" if form == "claim" else "receipt", b"".join(kept),
                   keys=[CAROL.pem, DAVE.pem])
