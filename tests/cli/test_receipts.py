"""Issuing, verifying, extracting and converting group receipts."""

import json
import os
import pty
import signal

from harness import BOM, PATIENCE, CommandTest, log_of, objects, read_until

ISSUE = ["receipt", "issue", "-k", "alice.key"]
VERIFY = ["verify", "--type", "receipt", "-p", "alice.pub"]
LABELS = ["--class", "rapl", "--coverage", "cpu"]


def of_kind(kind, receipts):
    return [item for item in objects(receipts) if item["kind"] == kind]


def hashes(receipts):
    return [item["content_hash"] for item in of_kind("object", receipts)]


class ReceiptTest(CommandTest):
    def issue(self, log, *flags):
        return self.output([*ISSUE, "--lines", *flags, self.write("issued.log", log)])


class Logs(ReceiptTest):
    def setUp(self):
        super().setUp()
        self.lines = log_of(10).splitlines(keepends=True)
        self.receipts = self.issue(log_of(10), "--group-size", "4")

    def failures(self, lines, status, *flags, receipts=None):
        """The lines of the report before its summary."""
        self.write("log", b"".join(lines))
        report = self.output([*VERIFY, "--content-lines", "log", *flags],
                             receipts or self.receipts, status=status)
        return report.decode().replace("standard input", "").splitlines()[:-1]

    def test_groups_close_by_count_and_form_a_chain(self):
        groups = of_kind("group", self.receipts)
        self.assertEqual([(g["group_id"], g["leaf_count"]) for g in groups],
                         [(0, 4), (1, 4), (2, 2)])
        self.write("log", log_of(10))
        verdicts = objects(self.output([*VERIFY, "--json", "--content-lines", "log"],
                                       self.receipts))
        links = [each["link_hash"] for each in verdicts if each["type"] == "group"]
        self.assertEqual([g["parent_receipt_hash"] for g in groups], [None, *links[:2]])
        self.assertEqual(verdicts[7], {
            "line": 8, "verdict": "accepted", "signer": self.alice, "kind": "hybrid",
            "signer_checked": True, "type": "object", "group_id": 1, "object_id": 1,
            "content_hash": hashes(self.receipts)[5], "content_checked": True})

    def test_the_summary_says_what_was_not_checked(self):
        self.check(VERIFY, feed=self.receipts,
                   stdout=b"13 receipts (3 groups, 10 objects): 13 accepted, 0 refused, "
                          b"0 unconfirmed; content was not checked for 10 objects\n")
        self.check([*VERIFY, "--json"], feed=self.receipts, stderr="content was not checked")

    def test_missing_and_repeated_objects_are_said_and_can_be_demanded(self):
        items = self.receipts.splitlines(keepends=True)
        for receipts, words in ((items[:6] + items[7:], "1 object missing"),
                                (items[:7] + items[6:], "1 object repeated or out of order")):
            feed, words = b"".join(receipts), words + ", first in the group at standard input:6"
            self.check(VERIFY, feed=feed, stdout=words)
            self.check([*VERIFY, "--require-complete"], feed=feed, status=3, stdout=words,
                       stderr="not complete")

    def test_a_missing_group_is_reported_once_and_a_late_start_names_no_chain(self):
        items = self.receipts.splitlines(keepends=True)
        self.check(VERIFY, feed=b"".join(items[:5] + items[10:11]), status=1,
                   stdout=[":6: refused: chain_broken", "5 accepted, 1 refused"])
        late = b"".join(items[5:])
        self.check(VERIFY, feed=late, status=3, stdout=["parent_unknown", "--no-chain"])
        self.check([*VERIFY, "--no-chain"], feed=late, stdout="chains were not checked")

    def test_endings_blank_lines_and_a_mark_are_no_part_of_an_object(self):
        log = log_of(10)
        for saved in (log.replace(b"\n", b"\r\n"), BOM + log, log.rstrip(),
                      BOM + b"\r\n" + log.replace(b"\n", b"\r\n \t\r\n")):
            self.assertEqual(hashes(self.issue(saved)), hashes(self.receipts))
            self.assertEqual(self.failures([saved], 0), [])
        self.assertEqual(len(self.failures([log.replace(b"3}", b"3} ")], 1)), 1)

    def test_logs_that_would_be_cut_wrongly_are_refused(self):
        for log, words in (("a\nb\n".encode("utf-16"), "UTF-8"), (b"a\rb\r", "CR alone"),
                           (b"\n \n", "is empty")):
            self.fails([*ISSUE, "--lines", "-o", "out", self.write("log", log)], words)

    def test_one_edit_fails_one_object(self):
        lines = self.lines
        for edited in (lines[:5] + [b"other\n"] + lines[6:], lines[:5] + lines[6:],
                       lines[:5] + [lines[9]] + lines[6:], lines[:5] + [b"added\n"] + lines[5:]):
            self.assertEqual(self.failures(edited, 1), [
                ":8: refused: content_mismatch: log:6 is not what was signed: a line was changed, "
                "removed or added"])
        self.assertEqual(self.failures(lines[:9], 1), [
            ":13: refused: content_mismatch: log has no line left for this object"])

    def test_no_other_order_or_extra_line_passes(self):
        for i in range(9):
            swapped = self.lines[:i] + self.lines[i:i + 2][::-1] + self.lines[i + 2:]
            self.assertTrue(self.failures(swapped, 1), i)
            inserted = self.lines[:i] + [b"extra\n"] + self.lines[i:]
            self.assertTrue(self.failures(inserted, 1 if i % 4 else 3), i)

    def test_lines_without_receipts_are_unconfirmed(self):
        self.assertEqual(self.failures([*self.lines, b"\nx\ny\n"], 3), [
            "log:12: unconfirmed: content_mismatch: no receipt covers lines 12 to 13"])
        items = self.receipts.splitlines(keepends=True)
        self.assertEqual(self.failures(self.lines, 3, receipts=b"".join(items[:2] + items[3:])),
                         ["log:2: unconfirmed: content_mismatch: no receipt covers this line"])

    def test_repeated_lines_do_not_spread_a_removal_over_the_rest_of_the_log(self):
        lines = [b"tick\n" if n % 5 == 0 else b"%d\n" % n for n in range(100)]
        receipts = self.issue(b"".join(lines))
        self.assertEqual(self.failures(lines, 0, receipts=receipts), [])
        self.assertEqual(len(self.failures(lines[:9] + lines[11:], 1, receipts=receipts)), 2)
        self.assertEqual(len(self.failures(lines[:9] + [b"x\n"] + lines[10:], 1,
                                           receipts=receipts)), 1)

    def test_a_long_run_of_changed_lines_is_got_over(self):
        count, changed = 70_000, 66_000
        receipts = self.issue(log_of(count), "--binary")
        lines = log_of(count).splitlines(keepends=True)
        self.assertEqual(len(self.failures([b"x\n"] * changed + lines[changed:], 1,
                                           receipts=receipts)), changed)

    def test_a_stranger_is_unconfirmed_whatever_the_content(self):
        self.keygen("bob")
        self.write("log", b"other\n")
        self.check([*VERIFY[:-1], "bob.pub", "--content-lines", "log"], feed=self.receipts,
                   status=3, stdout="0 accepted, 0 refused, 13 unconfirmed")


