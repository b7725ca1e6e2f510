"""Making keys, reading key files, and passphrases that do not come from a terminal."""

import os
import resource
import shutil
import stat
import subprocess
import unittest

from harness import BOM, CommandTest, as_people_save_it, objects

RECORD = b'{"n":1}\n'


class Keygen(CommandTest):
    def test_writes_a_pair_whose_secret_only_the_owner_reads(self):
        self.check(["keygen", "-o", "new"], stdout="", stderr=["new.key", "new.pub", "hybrid"],
                   creates=["new.key", "new.pub"], options={"umask": 0})
        self.assertEqual(stat.S_IMODE((self.folder / "new.key").stat().st_mode), 0o600)
        self.assertTrue(self.read("new.key").startswith(b"-----BEGIN PRIVATE KEY-----\n"))
        self.assertTrue(self.read("new.pub").startswith(b"-----BEGIN PUBLIC KEY-----\n"))
        self.assertNotEqual(self.read("new.pub"), self.read("alice.pub"))
        self.check(["pubkey", "-k", "new.key"], stdout=self.read("new.pub"))

    def test_der(self):
        self.keygen("der", "--der")
        self.assertEqual(self.read("der.key")[0], 0x30)
        self.check(["pubkey", "-k", "der.key", "--der"], stdout=self.read("der.pub"))
        self.check(["verify", "-p", "der.pub"], feed=self.signed(RECORD, key="der.key"),
                   stdout="1 accepted")

    def test_never_overwrites_either_half(self):
        self.write("one.key", b"mine")
        self.write("two.pub", b"mine")
        (self.folder / "three.key").symlink_to("elsewhere")
        for name in ["alice", "one", "two", "three"]:
            with self.subTest(name):
                self.fails(["keygen", "-o", name], "never overwritten")

    def test_a_full_disk_leaves_neither_half(self):
        # The secret key fits, and the public key does not.
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        self.fails(["keygen", "-o", "new"], "new.pub", options={"preexec_fn": limit})

    def test_a_public_key_that_appears_meanwhile_leaves_no_secret_one(self):
        os.mkfifo(self.folder / "slow")
        process = self.start(["keygen", "-o", "new", "--passphrase-file", "slow"])
        with open(self.folder / "slow", "wb") as passphrase:
            self.write("new.pub", b"mine")
            passphrase.write(b"open sesame")
        stdout, stderr = process.communicate()
        self.assertEqual((process.returncode, stdout), (2, b""))
        self.assertIn(b"new.pub already exists", stderr)
        self.assertEqual(self.read("new.pub"), b"mine")
        self.assertFalse((self.folder / "new.key").exists())


class KeyFiles(CommandTest):
    def test_read_the_same_however_they_were_saved(self):
        signed = self.signed(RECORD, "--deterministic")
        for name, arguments, feed, expected in [
            ("alice.key", ["sign", "--deterministic", "-k"], RECORD, signed),
            ("alice.pub", ["verify", "--extract", "-p"], signed, RECORD),
        ]:
            clean = self.read(name)
            forms = {**as_people_save_it(clean), "text above": b"Alice's key, 2025\n" + clean}
            for form, contents in forms.items():
                with self.subTest(name, form=form):
                    self.check([*arguments, self.write("saved", contents)], feed=feed,
                               stdout=expected)
            with self.subTest(name, form="UTF-16"):
                self.fails([*arguments, self.write("saved", clean.decode().encode("utf-16"))],
                           ["saved", "UTF-8"], feed=feed)

    def test_the_wrong_half_is_named(self):
        message = self.fails(["verify", "-p", "alice.key"],
                             ["alice.key", "is a secret key", "hint: ", "twinseal pubkey"])
        self.assertNotIn(self.read("alice.key").splitlines()[1][-16:], message)
        self.fails(["sign", "-k", "alice.pub"], ["alice.pub", "is a public key", "hint: "])

    def test_something_else_is_not_a_key(self):
        for contents in [b"", b"hello\n", self.read("alice.pub")[:500], b"x" * 70000]:
            self.fails(["verify", "-p", self.write("other", contents)], "other")
            self.fails(["sign", "-k", "other"], "other")

    @unittest.skipUnless(shutil.which("openssl"), "needs the openssl command")
    def test_a_classical_key_from_openssl_works(self):
        for line in ["genpkey -algorithm ed25519 -out old.key",
                     "pkey -in old.key -pubout -out old.pub",
                     "pkey -in old.key -aes256 -passout pass:sesame -out locked.key"]:
            subprocess.run(["openssl", *line.split()], cwd=self.folder, check=True)
        self.check(["pubkey", "-k", "old.key"], stdout=self.read("old.pub"))
        self.check(["pubkey", "-k", "locked.key", "--passphrase-file", self.write("p", b"sesame")],
                   stdout=self.read("old.pub"))
        signed = self.signed(RECORD, key="old.key")
        self.assertEqual(set(objects(signed)[0]), {"n", "sig", "signer_pubkey"})
        self.check(["verify", "-p", "old.pub"], feed=signed,
                   stdout="1 accepted (1 signed with Ed25519 alone)")


class Passphrases(CommandTest):
    def test_files_and_variables_unlock_a_key(self):
        self.keygen("safe", "--passphrase-file", self.write("phrase", " sésame \n".encode()))
        self.assertIn(b"BEGIN ENCRYPTED PRIVATE KEY", self.read("safe.key"))
        unlock, public = ["pubkey", "-k", "safe.key"], self.read("safe.pub")

        self.write("phrase", BOM + " sésame \r\nnot this\r\n".encode())
        self.check([*unlock, "--passphrase-file", "phrase"], stdout=public)
        self.check([*unlock, "--passphrase-env", "PHRASE"], stdout=public,
                   options={"env": {**os.environ, "PHRASE": " sésame "}})

        message = self.fails([*unlock, "--passphrase-file", self.write("phrase", b"barley")],
                             ["safe.key", "passphrase"])
        self.assertNotIn(b"barley", message)
        self.fails(["sign", "-k", "safe.key", "-o", "out"], feed=RECORD,
                   message=["no terminal", "--passphrase-file", "--passphrase-env"])

    def test_no_key_is_made_without_a_usable_passphrase(self):
        keygen = ["keygen", "-o", "new"]
        self.fails([*keygen, "--encrypt"], "no terminal", feed=b"not this\nnot this\n")
        self.fails([*keygen, "--passphrase-file", "absent"], "absent")
        self.fails([*keygen, "--passphrase-file", self.write("phrase", b"\n")], "empty")
        self.write("phrase", "sesame".encode("utf-16"))
        self.fails([*keygen, "--passphrase-file", "phrase"], "UTF-8")
        self.assertNotIn(b"sesame", self.fails([*keygen, "--passphrase-env", "sesame"], "not set"))
