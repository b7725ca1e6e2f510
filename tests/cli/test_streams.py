"""The pipeline behind --lines: order, promptness, long lines and readers that go away."""

import os
import random
import signal

from harness import PATIENCE, CommandTest, log_of, objects, read_until

SIGN = ["sign", "-k", "alice.key", "--lines"]
VERIFY = ["verify", "-p", "alice.pub", "--lines"]
CANON = ["canon", "--lines"]


class Streams(CommandTest):
    def test_order_is_kept_with_many_threads(self):
        log = log_of(400)
        signed = self.signed(log, "--threads", "8")
        self.assertEqual([record["n"] for record in objects(signed)], list(range(400)))

        altered = {0, 63, 64, 200, 399}
        lines = [line.replace(b'"n":', b'"m":') if n in altered else line
                 for n, line in enumerate(signed.splitlines(keepends=True))]
        self.write("log", b"".join(lines))
        expected = [(n + 1, "refused" if n in altered else "accepted") for n in range(400)]
        for threads in ["1", "3", "16"]:
            items = objects(self.output([*VERIFY, "--json", "--threads", threads, "log"], status=1,
                                        stderr="395 accepted, 5 refused"))
            self.assertEqual([(item["line"], item["verdict"]) for item in items], expected)

    def test_a_long_last_line_needs_no_line_break(self):
        """It is longer than a thread keeps a buffer for."""
        last = b'"%s"' % (b"x" * (3 << 20))
        for before in [b"", log_of(3)]:
            self.write("log", before + last)
            self.assertTrue(self.output([*CANON, "log"]) == before + last + b"\n")

    def test_lines_of_any_length_are_cut_as_a_simple_splitter_would(self):
        limit = 100_000
        lengths = [2, 3, 80, 11_000, 65_535, 65_536, limit, limit + 1, limit + 1025, 300_000]
        for seed in range(4):
            choose = random.Random(seed)
            text, kept, refused = b"", b"", []
            for number in range(1, 250):
                length = choose.choice([0, *lengths[:choose.choice([3, len(lengths)])]])
                line = b'"%s"' % (b"%c" % (97 + number % 26) * (length - 2)) if length else b""
                text += line + choose.choice([b"\n", b"\r\n"])
                if length > limit:
                    refused.append(b"%d" % number)
                elif line:
                    kept += line + b"\n"
            text = text.rstrip() if seed % 2 else text
            flags = ["--max-record-size", str(limit), "--threads", str(seed + 1)]
            for source, feed in [(self.write("log", text), b""), ("-", text)]:
                with self.subTest(seed=seed, source=source):
                    stdout, stderr = self.check([*CANON, *flags, source], feed=feed, status=1,
                                                stderr="limit_exceeded")
                    self.assertTrue(stdout == kept)
                    places = [line.split(b":")[3] for line in stderr.splitlines()[:-1]]
                    self.assertEqual(places, refused)

    def test_an_over_long_line_gets_its_own_verdict_wherever_it_is(self):
        good, long = self.signed(log_of(1)), b"x" * 200_000
        items = objects(self.output([*VERIFY, "--json", "--max-record-size", "20KiB"],
                                    long + b"\n" + good + long, status=1, stderr="1 accepted"))
        self.assertEqual([(item["line"], item.get("reason")) for item in items],
                         [(1, "limit_exceeded"), (2, None), (3, "limit_exceeded")])

    def test_blank_lines_past_a_batch_are_counted(self):
        self.check(CANON, feed=b"1\n" + b"\n" * 3_000_000 + b"?\n2\n", status=1, stdout=b"1\n2\n",
                   stderr="standard input:3000002: refused")

    def test_sign_goes_on_after_a_bad_line(self):
        stdout = self.output(SIGN, b'{"n":0}\noops\n{"n":1}\n', status=1,
                             stderr=["standard input:2: refused", "refused 1 of 3 records"])
        self.check([*VERIFY, "--extract"], feed=stdout, stdout=log_of(2))

    def test_a_slow_pipe_is_answered_before_it_ends(self):
        log = log_of(3)
        signed = self.signed(log, "--deterministic")
        for arguments, feed, expected in [([*SIGN, "--deterministic"], log, signed),
                                          ([*VERIFY, "--extract"], signed, log), (CANON, log, log)]:
            for threads in ["1", "4"]:
                with self.subTest(arguments[0], threads=threads):
                    process = self.start([*arguments, "--threads", threads], bufsize=0)
                    sent = 0
                    for answer in expected.splitlines(keepends=True):
                        # Each line comes with the beginning of the next.
                        end = feed.index(b"\n", sent) + 4
                        process.stdin.write(feed[sent:end])
                        sent = end
                        self.assertEqual(read_until(process.stdout.fileno(), b"\n"), answer)
                    self.assertEqual(process.communicate(timeout=PATIENCE), (b"", b""))
                    self.assertEqual(process.returncode, 0)

    def test_a_closed_output_ends_the_command_quietly(self):
        for inherits_ignored_signal in [False, True]:
            process = self.start([*CANON, "--threads", "4"], bufsize=0,
                                 restore_signals=not inherits_ignored_signal)
            process.stdout.close()
            process.stdin.write(b"{}\n")
            self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)
            self.assertEqual(process.stderr.read(), b"")

    def test_a_failed_write_ends_the_command_while_its_input_is_still_open(self):
        process = self.start([*CANON, "--threads", "4", "-o", "/dev/full"], bufsize=0)
        process.stdin.write(b"{}\n")
        self.assertEqual(process.wait(PATIENCE), 2)
        self.assertIn(b"no space left", process.stderr.read())

    def test_an_output_that_does_not_block_loses_nothing(self):
        log = b'"%s"\n' % (b"x" * 1000) * 1000
        self.check([*CANON, self.write("log", log)], stdout=log,
                   options={"preexec_fn": lambda: os.set_blocking(1, False)})

    def test_threads_follow_the_flag_and_the_affinity_mask(self):
        def count_threads(flags, cores):
            process = self.start([*CANON, *flags], bufsize=0,
                                 preexec_fn=lambda: os.sched_setaffinity(0, cores))
            process.stdin.write(b"{}\n")
            read_until(process.stdout.fileno(), b"\n")
            return len(os.listdir(f"/proc/{process.pid}/task"))

        cores = sorted(os.sched_getaffinity(0))[:2]
        self.assertEqual(count_threads(["--threads", "1"], cores), 1)
        self.assertEqual(count_threads([], cores[:1]), 1)
        # A sanitizer adds a thread of its own.
        self.assertGreaterEqual(count_threads([], cores), len(cores))