class Files(ReceiptTest):
    def setUp(self):
        super().setUp()
        (self.folder / "dist" / "sub").mkdir(parents=True)
        for name, contents in (("b", b"two\r\n"), ("a", b"one"), ("sub/empty", b"")):
            self.write(f"dist/{name}", contents)
        self.check([*ISSUE, "-o", "receipts", "./dist/"], stdout="", creates=["receipts"])

    def test_a_folder_is_its_files_in_order(self):
        self.assertEqual([each["origin"] for each in of_kind("object", self.read("receipts"))],
                         ["dist/a", "dist/b", "dist/sub/empty"])
        self.check([*VERIFY, "--require-complete", "--content", "dist", "receipts"],
                   stdout="content was checked for 3 objects\n")

    def test_what_a_folder_hides_behind_a_link_is_not_left_out_in_silence(self):
        (self.folder / "dist" / "up").symlink_to("..")
        (self.folder / "dist" / "broken").symlink_to("absent")
        for arguments in ([*ISSUE, "dist"], [*VERIFY, "--content", "dist", "receipts"]):
            self.check(arguments, stderr=["dist/broken is left out", "dist/up is left out"])

    def test_receipts_may_be_kept_in_their_folder(self):
        self.write("dist/receipts", self.read("receipts"))
        self.check([*VERIFY, "--require-complete", "--content", "dist", "dist/receipts"])
        self.fails([*VERIFY, "--content", "receipts", "receipts"], "only the receipts")

    def test_a_log_is_one_object_unless_lines_are_asked_for(self):
        receipts = self.output([*ISSUE, self.write("log.JSONL", log_of(3))], stderr="--lines")
        self.assertEqual(len(hashes(receipts)), 1)
        self.check([*VERIFY, "--content-lines", "log.JSONL"], feed=receipts, status=1,
                   stderr="issued without --lines")
        self.check([*VERIFY, "--content", "log.JSONL"], feed=self.issue(log_of(3)), status=1,
                   stderr="checked with --content-lines")

    def test_receipts_taken_for_records_get_a_hint(self):
        for form in ([], ["--binary"]):
            for framing in ([], ["--lines"]):
                self.check(["verify", "-p", "alice.pub", *framing], feed=self.issue(b"a\n", *form),
                           status=1, stderr="verify --type receipt")

    def test_some_files_may_be_given_under_any_name(self):
        arguments = [*VERIFY, "--content", self.write("copy", b"two\r\n"), "receipts"]
        self.check(arguments, stdout="checked for 1 object; content was not checked for 2 objects")
        self.check([*arguments, "--require-complete"], status=3, stderr="not complete")

    def test_a_file_that_differs_is_refused(self):
        self.write("dist/b", b"two\n")
        self.check([*VERIFY, "--content", "dist", "receipts"], status=1,
                   stdout=["receipts:3: refused: content_mismatch: dist/b is not", "1 refused"])
        self.check([*VERIFY, "--content", self.write("copy", b"two\n"), "receipts"], status=1,
                   stdout=["copy: refused: content_mismatch", "no receipt for 1 file"])

    def test_a_forged_object_does_not_cover_a_file(self):
        self.write("evil", b"evil")
        real, forged = hashes(self.read("receipts"))[0], hashes(self.output([*ISSUE, "evil"]))[0]
        self.check([*VERIFY, "--content", "evil"], status=1, stdout="merkle_proof_invalid",
                   feed=self.read("receipts").replace(real.encode(), forged.encode()))

    def test_nothing_is_written_if_a_file_cannot_be_read(self):
        self.check([*ISSUE, "--group-size", "1", "--state", "s", "-o", "out", "dist/a", "absent"],
                   status=2, stdout="", stderr="cannot open absent")

    def test_a_name_that_is_not_utf_8_needs_another_origin(self):
        name = self.write(os.fsdecode(b"caf\xe9"), b"x")
        self.fails([*ISSUE, name], [r"caf\xe9", "--origin"], status=1)
        self.assertEqual(len(hashes(self.output([*ISSUE, "--origin", "menu", name]))), 1)

    def test_no_input_or_key_is_overwritten(self):
        self.fails([*ISSUE, "-o", "dist/a", "dist"], "would overwrite")
        self.fails([*ISSUE, "-o", "alice.pub", "dist"], "holds a key")
        self.fails([*ISSUE, "--state", "alice.key", "dist"], "not the state file")


