"""Help, the version, and command lines that make no sense."""

import os
import re
import shlex
from pathlib import Path

from harness import CommandTest

COMMANDS = ["keygen", "pubkey", "sign", "verify", "sign-file", "verify-file", "canon", "inspect",
            "prepare", "sign-prepared", "attach"]


def environment(**variables):
    return {"env": {**os.environ, **variables}}


class Usage(CommandTest):
    def test_help_lists_every_command_and_exit_status(self):
        self.check(["--help"], stdout=[*COMMANDS, "Exit status", "TWINSEAL_ISA"])

    def test_each_command_has_examples_and_its_flags_are_in_the_reference(self):
        reference = (Path(__file__).parents[2] / "docs/command.md").read_text()
        for command in COMMANDS:
            with self.subTest(command):
                text = self.output([command, "--help"]).decode()
                flags, examples = text.split("Examples:")
                self.assertIn(f"Usage: twinseal {command} ", flags)
                self.assertIn(f"twinseal {command} ", examples)
                for flag in re.findall(r"--[a-z-]+", flags):
                    self.assertIn(flag, reference)

    def test_a_secret_key_that_is_typed_is_never_shown(self):
        pem = self.read("alice.key").decode()
        for secret, part in [(pem, pem.splitlines()[1]), ("AGE-SECRET-KEY-1XYZZY", "XYZZY")]:
            for arguments in [["sign", "-k", secret], ["sign", f"--key={secret}"], [secret],
                              ["sign", f"-k{secret}"], ["verify", "-p", secret],
                              ["inspect", secret], ["decrypt", "-k", f" {secret}"]]:
                said = self.fails(arguments, ["holds a secret key", "history"])
                self.assertNotIn(part.encode(), said)

    def test_version_names_the_kernels_and_backend(self):
        text = self.output(["--version"]).decode()
        self.assertRegex(text, r"^twinseal \d+\.\d+\.\d+\nkernels: +(avx512|avx2|neon|portable)")
        forced = environment(TWINSEAL_ISA="portable", TWINSEAL_BACKEND="native")
        self.assertRegex(self.output(["--version"], options=forced).decode(),
                         r"kernels: +portable.*\nbackend: +native")

    def test_an_unknown_override_stops_every_command(self):
        for variable in ["TWINSEAL_ISA", "TWINSEAL_BACKEND"]:
            for arguments in [["--version"], ["canon"], ["keygen", "-o", "new"]]:
                with self.subTest(variable, arguments=arguments):
                    self.fails(arguments, variable, options=environment(**{variable: "abacus"}))

    def test_mistakes_are_named(self):
        self.write("a.json", b"{}")
        for line, message in {
            "": ["a command is required", "hint: see \"twinseal --help\""],
            "frobnicate": 'there is no command "frobnicate"',
            "sign a.json": ["--key", "twinseal sign --help"],
            "sign -k alice.key --frobnicate a.json": "--frobnicate",
            "sign -k alice.key a.json b.json": "b.json",
            "sign -k alice.key --threads 0 a.json": "--threads",
            "sign -k alice.key --threads -1 a.json": "--threads",
            "sign -k alice.key --max-record-size 0 a.json": "--max-record-size",
            "sign -k alice.key --max-record-size big a.json": "--max-record-size",
            "sign -k alice.key --domain Upper a.json": "--domain",
            "sign -k alice.key --domain file a.json": "reserved",
            "sign -k alice.key --domain twinseal.block a.json": "reserved",
            "sign -k alice.key -o '' a.json": "empty",
            "sign -k alice.key ''": "empty",
            "sign -k alice.key absent.json": ["absent.json", "no such file"],
            "sign -k absent.key a.json": ["absent.key", "no such file"],
            "sign -k alice.key .": "directory",
            "keygen -o new --passphrase-file ''": "empty",
            "keygen -o new --passphrase-file a --passphrase-env B": "excludes",
            "keygen -o folder/": "takes a name",
            "keygen -o new.key": "takes a name",
            "sign -k alice.key --threads 0x2 a.json": "whole number",
            "verify-file -p alice.pub a.json.sig": "not its signature",
            "verify a.json": ["-p PUB", "--any-signer"],
            "verify -p alice.pub --any-signer a.json": "excludes",
            "verify -p alice.pub --json --extract a.json": "excludes",
            "verify -p alice.pub --type poem a.json": "--type",
            "verify -p alice.pub --key-cache-size -1 a.json": "--key-cache-size",
            "verify-file a.json": "-p PUB",
            "verify-file --any-signer --raw a.json": "excludes",
            "verify-file -p alice.pub -": "--sig",
            "sign-file -k alice.key --context x a.json": "--raw",
            "sign-file -k alice.key --raw --comment x a.json": "excludes",
            "sign-file -k alice.key --issued-at 01/02/2024 a.json": "--issued-at",
            "prepare -p alice.pub --comment x a.json": "--file",
            "attach --sig -": "standard input",
        }.items():
            with self.subTest(line):
                self.fails(shlex.split(line), message)
