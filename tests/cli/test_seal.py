"""seal, open and the commitment commands."""

import base64
import hashlib
import json
import os
import pty
import shutil
import stat
from pathlib import Path

import test_faults
from harness import CommandTest, as_people_save_it, read_until

SAMPLES = Path(__file__).parents[1] / "samples/sealing"
TERMS = ["--purpose", "NoteOpening", "--context-text", "T-17"]
SEAL = ["seal", "--to", "bob.pub", *TERMS]
OPEN = ["open", "-k", "bob.key", *TERMS]
SCOPE = ["--deployment", "venue.json", "--context-text", "A-9"]
CREATE = ["commitment", "create", *SCOPE]
VERIFY = ["commitment", "verify", *SCOPE]
MESSAGE = b"pay 15722"


class WithSamples(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)

    def assert_secret(self, name):
        self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), 0o600)


class Envelopes(WithSamples):
    def setUp(self):
        super().setUp()
        if b"needs a build with OpenSSL 3.5" in self.output(["--version"]):
            self.fails(SEAL, "OpenSSL 3.5", feed=MESSAGE)
            self.fails([*OPEN, "note.json"], "OpenSSL 3.5")
            self.skipTest("needs OpenSSL 3.5")

    def test_the_bytes_come_back_unchanged_in_each_form(self):
        message = b"\xef\xbb\xbf\r\n" + bytes(range(256)) + b"\x80\0 \n"
        for sealing, opening in [([], []), (["--binary"], []), (["--pad"], ["--pad"]),
                                 (["-k", "alice.key"], ["--from", "alice.pub"])]:
            with self.subTest(sealing):
                sealed = self.output([*SEAL, *sealing], message)
                self.check([*OPEN, *opening], feed=sealed, stdout=message)

    def test_the_default_form_is_that_of_zkfmi(self):
        envelope = json.loads(self.output(SEAL, MESSAGE))
        self.assertEqual(list(envelope), ["version", "suite", "purpose", "kem_ciphertext", "nonce",
                                          "ciphertext", "tag"])
        context = hashlib.sha256(b"T-17").hexdigest().upper()
        self.check(["open", "-k", "bob.key", "--purpose", "note-opening", "--context", context,
                    "--size", "9"], feed=json.dumps(envelope).encode(), stdout=MESSAGE)

    def test_padding_gives_one_size(self):
        for flags, message, size in [([], b"x", 1024), ([], b"x" * 1023, 1024),
                                     (["--size", "64"], b"x", 64)]:
            sealed = self.output([*SEAL, "--binary", "--pad", *flags], message)
            self.assertEqual(len(sealed), 1191 + size)
        self.fails(OPEN, ["invalid_ciphertext", "--pad"], feed=sealed, status=1)

    def test_the_plaintext_is_for_its_owner_alone(self):
        (self.folder / self.write("old", b"old")).chmod(0o644)
        for name in ["new", "old"]:
            self.check([*OPEN, "-o", name, "note.json"], stdout="", creates=[name])
            self.assertEqual(self.read(name), MESSAGE)
            self.assert_secret(name)

    def test_a_terminal_is_shown_only_text(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        terminal = {"stdout": theirs}
        self.check(OPEN, feed=self.output(SEAL, b"\x1b[2Jhello\n"), options=terminal)
        self.assertEqual(read_until(ours, b"\n"), b"\\u001b[2Jhello\r\n")
        self.check(OPEN, feed=self.output(SEAL, b"a\tb\nc\rd\xc2\x9b."), options=terminal)
        self.assertEqual(read_until(ours, b".\r\n"), b"a\tb\r\nc\\u000dd\\xc2\\x9b.\r\n")
        self.check([*SEAL, "--binary"], feed=MESSAGE, status=2, stderr="terminal", options=terminal)

    def test_a_long_message_is_pointed_to_encrypt(self):
        self.output(SEAL, bytes(1024))
        self.fails(SEAL, ["1024", "twinseal encrypt"], feed=bytes(1025), status=1)
        self.fails([*SEAL, "--pad"], ["1023", "twinseal encrypt"], feed=bytes(1024), status=1)
        self.fails([*SEAL, "/dev/zero"], "twinseal encrypt", status=1)
        self.fails([*OPEN, "/dev/zero"], "131072", status=1)

    def test_a_refusal_writes_nothing(self):
        self.keygen("carol")
        self.check([*SEAL, "-k", "alice.key", "-o", "signed"], feed=MESSAGE, creates=["signed"])
        self.write("short", self.read("note.bin")[:-1])
        self.write("utf16", self.read("note.json").decode().encode("utf-16"))
        for flags, message in [
                ([*TERMS[:3], "T-18", "note.json"], "invalid_ciphertext"),
                (["--purpose", "PrivateMpcInput", *TERMS[2:], "note.json"], "invalid_purpose"),
                ([*TERMS, "--size", "10", "note.json"], "holds 9 bytes"),
                ([*TERMS, "short"], "cut short"),
                ([*TERMS, "utf16"], "UTF-8"),
                ([*TERMS, "signed"], ["is signed", "--from"]),
                ([*TERMS, "--from", "carol.pub", "signed"], "invalid_signature"),
                ([*TERMS, "--from", "alice.pub", "note.json"], "not signed")]:
            with self.subTest(flags):
                self.fails(["open", "-k", "bob.key", "-o", "out", *flags], message, status=1)

    def test_mistakes_are_named(self):
        age = SAMPLES.parent / "age"
        to_bob = ["seal", "--to", "bob.pub", "--purpose"]
        for arguments, message in [
                (SEAL, "empty"),
                (OPEN, "empty"),
                (["seal", "--to", "alice.pub", *TERMS], ["Composite", "keygen --suite"]),
                (["seal", "--to", "bob.key", *TERMS], "secret key"),
                ([*SEAL, "-k", "bob.key", "venue.json"], "cannot sign"),
                ([*SEAL, "-k", "alice.key", "--binary"], "excludes"),
                ([*SEAL, "-o", "bob.key", "venue.json"], "never overwritten"),
                ([*SEAL, "--passphrase-env", "HOME", "venue.json"], "-k KEY"),
                ([*SEAL, "--size", "1025"], "--size"),
                ([*to_bob, "Quote", *TERMS[2:]], "CredentialCustody"),
                ([*to_bob, "NoteOpening"], "--context"),
                ([*to_bob, "NoteOpening", "--context", "T-17"], "--context-text"),
                ([*to_bob, "NoteOpening", "--context", "0" * 64], "zeros"),
                (["open", "-k", "alice.key", *TERMS, "note.json"], "X25519MlKem768"),
                (["open", "-k", "bob.pub", *TERMS, "note.json"], "public key"),
                ([*OPEN, "--from", "bob.pub", "padded-signed.json"], "cannot sign"),
                (["seal", "--to", age / "identity.pub", *TERMS], "an age recipient"),
                (["open", "-k", age / "identity.key", *TERMS], "an age secret key"),
                (["open", "-k", age / "identity-encrypted.key", *TERMS], "encrypted age key"),
                (["seal", "--to", "/dev/stdin", *TERMS], "also the input"),
                (["open", "-k", "/dev/stdin", *TERMS], "also the input"),
                ([*OPEN, "-o", "note.json", "note.json"], "would overwrite")]:
            with self.subTest(arguments):
                self.fails(arguments, message)

    def test_json_as_people_save_it(self):
        signed = self.output([*SEAL, "-k", "alice.key"], MESSAGE)
        for sealed, flags in [(self.read("note.json"), []), (signed, ["--from", "alice.pub"])]:
            indented = json.dumps(json.loads(sealed), indent=4).encode() + b"\n"
            for form, text in as_people_save_it(indented).items():
                with self.subTest(form, flags=flags):
                    self.check([*OPEN, *flags], feed=text, stdout=MESSAGE)


class Commitments(WithSamples):
    def test_a_value_is_committed_to_and_revealed(self):
        value = bytes(range(256)) * 4096
        self.check([*CREATE, "-o", "new"], feed=value, stdout="", stderr="secret",
                   creates=["new.opening", "new.commitment"])
        self.assert_secret("new.opening")
        preimage = base64.b64decode(b"".join(self.read("new.opening").splitlines()[1:-1]))
        digest = hashlib.sha512(preimage).hexdigest()
        self.assertEqual(json.loads(self.read("new.commitment")),
                         {"kind": "twinseal.commitment", "version": 1, "digest": digest})

        self.check([*VERIFY, "--digest", digest.upper()], feed=preimage, stdout="",
                   stderr="accepted")
        self.check([*VERIFY, "--commitment", "new.commitment", "-o", "value", "new.opening"],
                   stdout="", stderr="1048576 bytes", creates=["value"])
        self.assertEqual(self.read("value"), value)
        self.assert_secret("value")

    def test_a_refusal_reveals_nothing(self):
        self.write("off.json", self.read("venue.json").replace(b'"on"', b'"off"'))
        published = ["--commitment", "bid.commitment"]
        for flags, message in [
                ([*SCOPE, "--digest", "0" * 128, "bid.opening"], "invalid_proof"),
                ([*SCOPE[:3], "A-8", *published, "bid.opening"], "another context"),
                (["--deployment", "off.json", *SCOPE[2:], *published, "bid.opening"], "off"),
                ([*SCOPE, *published, "bid.commitment"], "not an opening"),
                ([*SCOPE, *published, "/dev/zero"], "2097152")]:
            with self.subTest(flags):
                self.fails(["commitment", "verify", "-o", "-", *flags], message, status=1)
        self.fails([*CREATE, "-o", "new", "/dev/zero"], "1048576", status=1)

    def test_mistakes_are_named(self):
        self.write("half.commitment", b"")
        for arguments, message in [
                ([*CREATE, "-o", "new"], "empty"),
                ([*CREATE, "-o", "bid", "venue.json"], "never overwritten"),
                ([*CREATE, "-o", "half", "venue.json"], "never overwritten"),
                ([*CREATE, "-o", "new.opening", "venue.json"], "takes a name"),
                ([*VERIFY, "bid.opening"], "--commitment"),
                ([*VERIFY, "--digest", "abc", "bid.opening"], "128 hex digits"),
                ([*VERIFY, "--commitment", "bid.opening", "bid.commitment"], "is an opening"),
                ([*VERIFY, "--commitment", "venue.json", "bid.opening"], "twinseal.commitment"),
                ([*VERIFY, "--commitment", "bid.commitment", "-o", "bid.opening", "bid.opening"],
                 "would overwrite")]:
            with self.subTest(arguments):
                self.fails(arguments, message)

    def test_files_as_people_save_them(self):
        for form in as_people_save_it(b""):
            for name in ["venue.json", "bid.commitment", "bid.opening"]:
                self.write(name, as_people_save_it((SAMPLES / name).read_bytes())[form])
            with self.subTest(form):
                self.check([*VERIFY, "--commitment", "bid.commitment", "-o", "-", "bid.opening"],
                           stdout=MESSAGE, stderr="accepted")


class LongFaults(test_faults.FaultTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)

    def test_no_commitment_is_left_without_its_opening(self):
        def can_be_opened(_, outcome, __):
            if outcome.status == 0 or "new.commitment" in outcome.files:
                self.check([*VERIFY, "--commitment", "new.commitment", "-o", "-", "new.opening"],
                           stdout=self.read("one"), stderr="accepted")
        self.each_fault(" ".join([*CREATE, "-o new one"]), judge=can_be_opened)

    def test_a_secret_is_written_whole_or_not_at_all(self):
        self.each_fault(" ".join([*VERIFY, "--commitment bid.commitment -o out bid.opening"]))
