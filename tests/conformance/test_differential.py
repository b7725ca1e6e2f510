"""The command and the archival verifier give the same verdicts to inputs that nobody chose."""

import shutil
from collections import Counter
from functools import lru_cache, partial
from random import Random
from unittest import mock

import random_cases
from archival import ed25519, mldsa
from corpora import FolderTest, own_cases, run_archival, run_twinseal, set_out


class Quick(FolderTest):
    seeds = range(30)

    def setUp(self):
        super().setUp()
        for module, name in [(ed25519, "decode_key"), (ed25519, "verify"), (mldsa, "verify")]:
            patch = mock.patch.object(module, name, lru_cache(4096)(getattr(module, name)))
            patch.start()
            self.addCleanup(patch.stop)

    def compare(self, make, must_see, rounds=1):
        """`must_see` shows that the cases reach what they are meant to."""
        seen = Counter()
        for seed in (f"{seed}.{each}" for seed in self.seeds for each in range(rounds)):
            case = make(Random(seed))
            run = set_out(case, self.folder)
            verdicts, status = run_archival(run)
            with self.subTest(seed=seed, name=case["name"]):
                self.assertEqual(run_twinseal(run), (verdicts, status))
            seen.update(verdict.rpartition(":")[2] for verdict in verdicts)
            shutil.rmtree(run.folder)
        self.assertEqual({"accepted", *must_see.split()} - set(seen), set())

    def test_edited_cases(self):
        # After a line that differs, the command looks for where the log agrees again.
        cases = [case for case in own_cases() if "content_lines" not in case["options"]]
        self.compare(partial(random_cases.edited_case, cases=cases),
                     "malformed record_malformed key_log_malformed pq_malformed unknown_member "
                     "missing_required_field group_label_invalid bad_signature", rounds=12)

    def test_spellings(self):
        self.compare(random_cases.spellings, "record_malformed")

    def test_windows(self):
        self.compare(random_cases.windows, "malformed key_expired key_not_yet_valid")

    def test_key_logs(self):
        self.compare(random_cases.key_logs,
                     "key_log_forked key_revoked key_expired unknown_key key_log_chain_broken "
                     "key_log_root_not_committed", rounds=2)

    def test_chains(self):
        self.compare(random_cases.chains,
                     "chain_broken parent_unknown unknown_key group_not_accepted")


class Long(Quick):
    seeds = range(30, 330)
