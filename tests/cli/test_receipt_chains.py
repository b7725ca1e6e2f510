"""A chain of receipts goes on from run to run, and through crashes, with no fork and no gap."""

import json
import resource
import shutil

from harness import PATIENCE, CommandTest, log_of, read_until

ISSUE = ["receipt", "issue", "-k", "alice.key", "--lines", "--state", "chain"]
COVER = [*ISSUE, "--group-size", "2", "--resume", "--append", "-o", "out", "log"]


class ChainTest(CommandTest):
    def run_command(self, arguments, feed=b"", status=0, **options):
        """Returns both streams, whatever files change."""
        process = self.start(arguments, **options)
        streams = process.communicate(feed, timeout=PATIENCE)
        self.assertEqual(process.returncode, status, streams[1])
        return streams

    def state(self):
        if not (self.folder / "chain").exists():
            return {"group_id": None, "undelivered": 0}
        return json.loads(self.output(["inspect", "--json", "chain"]))

    def contents(self, name):
        return self.read(name) if (self.folder / name).exists() else b""

    def assert_covers(self, receipts, log):
        self.check(["verify", "--type", "receipt", "-p", "alice.pub", "--require-complete",
                    "--content-lines", self.write("expected", log)], feed=receipts)
        self.assertEqual(self.state()["undelivered"], 0)

    def interrupt(self, arguments, size_limit):
        """Runs the command on a disk that fills up."""
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))
        self.assertIn(b"too large", self.run_command(arguments, status=2, preexec_fn=limit)[1])
        self.assertEqual(self.state()["undelivered"], 1)


class Runs(ChainTest):
    def test_each_run_continues_the_last(self):
        first = self.output([*ISSUE, "--track", "9"], b"a\n", stderr="this run begins it",
                            creates=["chain"])
        self.check([*ISSUE, "-o", "out", self.write("log", b"b\n")], creates=["chain", "out"])
        self.check([*ISSUE, "--append", "-o", "out"], feed=b"c\n", creates=["chain", "out"])
        self.assert_covers(first + self.read("out"), b"a\nb\nc\n")
        self.assertEqual([self.state()[each] for each in ("type", "track_alias", "group_id")],
                         ["receipt_state", 9, 2])
        self.assertLess(len(self.read("chain")), 256)

    def test_resume_covers_only_whole_new_lines(self):
        self.write("log", b"a\nb\nc\nunfin")
        self.check(COVER, stderr="log:4 has no line break yet", creates=["chain", "out"])
        self.check(COVER, stderr="nothing new")
        self.write("log", b"a\nb\nc\nunfinished\n")
        self.check(COVER, creates=["chain", "out"])
        self.assert_covers(self.read("out"), self.read("log"))

    def test_resume_refuses_another_log(self):
        self.write("log", b"a\nb\n")
        self.run_command(COVER)
        for log, words in ((b"a\n", "has only 1"), (b"c\nd\ne\n", "log:2 is not the last")):
            self.write("log", log)
            self.fails(COVER, [words, "leave it out once"])
        self.run_command([each for each in COVER if each != "--resume"])
        self.write("log", b"c\nd\ne\nf\n")
        self.run_command(COVER)
        self.assert_covers(self.read("out"), b"a\nb\nc\nd\ne\nf\n")

    def test_a_forgotten_resume_covers_no_line_twice(self):
        self.write("log", b"a\nb\n")
        self.run_command(COVER)
        self.write("log", b"a\nb\nc\n")
        self.fails([each for each in COVER if each != "--resume"], ["2 lines", "add --resume"])

    def test_slips_that_would_fork_the_chain_or_lose_groups_are_refused(self):
        self.keygen("bob")
        self.write("log", b"a\n")
        self.run_command(COVER)
        shutil.copy(self.folder / "chain", self.folder / "backup")
        self.write("log", b"a\nb\n")
        self.run_command(COVER)
        self.write("log", b"a\nb\nc\n")
        for old, new, words in (("chain", "backup", "not as the last run"),
                                ("chain", "mistyped", "not as the last run"),
                                ("alice.key", "bob.key", "its own state file"),
                                ("--append", "--deterministic", "no output is replaced"),
                                ("out", "chain", "cannot be the same file"),
                                ("--resume", "--binary", "the other form"),
                                ("--resume", "--track=1", "is on track 0"),
                                ("--resume", "--group-id=7", "no state file keeps")):
            self.fails([new if each == old else each for each in COVER], words)
        self.write("chain", self.read("chain")[:-1])
        self.fails(COVER, "damaged")

    def test_an_output_that_has_gone_is_not_begun_again_in_silence(self):
        self.write("log", b"a\nb\nc\n")
        self.run_command(COVER)
        moved = (self.folder / "out").rename(self.folder / "moved").read_bytes()
        self.write("log", b"a\nb\nc\nd\n")
        self.check(COVER, stderr="out no longer has the chain's groups up to 1",
                   creates=["chain", "out"])
        self.assert_covers(moved + self.read("out"), self.read("log"))

    def test_a_lost_state_is_begun_again_from_the_last_link_hash(self):
        first = self.run_command(ISSUE, b"a\n")[0]
        link = self.state()["link_hash"]
        (self.folder / "chain").unlink()
        second = self.run_command([*ISSUE, "--group-id", "1", "--parent", link], b"b\n")[0]
        self.assert_covers(first + second + self.run_command(ISSUE, b"c\n")[0], b"a\nb\nc\n")

    def test_a_second_run_waits_for_the_first(self):
        first = self.start([*ISSUE, "--group-size", "1"], bufsize=0)
        first.stdin.write(b"a\n")
        receipts = read_until(first.stdout.fileno(), b"}}\n")
        second = self.start([*ISSUE, self.write("log", b"c\n")])
        read_until(second.stderr.fileno(), b"waiting for another run")
        receipts += first.communicate(b"b\n", timeout=PATIENCE)[0]
        self.assert_covers(receipts + second.communicate(timeout=PATIENCE)[0], b"a\nb\nc\n")

    def test_runs_that_race_cover_each_line_once(self):
        self.write("log", log_of(9))
        for process in [self.start(COVER) for _ in range(6)]:
            self.assertEqual(process.wait(PATIENCE), 0)
        self.assert_covers(self.read("out"), log_of(9))
