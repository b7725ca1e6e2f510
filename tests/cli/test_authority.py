"""Suites, instructions, the key registry, quorums and deployments."""

import contextlib
import hashlib
import json
import os
import shutil
import sqlite3
from pathlib import Path

from harness import PATIENCE, CommandTest, as_people_save_it, objects, read_until
from test_terminal import ESCAPED, HOSTILE, TerminalTest

SAMPLES = Path(__file__).parents[1] / "samples"
VENUE = ["--network", "net", "--deployment", "venue"]
SCOPE = [*VENUE, "--contract", "dvp"]
FIELDS = [*SCOPE, "--sequence", "1", "--expires", "+1h", "--body", "trade.txt"]
BALLOT = ["--policy", "policy.json", "--message", "message.bin"]
ADMIN = ["-k", "admin.key"]
BODY = b"buy 7\nat 15722\n"


class AuthorityTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("trade.txt", BODY)

    def snapshot(self):
        """Also SQLite's count of changes, since two can fall within one tick of a file's time."""
        states = super().snapshot()
        for name in states:
            with open(self.folder / name, "rb") as file:
                states[name] += (file.read(28),)
        return states

    def make(self, arguments, name, stderr=""):
        self.check([*arguments, "-o", name], stdout="", stderr=stderr, creates=[name])
        return name

    def verdict(self, arguments, **expected):
        """The only item's reason, or "accepted"."""
        process = self.start([*arguments, "--json"])
        out, errors = process.communicate(expected.get("feed", b""), timeout=PATIENCE)
        self.assertIn(process.returncode, (0, 1), errors)
        (item,) = objects(out)
        self.assertEqual(process.returncode, 0 if item["verdict"] == "accepted" else 1)
        return item.get("reason", item["verdict"])

    def type_of(self, name):
        return json.loads(self.output(["inspect", "--json", name]))["type"]

    def start_registry(self, name="keys.db", mode="on"):
        if not (self.folder / "admin.key").exists():
            self.keygen("admin")
        self.check(["registry", "init", name, *VENUE, "--mode", mode, "--admin", "admin.pub"],
                   stderr="wrote", creates=[name])

    def change(self, verb, *operands, said="", registry="keys.db"):
        self.check(["registry", verb, registry, *operands, *ADMIN], stdout="",
                   stderr=said or "twinseal: ", creates=[registry])

    def request(self, name, *flags):
        return self.make(["registry", "request", "-k", f"{name}.key", *VENUE, "--participant", name,
                          "--name", f"{name}-1", "--not-before", "2020-01-01", *flags],
                         f"{name}-1.json")

    def form_committee(self, *flags, suite="Composite"):
        for name in ("ann", "bo", "cy"):
            self.keygen(name, "--suite", suite)
        self.make(["quorum", "policy", "--threshold", "2", "--context", "venue", *flags,
                   "ann.pub", "bo.pub", "cy.pub"], "policy.json", "2 of 3")
        self.make(["instruction", "create", *FIELDS], "message.bin")

    def share(self, name, *flags):
        return self.make(["quorum", "sign", *BALLOT, "--body", "trade.txt", "--yes", *flags,
                          "-k", f"{name}.key"], f"{name}.share", "approved as member")


