"""audit."""

import base64
import json

from harness import CommandTest, as_people_save_it, log_of

AUDIT = ["audit", "-p", "alice.pub", "-p", "old.pub"]
COLUMNS = ["hybrid", "classical", "downgraded", "unconfirmed", "refused"]


def counts(row):
    """Those that are not zero."""
    return {name: row[name] for name in [*COLUMNS, "vouched", "unvouched"] if row.get(name)}


class Audit(CommandTest):
    def setUp(self):
        super().setUp()
        self.old = self.keygen("old", "--classical")

    def audit(self, *flags, status=0, stderr=None, feed=b""):
        return json.loads(self.check([*AUDIT, "--json", *flags], feed=feed, status=status,
                                     stderr=stderr)[0])

    def ed25519_half_of_alice(self):
        seed = base64.b64decode(b"".join(self.read("alice.key").splitlines()[1:-1]))[-32:]
        return self.write("half.key", bytes.fromhex("302e020100300506032b657004220420") + seed)

    def vouch(self, archive, key="alice.key"):
        receipts = self.check(["receipt", "issue", "-k", key, "--lines", archive], stderr=None)[0]
        return self.write("vouch.jsonl", receipts)

    def test_counts_by_signer_and_credits_nobody_with_a_forgery(self):
        stranger = self.keygen("stranger")
        self.write("a.jsonl", b"".join([
            self.signed(log_of(1), key="stranger.key"),
            self.signed(log_of(2), key=self.ed25519_half_of_alice()),
            self.signed(log_of(100)),
            self.signed(log_of(3), key="old.key"),
            self.signed(log_of(1)).replace(b'"n":0', b'"n":1'),
            b"{\n", b"x" * 30000 + b"\n"]))
        flags = ["--max-record-size", "20000", "a.jsonl"]
        report = self.audit(*flags, status=1)
        self.assertEqual({row["signer"]: counts(row) for row in report["signers"]},
                         {self.alice: {"hybrid": 100, "downgraded": 2}, self.old: {"classical": 3},
                          stranger: {"unconfirmed": 1}})
        self.assertEqual(counts(report["unattributed"]), {"refused": 3})
        self.assertEqual(report["records"], 109)
        self.assertEqual(report["reasons"], {"unknown_key": 1, "hybrid_downgrade": 2,
                                             "bad_signature": 1, "record_malformed": 1,
                                             "limit_exceeded": 1})
        self.assertEqual(self.audit(*flags, "--threads", "5", status=1), report)

        table = self.check([*AUDIT, "--list", *flags], status=1,
                           stderr="a.jsonl:2: refused: hybrid_downgrade")[0].decode()
        self.assertEqual([line.split()[:6] for line in table.splitlines()[:6]],
                         [[*COLUMNS, "signer"],
                          ["100", "0", "2", "0", "0", self.alice],
                          ["0", "3", "0", "0", "0", self.old],
                          ["0", "0", "0", "1", "0", stranger],
                          ["0", "0", "0", "0", "3", "nobody:"],
                          ["100", "3", "2", "1", "3", "total"]])

    def test_the_exit_status_is_that_of_verify(self):
        self.write("a.jsonl", self.signed(log_of(2), key="old.key"))
        self.check([*AUDIT, "a.jsonl"], stdout="2 records in 1 file\n")
        self.check([*AUDIT, "--require-hybrid", "a.jsonl"], status=1, stdout="2 hybrid_required")
        self.check(["audit", "-p", "alice.pub", "a.jsonl"], status=3, stdout="not trusted")
        self.check(["audit", "--any-signer", "a.jsonl"], stdout="who signed was not checked")

    def test_reads_folders_and_says_what_it_skipped(self):
        (self.folder / "archive/2024").mkdir(parents=True)
        self.write("archive/2024/a.JSONL", self.signed(log_of(2), "--domain", "pay"))
        self.write("archive/b.json", json.dumps(json.loads(self.signed(b"{}")), indent=2).encode())
        self.write("archive/empty.ndjson", b"")
        self.write("archive/notes.txt", b"not a record")
        (self.folder / "archive/loop").symlink_to(".")
        self.write("archive/c.sig", self.output(["sign-file", "-k", "old.key", "-"], b"c"))
        domains = ["--domain", "record", "--domain", "pay"]

        report = self.audit(*domains, "archive", "-", feed=self.signed(b"{}"), stderr="skipped 3")
        self.assertEqual((report["files"], report["skipped"], counts(report["total"])),
                         (4, 3, {"hybrid": 4}))
        report = self.audit(*domains, "--domain", "file", "archive", stderr="skipped 2")
        self.assertEqual(counts(report["total"]), {"hybrid": 3, "classical": 1})
        self.audit("archive", status=1, stderr="--domain")
        self.fails([*AUDIT, "archive", "-o", "archive/b.json"], "would overwrite")

    def test_an_archive_that_cannot_be_read_whole_gives_no_report(self):
        self.write("a.jsonl", self.signed(log_of(1)))
        self.fails([*AUDIT, "-o", "out", "a.jsonl", "missing.jsonl"], "missing.jsonl")
        (self.folder / "archive").mkdir()
        self.fails([*AUDIT, "archive"], "no records")
        (self.folder / "archive/gone.jsonl").symlink_to("nowhere")
        self.fails([*AUDIT, "a.jsonl", "archive"], "gone.jsonl")
        self.fails(["audit", "a.jsonl"], "whose signatures count")
        self.fails([*AUDIT, "--vouched-by", "-"], "only once")

    def test_counts_what_hybrid_receipts_vouch_for(self):
        records = self.signed(log_of(5), key="old.key")
        vouch = ["--vouched-by", self.vouch(self.write("a.jsonl", records))]
        self.check([*AUDIT, *vouch, "--require-hybrid", "a.jsonl"], stdout="6 receipts: 6 accepted")
        self.assertEqual(self.audit(*vouch, ".")["records"], 5)

        self.write("a.jsonl", records + self.signed(b'{"backdated":1}', key="old.key"))
        report = self.audit(*vouch, "a.jsonl")
        self.assertEqual(counts(report["signers"][0]),
                         {"classical": 6, "vouched": 5, "unvouched": 1})
        self.check([*AUDIT, *vouch, "--require-hybrid", "--list", "a.jsonl"], status=1,
                   stderr="a.jsonl:6: refused: hybrid_required")
        self.fails(["audit", "--any-signer", *vouch, "a.jsonl"], "--any-signer")

    def test_a_classical_or_unknown_key_vouches_for_nothing(self):
        self.keygen("stranger")
        self.write("a.jsonl", self.signed(log_of(2), key="old.key"))
        for key, status in [("old.key", 1), ("stranger.key", 3)]:
            report = self.audit("--vouched-by", self.vouch("a.jsonl", key), "a.jsonl",
                                status=status, stderr="3 of 3 receipts")
            self.assertEqual(counts(report["total"]), {"classical": 2, "unvouched": 2})

    def test_an_archive_is_vouched_for_however_it_was_saved(self):
        for name, contents in as_people_save_it(self.signed(log_of(3), key="old.key")).items():
            with self.subTest(name):
                self.write("a.jsonl", contents)
                report = self.audit("--vouched-by", self.vouch("a.jsonl"), "a.jsonl", stderr="")
                self.assertEqual(counts(report["total"]), {"classical": 3, "vouched": 3})
