"""prepare, sign-prepared and attach."""

from harness import CommandTest, as_people_save_it, log_of

PREPARE = ["prepare", "-p", "alice.pub"]
SIGN = ["sign-prepared", "-k", "alice.key", "--deterministic"]
RECORD = b'{"pay": "bob", "amount": 5}\n'


class Offline(CommandTest):
    def test_a_long_file_is_no_signature(self):
        message = self.output(PREPARE, RECORD)
        self.fails(["attach", "--sig", self.write("sig", bytes(9000))], "longer than any signature",
                   feed=message, status=1)

    def sign(self, message):
        return self.write("sig", self.output(SIGN, message, stderr=self.alice))

    def test_gives_the_record_that_sign_would(self):
        self.keygen("old", "--classical")
        for name in ["alice", "old"]:
            self.check(["prepare", "-p", f"{name}.pub", "--domain", "pay", "-o", "msg"],
                       feed=RECORD, stdout="", creates=["msg"])
            self.assertTrue(self.read("msg").startswith(b'wai:pay\x01{"amount":5,'))
            self.check(["sign-prepared", "-k", f"{name}.key", "--deterministic", "-o", "sig",
                        "msg"],
                       stdout="", stderr=["pay\n", '{"amount":5,"pay":"bob"}\n'], creates=["sig"])
            expected = self.signed(RECORD, "--domain", "pay", "--deterministic", key=f"{name}.key")
            self.check(["attach", "--sig", "sig", "msg"], stdout=expected)

    def test_gives_the_file_signature_that_sign_file_would(self):
        facts = ["--comment", "v2", "--issued-at", "2025-03-01", self.write("app", b"\0\1\2")]
        message = self.output([*PREPARE, "--file", *facts])
        expected = self.output(["sign-file", "-k", "alice.key", "--deterministic", "-o-", *facts])
        self.check(["attach", "--sig", self.sign(message)], feed=message, stdout=expected)

    def test_inputs_read_the_same_however_they_were_saved(self):
        message = self.output(PREPARE, RECORD)
        for contents in as_people_save_it(RECORD).values():
            self.check(PREPARE, feed=contents, stdout=message)
        expected = self.signed(RECORD, "--deterministic")
        for contents in as_people_save_it(message + b"\n").values():
            self.check(["attach", "--sig", self.sign(contents)], feed=contents, stdout=expected)

    def test_attach_verifies_first(self):
        message = self.output(PREPARE, RECORD)
        signature = self.read(self.sign(message))
        attach = ["attach", "--sig", "sig", "-o", "out"]
        self.fails(attach, "bad_signature", feed=message.replace(b":5,", b":6,"), status=1)
        for wrong in [bytes([signature[0] ^ 1]) + signature[1:], signature[:-1], signature + b"\n"]:
            self.write("sig", wrong)
            self.fails(attach, "sig: ", feed=message, status=1)

    def test_only_the_named_key_signs(self):
        bob = self.keygen("bob")
        self.fails(["sign-prepared", "-k", "bob.key", "-o", "sig"], [self.alice, bob],
                   feed=self.output(PREPARE, RECORD), status=1)

    def test_only_a_prepared_message_is_signed(self):
        message = self.output(PREPARE, RECORD)
        for other in [RECORD, message.replace(b":5,", b":5.0,"), message + b"{}",
                      message.replace(b"wai:record", b"wai:key-set")]:
            self.fails([*SIGN, "-o", "sig"], "standard input: ", feed=other, status=1)
        self.fails([*SIGN, "-o", "sig"], "empty")

    def test_prepare_refuses_what_sign_does(self):
        self.fails(PREPARE, "already_signed", feed=self.signed(RECORD), status=1)
        self.fails(PREPARE, "one record", feed=log_of(2), status=1)
        self.fails(PREPARE, "must be UTF-8", feed=RECORD.decode().encode("utf-16"), status=1)
        self.fails([*PREPARE, "--domain", "file"], "reserved", feed=RECORD)
        self.fails(PREPARE, "empty")
