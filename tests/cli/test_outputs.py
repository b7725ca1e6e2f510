"""-o: a file appears whole or not at all, and never in place of an input or a key."""

import os
import resource
import signal

from harness import PATIENCE, CommandTest, log_of, read_until

SIGN = ["sign", "-k", "alice.key"]


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("log.jsonl", log_of(5))

    def test_a_file_gets_what_standard_output_would(self):
        expected = self.signed(log_of(5), "--deterministic")
        self.write("out", b"old")
        self.check([*SIGN, "--deterministic", "-o", "out", "log.jsonl"], stdout="", creates=["out"])
        self.assertEqual(self.read("out"), expected)
        # As /dev/stdout is, but here, where a fault could replace it without harm.
        (self.folder / "stdout").symlink_to("/proc/self/fd/1")
        for name in ["-", "stdout"]:
            self.check([*SIGN, "--deterministic", "-o", name, "log.jsonl"], stdout=expected)

    def test_no_command_writes_over_what_it_reads(self):
        self.write("phrase", b"sesame")
        for line in ["sign -k alice.key --passphrase-file phrase log.jsonl",
                     "verify -p alice.pub log.jsonl", "canon log.jsonl", "pubkey -k alice.key",
                     "sign-file -k alice.key log.jsonl", "prepare -p alice.pub log.jsonl",
                     "sign-prepared -k alice.key log.jsonl", "attach --sig phrase log.jsonl"]:
            arguments = line.split()
            for source in set(arguments) & set(self.snapshot()):
                (self.folder / "soft").symlink_to(source)
                os.link(self.folder / source, self.folder / "hard")
                for name in [source, str(self.folder / source), "soft", "hard"]:
                    with self.subTest(line, source=source, output=name):
                        self.fails([*arguments, "-o", name], f"would overwrite {source}")
                (self.folder / "soft").unlink()
                (self.folder / "hard").unlink()

    def test_redirections_count_too(self):
        with open(self.folder / "log.jsonl", "rb") as log:
            self.fails([*SIGN, "--lines", "-o", "log.jsonl"], "would overwrite standard input",
                       options={"stdin": log})
        with open(self.folder / "log.jsonl", "ab") as log:
            self.check([*SIGN, "log.jsonl"], status=2, stderr="would overwrite log.jsonl",
                       options={"stdout": log})

    def test_other_keys_are_not_overwritten_either(self):
        self.keygen("bob", "--der")
        for name in ["alice.pub", "bob.key", "bob.pub"]:
            self.fails([*SIGN, "-o", name, "log.jsonl"], "keys are never overwritten")

    def test_nor_is_a_key_that_needs_mending(self):
        key = self.read("alice.key")
        for contents in [key + key, key[:40], key.decode().encode("utf-16")]:
            self.write("old", contents)
            self.fails([*SIGN, "-o", "old", "log.jsonl"], "keys are never overwritten")

    def test_a_record_that_mentions_a_key_is_no_key(self):
        self.write("out", b'{"jwk":{"kty":"OKP"}}\n')
        self.check([*SIGN, "-o", "out", "log.jsonl"], stdout="", creates=["out"])

    def test_a_failed_item_leaves_no_file_and_keeps_an_old_one(self):
        self.write("log.jsonl", log_of(70) + b"oops\n")
        self.write("old", b"old")
        for arguments in [SIGN, ["canon"]]:
            for name in ["new", "old"]:
                self.fails([*arguments, "-o", name, "log.jsonl"],
                           ["log.jsonl:71: refused", "no file was written"], status=1)

    def test_a_full_disk_leaves_no_file_and_keeps_an_old_one(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        self.write("old", b"old")
        for name in ["new", "old"]:
            self.fails([*SIGN, "-o", name, "log.jsonl"], [name, "file too large"],
                       options={"preexec_fn": limit})

    def test_standard_output_that_cannot_be_written_is_an_error(self):
        signed = self.signed(log_of(1))
        with open("/dev/full", "wb") as full:
            for arguments in [[*SIGN, "log.jsonl"], ["verify", "-p", "alice.pub"], ["--version"]]:
                self.check(arguments, feed=signed, status=2, stderr="no space left",
                           options={"stdout": full})
        self.fails([*SIGN, "log.jsonl"], "standard output",
                   options={"preexec_fn": lambda: os.close(1)})

    def test_a_missing_folder_is_named(self):
        self.fails([*SIGN, "-o", "absent/out", "log.jsonl"], ["absent/out", "no such file"])

    def test_an_interrupted_command_leaves_no_file(self):
        before = self.snapshot()
        process = self.start([*SIGN, "--lines", "-o", "out"], bufsize=0)
        process.stdin.write(log_of(5) + b"oops\n")
        read_until(process.stderr.fileno(), b":6: refused")
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertEqual(self.snapshot(), before)
