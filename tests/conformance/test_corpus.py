"""The corpus itself: that it regenerates, what it covers, and the signer that makes it."""

import re
import subprocess
import sys
import unittest
from hashlib import shake_128

from conformance.mldsa_signer import ML_DSA_44, ML_DSA_65, SigningKey
from corpora import CORPUS, PATIENCE, ROOT, FolderTest, own_cases


def reasons_in_the_header():
    header = (ROOT / "include" / "twinseal" / "result.hpp").read_text(encoding="utf-8")
    return {name: int(number) for name, number in re.findall(r"^ +(\w+) = (\d+),", header, re.M)}


class Corpus(FolderTest):
    def test_it_regenerates_byte_for_byte(self):
        output = self.folder / "corpus.json"
        subprocess.run([sys.executable, "-B", "-m", "conformance", "-o", output], cwd=ROOT,
                       check=True, timeout=10 * PATIENCE)
        self.assertTrue(output.read_bytes() == CORPUS.read_bytes(), "run ./run corpus")

    def test_names_are_unique(self):
        names = [case["name"] for case in own_cases()]
        self.assertEqual(len(set(names)), len(names))

    def test_every_reason_that_a_verifier_gives_has_a_case(self):
        reasons = reasons_in_the_header()
        # Verdicts are numbered below 100, but for two that signing gives too.
        wanted = {name for name, number in reasons.items() if number < 100}
        wanted |= {"reserved_prefix", "limit_exceeded"}
        stated = {each.partition(":")[2] for case in own_cases() for each in case["expect"]}
        self.assertEqual(stated - {""}, wanted)

    def test_the_documented_controls_are_those_of_the_corpus_and_each_fails(self):
        page = (ROOT / "docs" / "conformance.md").read_text(encoding="utf-8")
        controls = [case for case in own_cases() if case["name"].startswith("control/")]
        documented = set(re.findall(r"`control/([a-z0-9-]+)`", page))
        self.assertEqual(len(documented), 12)
        self.assertEqual({case["name"].split("/")[1] for case in controls}, documented)
        for case in controls:
            self.assertNotEqual(case["expect"][-1], "accepted", case["name"])


class LongSigner(unittest.TestCase):
    def test_it_gives_the_accumulated_digests_of_c2sp(self):
        """Nothing else here verifies ML-DSA-44, with which two controls are signed."""
        seeds = shake_128().digest(100 * 32)
        for parameters, digest in [
            (ML_DSA_44, "d51148e1f9f4fa1a723a6cf42e25f2a99eb5c1b378b3d2dbbd561b1203beeae4"),
            (ML_DSA_65, "8358a1843220194417cadbc2651295cd8fc65125b5a5c1a239a16dc8b57ca199"),
        ]:
            accumulated = shake_128()
            for start in range(0, len(seeds), 32):
                key = SigningKey(seeds[start:start + 32], parameters)
                accumulated.update(key.public + key.sign(b"", b""))
            self.assertEqual(accumulated.hexdigest(32), digest)
