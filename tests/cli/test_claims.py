"""claim issue, prepare and append; verify --type claim; inspect."""

import json
import resource
import signal

from harness import (PATIENCE, SIGNATURE_MEMBERS, CommandTest, as_people_save_it, log_of, objects,
                     read_until)

HASH = "ab" * 32
ABOUT = ["--subject-type", "object", "--subject", HASH]
FIXED = ["--issued-at", "2026-03-04", "--deterministic"]
ISSUE = ["claim", "issue", "-k", "alice.key"]
APPEND = [*ISSUE, *ABOUT, "--lines", "--chain", "chain.jsonl"]
VERIFY = ["verify", "--type", "claim", "-p", "alice.pub", "--lines"]


class ClaimTest(CommandTest):
    def issued(self, statements, *flags):
        return self.output([*ISSUE, *ABOUT, "--lines", *flags], statements)

    def verdicts(self, claims, *flags, status=0):
        lines = self.check([*VERIFY, "--json", *flags], feed=claims, status=status, stderr=None)[0]
        return objects(lines)

    def reasons(self, claims, *flags, status=0):
        return [each.get("reason") for each in self.verdicts(claims, *flags, status=status)]

    def append(self, statements, **expected):
        """The link hashes of the new claims."""
        expected.setdefault("stderr", None)
        return self.output(APPEND, statements, creates=["chain.jsonl"], **expected).decode().split()

    def link_hashes(self):
        """Those of the chain's claims, which must all be accepted."""
        return [each["link_hash"] for each in self.verdicts(self.read("chain.jsonl"))]


class Issuing(ClaimTest):
    def test_states_what_it_was_told(self):
        claim = self.output([*ISSUE, "--subject-type", "group", "--subject", HASH.upper(),
                             "--parent", "cd" * 32, "--signer-id", 'Zoë "Z"',
                             "--issued-at", "2026-03-04T06:06:07+01:00"], b'{\n "sig": 1.0\n}\n')
        content = {"kind": "claim", "subject_type": "group", "subject": HASH,
                   "statement": {"sig": 1}, "issued_at": "2026-03-04T05:06:07Z",
                   "signer_id": 'Zoë "Z"', "parent_receipt_hash": "cd" * 32}
        self.assertEqual(json.loads(claim).keys(), content.keys() | SIGNATURE_MEMBERS)
        self.assertEqual(json.loads(self.output([*VERIFY, "--no-chain", "--extract"], claim)),
                         content)

    def test_a_file_is_named_as_its_receipt_names_it(self):
        self.write("film", bytes(range(256)) * 100)
        self.write("statement.json", b"{}")
        receipts = self.check(["receipt", "issue", "-k", "alice.key", "--state", "state", "film"],
                              stderr=None, creates=["state"])[0]
        for subject in ["film", "-"]:
            claim = self.output([*ISSUE, "--object", subject, "statement.json"], self.read("film"))
            self.assertEqual(json.loads(claim)["subject"], objects(receipts)[1]["content_hash"])

        later = self.check(["receipt", "issue", "-k", "alice.key", "--state", "state", "film"],
                           stderr=None, creates=["state"])[0]
        claim = json.loads(self.output([*ISSUE, "--group", "-", "statement.json"], receipts))
        self.assertEqual((claim["subject_type"], claim["subject"]),
                         ("group", objects(later)[0]["parent_receipt_hash"]))
        self.fails([*ISSUE, "--group", "-", "statement.json"], "more than one group",
                   feed=receipts + later)

    def test_a_claim_is_named_by_its_link_hash_however_it_was_saved(self):
        first, second = self.issued(log_of(2)).splitlines(keepends=True)
        pretty = json.dumps(json.loads(first), indent=2).encode() + b"\n"
        for contents in [first, *as_people_save_it(pretty).values()]:
            claim = json.loads(self.output([*ISSUE, "--claim", self.write("c", contents)], b"{}"))
            self.assertEqual((claim["subject_type"], claim["subject"]),
                             ("claim", json.loads(second)["parent_receipt_hash"]))
        self.fails([*ISSUE, "--claim", self.write("c", first + second)], "more than one claim",
                   feed=b"{}")
        self.fails([*ISSUE, "--claim", self.write("c", self.signed(b"{}"))], "no claim", feed=b"{}")

    def test_statements_read_the_same_however_they_were_saved(self):
        expected = self.issued(log_of(3), *FIXED)
        for contents in as_people_save_it(log_of(3)).values():
            self.assertEqual(self.issued(contents, *FIXED), expected)

    def test_a_bad_statement_leaves_no_gap_and_no_output_file(self):
        statements = b'{"n":0}\n[]\n{"n":2}\n'
        claims = self.check([*ISSUE, *ABOUT, "--lines"], feed=statements, status=1,
                            stderr=["input:2: refused: malformed", "1 of 3 statements"])[0]
        self.assertEqual(self.reasons(claims), [None, None])
        self.fails([*ISSUE, *ABOUT, "--lines", "-o", "out"], "no file", feed=statements, status=1)

    def test_slips_are_named(self):
        self.write("film", b"film")
        for flags, message in [([], "what the claim is about"),
                               (["--subject", HASH], "--subject-type"),
                               (["--subject-type", "object", "--subject", "ab"], "64 hex digits"),
                               ([*ABOUT, "--object", "film"], "--object"),
                               (["--object", "-"], "both be standard input"),
                               (["--object", "film", "-o", "film"], "would overwrite"),
                               ([*ABOUT, "--parent", HASH, "--chain", "c"], "--parent"),
                               ([*ABOUT, "--chain", "-"], "takes a file"),
                               ([*ABOUT, "--chain", "."], "regular file"),
                               ([*ABOUT, "--chain", "alice.key"], "does not read as a claim"),
                               ([*ABOUT, "--issued-at", "yesterday"], "--issued-at")]:
            with self.subTest(flags):
                self.fails([*ISSUE, *flags], message, feed=b"{}")
        self.fails(APPEND, "empty")
        self.fails(APPEND, "malformed", feed=b"[]\n", status=1)


