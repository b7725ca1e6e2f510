"""The archival verifier: on both corpora, on other people's vectors, and as a command."""

import ast
import base64
import json
import shutil
import subprocess
import sys
import sysconfig
import unittest
from hashlib import sha512
from importlib.util import find_spec

from archival import blake3, composite, ed25519, jcs, mldsa, times
from conformance import items
from conformance.signers import CAROL, DAVE
from corpora import PATIENCE, ROOT, FolderTest, outside_cases, own_cases, run_archival, vector

SAMPLES = ROOT / "tests" / "samples"


class Corpora(FolderTest):
    def test_our_own(self):
        self.check_cases(own_cases(), run_archival)

    def test_the_outside_one(self):
        self.check_cases(outside_cases(), run_archival)


def acvp_cases(name):
    groups = json.loads(vector(f"acvp/{name}.json"))["testGroups"]
    return [{**group, **test} for group in groups if group["parameterSet"] == "ML-DSA-65"
            for test in group["tests"]]


class Vectors(unittest.TestCase):
    def test_ml_dsa(self):
        cases = acvp_cases("ml-dsa-sigver-internal")
        self.assertEqual({case["testPassed"] for case in cases}, {True, False})
        for case in cases:
            arguments = [bytes.fromhex(case[name]) for name in ("pk", "message", "signature")]
            self.assertEqual(mldsa.verify_internal(*arguments), case["testPassed"], case["tcId"])

    def test_ml_dsa_from_mu(self):
        blocks = vector("acvp/ml-dsa-65-sigver-external-mu.txt").decode().strip().split("\n\n")
        cases = [dict(line.replace(" ", "").split("=") for line in block.splitlines())
                 for block in blocks]
        self.assertEqual({case["sigver_result"] for case in cases}, {"True", "False"})
        for case in cases:
            arguments = [bytes.fromhex(case[f"sigver_{name}"]) for name in ("pk", "mu", "sig")]
            self.assertEqual(str(mldsa.verify_mu(*arguments)), case["sigver_result"], case["count"])

    def test_composite(self):
        draft = json.loads(vector("composite/draft-vectors.json"))
        case = next(test for test in draft["tests"] if test["tcId"] == composite.SUITE)
        key, digest = base64.b64decode(case["pk"]), sha512(base64.b64decode(draft["m"])).digest()
        contexts = {"s": b"", "sWithContext": base64.b64decode(draft["ctx"])}
        for name, signed_under in contexts.items():
            pq_half, half = composite.split(base64.b64decode(case[name]))
            for context in contexts.values():
                message = composite.representative(digest, context)
                halves = [mldsa.verify(key[:-32], message, pq_half, composite.LABEL),
                          ed25519.verify(ed25519.decode_key(key[-32:]), message, half)]
                self.assertEqual(halves, [context == signed_under] * 2)

    def test_blake3(self):
        cases = json.loads(vector("blake3/vectors.json"))["cases"]
        self.assertTrue(cases)
        for case in cases:
            data = bytes(i % 251 for i in range(case["input_len"]))
            self.assertEqual(blake3.blake3(data).hex(), case["hash"][:64], case["input_len"])

    def test_canonical_json(self):
        for name in ("arrays", "french", "structures", "unicode", "values", "weird"):
            value = jcs.parse(vector(f"jcs/{name}.input.json"), "malformed")
            self.assertEqual(jcs.canonical(value), vector(f"jcs/{name}.output.json"), name)

    def test_instants(self):
        for text, seconds in [("1970-01-01T00:00:00Z", 0), ("2038-01-19T03:14:08Z", 2**31),
                              ("0000-01-01T00:00:00Z", -62167219200),
                              ("9999-12-31T23:59:59Z", 253402300799),
                              ("1970-01-01T00:00:00.9+01:30", -5400)]:
            self.assertEqual(times.rfc_3339(text), seconds, text)


class Portability(unittest.TestCase):
    def test_it_is_python_3_9_and_imports_only_the_standard_library(self):
        imported = set()
        for path in (ROOT / "archival").glob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 9))):
                if isinstance(node, ast.Import):
                    imported.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.level == 0:
                    imported.add(node.module)
        self.assertIn("hashlib", imported)
        for name in imported:
            origin = find_spec(name).origin
            self.assertNotIn("-packages", origin)
            self.assertTrue(origin.startswith(("built-in", "frozen", sysconfig.get_path("stdlib"))))


