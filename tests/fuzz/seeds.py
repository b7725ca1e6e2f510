"""Writes each fuzz target's first inputs, from the samples and the conformance corpus.

Run in the repository's root: python3 -m tests.fuzz.seeds FOLDER
"""

import base64
import json
import sys
from pathlib import Path

from archival import keylog
from archival.verdicts import Rejection

SAMPLES = Path("tests/samples")
CASES = json.loads(Path("conformance/corpus.json").read_bytes())["cases"]
LONGEST = 32768  # As in scripts/fuzz.sh.


def samples(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(SAMPLES.glob(pattern))]


def as_bytes(blob):
    return blob.encode() if isinstance(blob, str) else bytes.fromhex(blob["hex"])


def inputs(kind):
    return [as_bytes(case["input"]) for case in CASES if case["type"] == kind]


def options(name, kind=None):
    return [as_bytes(case["options"][name]) for case in CASES
            if name in case["options"] and kind in (None, case["type"])]


def lines(texts):
    return [line for text in texts for line in text.splitlines()]


def der_of(pem):
    return base64.b64decode(b"".join(pem.splitlines()[1:-1]))


def template(log):
    """The log's good lines, with placeholders as LogTemplate in signed_json.cpp reads them."""
    revisions = []
    for line in log.splitlines():
        try:
            revisions.append((keylog.read_revision(line), json.loads(line)))
        except Rejection:
            continue

    numbers = {}
    for revision, _ in revisions:
        for key in [revision.root, *(entry.key for entry in revision.entries)]:
            alike = sum(known.hybrid == key.hybrid for known in numbers)
            numbers.setdefault(key, 4 * key.hybrid + alike % 4)
    names = {revision.hash: f"@{n}" for n, (revision, _) in enumerate(revisions[:10])}
    for key, n in numbers.items():
        names.update({keylog.commitment(key): f"#{n}", key.ed25519: f"${n}", key.ml_dsa: f"%{n}"})

    text = ""
    for revision, item in revisions:
        for member in ("sig", "pq_sig", "pq_suite", "root_pq_key"):
            item.pop(member, None)
        text += json.dumps({**item, "root": numbers[revision.root]}, separators=(",", ":")) + "\n"
    for value, name in names.items():
        if value:
            text = text.replace(f'"{value.hex()}"', f'"{name}"')
    return text.encode()


def store_and_update(log):
    """A store that has pinned the log's first revision, and then the rest of the log."""
    first, _, rest = log.partition(b"\n")
    state = json.loads(samples("key_logs/trust/*")[0].splitlines()[0])
    state.update(head="@0", pin="@0", start="@0", revisions=1)
    return b"%s\n%s\n\n%s" % (json.dumps(state).encode(), first, rest)


def snapshots():
    """One for each of the sample's records, since the whole is too long."""
    records = json.loads(samples("authority/snapshot.json")[0])["records"]
    return [json.dumps({"version": 1, "records": [record]}, separators=(",", ":")).encode()
            for record in records]


def sized(blob):
    return len(blob).to_bytes(4, "big") + blob


def ledger_blocks():
    rest, blocks = samples("ledger/backup.chain")[0][10:], []
    while size := int.from_bytes(rest[:4], "big"):
        blocks.append(rest[4:4 + size])
        rest = rest[4 + size:]
    return blocks


def ledger_transactions():
    """An unsigned request of each kind that has no key: names, u64s, u8s, hashes and bytes."""
    layouts = {3: "nq", 4: "nb", 5: "nn", 6: "nn", 9: "nnnq", 10: "nnq", 11: "nnnq", 12: "nnnqnq",
               13: "nnbnqnqqq", 14: "nhhqqq", 15: "nh", 16: "h"}
    one = (1).to_bytes(8, "big")
    for kind, layout in layouts.items():
        signers = {12: 2, 16: 0}.get(kind, 1)
        body = b"".join({"n": sized(b"name%d" % n), "q": one, "b": b"\1", "h": bytes(48)}[field]
                        for n, field in enumerate(layout))
        yield (b"TWSLTXNS\0\1" + bytes(48) + one + sized(b"ref") + signers.to_bytes(4, "big")
               + one * signers + kind.to_bytes(2, "big") + body + bytes(4))


def ledger_answers():
    digest = "00" * 48
    answers = {
        "epochs": {"hand_overs": json.loads(samples("ledger/receipt.json")[0])["hand_overs"]},
        "status": {"genesis": digest, "height": 1, "time": 1, "state_root": digest, "epoch": 0,
                   "queued": 0, "trouble": ""},
        "submissions": {"results": [{"id": digest, "fate": "refused", "height": 1,
                                     "reason": "not_found", "message": ""}]},
        "account": {"party": "a", "height": 1, "next_sequence": 1, "balances": [
            {"asset": "EUR", "decimals": 2, "available": 1, "reserved": 0}]},
        "asset": {"asset": "EUR", "decimals": 2, "supply": 1, "issuers": ["a"], "in_notes": 1},
        "history": {"events": [], "next": ""},
        "reservations": {"reservations": [], "next": ""},
        "problem": {"reason": "busy", "message": ""},
    }
    return [json.dumps({"kind": f"twinseal.ledger-{kind}", "version": 1, **members}).encode()
            for kind, members in answers.items()]


