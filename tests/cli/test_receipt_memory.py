"""Receipts are converted and verified in bounded memory, however large their groups."""

import os
import subprocess

from harness import CommandTest
from test_memory import BOUND


class ReceiptMemory(CommandTest):
    def check_bounded(self, lines, group_size):
        with open(self.folder / "log", "wb") as log:
            subprocess.run(["seq", str(lines)], stdout=log, check=True)
        issue = self.start(["receipt", "issue", "-k", "alice.key", "--lines", "--group-size",
                            str(group_size), "log"])
        convert = self.start(["receipt", "convert"], stdin=issue.stdout)
        verify = self.start(["verify", "--type", "receipt", "-p", "alice.pub", "--require-complete",
                             "--content-lines", "log"], stdin=convert.stdout)
        self.assertIn(b"content was checked for %d objects\n" % lines, verify.stdout.read())
        for process, bound in ((issue, BOUND + 100 * group_size), (convert, BOUND),
                               (verify, BOUND)):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            self.assertEqual(process.returncode, 0)
            self.assertLess(usage.ru_maxrss * 1024, bound)


class Quick(ReceiptMemory):
    def test_a_group_whose_receipts_pass_the_bound(self):
        self.check_bounded(200_000, 200_000)


class Long(ReceiptMemory):
    def test_a_long_stream(self):
        self.check_bounded(10_000_000, 4096)

    def test_a_large_group(self):
        self.check_bounded(1 << 21, 1 << 21)
