"""The command is killed at each step by which it changes a file."""

import shutil

from faults import killed_runs
from harness import PATIENCE, log_of, objects
from publisher import ORIGIN
from test_claims import APPEND, ClaimTest
from test_keylog import ROTATE, KeylogTest
from test_receipt_chains import COVER, ISSUE, ChainTest
from test_trust import TrustTest


class KeyLogs(KeylogTest):
    def test_a_kill_leaves_the_old_log_or_the_new_one(self):
        self.change("add bob.pub")
        fixed = ["--deterministic", "--issued-at", "2100-01-01"]
        self.change(f"revoke alice.pub {' '.join(fixed)}", log=self.copy("ahead"))
        self.write("revision", self.read("ahead").splitlines()[-1])
        old = self.read("log")
        for line in ["init new --origin a -k root0.key --next-root root1.pub",
                     "add log root2.pub -k root0.key", "retire log bob.pub -k root0.key",
                     "revoke log bob.pub -k root0.key", " ".join(ROTATE[1:]),
                     " ".join(ROTATE[1:]) + " --from 0", "append log revision"]:
            arguments = ["keylog", *line.split(), *([] if "append" in line else fixed)]
            path = self.folder / arguments[2]
            before = old if path.exists() else None
            states = set()
            for step in killed_runs(self, arguments):
                state = path.read_bytes() if path.exists() else None
                if state == before:
                    # The kill hinders no second try, which clears away what it left.
                    self.assertEqual(self.start(arguments).wait(PATIENCE), 0, (line, step))
                    self.assertEqual(list(self.folder.glob(".*")), [], (line, step))
                elif state not in states:
                    self.count(path)
                if "--from" in line:
                    [saved] = self.folder.glob("log.*")
                    self.assertEqual(saved.read_bytes(), old)
                states |= {state, path.read_bytes()}
            self.assertEqual(len(states), 2, line)
            self.assertIn(before, states)


class TrustStore(TrustTest):
    def test_a_kill_leaves_the_old_store_or_the_new_one(self):
        shutil.rmtree(self.folder / "data")
        self.copy("older")
        self.change("revoke alice.pub")
        update = ["trust", "update", ORIGIN, "--key-log", "log"]
        for arguments in [self.pin_command("older"), update, ["trust", "remove", ORIGIN]]:
            old = self.stored_files()
            states = []
            for step in killed_runs(self, arguments):
                states.append(self.stored_files())
                self.assertEqual(len(self.listed(stderr=None)), len(states[-1]), step)
                if states[-1] == old:
                    self.assertEqual(self.start(arguments).wait(PATIENCE), 0, step)
                    self.assertEqual(list(self.folder.glob("data/*/*/.*")), [], step)
            self.assertEqual(self.start(arguments).wait(PATIENCE), 0)
            new = self.stored_files()
            self.assertTrue(old != new and old in states and new in states)
            self.assertEqual([state for state in states if state not in (old, new)], [])


class Claims(ClaimTest):
    def test_a_kill_leaves_the_old_chain_or_the_new(self):
        for length in range(2):
            lengths = set()
            for step in killed_runs(self, APPEND, feed=log_of(2)):
                with self.subTest(step):
                    self.assertEqual(self.start(APPEND).communicate(b"{}")[0].count(b"\n"), 1)
                    lengths.add(len(self.link_hashes()) - 1)
            self.assertEqual(lengths, {length, length + 2})
            self.append(log_of(1))


class Receipts(ChainTest):
    def setUp(self):
        super().setUp()
        self.write("log", log_of(2))
        self.run_command(COVER)
        self.before = self.read("out")
        self.write("log", log_of(5))

    def check_each_kill(self, arguments):
        """Whatever was written or committed is still there once the log is covered."""
        seen = set()
        for step in killed_runs(self, arguments):
            with self.subTest(step):
                written, state = self.contents("out"), self.state()
                seen.add((state["group_id"], state["undelivered"]))
                self.run_command(arguments)
                self.assertTrue(self.read("out").startswith(written))
                self.assert_covers(self.read("out"), log_of(5))
                if state["group_id"] is not None:
                    verdicts = self.run_command(["verify", "--type", "receipt", "--any-signer",
                                                 "--json", "out"])[0]
                    self.assertIn(state["link_hash"].encode(), verdicts)
        return seen

    def test_a_kill_while_appending(self):
        self.assertEqual(self.check_each_kill(COVER), {(0, 0), (1, 1), (1, 0), (2, 1), (2, 0)})

    def test_a_kill_while_beginning_a_chain(self):
        for name in ("chain", "out"):
            (self.folder / name).unlink()
        arguments = [*ISSUE, "--binary", "--resume", "--append", "-o", "out", "log"]
        self.assertEqual(self.check_each_kill(arguments), {(None, 0), (0, 1), (0, 0)})

    def test_a_kill_while_recovering_from_a_torn_write(self):
        self.interrupt(COVER, len(self.before) + 1000)
        self.assertEqual(len(self.read("out")), len(self.before) + 1000)
        self.assertIn((1, 1), self.check_each_kill(COVER))

    def test_a_kill_while_writing_a_whole_file(self):
        seen = set()
        for step in killed_runs(self, [*ISSUE, "--group-size", "2", "--resume", "-o", "whole",
                                       "log"]):
            with self.subTest(step):
                written, state = self.contents("whole"), self.state()
                seen.add((state["group_id"], state["undelivered"], len(objects(written))))
                self.run_command([*ISSUE, "--resume", "-o", "next", "log"])
                self.assertIn(written, (b"", self.contents("whole")))
                self.assert_covers(self.before + self.contents("whole") + self.contents("next"),
                                   log_of(5))
        self.assertEqual(seen, {(0, 0, 0), (2, 2, 0), (2, 2, 5), (2, 0, 5)})

    def test_a_kill_while_following_a_pipe(self):
        arguments = [*ISSUE, "--append", "-o", "out"]
        for step in killed_runs(self, arguments, feed=b"piped\n"):
            with self.subTest(step):
                signed = b"piped\n" if self.state()["group_id"] == 1 else b""
                self.run_command(arguments, b"later\n")
                self.assert_covers(self.read("out"), log_of(2) + signed + b"later\n")

    def test_a_kill_while_writing_to_standard_output(self):
        arguments = [*ISSUE, "--resume", "log"]
        repeated = 0
        for step in killed_runs(self, arguments):
            with self.subTest(step):
                state = self.state()
                receipts, messages = self.run_command(arguments)
                if (state["group_id"], state["undelivered"]) == (1, 0):
                    self.assertEqual(receipts, b"")
                    continue
                self.assert_covers(self.before + receipts, log_of(5))
                if state["undelivered"]:
                    repeated += 1
                    self.assertIn(b"of an interrupted run", messages)
                    self.assertEqual(self.state()["link_hash"], state["link_hash"])
        self.assertGreater(repeated, 0)

    def test_a_group_whose_file_was_moved_away_goes_to_the_next_output(self):
        self.interrupt(COVER, len(self.before) + 1000)
        (self.folder / "out").unlink()
        for step in killed_runs(self, COVER):
            with self.subTest(step):
                self.run_command(COVER)
                self.assert_covers(self.before + self.read("out"), log_of(5))

    def test_other_bytes_in_a_groups_place_are_never_overwritten(self):
        self.interrupt(COVER, len(self.before) + 1000)
        self.write("out", self.before + bytes(1000))
        self.fails(COVER, [f"after its first {len(self.before)} bytes", "cut it"])
        self.write("out", self.before)
        self.run_command(COVER)
        self.assert_covers(self.read("out"), log_of(5))