def threshold_payloads():
    """Each sample message's kind, round and sender, and then its payload."""
    return [bytes([message[19], message[69], message[70]]) + message[123:-3373]
            for message in samples("threshold/*/*.msg")]


def seeds():
    records = samples("records/*.json", "records/*.sig") + inputs("record")
    receipts = samples("receipts/*.jsonl", "receipts/*.wjr") + inputs("receipt")
    logs = samples("key_logs/keys.jsonl") + inputs("keylog") + options("key_log")
    templates = [template(log) for log in dict.fromkeys(logs)]
    pem_keys = samples("keys/*.key", "keys/*.pub")
    suite_keys = samples("authority/suite-*", "sealing/bob.*", "keys/hybrid.key")
    short_lines = [line for line in lines(records) if len(line) < 1000]
    return {
        "json": short_lines,
        "text": [part for line in lines(logs + receipts) + short_lines for part in line.split(b'"')
                 if len(part) <= 128],
        "key_file": pem_keys + [der_of(pem) for pem in pem_keys],
        "tls_certificate": samples("tls/*.crt", "tls/node.*") + [b"a.example", b"::1", b"10.0.0.1"],
        "record": records + options("signature", "file"),
        "claim": samples("claims/*.jsonl") + inputs("claim"),
        "prepared": samples("*/*.prepared"),
        "key_log": logs[:1] + [log for log in logs if len(log) < 2000] + templates,
        "trust_store": samples("key_logs/trust/*") + [store_and_update(log) for log in templates],
        "receipt_json": [each for each in receipts if not each.startswith(b"WJR1")],
        "receipt_binary": [each for each in receipts if each.startswith(b"WJR1")],
        "receipt_state": samples("receipts/*.state"),
        "log_lines": samples("receipts/log.txt", "records/*.sig") + inputs("file") + short_lines,
        "suite_key": suite_keys + [der_of(pem) for pem in suite_keys],
        "instruction": samples("authority/instruction.json", "authority/input.json",
                               "authority/message.bin", "sealing/venue.json"),
        "key_record": samples("authority/enrolment.json", "authority/successor.json",
                              "authority/key-*.msg") + snapshots(),
        "quorum": samples("authority/*policy.json", "authority/certificate.*",
                          "authority/zkfmi-approval.bin", "authority/share.msg"),
        "ledger_form": samples("ledger/genesis.json", "ledger/request.json",
                               "ledger/checkpoint.json", "ledger/notes/*")
        + [*ledger_blocks(), *ledger_transactions(), *ledger_answers()],
        "ledger_receipt": samples("ledger/receipt.*"),
        "ledger_backup": [b"TWSLCHAN\0\1" + sized(block) * count + bytes(4)
                          for block in ledger_blocks() for count in range(3)],
        "node_config": samples("ledger/node.json"),
        "envelope": samples("sealing/note.*", "sealing/padded-signed.json") + [b"pay\x80\0\0"],
        "commitment": samples("sealing/bid.*") + [der_of(samples("sealing/bid.opening")[0])],
        "threshold_file": samples("threshold/*/member.card", "threshold/committee.*",
                                  "threshold/other.dealing", "threshold/pay.proposal"),
        "threshold_message": samples("threshold/*/*.msg"),
        "threshold_payload": threshold_payloads(),
        "threshold_folder": samples("threshold/alice/*/*")
        + [bytes([file]) + offset.to_bytes(2, "big") + b"\1\2" for file in range(4)
           for offset in (0, 7, 129, 130, 230, 3604, 25100)],
        "note_bundle": samples("notes/*.bundle"),
        "note_tree": [size.to_bytes(8, "big") + samples("notes/tree.bin")[0][8:]
                      for size in (0, 7, 16, 2**24 - 1, 2**24)],
        "note_opening": [bytes([kind]) + bytes(range(1, 200)) + bytes(56) for kind in range(3)],
        "wallet_text": samples("wallet/*.secret", "wallet/*.view", "wallet/*.address",
                               "wallet/*.disclosure", "wallet/*.ticket")
        + [bytes(size) for size in (32, 124, 160, 256, 1280, 1312)],
        "wallet_book": samples("wallet/book.bin"),
        "proof": [longer.to_bytes(2, "big") for longer in (0, 1, 32, 65536 - 32)]
        + [b"\0\0" + place.to_bytes(2, "big") + b"\1" for place in range(0, 3600, 100)],
        "age_file": samples("age/*.age", "age/*-encrypted.key"),
        "age_keys": samples("age/*.key", "age/*.pub"),
        "command_input": short_lines + [b"\xef\xbb\xbf{}\r\n\n x\xff\x90\n \xff\x10y\nz" * n
                                        for n in range(1, 9)],
        # A composite signature ends in 64 bytes of Ed25519.
        "ml_dsa_signature": [raw[:-64] for raw in samples("keys/*.sig", "records/*.raw")
                             + options("signature", "raw")],
        "precompile": samples("precompile/*.bin"),
        "verifier": [b"".join(bytes([0, 0, 0, first + n]) for n in range(count))
                     for first in range(64) for count in (1, 1 + first % 20)],
    }


def main():
    for target, texts in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True)
        for n, text in enumerate(dict.fromkeys(text for text in texts if len(text) <= LONGEST)):
            (folder / f"{n:04}").write_bytes(text)


if __name__ == "__main__":
    main()