class ChainFile(ClaimTest):
    def test_each_run_follows_the_last_of_its_own_key(self):
        hashes = self.append(log_of(2), stderr="first of its chain")
        self.keygen("bob", "--classical")
        self.check([word.replace("alice", "bob") for word in APPEND], feed=log_of(1),
                   stderr="first of its chain", creates=["chain.jsonl"])
        hashes += self.append(log_of(1), stderr="")
        verdicts = self.verdicts(self.read("chain.jsonl"), "-p", "bob.pub")
        self.assertEqual([v["link_hash"] for v in verdicts if v["signer"] == self.alice], hashes)

    def test_goes_on_however_the_file_was_saved(self):
        for name, contents in as_people_save_it(self.issued(log_of(2))).items():
            with self.subTest(name):
                self.write("chain.jsonl", contents)
                added = self.append(log_of(1), stderr="")
                self.assertTrue(self.read("chain.jsonl").startswith(contents))
                self.assertEqual(self.link_hashes()[2:], added)

    def test_runs_at_once_make_one_chain(self):
        self.write("statements.jsonl", log_of(70))
        runs = [self.start([*APPEND, "statements.jsonl"]) for _ in range(4)]
        printed = [line for run in runs for line in run.communicate(timeout=PATIENCE)[0].split()]
        self.assertEqual([run.returncode for run in runs], [0] * 4)
        self.assertCountEqual(self.link_hashes(), [line.decode() for line in printed])
        self.assertEqual(len(printed), 280)

    def test_a_pipe_is_answered_at_once_and_holds_up_no_other_run(self):
        live = self.start(APPEND)
        live.stdin.write(b"{}\n")
        live.stdin.flush()
        hashes = [read_until(live.stdout.fileno(), b"\n").decode().strip()]
        hashes += self.append(b"{}\n")
        hashes += live.communicate(b"{}\n", timeout=PATIENCE)[0].decode().split()
        self.assertEqual(self.link_hashes(), hashes)

    def test_a_full_disk_leaves_no_half_line(self):
        self.append(log_of(1))
        before = self.read("chain.jsonl")
        limit = len(before) + 5000

        def lower_limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

        run = self.start(APPEND, preexec_fn=lower_limit)
        printed, errors = run.communicate(log_of(1), timeout=PATIENCE)
        self.assertEqual((run.returncode, printed, self.read("chain.jsonl")), (2, b"", before))
        self.assertIn(b"file too large", errors)

    def test_a_file_that_was_cut_short_is_left_alone(self):
        claims = self.issued(log_of(2))
        self.write("chain.jsonl", claims[:-9])
        self.fails(APPEND, f"truncate it to {claims.index(10) + 1} bytes", feed=b"{}")