class Members(ReceiptTest):
    def test_energy_comes_from_a_file_or_a_member(self):
        figures = [2**53 + 1, 0, 7]
        log = b"".join(b'{"uj": %d}\n' % each for each in figures)
        self.write("energy", BOM + b"".join(b" %d\r\n\r\n" % each for each in figures))
        for source in (["--energy", "energy"], ["--energy-member", "uj"]):
            receipts = self.issue(log, *source, *LABELS)
            group = objects(receipts)[0]
            self.assertEqual((group["joules_total"], group["class"], group["coverage"]),
                             (sum(figures), "rapl", "cpu"))
            self.assertEqual([each["joules_micro"] for each in of_kind("object", receipts)],
                             figures)
            self.check(VERIFY, feed=receipts, stdout="4 accepted")

    def test_energy_that_does_not_fit_the_objects_is_refused(self):
        issue = [*ISSUE, "--lines", "-o", "out", self.write("log", log_of(2))]
        for figures, words in ((b"1\n", "there are more objects"), (b"1\n2\n3\n", "more energy"),
                               (b"1\n2.5\n", "energy:2: "), (b"uJ\n1\n2\n", "energy:1: "),
                               (b"1,000\n2\n", "plain digits"), (b"1\n-2\n", "plain digits")):
            self.fails([*issue, *LABELS, "--energy", self.write("energy", figures)], words)
        self.fails([*issue, "--energy", "energy"], "--class and --coverage")
        self.fails([*issue, *LABELS, "--energy-member", "uj"], ["log:1", "uj"], status=1)

    def test_flags_are_signed_and_can_give_the_same_bytes_again(self):
        flags = ["--deterministic", "--issued-at", "2030-01-31T13:00:00+01:00", "--signer-id", "é",
                 "--track", str(2**64 - 1), "--group-id", "5", "--parent", "ab" * 32]
        receipts = self.issue(b"x\n", *flags)
        self.assertEqual(self.issue(b"x\n", *flags), receipts)
        group = objects(receipts)[0]
        self.assertEqual([group[name] for name in ("group_end", "signer_id", "track_alias",
                                                   "group_id", "parent_receipt_hash")],
                         ["2030-01-31T12:00:00Z", "é", 2**64 - 1, 5, "ab" * 32])

    def test_a_hybrid_group_is_5261_bytes_longer(self):
        self.keygen("old", "--classical")
        classical, hybrid = (self.output(["receipt", "issue", "-k", key, "--binary"], b"x")
                             for key in ("old.key", "alice.key"))
        self.assertEqual(len(hybrid) - len(classical), 5261)
        self.check([*VERIFY, "-p", "old.pub", "--require-hybrid"], feed=classical, status=1,
                   stdout="standard input: item 1: refused: hybrid_required")

    def test_bad_flags_are_refused_before_any_input_is_read(self):
        for flags, words in ((["--class", "x" * 65], "1 to 64"), (["--origin", "x" * 4097], "4096"),
                             (["--group-id", "1", "--parent", "ab"], "64 hex digits"),
                             (["--group-size", str(2**24 + 1)], "--group-size"),
                             (["--resume"], "--state"), (["a", "b"], "one log")):
            process = self.start([*ISSUE, "--lines", *flags])
            self.assertEqual(process.wait(PATIENCE), 2)
            self.assertIn(words, process.stderr.read().decode())
        self.fails(["verify", "-p", "alice.pub", "--content", "x"], "--type receipt")
        self.fails([*VERIFY, "--extract"], "receipt extract")
        self.fails([*VERIFY, "--content-lines", "-"], "standard input")
        self.fails(VERIFY, "is empty", feed=b"\r\n")

    def test_a_terminal_is_shown_only_text(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.check([*ISSUE, "--binary"], feed=b"x", status=2, stderr="terminal",
                   options={"stdout": theirs})
        self.start([*ISSUE, "--origin", "\x9b\u202e", self.write("x", b"x")], stdout=theirs)
        self.assertIn(rb'"origin":"\u009b\u202e"', read_until(ours, b"leaf_index"))


class Pipes(ReceiptTest):
    def follow(self, *flags, lines):
        process = self.start([*ISSUE, "--lines", *flags], bufsize=0)
        process.stdin.write(lines)
        return process

    def test_a_group_closes_by_age_while_the_pipe_stays_open(self):
        process = self.follow("--group-age", "1", lines=b"a\nb\nunfin")
        first = read_until(process.stdout.fileno(), b'"leaf_index":1}}\n')
        rest, _ = process.communicate(b"ished\n", timeout=PATIENCE)
        self.assertEqual([g["leaf_count"] for g in of_kind("group", first + rest)], [2, 1])
        self.check([*VERIFY, "--content-lines", self.write("log", b"a\nb\nunfinished\n")],
                   feed=first + rest, stdout="5 accepted")

    def test_a_signal_closes_the_open_group(self):
        process = self.follow("--group-size", "2", "--group-age", "600", lines=b"a\nb\nc\n")
        first = read_until(process.stdout.fileno(), b'"leaf_index":1}}\n')
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(hashes(first + process.stdout.read()), hashes(self.issue(b"a\nb\nc\n")))

    def test_a_signal_does_not_lose_the_lines_that_wait_in_the_pipe(self):
        process = self.follow("--group-size", "1", lines=b"a\n")
        first = read_until(process.stdout.fileno(), b"}}\n")
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.stdin.write(b"b\nc\n")
        process.send_signal(signal.SIGTERM)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(hashes(first + process.stdout.read()), hashes(self.issue(b"a\nb\nc\n")))
        self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_bad_line_does_not_lose_those_before_it(self):
        self.check([*ISSUE, "--lines", "--max-record-size", "20000", "-o", "out"], status=2,
                   feed=b"a\nb\n%s\nc\n" % (b"x" * 20001), stderr="standard input:3: ",
                   creates=["out"])
        self.assertEqual(hashes(self.read("out")), hashes(self.issue(b"a\nb\n")))

    def test_verdicts_come_while_the_pipe_stays_open(self):
        for form in ([], ["--binary"]):
            receipts = self.issue(b"a\n", *form)
            process = self.start([*VERIFY, "--json"], bufsize=0)
            for at in range(0, len(receipts), 3):
                process.stdin.write(receipts[at:at + 3])
            verdicts = objects(read_until(process.stdout.fileno(), b'"content_checked":false}\n'))
            self.assertEqual([each["verdict"] for each in verdicts], ["accepted"] * 2)


class Tools(ReceiptTest):
    def setUp(self):
        super().setUp()
        self.receipts = self.issue(log_of(10), "--group-size", "4")
        self.items = self.receipts.splitlines(keepends=True)
        self.write("receipts", self.receipts)

    def test_an_extracted_proof_stands_alone(self):
        self.write("line", b'{"n":6}\r\n')
        self.write("bytes", b'{"n":6}')
        for choice in (["--group", "1", "--object", "2"], ["--content-line", "line"],
                       ["--content", "bytes"]):
            self.check(["receipt", "extract", *choice, "receipts"],
                       stdout=self.items[5] + self.items[8], stderr="--no-chain")
        proof = self.output(["receipt", "extract", "--binary", "--content", "bytes", "receipts"],
                            stderr="object 2 of group 1")
        self.check([*VERIFY, "--no-chain", "--content-lines", "line"], feed=proof,
                   stdout="2 accepted, 0 refused, 0 unconfirmed; content was checked for 1 object")

    def test_extract_gives_no_proof_that_is_in_doubt(self):
        extract = ["receipt", "extract", "-o", "proof"]
        self.fails([*extract, "receipts"], "say which object")
        self.fails([*extract, "--object", "1", "receipts"], "--group")
        self.fails([*extract, "--content-line", "issued.log", "receipts"], "more than one line")
        self.fails([*extract, "--group", "2", "--object", "2", "receipts"], "no receipt", status=1)
        self.fails([*extract, "--object", "0"], "group_not_accepted", status=1, feed=self.items[1])
        self.fails([*extract, "--object", "0"], ":1: refused: signature_verify_failed", status=1,
                   feed=self.items[0].replace(b"none", b"all") + self.items[1])

    def test_extract_checks_a_group_once_however_many_objects_fit(self):
        # Once for each object would be a terabyte of hashing.
        huge = self.items[0].replace(b'"signer_id":"', b'"signer_id":"' + b"x" * 15_000_000)
        self.check(["receipt", "extract", "--group", "0", "--object", "0"], stderr="--no-chain",
                   feed=huge + self.items[1] * 70_000 + self.items[0] + self.items[1],
                   stdout=self.items[0] + self.items[1])

    def test_convert_goes_there_and_back(self):
        # The last has more of one group than is held in memory.
        for receipts in (self.receipts, self.items[0] + self.items[5] + self.items[7],
                         self.items[0] + self.items[1] * 80_000 + self.items[5]):
            binary = self.output(["receipt", "convert"], receipts)
            self.assertEqual(binary[:4], b"WJR1")
            self.assertTrue(self.output(["receipt", "convert"], binary) == receipts)
        loose = b"".join(json.dumps(each, sort_keys=True).encode() + b"\r\n"
                         for each in objects(self.receipts))
        self.check(["receipt", "convert", "--to", "json"], feed=BOM + loose, stdout=self.receipts)

    def test_convert_writes_nothing_that_would_get_another_verdict(self):
        for items, reason in (([1], "group_not_accepted"), ([0, 6], "group_mismatch")):
            self.fails(["receipt", "convert", "-o", "out"], reason, status=1,
                       feed=b"".join(self.items[i] for i in items))
        binary = self.output(["receipt", "convert", "receipts"])
        self.fails(["receipt", "convert", "-o", "out"], ["item 13", "cut short"], status=1,
                   feed=binary[:-1])

    def test_inspect_describes_the_first_group(self):
        self.write("binary", self.output(["receipt", "convert", "receipts"]))
        for name, form in (("receipts", "json_lines"), ("binary", "binary")):
            facts = json.loads(self.output(["inspect", "--json", name]))
            self.assertEqual(
                [facts[each] for each in ("type", "form", "verified", "signer", "leaf_count")],
                ["receipts", form, False, self.alice, 4])
            self.assertEqual(facts["link_hash"], objects(self.items[5])[0]["parent_receipt_hash"])

    def test_a_group_is_signed_offline(self):
        def prepare(name):
            self.check(["receipt", "prepare", "-p", "alice.pub", "--state", "chain", "--lines",
                        "-o", name, self.write(f"{name}.log", name.encode())], creates=[name])
            self.check(["sign-prepared", "-k", "alice.key", "-o", f"{name}.sig", name],
                       stderr=["group", "leaf_count:  1", self.alice], creates=[f"{name}.sig"])

        def attach(name, signature=None, log=None):
            return ["receipt", "attach", "--prepared", name, "--sig", f"{signature or name}.sig",
                    "--state", "chain", "--append", "-o", "out", "--lines", f"{log or name}.log"]

        prepare("first")
        prepare("rival")
        self.fails(attach("first", signature="rival"), "signature_verify_failed", status=1)
        self.fails(attach("first", log="rival"), "content_mismatch", status=1)
        self.fails(["attach", "--sig", "first.sig", "first"], "receipt attach")
        self.check(attach("first"), stderr="begins", creates=["chain", "out"])
        self.fails(attach("rival"), "chain_broken", status=1)
        prepare("second")
        self.check(attach("second"), creates=["chain", "out"])
        self.check([*VERIFY, "--content-lines", self.write("log", b"first\nsecond\n"), "out"],
                   stdout="4 accepted")
