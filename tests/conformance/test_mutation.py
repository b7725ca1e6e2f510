"""Every check of the archival verifier matters: some case of the corpus notices if it is wrong."""

import ast
import unittest
from collections import defaultdict

import mutation
from corpora import FolderTest, expected, own_cases, run_archival, set_out


class EveryMutantIsCaught(FolderTest):
    def test_by_a_case_of_the_corpus(self):
        board, main = mutation.load()
        candidates = defaultdict(list)
        for case in own_cases():
            run = set_out(case, self.folder)
            board.start(None)
            self.assertEqual(run_archival(run, main), expected(case), case["name"])
            for mutant in board.touched:
                candidates[mutant].append((run, expected(case)))

        def catches(trial, mutant):
            run, right = trial
            board.start(mutant)
            try:
                return run_archival(run, main) != right
            except Exception:  # Without the check, later code met what it was promised not to.
                return True

        survivors = []
        last_catch = None
        for index, mutant in enumerate(board.mutants):
            # Neighbouring mutants are often caught by one case.
            trials = sorted(candidates[index], key=lambda trial: trial != last_catch)
            last_catch = next((trial for trial in trials if catches(trial, index)), None)
            if last_catch is None:
                survivors.append(str(mutant))
        print(f"{len(board.mutants)} mutants, {len(survivors)} not caught")
        self.assertEqual(len(survivors), 0, "no case notices these:\n" + "\n".join(survivors))


class TheMutantsAreComplete(unittest.TestCase):
    def test_the_modules_that_are_left_alone_make_no_check(self):
        for name in mutation.NOT_MUTATED:
            tree = ast.parse((mutation.FOLDER / f"{name}.py").read_text(encoding="utf-8"))
            for node in ast.walk(tree):
                self.assertFalse(mutation.calls(node, "require", "Rejection", "Outcome"), name)

    def test_each_kind_of_decision_can_be_made_wrongly(self):
        source = ("SHAPE: Shape = {'n': is_even}\n"
                  "def check(n):\n"
                  "    require(0 < n <= 4 or n == 9)\n"
                  "    require(SHAPE['n'](n))\n"
                  "    last_step(n)\n"
                  "    if n == 2:\n"
                  "        raise ValueError\n")

        def require(condition):
            if not condition:
                raise ValueError

        board = mutation.Switchboard()
        scope = {"BOARD": board, "Shape": dict, "require": require, "is_even": lambda n: n % 2 == 0,
                 "last_step": lambda n: require(n != 4)}
        exec(compile(mutation.rewrite(source, "sample", board), "sample", "exec"), scope)

        def mutants_that_accept(n):
            accepting = set()
            for index, mutant in enumerate(board.mutants):
                board.start(index)
                try:
                    scope["check"](n)
                    accepting.add((mutant.change, mutant.code))
                except ValueError:
                    pass
            return accepting

        whole = [("always true", code) for code in
                 ("0 < n and n <= 4 or n == 9", "0 < n and n <= 4", "n == 9")]
        self.assertEqual(mutants_that_accept(0),
                         {*whole, ("always true", "0 < n"), ("off by one", "0 < n")})
        self.assertEqual(mutants_that_accept(6), {*whole, ("always true", "n <= 4")})
        self.assertEqual(mutants_that_accept(3),
                         {("always true", "is_even"), ("always true", "SHAPE['n'](n)")})
        self.assertEqual(mutants_that_accept(4), {("left out", "last_step(n)")})
        self.assertEqual(mutants_that_accept(2),
                         {("always false", "n == 2"), ("left out", "raise ValueError")})