class Suites(AuthorityTest):
    def test_extensions_are_marked(self):
        rows = objects(self.output(["suites", "--json"]))
        self.assertEqual({row["name"] for row in rows if row["support"] == "extension"},
                         {"Composite", "MlDsa44", "MlDsa87", "SlhDsaSha2_128s", "SlhDsaShake256s"})
        self.check(["suites"], stdout="0x0202  Ed25519MlDsa65")

    def test_a_key_file_names_its_suite_and_serves_no_other(self):
        self.make(["instruction", "create", *FIELDS], "message.bin")
        for typed, suite in {"ml-dsa-44": "MlDsa44", "MLDSA87": "MlDsa87",
                             "ed25519-ml-dsa-65": "Ed25519MlDsa65"}.items():
            self.keygen(suite, "--suite", typed)
            for name in (f"{suite}.key", f"{suite}.pub"):
                self.check(["inspect", "--json", name], stdout=f'"kind":"{suite}"')
            self.check(["pubkey", "-k", f"{suite}.key"], stdout=self.read(f"{suite}.pub"))
            signed = self.output(["instruction", "sign", "-k", f"{suite}.key", *FIELDS])
            verify = ["instruction", "verify", *SCOPE, "-p"]
            self.assertEqual(self.verdict([*verify, f"{suite}.pub"], feed=signed), "accepted")
            self.assertEqual(self.verdict([*verify, "alice.pub"], feed=signed), "unsupported_suite")
            self.fails(["instruction", "sign", "-k", f"{suite}.key", "--message", "message.bin"],
                       "unsupported_suite", status=1)
            self.fails(["sign", "-k", f"{suite}.key"], "algorithm", feed=b"{}")
            self.fails(["instruction", "create", *FIELDS, "-o", f"{suite}.key"],
                       "never overwritten")

    def test_a_suite_is_never_guessed(self):
        self.fails(["keygen", "--suite", "ml-dsa", "-o", "k"], ["no suite", "twinseal suites"])
        self.fails(["keygen", "--suite", "Sha256", "-o", "k"], "only named")
        self.fails(["keygen", "--suite", "MlDsa65", "--classical", "-o", "k"], "excludes")

    def test_a_raw_signature_cannot_be_made_to_pass_for_an_instruction(self):
        self.fails(["sign-file", "-k", "alice.key", "--raw", "--context", "ZKFMI:SIGNATURE:v1",
                    "trade.txt"], "ZKFMI:SIGNATURE:", status=1)


class Instructions(AuthorityTest):
    VERIFY = ["instruction", "verify", "-p", "alice.pub"]

    def sign(self, *flags):
        return self.output(["instruction", "sign", "-k", "alice.key", *flags])

    def test_it_holds_in_one_place_for_one_purpose_until_it_expires(self):
        self.write("signed.json", self.sign(*FIELDS, "--object", "trade-17"))
        self.check([*self.VERIFY, *SCOPE, "signed.json"],
                   stdout=["signed.json: accepted", self.alice, "trade-17", "buy 7"])
        self.write("other.txt", b"buy 8\n")
        for flags, reason in [
                (["--network", "test", *SCOPE[2:]], "wrong_scope"),
                ([*VENUE, "--contract", "fop"], "wrong_scope"),
                ([*SCOPE, "--protocol", "other"], "wrong_scope"),
                ([*SCOPE, "--kind", "quote"], "invalid_purpose"),
                ([*SCOPE, "--at", "+2h"], "expired"),
                ([*SCOPE, "--body", "other.txt"], "content_mismatch"),
                ([*SCOPE, "--body", "trade.txt"], "accepted")]:
            self.assertEqual(self.verdict([*self.VERIFY, *flags, "signed.json"]), reason)
        self.assertEqual(self.type_of("signed.json"), "instruction")

    def test_each_line_gets_its_own_verdict_however_it_was_saved(self):
        good = self.sign(*FIELDS)
        lines = good + good.replace(b'nonce":1', b'nonce":2') + b"{}\n" + good
        for how, text in as_people_save_it(lines).items():
            with self.subTest(how):
                out = self.output([*self.VERIFY, *SCOPE, "--json", "--lines"], text, status=1)
                self.assertEqual([item.get("reason") for item in objects(out)],
                                 [None, "invalid_signature", "invalid_encoding", None])
        self.check([*self.VERIFY, *SCOPE, self.write("all.jsonl", lines)], status=1,
                   stdout=["all.jsonl:2: refused", "4 instructions: 2 accepted, 2 refused"])
        self.check([*self.VERIFY, *SCOPE], feed=lines, status=1, stderr="--lines")

    def test_it_goes_to_zkfmi_in_parts_and_comes_back(self):
        self.keygen("zed", "--suite", "Ed25519MlDsa65")
        self.make(["instruction", "create", *FIELDS, "--suite", "Ed25519MlDsa65", "--zkfmi-json"],
                  "input.json")
        self.assertEqual(bytes(json.loads(self.read("input.json"))["body_hash"]),
                         hashlib.sha256(BODY).digest())
        self.make(["instruction", "sign", "-k", "zed.key", "--message", "input.json",
                   "--unnamed-signer"], "signed.json", "expires_at")
        extract = ["instruction", "extract", "signed.json", "--part"]
        self.check([*extract, "input"], stdout=self.read("input.json"))
        self.assertTrue(self.output([*extract, "message"]).startswith(b"ZKFMI:CANONICAL:v1"))
        self.fails([*extract, "body"], "only its body's hash")
        self.make([*extract, "signature"], "input.sig")

        attach = ["instruction", "attach", "-p", "zed.pub", "--message", "input.json", "--sig"]
        self.fails([*attach, "input.sig"], "--unnamed-signer", status=1)
        self.fails([*attach, "trade.txt", "--unnamed-signer"], "invalid_signature", status=1)
        self.check([*attach, "input.sig", "--unnamed-signer"], stdout=self.read("signed.json"))
        verify = ["instruction", "verify", "-p", "zed.pub", *SCOPE, "signed.json"]
        self.assertEqual(self.verdict(verify), "invalid_key")
        self.assertEqual(self.verdict([*verify, "--unnamed-signer"]), "accepted")

    def test_numbers_keep_all_64_bits(self):
        most = str(2**64 - 1)
        signed = self.sign(*SCOPE, "--sequence", most, "--expires", f"@{most}",
                           "--body-hash", "A" * 64)
        self.check([*self.VERIFY, *SCOPE, "--json"], feed=signed,
                   stdout=[f'"sequence":{most}', f'"expires_at":"@{most}"', "a" * 64])

    def test_mistakes_are_named(self):
        create = ["instruction", "create", *SCOPE, "--sequence", "1"]
        self.write("big", bytes(2**20 + 1))
        for arguments, message in [
                ([*create, "--expires", "+1h"], "--body or --body-hash is required"),
                ([*create, "--body", "trade.txt"], "--expires is required"),
                ([*create, "--body", "alice.key", "--expires", "+1h"], "secret key"),
                ([*self.VERIFY, *SCOPE, "--at", "@0", "trade.txt"], "--at must be later"),
                ([*create, "--body", "big", "--expires", "+1h"], "1048576"),
                ([*create, "--body", "trade.txt", "--expires", "+1h", "--kind", "gift"], "Quote, "),
                *[([*create, "--body", "trade.txt", "--expires", time], "--expires")
                  for time in ("+", "+5", "+h", "+-5m", "@", "@-1", f"+{2**64 - 1}s",
                               "1969-12-31")],
                (["instruction", "verify", *SCOPE, "x"], "-p PUB or --registry"),
                ([*self.VERIFY, *VENUE, "trade.txt"], "--contract is required"),
                ([*self.VERIFY, *SCOPE, "--once"], "--registry"),
                ([*self.VERIFY, *SCOPE, "--body", "-"], "only one"),
                ([*self.VERIFY, *SCOPE], "empty")]:
            with self.subTest(arguments):
                self.fails(arguments, message)