class Offline(ClaimTest):
    def prepared(self, *flags):
        return self.check(["claim", "prepare", "-p", "alice.pub", *ABOUT, "--issued-at",
                           "2026-03-04", *flags], feed=b'{"n":0}', stderr=None)[0]

    def finished(self, message):
        signature = self.output(["sign-prepared", "-k", "alice.key", "--deterministic"], message,
                                stderr=["claim\n", HASH, '{"n":0}\n'])
        return self.output(["attach", "--sig", self.write("sig", signature)], message)

    def test_gives_the_claim_that_issue_would(self):
        message = self.prepared()
        self.assertTrue(message.startswith(b"moq-jwp:claim\x01{"))
        for contents in as_people_save_it(message + b"\n").values():
            self.assertEqual(self.finished(contents), self.issued(log_of(1), *FIXED))
        self.fails(["attach", "--sig", "sig"], "signature_verify_failed", status=1,
                   feed=message.replace(b'"n":0', b'"n":1'))
        self.fails(["sign-prepared", "-k", "alice.key"], "subject_type_unknown", status=1,
                   feed=message.replace(b'"object"', b'"track"'))

    def test_append_refuses_a_claim_that_would_fork_the_chain(self):
        append = ["claim", "append", "--chain", "chain.jsonl"]
        self.append(log_of(1))
        late = self.finished(self.prepared("--chain", "chain.jsonl"))
        self.append(log_of(1))
        self.fails(append, ["chain_broken", "prepare it again"], feed=late, status=1)

        claim = self.finished(self.prepared("--chain", "chain.jsonl"))
        self.fails(append, "signature_verify_failed", feed=claim.replace(b'"n":0', b'"n":1'),
                   status=1)
        link_hash = self.output(append, claim, creates=["chain.jsonl"]).decode().strip()
        self.assertEqual(self.link_hashes()[2:], [link_hash])
        self.fails(append, "chain_broken", feed=claim, status=1)


class Verifying(ClaimTest):
    def test_chains_are_followed_on_any_number_of_threads(self):
        self.keygen("bob", "--classical")
        by_bob = ["claim", "issue", "-k", "bob.key", *ABOUT, "--lines"]
        chains = [self.issued(log_of(150)), self.output(by_bob, log_of(150))]
        lines = [line for pair in zip(*(c.splitlines(True) for c in chains)) for line in pair]
        del lines[280]
        del lines[1]
        expected = [None] * 298
        expected[2] = "parent_unknown"
        expected[280::2] = ["chain_broken"] * 9
        for threads in ["1", "7"]:
            self.assertEqual(self.reasons(b"".join(lines), "-p", "bob.pub", "--threads", threads,
                                          status=1), expected)
        self.check([*VERIFY, "-p", "bob.pub", "--no-chain"], feed=b"".join(lines),
                   stdout=["298 claims: 298 accepted (149 signed", "chains were not checked"])

    def test_a_claim_without_its_parent_is_told_of_no_chain(self):
        second = self.issued(log_of(2)).splitlines()[1]
        self.check(VERIFY, feed=second, status=3, stdout=["parent_unknown", "--no-chain"])

    def test_extract_leaves_out_what_breaks_the_chain(self):
        first, second, third = self.issued(log_of(3)).splitlines(keepends=True)
        contents = self.check([*VERIFY, "--extract"], feed=first + third + second, status=1,
                              stderr="input:2: refused: chain_broken")[0]
        self.assertEqual([each["statement"]["n"] for each in objects(contents)], [0, 1])

    def test_claims_read_the_same_however_they_were_saved(self):
        for contents in as_people_save_it(self.issued(log_of(3))).values():
            self.assertEqual(self.reasons(contents), [None] * 3)

    def test_slips_are_named(self):
        claim = self.issued(log_of(1))
        self.check(["verify", "-p", "alice.pub"], feed=claim, status=1, stderr="--type claim")
        self.check(VERIFY, feed=self.signed(b"{}"), status=1, stdout="no claim")
        self.fails([*VERIFY, "--domain", "claim"], "--domain", feed=claim)

    def test_inspect_says_what_a_claim_states(self):
        claims = self.issued(b'{"a":"\\u001b"}\n{}\n', *FIXED)
        facts = {"verified": False, "signer": self.alice, "kind": "hybrid", "signer_id": self.alice,
                 "issued_at": "2026-03-04T00:00:00Z", "parent": None, "subject_type": "object",
                 "subject": HASH, "statement": {"a": "\x1b"},
                 "link_hash": objects(claims)[1]["parent_receipt_hash"]}
        for contents, kind in [(claims.splitlines()[0], "claim"), (claims, "claim_lines")]:
            self.assertEqual(json.loads(self.output(["inspect", "--json", "-"], contents)),
                             {"type": kind, **facts})
        self.assertNotIn(b"\x1b", self.output(["inspect", "-"], claims))
