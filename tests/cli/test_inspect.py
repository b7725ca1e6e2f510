"""inspect."""

import base64
import hashlib
import json

from harness import CommandTest, as_people_save_it, log_of


def der_of(pem):
    return base64.b64decode(b"".join(pem.splitlines()[1:-1]))


class Inspect(CommandTest):
    def facts(self, contents, *flags):
        return json.loads(self.output(["inspect", "--json", *flags, "-"], contents))

    def test_a_public_key(self):
        fingerprint = "sha256:" + hashlib.sha256(der_of(self.read("alice.pub"))).hexdigest()
        self.check(["inspect", "alice.pub"], stdout=(
            f"type:        public_key\nfingerprint: {fingerprint}\nkind:        hybrid\n".encode()))

    def test_a_secret_key_shows_only_what_is_public(self):
        pem = self.read("alice.key")
        for contents in [pem, der_of(pem), *as_people_save_it(pem).values()]:
            self.assertEqual(self.facts(contents), {"type": "secret_key", "encrypted": False,
                                                    "fingerprint": self.alice, "kind": "hybrid"})
        self.check(["inspect", "alice.key"], stdout=(
            f"type:        secret_key\nencrypted:   no\nfingerprint: {self.alice}\n"
            "kind:        hybrid\n".encode()))

    def test_a_damaged_secret_key_is_not_quoted(self):
        pem = self.read("alice.key")
        body = pem.splitlines()[1:-1]
        for contents in [pem[:-40], b"\n".join(body), pem.replace(body[0], body[0][:-3]),
                         der_of(pem)[:-1]]:
            message = self.fails(["inspect", "-"], "standard input", feed=contents)
            for part in [body[0][32:40], body[1][:8], der_of(pem)[-9:-5].hex().encode()]:
                self.assertNotIn(part, message)

    def test_an_encrypted_key_needs_no_passphrase(self):
        unlock = ["--passphrase-file", self.write("phrase", b"sesame")]
        fingerprint = self.keygen("safe", *unlock)
        self.assertEqual(self.facts(self.read("safe.key")),
                         {"type": "secret_key", "encrypted": True})
        self.assertEqual(self.facts(self.read("safe.key"), *unlock)["fingerprint"], fingerprint)

    def test_records_are_described_and_not_verified(self):
        claims = {"verified": False, "signer": self.alice, "kind": "hybrid"}
        altered = self.signed(log_of(1)).replace(b'"n":0', b'"n":5')
        for contents in as_people_save_it(altered).values():
            self.assertEqual(self.facts(contents),
                             {"type": "record", **claims, "content": {"n": 5}})
        log = self.signed(log_of(4))
        for flags in [[], ["--max-record-size", "12000"]]:
            self.assertEqual(self.facts(log * 3, *flags),
                             {"type": "record_lines", **claims, "first": {"n": 0}})

    def test_signatures_and_messages(self):
        sign = ["sign-file", "-k", "alice.key"]
        facts = self.facts(self.output([*sign, "--name", "app", "-"], b"abc"))
        self.assertEqual((facts["type"], facts["name"], facts["size"], facts["verified"]),
                         ("file_signature", "app", 3, False))
        self.assertEqual(self.facts(self.output([*sign, "--raw", "-"], b"abc"))["type"],
                         "raw_signature")
        self.assertEqual(self.facts(self.output(["prepare", "-p", "alice.pub"], log_of(1))),
                         {"type": "prepared_message", "family": "record", "domain": "record",
                          "signer": self.alice,
                          "kind": "hybrid", "content": {"n": 0}})

    def test_anything_else_is_an_error(self):
        self.fails(["inspect", "-"], "empty")
        self.fails(["inspect", "--max-record-size", "999", "-"], ["limit", "999"],
                   feed=self.signed(log_of(1)))
        for contents in [b"hunter2", b'{"password":"hunter2"}']:
            self.assertNotIn(b"hunter2", self.fails(["inspect", "-"], "not a key", feed=contents))
        self.fails(["inspect", "-"], ["certificate", "envelope", "receipt", "registry"], feed=b"?")
        self.fails(["inspect", "-"], "UTF-8", feed=self.read("alice.pub").decode().encode("utf-16"))