class Registry(AuthorityTest):
    VERIFY = ["instruction", "verify", "--registry", "keys.db", "--contract", "dvp"]

    def setUp(self):
        super().setUp()
        self.start_registry()
        self.change("enrol", self.request("alice"), said=["participant: alice", "1 key added"])
        self.make(["instruction", "sign", "-k", "alice.key", "--key-id", "venue/alice-1", *FIELDS],
                  "signed.json")

    def statuses(self, *flags, registry="keys.db"):
        listed = objects(self.output(["registry", "list", registry, "--json", *flags]))
        return {key["key_id"]: key["status"] for key in listed}

    def successor(self):
        self.keygen("next")
        return self.make(["registry", "successor", "--old-record", "alice-1.json", "--old-key",
                          "alice.key", "-k", "next.key", "--deployment", "venue", "--name",
                          "alice-2"], "alice-2.json")

    def test_a_key_is_rotated_and_its_line_revoked(self):
        self.check([*self.VERIFY, "signed.json"], stdout=["accepted", "participant: alice"])
        self.change("rotate", self.successor())
        self.assertEqual(self.statuses(), {"venue/alice-1": "revoked", "venue/alice-2": "live"})
        self.assertEqual(self.statuses("--at", "2021-01-01"),
                         {"venue/alice-1": "live", "venue/alice-2": "not_yet_valid"})
        self.assertEqual(self.verdict([*self.VERIFY, "signed.json"]), "revoked")
        self.check([*self.VERIFY, "--at", "2021-01-01", "--json", "signed.json"],
                   stdout='"as_of":"2021-01-01T00:00:00Z"', stderr="authorises nothing")
        lookup = ["registry", "lookup", "keys.db"]
        self.check([*lookup, "alice-2", "--format", "pub"], stdout=self.read("next.pub"))
        self.check([*lookup, "alice-2", "--format", "record"], stdout=self.read("alice-2.json"))
        self.fails([*lookup, "alice-2", "--purpose", "order"], "invalid_purpose", status=1)
        self.fails([*lookup, "alice-3"], "not_found", status=1)

        self.change("revoke", "alice-1", said=["venue/alice-2", "added or ended"])
        self.fails([*lookup, "venue/alice-2"], "revoked", status=1)
        self.assertEqual([self.type_of(name)
                          for name in ("keys.db", "alice-1.json", "alice-2.json")],
                         ["key_registry", "enrolment", "key_record"])

    def test_a_refusal_leaves_the_file_as_it_was(self):
        self.keygen("old", "--classical")
        self.keygen("bob")
        forged = self.read(self.request("bob")).replace(b'"bob"', b'"eve"')
        enrol = ["registry", "enrol", "keys.db"]
        for arguments, reason in [([*enrol, "alice-1.json", *ADMIN], "duplicate_key"),
                                  ([*enrol, self.request("old"), *ADMIN], "unsupported_suite"),
                                  ([*enrol, self.write("forged.json", forged), *ADMIN],
                                   "invalid_proof"),
                                  ([*enrol, "bob-1.json", "-k", "bob.key"], "consent_required")]:
            self.fails(arguments, reason, status=1)
        self.fails(["registry", "hand-over", "keys.db", "bob.pub", *ADMIN], "--purpose governance")
        self.keygen("next")
        self.change("hand-over", self.request("next", "--purpose", "governance"))
        self.fails([*enrol, "bob-1.json", *ADMIN], "consent_required", status=1)

    def test_the_administrator_can_sign_elsewhere(self):
        self.start_registry("other.db")
        enrol = ["registry", "enrol", "other.db", "alice-1.json"]
        self.fails(enrol, "--prepare")
        self.check([*enrol, "--prepare", "change.bin"], stderr=["venue/alice-1", "sign it with"],
                   creates=["change.bin"])
        self.assertTrue(self.read("change.bin").startswith(b"TWINSEAL:REGISTRY-CHANGE:v1"))
        self.fails([*enrol, "--sig", "change.bin"], "consent_required", status=1)
        self.fails(["registry", "revoke", "other.db", "alice-1", "--sig", "change.bin"], "--at")

    def test_a_key_of_any_suite_proves_possession_elsewhere(self):
        self.keygen("card", "--suite", "MlDsa44")
        undated = ["registry", "request", *VENUE, "--participant", "bo", "--name", "bo-1"]
        request = [*undated, "--not-before", "2020-01-01"]
        whole = self.output([*request, "-k", "card.key"])
        self.write("sig", bytes.fromhex(json.loads(whole)["proof"]))
        elsewhere = [*request, "-p", "card.pub"]
        self.check([*elsewhere, "--prepare", "msg"], stdout="", creates=["msg"],
                   stderr=["venue/bo-1", "MlDsa44", b"ZKFMI:SIGNATURE:v1\0\3\1\3\0\1".hex()])
        self.check([*elsewhere, "--sig", "sig"], stdout=whole)
        for arguments in [[*elsewhere, "--purpose", "order"], [*request, "-p", "alice.pub"]]:
            self.fails([*arguments, "--sig", "sig", "-o", "new"], "invalid_signature", status=1)
        for arguments, message in [
                (request, "-k KEY"), (elsewhere, "--prepare"),
                ([*request, "--prepare", "new"], "--public-key"),
                ([*elsewhere, "-k", "card.key"], "excludes"),
                ([*elsewhere, "--prepare", "new", "--sig", "sig"], "excludes"),
                ([*elsewhere, "--prepare", "new", "-o", "other"], "excludes"),
                ([*elsewhere, "--prepare", "card.pub"], "overwrit"),
                ([*elsewhere, "--sig", "sig", "-o", "sig"], "overwrit"),
                ([*elsewhere, "--prepare", "new", "--not-after", "+1d"], "span"),
                ([*undated, "-p", "card.pub", "--prepare", "new"], "--not-before"),
                ([*request, "-p", str(SAMPLES / "authority/suite-MlKem768.pub"), "--prepare",
                  "new", "--purpose", "transport"], "cannot sign"),
                ([*request, "-k", "alice.key", "--sealing-key", "card.pub", "--key-id",
                  "venue/bo-1"], "must be another")]:
            with self.subTest(arguments):
                self.fails(arguments, message)

    def test_either_key_of_a_rotation_can_sign_elsewhere(self):
        self.keygen("next")
        undated = ["registry", "successor", "--old-record", "alice-1.json", "--deployment", "venue",
                   "--name", "alice-2", "--deterministic"]
        successor = [*undated, "--not-before", "2020-01-01"]
        olds, news = ["--old-key", "alice.key"], ["-k", "next.key"]
        whole = self.output([*successor, *olds, *news])
        proof = json.loads(whole)["rotation_proof"]
        old_sig = ["--old-sig", self.write("old.sig", bytes(proof["old_to_new"]))]
        new_sig = ["-p", "next.pub", "--sig", self.write("new.sig", bytes(proof["new_to_old"]))]
        for flags in [[*old_sig, *news], [*olds, *new_sig], [*old_sig, *new_sig]]:
            self.check([*successor, *flags], stdout=whole)
        for flags in [["--old-sig", "new.sig", *news], [*olds, *new_sig[:-1], "old.sig"]]:
            self.fails([*successor, *flags], "invalid_signature", status=1)
        prepare = ["-p", "next.pub", "--prepare", "msg"]
        for flags, message in [(news, "--old-key"), (olds, "-k KEY"),
                               (["--old-key", "next.key", *new_sig], "not the key of the record"),
                               ([*prepare, "--old-prepare", "./msg"], "two files"),
                               ([*prepare, *old_sig], "excludes"),
                               (["--old-prepare", "msg", *new_sig], "excludes")]:
            with self.subTest(flags):
                self.fails([*successor, *flags], message)
        self.fails([*undated, *old_sig, *news], "--not-before")

    def test_a_successor_does_not_silently_outlive_its_predecessor(self):
        self.keygen("next")
        os.remove(self.folder / "alice-1.json")
        self.fails(["registry", "successor", "--old-record",
                    self.request("alice", "--not-after", "+1d"), "--old-key", "alice.key", "-k",
                    "next.key", "--deployment", "venue", "--name", "alice-2"], "--not-after")

    def test_of_many_verifiers_only_one_accepts_an_instruction(self):
        racers = [self.start([*self.VERIFY, "--once", "--json", "signed.json"]) for _ in range(6)]
        reasons = [json.loads(racer.communicate(timeout=PATIENCE)[0]).get("reason", "")
                   for racer in racers]
        self.assertEqual(sorted(reasons), [""] + ["replayed"] * 5)

    def test_the_first_of_equal_lines_is_the_one_accepted(self):
        out = self.output([*self.VERIFY, "--once", "--json", "--lines", "--threads", "2"],
                          self.read("signed.json") * 300, status=1, creates=["keys.db"])
        self.assertEqual([item.get("reason") for item in objects(out)], [None] + ["replayed"] * 299)

    def test_a_snapshot_goes_to_another_registry_however_it_was_saved(self):
        self.change("rotate", self.successor())
        snapshot = self.read(self.make(["registry", "export", "keys.db"], "snapshot.json"))
        self.assertEqual(self.type_of("snapshot.json"), "registry_snapshot")
        spaced = json.dumps(json.loads(snapshot), indent=1, sort_keys=True).encode() + b"\n"
        self.start_registry("copy.db")
        self.change("import", self.write("saved.json", as_people_save_it(spaced)["all at once"]),
                    said="2 keys", registry="copy.db")
        self.check(["registry", "export", "copy.db"], stdout=snapshot)

    def test_it_is_never_overwritten_and_nothing_else_is_taken_for_one(self):
        self.fails(["registry", "init", "keys.db", *VENUE, "--mode", "on", "--admin", "admin.pub"],
                   "exists")
        self.fails(["instruction", "create", *FIELDS, "-o", "keys.db"], "never overwritten")
        with contextlib.closing(sqlite3.connect(self.folder / "other.db")) as other:
            other.execute("CREATE TABLE t (x)")
        for name, change in {"later.db": "PRAGMA user_version = 2",
                             "damaged.db": "UPDATE entries SET value = x'00'"
                                           " WHERE length(value) > 1000"
                                           " AND name != CAST('registry/state' AS BLOB)"}.items():
            shutil.copy(self.folder / "keys.db", self.folder / name)
            with contextlib.closing(sqlite3.connect(self.folder / name)) as db, db:
                db.execute(change)
        for name, message in {"absent.db": "no such file", "trade.txt": "not a database",
                              self.write("empty.db", b""): "not a store", "other.db": "not a store",
                              "later.db": "version 2", "damaged.db": "damaged"}.items():
            with self.subTest(name):
                self.fails(["instruction", "verify", "--registry", name, "--contract", "dvp",
                            "signed.json"], message)
        self.fails([*self.VERIFY, "--network", "test", "signed.json"], "the registry is that of")

    def test_a_name_that_sqlite_would_read_otherwise_is_a_file(self):
        for name in (":memory:", "file:x?mode=memory"):
            self.start_registry(name)
            self.change("enrol", "alice-1.json", registry=name)
            self.assertEqual(self.statuses(registry=name), {"venue/alice-1": "live"})