class AsACommand(FolderTest):
    """From a copy of the folder, with nothing else of the project's beside it."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "archival", self.folder / "archival")
        shutil.copytree(SAMPLES / "records", self.folder, dirs_exist_ok=True)
        (self.folder / "carol.pub").write_bytes(CAROL.pem)

    def check(self, words, status, feed=b""):
        command = [sys.executable, "-E", "-S", "-B", "-m", "archival", *words.split()]
        result = subprocess.run(command, cwd=self.folder, input=feed, capture_output=True,
                                timeout=PATIENCE)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertNotIn(b"Traceback", result.stderr)
        return result.stdout.decode(), result.stderr.decode()

    def test_the_stored_samples_verify(self):
        for words in ["verify -p hybrid.pub --require-hybrid hybrid.json",
                      "verify -p hybrid.pub -p classical.pub classical.json",
                      "verify-file -p hybrid.pub notes.txt",
                      "verify-file -p hybrid.pub --raw --context sample "
                      "--sig notes.txt.raw notes.txt"]:
            self.assertEqual(self.check(words, 0), ("1 accepted, 0 refused, 0 unconfirmed\n", ""))

    def test_the_stored_claims_and_key_logs_verify(self):
        for name in ("claims", "key_logs"):
            shutil.copytree(SAMPLES / name, self.folder, dirs_exist_ok=True)
        pin = (self.folder / "pin.txt").read_text()
        for words, status, summary in [
            ("verify -p hybrid.pub -p classical.pub --type claim chains.jsonl", 0, "^3 accepted"),
            ("keylog verify keys.jsonl", 0, r"^\d+ accepted, 0 refused"),
            (f"verify --key-log keys.jsonl --pin {pin} records.jsonl", 1,
             "key_revoked.*\n1 accepted"),
        ]:
            self.assertRegex(self.check(words, status)[0], summary)

    def test_the_stored_receipts_verify(self):
        shutil.copytree(SAMPLES / "receipts", self.folder, dirs_exist_ok=True)
        for name in ("hybrid.pub", "classical.pub"):
            shutil.copy(SAMPLES / "keys" / name, self.folder)
        for name in ("hybrid.jsonl", "hybrid.wjr", "classical.jsonl", "classical.wjr",
                     "version1.jsonl"):
            self.check("verify -p hybrid.pub -p classical.pub --type receipt "
                       f"--content-lines log.txt {name}", 0)

    def test_each_failure_has_its_line_and_only_accepted_records_are_extracted(self):
        good = items.record(CAROL, entry=items.Spelt('[1.50, "é"]'.encode(), '[1.5,"é"]'.encode()))
        log = items.lines([good, b"", items.changed(good, entry=1), items.record(DAVE)])
        (self.folder / "log.jsonl").write_bytes(log)
        output, _ = self.check("verify -p carol.pub log.jsonl", 1)
        self.assertRegex(output, r"^log.jsonl:3: refused: bad_signature: .+\n"
                                 r"log.jsonl:4: unconfirmed: unknown_key: .+\n"
                                 r"1 accepted, 1 refused, 1 unconfirmed\n$")
        output, remarks = self.check("verify -p carol.pub --lines --extract", 1, feed=log)
        self.assertEqual(output, '{"entry":[1.5,"é"]}\n')
        self.assertIn("-:3: refused: bad_signature", remarks)

    def test_it_says_what_it_did_not_check_and_what_it_relied_on(self):
        self.assertIn("signers were not checked",
                      self.check("verify --any-signer hybrid.json", 0)[0])
        self.assertIn("content was not checked", self.check(
            "verify -p carol.pub --type receipt", 0, feed=items.binary(items.group(CAROL)))[1])
        (self.folder / "notes.txt").rename(self.folder / "other.txt")
        self.assertIn("signed under the name 'notes.txt'",
                      self.check("verify-file -p hybrid.pub --sig notes.txt.sig other.txt", 0)[1])
        first = items.first_revision(DAVE, CAROL)
        second = items.revision(DAVE, first, issued_at=items.MARCH)
        (self.folder / "keys.jsonl").write_bytes(items.lines([first, b"{", second]))
        _, remarks = self.check(
            f"verify --key-log keys.jsonl --pin {items.revision_hash(first)} hybrid.json", 3)
        self.assertIn(f"revision 1, {items.revision_hash(second)}, of {items.MARCH}", remarks)
        self.assertIn("keys.jsonl:2: ignored", remarks)

    def test_a_name_in_the_input_cannot_drive_the_terminal(self):
        claim = items.line(items.claim(CAROL, **{"\x1b[2J\x9b": 1}))
        output, _ = self.check("verify --any-signer --type claim", 1, feed=claim)
        self.assertIn(r"unknown_member: the member '\x1b[2J\x9b'", output)

    def test_mistakes_are_named_and_give_no_verdict(self):
        for words, cause in {
            "verify hybrid.json": "--any-signer is required",
            "verify -p hybrid.pub --any-signer hybrid.json": "not allowed with",
            "verify -p hybrid.pub absent.json": "absent.json",
            "verify -p notes.txt hybrid.json": "notes.txt: this is no Ed25519",
            "verify --key-log notes.txt hybrid.json": "--key-log and --pin go together",
            "verify --key-log notes.txt --pin 12 hybrid.json": "64 hex digits",
            "verify -p hybrid.pub --anchor-requires-hybrid hybrid.json": "needs --key-log",
            "verify -p hybrid.pub --at 1/2/2031 hybrid.json": "YYYY-MM-DD",
            "verify -p hybrid.pub --type receipt --extract hybrid.json": "records and claims",
            "verify -p hybrid.pub --content notes.txt hybrid.json": "are for receipts",
            "verify -p hybrid.pub": "no items",
            "verify-file -p hybrid.pub --context sample notes.txt": "needs --raw",
        }.items():
            with self.subTest(words):
                output, error = self.check(words, 2)
                self.assertEqual(output, "")
                self.assertIn(cause, error)
