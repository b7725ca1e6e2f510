"""Runs the command that TWINSEAL names, in a fresh folder that holds alice's key pair."""

import json
import os
import select
import stat
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

TWINSEAL = os.path.abspath(os.environ["TWINSEAL"])
BOM = b"\xef\xbb\xbf"
SIGNATURE_MEMBERS = {"signer_pubkey", "sig", "pq_suite", "pq_key", "pq_sig"}
# Only a command that hangs comes near this.
PATIENCE = 120


def as_people_save_it(text):
    """The same lines of text, as editors and other systems leave them."""
    return {
        "CRLF": text.replace(b"\n", b"\r\n"),
        "byte-order mark": BOM + text,
        "blank lines": b"\n \t\n" + text.replace(b"\n", b"\n\n"),
        "no final newline": text.rstrip(b"\n"),
        "all at once": BOM + b"\r\n" + text.rstrip(b"\n").replace(b"\n", b" \r\n\r\n"),
    }


def log_of(count):
    """Distinct records, already canonical."""
    return b"".join(b'{"n":%d}\n' % n for n in range(count))


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def read_until(descriptor, marker):
    """What arrives on `descriptor` until `marker` has."""
    text = b""
    deadline = time.monotonic() + PATIENCE
    while marker not in text:
        ready, _, _ = select.select([descriptor], [], [], max(0, deadline - time.monotonic()))
        more = os.read(descriptor, 65536) if ready else b""
        if not more:
            raise AssertionError(f"expected {marker!r} after {text!r}")
        text += more
    return text


def identity_of(path):
    """Inodes are reused and file times may be coarse, so it includes how the file begins."""
    status, beginning = path.lstat(), b""
    if stat.S_ISREG(status.st_mode):
        with open(path, "rb", buffering=0) as file:
            beginning = file.read(256)
    return status.st_ino, status.st_size, status.st_mtime_ns, beginning


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.alice = self.keygen("alice")

    def keygen(self, name, *flags):
        """Returns the new key's fingerprint."""
        self.check(["keygen", "-o", name, *flags], stdout="", stderr="sha256:",
                   creates=[f"{name}.key", f"{name}.pub"])
        return json.loads(self.output(["inspect", "--json", f"{name}.pub"]))["fingerprint"]

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def snapshot(self):
        """Each file's identity, which changes if it is written or replaced."""
        return {path.name: identity_of(path) for path in self.folder.iterdir()}

    def start(self, arguments, **options):
        """Starts the command, without a terminal unless `options` give it one."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([TWINSEAL, *arguments], cwd=self.folder, start_new_session=True,
                                   **{**pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def check(self, arguments, *, feed=b"", status=0, stdout=None, stderr="", creates=(),
              options=None):
        """Runs the command, and checks its status, both streams and the files that it changed.

        A stream must equal bytes, or "", and contain other text or each text of a list. With None
        the caller checks it. Returns both streams.
        """
        before = self.snapshot()
        process = self.start(arguments, **(options or {}))
        streams = process.communicate(feed if process.stdin else None, timeout=PATIENCE)
        self.assertEqual(process.returncode, status, streams[1])
        for actual, expected in zip(streams, (stdout, stderr)):
            if isinstance(expected, bytes) or expected == "":
                self.assertEqual(actual, expected or b"")
            elif expected is not None:
                for part in [expected] if isinstance(expected, str) else expected:
                    self.assertIn(part, actual.decode())
        for line in (streams[1] or b"").splitlines()[:1]:
            self.assertTrue(line.startswith(b"twinseal: "), line)
        changed = {name for name, _ in before.items() ^ self.snapshot().items()}
        self.assertEqual(changed, set(creates))
        return streams

    def output(self, arguments, feed=b"", **expected):
        """The standard output of a command that succeeds and says nothing else."""
        return self.check(arguments, feed=feed, **expected)[0]

    def fails(self, arguments, message, *, status=2, **others):
        """Checks that the command only prints an error, and leaves every file as it was."""
        parts = [message] if isinstance(message, str) else message
        return self.check(arguments, status=status, stdout="", stderr=["twinseal: error: ", *parts],
                          **others)[1]

    def signed(self, lines, *flags, key="alice.key"):
        return self.output(["sign", "-k", key, "--lines", *flags], lines)