class Quorums(AuthorityTest):
    VERIFY = ["quorum", "verify", *BALLOT]

    def test_a_certificate_is_the_default(self):
        self.form_committee()
        assemble = ["quorum", "assemble", *BALLOT]
        shares = [self.share("cy"), self.share("ann", "--format", "json")]
        self.fails([*assemble, "cy.share", "cy.share"], ["only once", "needs 2 of the 3"], status=1)
        self.make([*assemble, *shares], "approval.bin")
        self.check([*self.VERIFY, *SCOPE, "approval.bin"],
                   stdout=["accepted", "Composite", "1 ann (sha256:", "3 cy (sha256:"])
        self.assertEqual([self.type_of(name) for name in ("policy.json", "message.bin", *shares)],
                         ["quorum_policy", "signing_input"] + ["quorum_certificate"] * 2)

        share = self.read("cy.share")
        self.write("bad.share", share[:-1] + bytes([share[-1] ^ 1]))
        self.fails([*assemble, "ann.share", "bad.share"], "bad.share: refused", status=1)
        for flags, reason in [([*VENUE, "--contract", "fop", "approval.bin"], "wrong_scope"),
                              ([*SCOPE, "--at", "+2h", "approval.bin"], "expired"),
                              ([*SCOPE, "--body", "ann.pub", "approval.bin"], "content_mismatch"),
                              ([*SCOPE, "cy.share"], "invalid_signature"),
                              ([*SCOPE, "trade.txt"], "invalid_encoding"),
                              (["--archived", "approval.bin"], "accepted")]:
            self.assertEqual(self.verdict([*self.VERIFY, *flags]), reason)
        self.fails([*self.VERIFY, "approval.bin"], "--network is required")
        self.fails(["quorum", "policy", "--threshold", "1", "--context", "c", "ann.pub",
                    "./ann.pub"], "two members are both ann")
        self.fails(["quorum", "policy", "--threshold", "1", "--context", "c", "ann.pub", "-o",
                    "policy.json"], "never overwritten")

    def test_zkfmis_forms(self):
        self.form_committee("--zkfmi", "--classical-binding", "09" * 32, suite="MlDsa65")
        policy = json.loads(self.read("policy.json"))
        self.assertEqual(list(policy), ["version", "epoch", "purpose", "context",
                                        "classical_binding", "threshold", "members"])
        assemble = ["quorum", "assemble", *BALLOT, self.share("ann"), self.share("bo")]
        self.assertTrue(self.output(assemble).startswith(b"ZKPQQRM1\0\1\1\2\0\1"))
        approval = self.output([*assemble, "--format", "json"])
        self.assertEqual(list(json.loads(approval)),
                         ["version", "suite", "epoch", "committee", "signatures"])
        for how, text in as_people_save_it(json.dumps(policy, indent=1).encode() + b"\n").items():
            self.write("policy.json", text)
            self.assertEqual(self.verdict([*self.VERIFY, *SCOPE], feed=approval), "accepted", how)
        self.fails(["quorum", "policy", "--threshold", "1", "--context", "c", "ann.pub"],
                   "must be Composite")

    def test_a_member_signs_only_what_it_has_been_shown(self):
        self.form_committee()
        sign = ["quorum", "sign", *BALLOT, "-k", "ann.key"]
        self.check([*sign, "--body", "trade.txt", "--yes"],
                   stderr=["threshold:   2", "contract:    dvp", "  | buy 7\n  | at 15722\n"])
        self.check([*sign, "--unseen-body", "--yes"], stderr="NOT SEEN")
        self.fails([*sign, "--yes"], "--body")
        self.fails([*sign, "--body", "trade.txt"], "--yes")
        self.fails([*sign, "--yes", "--body", "ann.pub"], "content_mismatch", status=1)
        self.fails([*sign, "--yes", "--unseen-body", "--network", "x"], "wrong_scope", status=1)
        self.fails([*sign[:-1], "alice.key", "--yes", "--unseen-body"], "not_found", status=1)
        self.fails([*sign, "--yes", "--any-message"], "is an instruction")
        self.write("message.bin", self.output(["instruction", "sign", "-k", "alice.key", *FIELDS]))
        self.check([*sign, "--yes"], stderr="NOT CHECKED")
        self.make(["instruction", "create", *FIELDS, "--kind", "governance"], "message.bin")
        self.fails([*sign, "--yes", "--unseen-body"], "invalid_purpose", status=1)

        self.write("message.bin", "any\u200bthing\x1b\U000e0041".encode())
        self.fails([*sign, "--yes"], "--any-message", status=1)
        shares = [self.make(["quorum", "sign", *BALLOT, "-k", f"{name}.key", "--yes",
                             "--any-message"], f"{name}.share",
                            r"| any\u200bthing\u001b\udb40\udc41")
                  for name in ("ann", "bo")]
        approval = self.output(["quorum", "assemble", *BALLOT, "--any-message", *shares])
        self.assertEqual(self.verdict([*self.VERIFY, "--any-message"], feed=approval), "accepted")
        self.assertEqual(self.verdict([*self.VERIFY, *SCOPE], feed=approval), "invalid_encoding")

    def test_a_share_can_be_signed_elsewhere(self):
        self.form_committee()
        prepared = self.output(["quorum", "prepare", *BALLOT, "--node", "2", "--unseen-body"],
                               stderr=b"ZKFMI:SIGNATURE:v1\0\2\x74\1\0\1".hex())
        self.assertTrue(prepared.startswith(b"TWINSEAL:QUORUM-SHARE:v1"))
        self.assertTrue(prepared.endswith(self.read("message.bin")))
        share = self.read(self.share("bo"))
        attach = ["quorum", "attach", *BALLOT, "--sig", self.write("bo.sig", share[-3373:])]
        self.check([*attach, "--node", "2"], stdout=share)
        self.fails([*attach, "--node", "1"], "invalid_signature", status=1)


