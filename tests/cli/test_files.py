"""sign-file and verify-file."""

import hashlib
import json

from harness import CommandTest, as_people_save_it

SIGN = ["sign-file", "-k", "alice.key"]
VERIFY = ["verify-file", "-p", "alice.pub"]
DATA = bytes(range(256)) * 1000


class FileTest(CommandTest):
    def sign(self, *flags, contents=DATA):
        self.check([*SIGN, *flags, self.write("app", contents)], stdout="",
                   stderr="wrote app.sig", creates=["app.sig"])
        return self.read("app.sig")


class RecordForm(FileTest):
    def test_verify_points_to_verify_file(self):
        self.sign()
        verify = ["verify", "-p", "alice.pub", "app.sig"]
        self.check(verify, status=1, stdout="bad_signature", stderr="verify-file")
        self.check([*verify, "--domain", "file"], stdout="1 accepted", stderr="was not checked")

    def test_a_name_cannot_be_empty(self):
        self.fails([*SIGN, "--name", "folder/", self.write("app", DATA)], "name is empty")

    def test_states_and_reports_the_facts(self):
        facts = {"name": "app", "size": len(DATA), "sha512": hashlib.sha512(DATA).hexdigest(),
                 "issued_at": "2025-03-01T11:00:00Z", "comment": "v2"}
        stated = json.loads(self.sign("--comment", "v2", "--issued-at=2025-03-01T12:00:00+01:00"))
        self.assertEqual({name: stated[name] for name in facts}, facts)
        self.check([*VERIFY, "app"], stdout=["app: accepted\n", self.alice, "v2"])
        self.assertEqual(json.loads(self.output([*VERIFY, "--json", "app"])),
                         {"verdict": "accepted", "signer": self.alice, "kind": "hybrid",
                          "signer_checked": True, "renamed": False, **facts})

    def test_deterministic(self):
        flags = ["--issued-at", "2025-03-01"]
        self.assertNotEqual(self.sign(*flags), self.sign(*flags))
        self.assertEqual(self.sign("--deterministic", *flags), self.sign("--deterministic", *flags))

    def test_a_changed_file_is_refused(self):
        self.sign()
        for contents in [b"", DATA[:-1], DATA + b"\n", DATA[:-1] + b"\0"]:
            self.check([*VERIFY, self.write("app", contents)], status=1,
                       stdout="app: refused: content_mismatch")
        verdict = json.loads(self.output([*VERIFY, "--json", "app"], status=1))
        self.assertEqual((verdict["verdict"], verdict["reason"]), ("refused", "content_mismatch"))

    def test_a_renamed_file_verifies_with_a_warning(self):
        self.sign()
        self.check([*VERIFY, "--sig", "app.sig", self.write("copy", DATA)], stdout="accepted",
                   stderr='warning: copy was signed under the name "app"')

    def test_trust_and_policy(self):
        old = self.keygen("old", "--classical")
        self.check(["sign-file", "-k", "old.key", "-o", "app.sig", self.write("app", DATA)],
                   stdout="", creates=["app.sig"])
        self.check([*VERIFY, "app"], status=3, stdout=["unconfirmed: unknown_key", old, self.alice])
        self.check(["verify-file", "--any-signer", "app"], stdout=["not checked", old, "classical"])
        self.check(["verify-file", "-p", "old.pub", "--require-hybrid", "app"], status=1,
                   stdout="hybrid_required")

    def test_pipes(self):
        signature = self.output([*SIGN, "--name", "app", "-"], DATA)
        self.check([*VERIFY, "--sig", self.write("sig", signature), "-"], feed=DATA,
                   stdout="standard input: accepted")
        self.check([*VERIFY, "--sig", "-", self.write("app", DATA)], feed=signature,
                   stdout="app: accepted")

    def test_an_empty_file_can_be_signed(self):
        self.assertEqual(json.loads(self.sign(contents=b""))["size"], 0)
        self.check([*VERIFY, "app"], stdout="accepted")

    def test_signatures_read_the_same_however_they_were_saved(self):
        clean = self.sign()
        expected = self.output([*VERIFY, "app"])
        for form, contents in as_people_save_it(clean).items():
            with self.subTest(form):
                self.write("app.sig", contents)
                self.check([*VERIFY, "app"], stdout=expected)
        self.write("app.sig", clean.decode().encode("utf-16"))
        self.check([*VERIFY, "app"], status=1, stdout="refused", stderr="must be UTF-8")

    def test_what_cannot_be_read_gets_no_verdict(self):
        self.fails([*VERIFY, self.write("app", DATA)], ["app.sig", "no such file"])
        self.fails([*VERIFY, "--sig", self.write("blank", b"\n"), "app"], "blank is empty")
        self.sign()
        self.fails([*VERIFY, "--sig", "app.sig", "."], "directory")
        self.fails([*SIGN, "-o", "out", "."], "directory")


class RawForm(FileTest):
    def test_holds_under_its_own_context_only(self):
        self.assertEqual(len(self.sign("--raw", "--context", "firmware")), 3373)
        verify = [*VERIFY, "--raw", "--context", "firmware", "app"]
        self.assertEqual(json.loads(self.output([*verify, "--json"]))["signer"], self.alice)
        self.check([*VERIFY, "--raw", "app"], status=1, stdout="refused")
        self.write("app", DATA + b"\n")
        self.check(verify, status=1, stdout="refused")

    def test_is_taken_byte_for_byte(self):
        signature = self.sign("--raw")
        for contents in [signature[:-1], signature + b"\n"]:
            self.write("app.sig", contents)
            self.check([*VERIFY, "--raw", "app"], status=1, stdout=["refused", "3373"])

    def test_no_hint_rests_on_how_a_signature_happens_to_open(self):
        self.sign("--raw")
        noise = hashlib.shake_256(b"signature").digest(3373)
        for opening in [b"{", b' {"', b"\0", b"a\0", b"\xff\xfe", b"\xfe\xff"]:
            with self.subTest(opening):
                signature = opening + noise[len(opening):]
                self.write("app.sig", signature)
                self.check([*VERIFY, "app"], status=1, stdout="refused", stderr="add --raw")
                self.check(["inspect", "app.sig"], stdout="raw_signature")
                self.write("app.sig", signature + b"\n")
                for form in [[], ["--raw"]]:
                    self.check([*VERIFY, *form, "app"], status=1, stdout="refused", stderr=b"")

    def test_the_other_form_gets_a_hint(self):
        self.sign("--raw")
        self.check([*VERIFY, "app"], status=1, stdout="refused", stderr="add --raw")
        self.sign()
        self.check([*VERIFY, "--raw", "app"], status=1, stdout="refused", stderr="leave out --raw")

    def test_what_it_cannot_sign(self):
        self.keygen("old", "--classical")
        self.write("app", b"wai:record\x01{}")
        self.fails([*SIGN, "--raw", "app"], "reserved_prefix", status=1)
        self.fails([*SIGN, "--raw", "--context", "x" * 256, "app"], "255")
        self.fails(["sign-file", "-k", "old.key", "--raw", "--context", "x", "app"], "hybrid")
