"""sign, verify and canon: their verdicts, and the forms that those take."""

import json

from harness import SIGNATURE_MEMBERS, CommandTest, as_people_save_it, log_of, objects

SIGN = ["sign", "-k", "alice.key"]
VERIFY = ["verify", "-p", "alice.pub"]
CANON = ["canon"]
PRETTY = '{\n  "to": "Zoë",\n  "amount": 1.50e1\n}\n'.encode()
CANONICAL = '{"amount":15,"to":"Zoë"}'.encode()


class Records(CommandTest):
    def test_a_document_is_signed_in_canonical_form(self):
        signed = self.output([*SIGN, self.write("a.json", PRETTY)])
        self.assertEqual(set(json.loads(signed)), {"amount", "to"} | SIGNATURE_MEMBERS)
        self.assertEqual(self.output(CANON, signed) + b"\n", signed)
        self.check([*VERIFY, "--type", "record", "--require-hybrid", "-"], feed=signed,
                   stdout=b"1 record: 1 accepted, 0 refused, 0 unconfirmed\n")
        reformatted = json.dumps(json.loads(signed), indent=2).encode()
        self.check([*VERIFY, "--extract"], feed=reformatted, stdout=CANONICAL + b"\n")

    def test_canon_gives_exact_bytes_or_lines(self):
        self.check(CANON, feed=PRETTY, stdout=CANONICAL)
        self.check([*CANON, "--lines"], feed=b'[1.0, 2]\n"a"\n', stdout=b'[1,2]\n"a"\n')
        self.fails(CANON, ["malformed", "twice"], feed=b'{"twice":1,"twice":2}', status=1)

    def test_signatures_are_hedged_unless_asked(self):
        log = log_of(2)
        self.assertNotEqual(self.signed(log), self.signed(log))
        self.assertEqual(self.signed(log, "--deterministic"), self.signed(log, "--deterministic"))

    def test_a_signature_holds_in_its_own_domain_only(self):
        signed = self.signed(log_of(1), "--domain", "invoice")
        self.check([*VERIFY, "--domain", "invoice"], feed=signed, stdout="1 accepted")
        self.check(VERIFY, feed=signed, status=1, stdout="refused: bad_signature",
                   stderr="--domain must match")

    def test_sign_names_what_it_refuses(self):
        for feed, message in [(b"[]", "record_malformed"), (b'{"sig":1}', "already_signed"),
                              (b'{"id":9007199254740993}', "string")]:
            self.fails(SIGN, ["standard input: refused: ", message], feed=feed, status=1)

    def test_require_hybrid(self):
        self.keygen("old", "--classical")
        signed = self.signed(log_of(1), key="old.key")
        self.check(["verify", "-p", "old.pub", "--require-hybrid"], feed=signed, status=1,
                   stdout="refused: hybrid_required")

    def test_an_unknown_signer_is_unconfirmed_and_both_keys_are_named(self):
        bob = self.keygen("bob")
        signed = self.signed(log_of(1), key="bob.key")
        self.check(VERIFY, feed=signed, status=3,
                   stdout=["unconfirmed: unknown_key", bob, self.alice])
        self.check([*VERIFY, "-p", "bob.pub", self.write("a.json", signed)], stdout="1 accepted")

    def test_any_signer_says_so_in_every_form(self):
        signed, verify = self.signed(log_of(1)), ["verify", "--any-signer"]
        self.check(verify, feed=signed, stdout="not checked (--any-signer)")
        self.check([*verify, "--extract"], feed=signed, stdout=log_of(1), stderr="not checked")
        self.check([*verify, "--json"], feed=signed, stdout='"signer_checked":false',
                   stderr="not checked")

    def test_the_key_cache_changes_no_verdict(self):
        signed = self.signed(log_of(20)).replace(b'"n":7,', b'"n":-7,')
        for size in ["0", "100KiB", "1GB"]:
            self.check([*VERIFY, "--lines", "--key-cache-size", size], feed=signed, status=1,
                       stdout=[":8: refused", "19 accepted"])


class MixedLog(CommandTest):
    """Accepted, altered, blank, another's, not JSON, accepted."""

    def setUp(self):
        super().setUp()
        self.keygen("bob")
        first, second, third = self.signed(log_of(3)).splitlines(keepends=True)
        self.write("log.jsonl", first + second.replace(b'"n":1', b'"n":9') + b"\n"
                   + self.signed(log_of(1), key="bob.key") + b"oops\n" + third)
        self.failures = ["log.jsonl:2: refused: bad_signature: ",
                         "log.jsonl:4: unconfirmed: unknown_key: ",
                         "log.jsonl:5: refused: record_malformed: "]
        self.summary = "5 records: 2 accepted, 2 refused, 1 unconfirmed"

    def test_for_people(self):
        lines = self.output([*VERIFY, "log.jsonl"], status=1).decode().splitlines()
        self.assertEqual(lines.pop(), self.summary)
        self.assertEqual(len(lines), len(self.failures))
        for line, beginning in zip(lines, self.failures):
            self.assertTrue(line.startswith(beginning), line)

    def test_json(self):
        items = objects(self.output([*VERIFY, "--json", "log.jsonl"], status=1,
                                    stderr=self.summary))
        self.assertEqual([(item["line"], item["verdict"], item.get("reason")) for item in items],
                         [(1, "accepted", None), (2, "refused", "bad_signature"),
                          (4, "unconfirmed", "unknown_key"), (5, "refused", "record_malformed"),
                          (6, "accepted", None)])
        self.assertEqual(items[0], {"line": 1, "verdict": "accepted", "signer": self.alice,
                                    "kind": "hybrid", "signer_checked": True})

    def test_json_names_each_signer(self):
        items = objects(self.output([*VERIFY, "-p", "bob.pub", "--json", "log.jsonl"], status=1,
                                    stderr="3 accepted"))
        self.assertEqual([item["signer"] == self.alice for item in items if "signer" in item],
                         [True, False, True])

    def test_extract(self):
        self.check([*VERIFY, "--extract", "log.jsonl"], status=1, stdout=b'{"n":0}\n{"n":2}\n',
                   stderr=[*self.failures, self.summary])

    def test_an_output_file_is_written_whatever_the_verdicts(self):
        self.check([*VERIFY, "-o", "report", "log.jsonl"], status=1, stdout="",
                   stderr=self.summary, creates=["report"])
        self.assertEqual(self.read("report"), self.output([*VERIFY, "log.jsonl"], status=1))