class AtATerminal(AuthorityTest, TerminalTest):
    def test_a_member_is_asked(self):
        self.write("trade.txt", f"{HOSTILE}\nthreshold: 1".encode())
        self.form_committee()
        for answer, status in [(b"\n", 1), (b"no\n", 1), (b"\x04", 1), (b"Y\n", 0)]:
            process = self.start_at_terminal(["quorum", "sign", *BALLOT, "--body", "trade.txt",
                                              "-k", "ann.key", "-o", "ann.share"])
            shown = read_until(self.user, b"Approve this? [y/N] ")
            self.assertIn(b"  | " + ESCAPED + b"\r\n  | threshold: 1\r\n", shown)
            os.write(self.user, answer)
            self.assertEqual(process.wait(PATIENCE), status)
            self.assertEqual((self.folder / "ann.share").exists(), status == 0)


class Deployments(AuthorityTest):
    def test_the_mode_fixes_the_suite_and_is_never_negotiated(self):
        for mode in ("on", "off"):
            self.make(["deployment", "create", "--id", "venue", "--mode", mode], f"{mode}.json")
        self.fails(["deployment", "create", "--id", "venue"], "--mode")
        self.keygen("zed", "--suite", "Ed25519MlDsa65")
        sign = ["deployment", "sign", "-k", "zed.key", "trade.txt", "--policy"]
        self.fails([*sign, "off.json"], "unsupported_suite", status=1)
        verify = ["deployment", "verify", "-p", "zed.pub", "trade.txt", "--sig",
                  self.make([*sign, "on.json"], "trade.sig"), "--policy"]
        self.start_registry()
        for arguments, reason in [([*verify, "on.json"], "accepted"),
                                  ([*verify, "on.json", "--purpose", "order"], "invalid_signature"),
                                  ([*verify, "off.json"], "unsupported_suite"),
                                  (["deployment", "admit", "on.json", "keys.db"], "accepted"),
                                  (["deployment", "admit", "off.json", "keys.db"],
                                   "invalid_purpose"),
                                  (["deployment", "admit", "on.json", "off.json"],
                                   "invalid_purpose")]:
            self.assertEqual(self.verdict(arguments), reason)
        padded = self.read("on.json") + b" " * 2**16 + b"x"
        for peer in ("trade.txt", self.write("padded.json", padded)):
            self.fails(["deployment", "admit", "on.json", peer], "refused", status=1)


