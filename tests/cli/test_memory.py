"""Files and streams of any length take bounded memory."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import CommandTest, read_until

MIB = 1 << 20
BOUND = 64 * MIB
# Each thread holds batches, so the figures would otherwise depend on the machine.
THREADS = ["--threads", "4"]


def peak_so_far(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


class MemoryTest(CommandTest):
    def run_within_bound(self, arguments, zeros=0):
        """Pipes that many zero bytes in, and returns the standard output."""
        process = self.start(arguments)
        for _ in range(zeros // MIB):
            process.stdin.write(bytes(MIB))
        process.stdin.close()
        stdout, stderr = process.stdout.read(), process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual((process.returncode, stderr), (0, b""))
        self.assertLess(usage.ru_maxrss * 1024, BOUND)
        return stdout

    def check_file(self, size):
        """What is signed as a file verifies as a pipe, and the other way round."""
        with open(self.folder / "big", "wb") as sparse:
            sparse.truncate(size)
        sign = ["sign-file", "-k", "alice.key", "-o", "sig"]
        verify = ["verify-file", "-p", "alice.pub", "--sig", "sig", "--json"]

        self.run_within_bound([*sign, "big"])
        verdict = json.loads(self.run_within_bound([*verify, "-"], zeros=size))
        self.assertEqual((verdict["verdict"], verdict["size"]), ("accepted", size))

        self.run_within_bound([*sign, "--raw", "-"], zeros=size)
        verdict = json.loads(self.run_within_bound([*verify, "--raw", "big"]))
        self.assertEqual(verdict["verdict"], "accepted")

    def stream_peaks(self, early, total, threads):
        """Pipes sign into verify, and returns their peaks after `early` and `total` records."""
        sign = self.start(["sign", "-k", "alice.key", "--lines", *threads])
        verify = self.start(["verify", "-p", "alice.pub", "--lines", "--extract", *threads],
                            stdin=sign.stdout)
        sign.stdout.close()

        def record(n):
            return b'{"actor":"billing","event":"invoice.paid","n":%d}\n' % n

        def send(numbers):
            sign.stdin.writelines(map(record, numbers))
            sign.stdin.flush()

        sender = ThreadPoolExecutor(1)
        self.addCleanup(sender.shutdown, wait=False)
        peaks = []
        for numbers in [range(early), range(early, total)]:
            sending = sender.submit(send, numbers)
            for n in numbers:
                self.assertEqual(verify.stdout.readline(), record(n))
            sending.result()
            peaks.append([peak_so_far(sign), peak_so_far(verify)])
        sign.stdin.close()
        for process in [sign, verify]:
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))
        return peaks

    def check_stream(self, early, total):
        for first, last in zip(*self.stream_peaks(early, total, THREADS)):
            self.assertLess(last, BOUND)
            self.assertLess(last - first, 8 * MIB)


class Quick(MemoryTest):
    def test_a_file_larger_than_the_bound(self):
        self.check_file(BOUND + 8 * MIB)

    def test_a_stream_larger_than_the_bound(self):
        # Spare batches take memory only once threads happen to need them, so that gets time.
        self.check_stream(2_000, 8_000)

    def test_the_bound_holds_on_a_large_machine(self):
        _, last = self.stream_peaks(1_000, 7_000, ["--threads", "32"])
        self.assertLess(max(last), BOUND)

    def test_an_over_long_line_is_not_held(self):
        process = self.start(["canon", "--lines", *THREADS])
        for _ in range(3):
            for _ in range(2 * BOUND // MIB):
                process.stdin.write(b"x" * MIB)
            process.stdin.write(b"\n{}\n")
            process.stdin.flush()
            self.assertEqual(read_until(process.stdout.fileno(), b"\n"), b"{}\n")
        self.assertLess(peak_so_far(process), BOUND)
        stdout, stderr = process.communicate()
        self.assertEqual((process.returncode, stdout, stderr.count(b"limit_exceeded")), (1, b"", 3))


class LongFile(MemoryTest):
    def test_four_gibibytes(self):
        self.check_file(4096 * MIB)


class LongStream(MemoryTest):
    def test_a_million_records(self):
        self.check_stream(100_000, 1_000_000)
