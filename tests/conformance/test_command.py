"""The command on both corpora, with each instruction set and backend that is to be had here."""

from functools import partial
from random import Random

from corpora import FolderTest, Run, data_of, outside_cases, own_cases, run_twinseal, twinseal

ENGINES = [*({"TWINSEAL_ISA": isa, "TWINSEAL_BACKEND": "native"}
             for isa in ("portable", "avx2", "avx512", "neon")),
           {"TWINSEAL_BACKEND": "openssl"}]


class Command(FolderTest):
    def check_each_engine(self, cases):
        version = Run(["--version"], self.folder)
        present = [each for each in ENGINES if twinseal(version, **each).returncode == 0]
        self.assertIn(ENGINES[0], present)
        for engine in present:
            print("checking with", *engine.values())
            with self.subTest(**engine):
                self.check_cases(cases, partial(run_twinseal, **engine))

    def test_our_own_corpus(self):
        self.check_each_engine(own_cases())

    def test_the_edges_of_the_primitives_in_one_long_input(self):
        """There they share batches, and their keys come up often enough to be prepared."""
        items = [item for case in own_cases() if case["name"].startswith(("ed25519/", "ml-dsa/"))
                 for item in zip(data_of(case["input"]).decode().splitlines(True), case["expect"])]
        items *= 40
        Random(1).shuffle(items)
        lines, verdicts = zip(*items)
        self.check_each_engine([{"name": "all", "type": "record", "options": {},
                                 "input": "".join(lines), "expect": list(verdicts)}])

    def test_the_outside_corpus(self):
        self.check_each_engine(outside_cases())