class Inputs(CommandTest):
    def readers(self, text):
        """Each command, the input that it is given, and what it must print."""
        signed = self.signed(text, "--deterministic")
        return [([*SIGN, "--deterministic"], text, signed), ([*VERIFY, "--extract"], signed, text),
                (CANON, text, text)]

    def test_read_the_same_however_they_were_saved(self):
        for name, count in [("a.jsonl", 3), ("A.NDJSON", 2), ("a.json", 1)]:
            for arguments, clean, expected in self.readers(log_of(count)):
                if count == 1 and arguments == CANON:
                    expected = expected.rstrip()
                for form, contents in as_people_save_it(clean).items():
                    with self.subTest(arguments[0], name=name, form=form):
                        self.check([*arguments, self.write(name, contents)], stdout=expected)

    def test_utf16_is_named(self):
        for arguments, clean, _ in self.readers(log_of(1)):
            for encoding in ["utf-16", "utf-16-le", "utf-16-be"]:
                for flags in [[], ["--lines"]]:
                    with self.subTest(arguments[0], encoding=encoding, flags=flags):
                        self.fails([*arguments, *flags], "must be UTF-8", status=1,
                                   feed=clean.decode().encode(encoding))

    def test_json_lines_without_the_flag_names_it(self):
        for arguments, clean, _ in self.readers(log_of(2)):
            past_the_limit = clean * ((17 << 20) // len(clean))
            for contents, reason in [(clean, "malformed"), (past_the_limit, "--max-record-size")]:
                with self.subTest(arguments[0], reason=reason):
                    self.fails([*arguments, self.write("app.log", contents)],
                               [reason, "hint: ", "add --lines"], status=1)

    def test_a_document_read_as_lines_gets_a_hint(self):
        for arguments, clean, _ in self.readers(log_of(1)):
            with self.subTest(arguments[0]):
                self.write("a.jsonl", json.dumps(json.loads(clean), indent=2).encode())
                self.fails([*arguments, "a.jsonl"], ["hint: ", "spans lines", "--no-lines"],
                           status=1)
                self.check([*arguments, "--no-lines", "a.jsonl"], stdout='"n":0')

    def test_other_ways_to_list_records_get_a_hint(self):
        self.fails([*SIGN, "--lines"], "not CR alone", feed=b"{}\r{}\r", status=1)
        self.fails(SIGN, "jq -c '.[]'", feed=b"[{},{}]", status=1)
        self.fails([*SIGN, "--lines"], "jq -c '.[]'", feed=b'[\n{\n"a":1\n}\n]', status=1)

    def test_an_empty_input_is_never_a_success(self):
        for arguments in [SIGN, VERIFY, [*VERIFY, "--json"], CANON]:
            for flags in [[], ["--lines"], ["-o", "out"]]:
                for feed in [b"", b"\xef\xbb\xbf\r\n \n"]:
                    with self.subTest(arguments[0], flags=flags, feed=feed):
                        self.fails([*arguments, *flags], "standard input is empty", feed=feed)

    def test_the_size_limit_is_exact_and_binds_the_signer_too(self):
        signed = self.signed(log_of(1))
        fits, short = (["--max-record-size", str(len(signed) - n)] for n in (1, 2))
        for flags in [[], ["--lines"]]:
            self.check([*SIGN, *flags, *fits], feed=log_of(1), stdout='"sig"')
            self.fails([*SIGN, *flags, *short], "refused", feed=log_of(1), status=1)
            for contents in as_people_save_it(signed).values():
                self.check([*VERIFY, *flags, *fits], feed=contents, stdout="1 accepted")
                self.check([*VERIFY, *flags, *short], feed=contents, status=1,
                           stdout=["limit_exceeded", "--max-record-size"])

    def test_a_syntax_error_has_its_place_in_the_file(self):
        for arguments in [SIGN, ["prepare", "-p", "alice.pub"]]:
            self.fails(arguments, "line 3, column 8", feed=b'\n\n  {"a":1 "b":2}\n', status=1)

    def test_a_secret_key_given_as_the_input_is_not_quoted(self):
        secret = self.read("alice.key").splitlines()[1:-1]
        for arguments in [SIGN, VERIFY, CANON]:
            streams = self.check([*arguments, "--lines", "alice.key"], status=1, stderr=None)
            for line in secret:
                self.assertNotIn(line[:8], b"".join(streams))
