"""The limits that test_limits.py lowers, or has a header declare, reached in full."""

import json
import subprocess
from datetime import datetime, timedelta

import test_limits
from harness import TWINSEAL, log_of, objects
from publisher import ORIGIN
from test_limits import (BASE, GROUP, LINES, LOG_BYTES, MIB, RECEIPTS, RECORD, REVISIONS, Capped,
                         KeyLogTest)


class RecordSize(test_limits.RecordSize):
    limit, seconds = RECORD, 60


class Group(Capped):
    memory, seconds = BASE + 128 * GROUP, 300

    def test_the_greatest_group(self):
        self.write("log", b"a\n" * GROUP)
        issue = self.start(f"receipt issue -k alice.key --lines --binary --group-size {GROUP} "
                           "log".split())
        self.memory = BASE
        summary = self.works(f"{RECEIPTS} --require-complete --content-lines log",
                             stdin=issue.stdout)
        self.assertIn(b"content was checked for %d objects" % GROUP, summary)
        self.assertEqual(issue.wait(), 0)

    def test_one_object_more(self):
        self.write("log", b"a\n" * (GROUP + 1))
        self.refuses("receipt prepare -p alice.pub --lines log", GROUP)


class KeyLogs(KeyLogTest):
    seconds = 120

    def grow_to(self, revisions):
        """A log may begin with any revision, so each new one needs only the last."""
        lines = [self.read("log")]
        for n in range(1, revisions):
            self.write("tip", lines[-1])
            end = datetime(2200, 1, 1) - timedelta(days=n)
            subprocess.run([TWINSEAL, "keylog", "retire", "tip", "alice.pub", "-k", "root0.key",
                            "--not-after", f"{end:%Y-%m-%d}"], cwd=self.folder, check=True,
                           capture_output=True)
            lines.append(self.read("tip")[len(lines[-1]):])
        self.write("log", b"".join(lines))

    def fill(self, limit):
        """The log has room for one revision more, besides the last two."""
        self.works("keylog add log bob.pub -k root0.key")
        self.refuses("keylog retire log bob.pub -k root0.key", limit)
        self.works("keylog revoke log bob.pub -k root0.key")
        self.refuses("keylog revoke log alice.pub -k root0.key", limit)
        self.works(f"trust pin {ORIGIN} --key-log log --pin {self.pin}")
        self.works("keylog rotate log -k root1.key --next-root root2.pub")
        self.works(f"trust update {ORIGIN} --key-log log")
        self.assertEqual(self.verdicts(["--origin", ORIGIN, "--threads", "2"], "alice", "bob"),
                         ["accepted", "key_revoked"])

    def test_the_most_revisions(self):
        self.memory = BASE + 2 * LOG_BYTES
        self.grow_to(REVISIONS - 3)
        self.fill(REVISIONS)
        self.assertEqual(len(objects(self.works("keylog verify --json log"))), REVISIONS)
        self.keygen("root3")
        self.refuses("keylog rotate log -k root2.key --next-root root3.pub", REVISIONS)

    def test_the_most_bytes(self):
        self.memory = BASE + 4 * LOG_BYTES
        # Sixteen revisions of this many keys fit, and seventeen do not.
        message = self.works(f"keylog init new --origin {ORIGIN} --root root0.pub --next-root "
                             "root1.pub --add alice.pub --not-before 2020-01-01 --prepare -")
        entry = (b'{"not_after":null,"not_before":"2020-01-01T00:00:00Z","pubkey":"%064x",'
                 b'"revoked":false},')
        entries = b"".join(entry % n for n in reversed(range(16_000_000 // len(entry % 0))))
        self.write("msg", message.replace(b'"keys":[', b'"keys":[' + entries))
        self.works("sign-prepared -k root0.key -o sig msg")
        self.write("log", self.works("attach --sig sig msg"))
        self.pin = json.loads(self.works("keylog verify --json log"))["hash"]
        self.grow_to(13)
        self.fill(LOG_BYTES)

        full = self.read("log").ljust(LOG_BYTES, b"\n")
        self.works("keylog verify -", full)
        self.refuses("keylog verify -", LOG_BYTES, full + b"\n")


class KeyCache(Capped):
    seconds = 60

    def test_more_signers_than_fit(self):
        """Prepared, these signers' keys would take 100 MB."""
        signers, each = 1000, 10
        with open(self.folder / "signed.jsonl", "wb") as signed:
            for n in range(signers):
                self.works(f"keygen -o {n}")
                signed.write(self.works(f"sign -k {n}.key {LINES}", log_of(each)))
        for flag, size in [("--key-cache-size 0", 0), ("--key-cache-size 16MiB", 16 * MIB),
                           ("", 256 * MIB)]:
            self.memory = BASE + size
            self.assertIn(b"%d accepted" % (signers * each),
                          self.works(f"verify --any-signer {LINES} {flag} signed.jsonl"))
