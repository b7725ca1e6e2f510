"""Loads the corpora, and runs either verifier on a case through its command line."""

import contextlib
import io
import json
import os
import subprocess
import tempfile
import unittest
from collections import namedtuple
from pathlib import Path

import archival.command
from conformance.signers import COMPOSITE_OID, ED25519_OID, pem, spki

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "conformance" / "corpus.json"
# Only a command that hangs comes near this.
PATIENCE = 120

SWITCHES = ("require_hybrid", "anchor_requires_hybrid", "no_chain")
SETTINGS = ("domain", "pin", "at", "max_record_size", "context")
FILES = {"key_log": "--key-log", "signature": "--sig", "content_lines": "--content-lines"}
# A command line, and the folder to run it in.
Run = namedtuple("Run", "words folder")


def vector(name):
    """A file of other people's vectors. Without them the test is skipped, except in CI."""
    default = ROOT.parent / "shared" / "vectors"
    folder = Path(os.environ.get("TWINSEAL_VECTORS", default))
    if folder.is_dir():
        return (folder / name).read_bytes()
    if os.environ.get("CI") == "true" and default.parent.exists():
        raise AssertionError(f"the test vectors are missing from {folder}")
    raise unittest.SkipTest(f"there are no test vectors in {folder}")


def own_cases():
    corpus = json.loads(CORPUS.read_bytes())
    assert corpus["version"] == 1
    return corpus["cases"]


def outside_cases():
    """The corpus that a separate implementation made, in the format of ours."""
    cases = json.loads(vector("records/corpus.json"))["cases"]
    for case in cases:
        if "input_hex" in case:
            case["input"] = {"hex": case.pop("input_hex")}
        if "keys" in case["options"]:
            case["options"]["keys"] = [
                pem(spki(COMPOSITE_OID if "pq_key" in key else ED25519_OID,
                         bytes.fromhex(key.get("pq_key", "") + key["pubkey"]))).decode()
                for key in case["options"]["keys"]]
    return cases


def data_of(blob):
    return blob.encode() if isinstance(blob, str) else bytes.fromhex(blob["hex"])


def set_out(case, folder):
    """Writes a case's files into a new folder inside `folder`, and returns how to run it."""
    folder = Path(tempfile.mkdtemp(dir=folder))

    def write(name, blob):
        (folder / name).write_bytes(data_of(blob))
        return name

    kind, options = case["type"], dict(case["options"])
    words = {"keylog": ["keylog", "verify"], "file": ["verify-file"],
             "raw": ["verify-file", "--raw"]}.get(kind, ["verify", "--type", kind])
    if kind in ("record", "claim") and not options.pop("document", False):
        words.append("--lines")
    if kind != "keylog" and "keys" not in options and "key_log" not in options:
        words.append("--any-signer")
    for number, key in enumerate(options.pop("keys", [])):
        words += ["-p", write(f"{number}.pub", key)]
    for name, blob in options.pop("content", {}).items():
        words += ["--content", write(name, blob)]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in SWITCHES:
            words += [flag] if value else []
        elif name in SETTINGS:
            words += [flag, str(value)]
        else:
            words += [FILES[name], write(name, value)]
    return Run([*words, "--json", write("input", case["input"])], folder)


def expected(case):
    """The verdicts that a case states, and the exit status that they imply."""
    verdicts = {each.partition(":")[0] for each in case["expect"]}
    status = (2 if not verdicts else 1 if "refused" in verdicts
              else 3 if "unconfirmed" in verdicts else 0)
    return case["expect"], status


def verdicts_in(output):
    reports = [json.loads(line) for line in output.split("\n") if line]
    return [":".join(report[name] for name in ("verdict", "reason") if name in report)
            for report in reports]


def run_archival(run, main=archival.command.main):
    """In this process, which is many times quicker than starting one."""
    with contextlib.ExitStack() as stack:
        output = stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
        stack.callback(os.chdir, os.getcwd())
        os.chdir(run.folder)
        try:
            status = main(run.words)
        except SystemExit as usage_error:
            status = usage_error.code
    return verdicts_in(output.getvalue()), status


def twinseal(run, **environment):
    return subprocess.run([os.path.abspath(os.environ["TWINSEAL"]), *run.words], cwd=run.folder,
                          env={**os.environ, **environment}, stdin=subprocess.DEVNULL,
                          capture_output=True, timeout=PATIENCE)


def run_twinseal(run, **environment):
    result = twinseal(run, **environment)
    return verdicts_in(result.stdout.decode()), result.returncode


class FolderTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def check_cases(self, cases, verifier):
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case["name"]):
                self.assertEqual(verifier(set_out(case, self.folder)), expected(case))