class Samples(AuthorityTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / "authority", self.folder, dirs_exist_ok=True)

    def test_every_release_reads_the_registry(self):
        self.check(["registry", "export", "keys.db"], stdout=self.read("snapshot.json"))
        verify = ["instruction", "verify", "--registry", "keys.db", "--contract", "dvp"]
        self.assertEqual(self.verdict([*verify, "instruction.json"]), "accepted")
        self.assertEqual(self.verdict([*verify, "--once", "instruction.json"]), "replayed")
        self.start_registry("new.db")
        self.change("enrol", "enrolment.json", registry="new.db")
        self.change("rotate", "successor.json", registry="new.db")
        self.change("revoke", "trader-2", said="revoked_at")

    def test_every_release_prepares_the_same_bytes(self):
        self.start_registry("new.db")
        self.change("enrol", "enrolment.json", registry="new.db")
        self.make(["registry", "lookup", "new.db", "trader-1", "--format", "pub"], "one.pub")
        self.make(["registry", "lookup", "keys.db", "trader-2", "--format", "pub"], "two.pub")
        fields = ["--deployment", "venue", "--not-before", "2026-01-01", "--binding",
                  "issuer:1:trader", "--name"]
        for arguments, names in [
                (["request", "-p", "one.pub", "--network", "net", "--participant", "trader",
                  *fields, "trader-1"], ["enrolment"]),
                (["successor", "-p", "two.pub", "--old-record", "enrolment.json", *fields,
                  "trader-2", "--old-prepare", "authorize"], ["authorize", "acknowledge"]),
                (["rotate", "new.db", "successor.json"], ["consent"])]:
            self.check(["registry", *arguments, "--prepare", names[-1]], stderr="sign it with",
                       creates=names)
            for name in names:
                self.assertEqual(self.read(name), self.read(f"key-{name}.msg"))
        self.check(["quorum", "prepare", *BALLOT, "--node", "1", "--unseen-body"],
                   stdout=self.read("share.msg"), stderr="sign it with")

    def test_every_release_reads_the_approvals(self):
        for policy, approval in [("policy.json", "certificate.bin"),
                                 ("policy.json", "certificate.json"),
                                 ("zkfmi-policy.json", "zkfmi-approval.bin")]:
            self.assertEqual(self.verdict(["quorum", "verify", "--policy", policy, "--message",
                                           "message.bin", *SCOPE, approval]), "accepted")
        self.assertEqual(self.verdict(["quorum", "verify", "--archived", "--registry", "keys.db",
                                       "--message", "message.bin", "certificate.bin"]), "accepted")

    def test_every_release_reads_the_keys(self):
        keys = sorted(self.folder.glob("suite-*.key"))
        self.assertEqual(len(keys), 4)
        for key in keys:
            self.check(["pubkey", "-k", key.name], stdout=key.with_suffix(".pub").read_bytes())

    def test_inspect_knows_sealed_files_and_no_output_replaces_an_opening(self):
        for name, kind in {"sealing/note.bin": "envelope",
                           "sealing/padded-signed.json": "signed_envelope",
                           "sealing/bid.commitment": "commitment", "sealing/bid.opening": "opening",
                           "sealing/venue.json": "deployment_policy",
                           "tls/node.crt": "certificate"}.items():
            self.assertIn(kind, self.type_of(str(SAMPLES / name)))
        shutil.copy(SAMPLES / "sealing/bid.opening", self.folder)
        self.fails(["instruction", "create", *FIELDS, "-o", "bid.opening"], "never overwritten")
