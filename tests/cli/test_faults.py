"""Each file operation fails in turn: the command says so, or its result is whole all the same."""

import errno
import os
import re
import resource
from pathlib import Path

from faults import Subject
from harness import log_of
from publisher import ORIGIN, PublisherTest

# With these, a command that works writes the same bytes each time.
FIXED = "--deterministic --issued-at 2021-01-01"
LATER = "--deterministic --issued-at 2022-01-01"
AT = "--issued-at 2021-01-01"
ISSUE = f"receipt issue -k alice.key {FIXED}"
CHAIN = f"{ISSUE} --lines --group-size 2 --state state"
CLAIM = f"claim issue -k alice.key {FIXED}"
LITTER = re.compile(r"\.twinseal-.*\.tmp$|\.twinseal-lock$")


def cause(error):
    return os.strerror(error).lower()


def is_lock(name):
    return name.endswith(".twinseal-lock")


def without_litter(files):
    return {name: file for name, file in files.items() if not LITTER.search(name)}


def can_be_interrupted(step):
    """Whether the call's manual page has it fail with EINTR. Opening a folder never waits."""
    if step.call in ("open", "openat"):
        return "O_DIRECTORY" not in step.line
    return step.call in ("read", "pread64", "write", "fsync", "ftruncate", "flock", "poll", "ppoll",
                         "close")


def can_need_space(step):
    if step.call in ("open", "openat"):
        return "O_CREAT" in step.line or "O_TMPFILE" in step.line
    return step.call.startswith(("write", "fsync", "link", "rename", "mkdir"))


class FaultTest(PublisherTest):
    """Each of `errors` is tried at each step that can meet it."""

    errors = {errno.EIO: lambda step: True, errno.EROFS: lambda step: step.call == "fsync"}

    def setUp(self):
        super().setUp()
        (self.folder / "log").unlink()
        self.pin = self.prepare(f"keylog init log --origin {ORIGIN} -k root0.key {FIXED} "
                                "--next-root root1.pub --add alice.pub").decode().strip()
        self.write("lines", log_of(3))
        self.write("one", b'{"n":0}')

    def prepare(self, line, status=0, **options):
        process = self.start(line.split(), **options)
        stdout, stderr = process.communicate()
        self.assertEqual(process.returncode, status, stderr)
        return stdout

    def make_tree(self):
        (self.folder / "tree/inner").mkdir(parents=True)
        self.write("tree/a.jsonl", self.signed(log_of(1)))
        self.write("tree/inner/b.jsonl", self.signed(log_of(2)).replace(b'"n":1', b'"n":2'))
        (self.folder / "tree/link.json").symlink_to("a.jsonl")

    def each_fault(self, line, *, status=0, judge=None, resumes=(), only=None, **options):
        """Left alone, the command ends with `status`. It may leave the files that `resumes` names
        part of the way, for its next run to finish. `judge` takes the place of comparing files, and
        `only` picks the steps on one file."""
        subject = Subject(self, line.split(), **options)
        self.assertEqual(subject.whole.status, status, subject.whole.stderr)
        self.assertEqual(subject.whole.files, without_litter(subject.whole.files))
        steps = [step for step in subject.steps if only is None or only in step.subjects]
        self.assertTrue(steps)
        for error, applies in self.errors.items():
            for step in filter(applies, steps):
                outcome = subject.run_with(step, f"error={errno.errorcode[error]}")
                with self.subTest(line, error=errno.errorcode[error], step=step.line):
                    self.check_litter(step, outcome)
                    if outcome.status == 2 and (status != 2 or cause(error) in outcome.stderr):
                        self.assertNotEqual(error, errno.EINTR, outcome.stderr)
                        self.check_message(subject, step, error, outcome)
                        (judge or self.check_remains)(subject, outcome, resumes)
                    else:
                        self.assertTrue(step.call != "fsync" or error == errno.EINTR,
                                        "a failed flush was taken for success")
                        self.check_whole(subject, step, error, outcome, judge)
                subject.restore()

    def in_turn(self, *lines):
        """Each command starts from what the one before has made."""
        for line in lines:
            self.each_fault(line)
            self.prepare(line)

    def check_litter(self, step, outcome):
        """Only its holder may remove a lock, so one that could not be taken stays too."""
        for name in filter(LITTER.search, outcome.files):
            self.assertTrue(step.call.startswith("unlink")
                            or is_lock(name) and any(map(is_lock, step.subjects)), name)

    def check_whole(self, subject, step, error, outcome, judge):
        whole = subject.whole
        self.assertEqual(outcome[:2], whole[:2], outcome.stderr)
        if judge:
            judge(subject, outcome, ())
            return
        self.assert_same_files(outcome.files, whole.files)
        excused = "standard error" in step.subjects or cause(error) in outcome.stderr
        if error == errno.EINTR or not excused:
            self.assertEqual(outcome.stderr, whole.stderr)

    def check_message(self, subject, step, error, outcome):
        messages = [line for line in outcome.stderr.splitlines()
                    if line.startswith("twinseal: error: ") and cause(error) in line]
        self.assertTrue(messages, outcome.stderr)
        # A step on a draft, a folder or the far end of a link has the name that the user knows.
        given = {*subject.arguments, "standard input", "standard output", "temporary file"}
        known = {Path(name).parts[0] for name in [*subject.whole.files, *subject.before]}
        names = given.intersection(() if subject.stdout else step.subjects)
        names = names or {*given, *known, subject.folder.name}
        self.assertTrue(names & {*re.split(r"[ :/]", messages[0]),
                                 *re.findall(r"standard \w+|temporary file", messages[0])},
                        messages[0])

    def check_remains(self, subject, outcome, resumes):
        """Each file is as it was or as it should be, and a second run finishes the work."""
        before, after, left = subject.before, subject.whole.files, without_litter(outcome.files)
        self.assertTrue(subject.whole.stdout.startswith(outcome.stdout), outcome.stdout)
        for name in {*before, *after, *left}:
            if name not in resumes:
                self.assertTrue(left.get(name) in (before.get(name), after.get(name)), name)
            elif name in before:
                self.assertIn(name, left)
        if outcome.files == before or left == after:
            return
        again = subject.run()
        if "its work is now done" not in again.stderr:
            self.assertEqual(again.status, subject.whole.status, again.stderr)
        if subject.stdout is None:
            self.assert_same_files(again.files, after)

    def assert_same_files(self, actual, expected):
        actual = without_litter(actual)
        self.assertEqual([name for name in {*actual, *expected}
                          if actual.get(name) != expected.get(name)], [])


class Writers(FaultTest):
    """The commands that could lose or fork something."""

    def test_keygen(self):
        def both_or_neither(subject, outcome, _):
            new = {"new.key", "new.pub"} if outcome.status == 0 else set()
            self.assertEqual(set(without_litter(outcome.files)), {*subject.before, *new})
            if new:
                self.check(["pubkey", "-k", "new.key"], stdout=self.read("new.pub"))
        self.each_fault("keygen -o new", judge=both_or_neither)

    def test_an_output_behind_a_link(self):
        self.write("old", b"old")
        (self.folder / "old").chmod(0o640)
        (self.folder / "link").symlink_to("old")
        self.each_fault("sign -k alice.key --deterministic --lines --threads 1 -o link lines")

    def test_an_output_that_is_a_descriptor(self):
        self.write("out", b"earlier\n")
        # Not /dev/stdout itself, which a command with a fault in it could replace.
        (self.folder / "stdout").symlink_to("/proc/self/fd/1")
        self.each_fault("canon -o stdout one", stdout="out")

    def test_keys_and_inputs_are_not_overwritten(self):
        self.write("one.key", b"mine")
        for line in ["canon -o bob.key one", "canon -o one one", "keygen -o one"]:
            self.each_fault(line, status=2)

    def test_a_key_log_behind_a_link(self):
        (self.folder / "link").symlink_to("log")
        self.each_fault(f"keylog revoke link alice.pub -k root0.key {LATER}")

    def test_a_revocation_in_the_trust_store(self):
        self.prepare(f"trust pin {ORIGIN} --key-log log --pin {self.pin}")
        self.prepare(f"keylog revoke log alice.pub -k root0.key {LATER}")
        self.each_fault(f"trust update {ORIGIN} --key-log log")

    def test_a_chain_of_claims(self):
        issue = f"{CLAIM} --object lines --chain claims one"
        self.prepare(issue)
        self.each_fault(issue)
        self.each_fault(f"claim prepare -p alice.pub {AT} --object lines --chain claims one")

    def test_a_chain_of_receipts(self):
        self.prepare(f"{CHAIN} -o out lines")
        self.each_fault(f"{CHAIN} -o out lines", status=2)
        self.each_fault(f"{CHAIN} --append -o out lines", status=2)
        self.write("lines", log_of(5))
        self.each_fault(f"{CHAIN} --resume --append -o out lines", resumes=["state", "out"])

    def test_receipts_for_a_folder(self):
        self.make_tree()
        self.each_fault(f"{ISSUE} tree")


class Verifiers(FaultTest):
    """The last item is bad, so a fault that was taken for the end would be an acceptance."""

    def test_records(self):
        self.write("signed", self.signed(log_of(8)).replace(b'"n":7', b'"n":8'))
        self.each_fault("verify -p alice.pub --lines --threads 1 --json signed", status=1)

    def test_a_file(self):
        self.prepare("sign-file -k alice.key lines")
        self.write("lines", log_of(4))
        self.each_fault("verify-file -p alice.pub lines", status=1)

    def test_a_key_log(self):
        self.prepare(f"trust pin {ORIGIN} --key-log log --pin {self.pin}")
        self.prepare(f"keylog revoke log alice.pub -k root0.key {LATER}")
        self.prepare(f"trust update {ORIGIN} --key-log log")
        for trust in [f"--key-log log --pin {self.pin}", f"--origin {ORIGIN}"]:
            self.each_fault(f"verify {trust}", feed=self.signed(log_of(1)), status=1)

    def test_receipts(self):
        self.make_tree()
        self.prepare(f"{ISSUE} -o receipts tree")
        self.write("tree/inner/uncovered", b"new")
        self.each_fault("verify --type receipt -p alice.pub --content tree receipts", status=1)

    def test_an_archive(self):
        self.make_tree()
        self.each_fault("audit -p alice.pub --threads 1 tree", status=1)


class Others(FaultTest):
    """Every other command, and the other ways in which each reads or writes."""

    def test_keys(self):
        self.write("phrase", b"sesame\n")
        self.prepare("keygen -o locked --passphrase-file phrase")
        for line in ["pubkey -k locked.key --passphrase-file phrase -o out", "inspect alice.key",
                     "keylog commitment root2.pub", "--version", "--help"]:
            self.each_fault(line)

    def test_records(self):
        self.each_fault("sign -k alice.key --deterministic --lines --threads 1", feed=log_of(70))
        self.each_fault("canon -o out", feed=b"[1.0]")
        self.each_fault("verify -p alice.pub --extract -o out", feed=self.signed(log_of(1)))

    def test_files(self):
        self.write("large", bytes(300_000))
        for sign, verify in [(FIXED, ""), ("--deterministic --raw", "--raw")]:
            self.each_fault(f"sign-file -k alice.key {sign} large")
            self.prepare(f"sign-file -k alice.key {sign} large")
            self.each_fault(f"verify-file -p alice.pub {verify} large")

    def test_an_offline_key(self):
        self.in_turn(f"prepare -p alice.pub --file {AT} lines", "prepare -p alice.pub -o msg one",
                     "sign-prepared -k alice.key --deterministic -o sig msg",
                     "attach --sig sig -o out msg")

    def test_key_logs(self):
        self.in_turn(f"keylog init new --origin a -k root0.key --next-root root1.pub {FIXED}",
                     f"keylog add log bob.pub -k root0.key {LATER}",
                     f"keylog retire log alice.pub -k root0.key {LATER}",
                     f"keylog rotate log -k root1.key --next-root root2.pub --from 0 {LATER}",
                     "keylog revoke log alice.pub --prepare msg --issued-at 2023-01-01")
        self.prepare("sign-prepared -k root1.key -o sig msg")
        self.prepare("attach --sig sig -o revision msg")
        self.in_turn("keylog append log revision", "keylog show log", "keylog verify log")

    def test_the_trust_store(self):
        os.removedirs(self.folder / "data/twinseal/trust")
        self.prepare(f"keylog revoke log alice.pub -k root0.key {LATER}")
        self.in_turn(f"trust pin {ORIGIN} --key-log log --pin {self.pin}", "trust list",
                     f"trust remove {ORIGIN}")

    def test_claims(self):
        self.prepare(f"{ISSUE} -o group one")
        self.in_turn(f"{CLAIM} --group group --chain claims one", f"{CLAIM} --claim claims one")
        self.prepare("claim prepare -p alice.pub --object one --chain claims -o msg one")
        self.prepare("sign-prepared -k alice.key -o sig msg")
        self.prepare("attach --sig sig -o claim msg")
        self.in_turn("claim append --chain claims claim",
                     "verify --type claim -p alice.pub --lines --threads 1 claims")

    def test_receipts(self):
        self.write("energy", b"1\n2\n3\n")
        self.write("signed", self.signed(log_of(1)))
        self.in_turn(f"{ISSUE} --lines --energy energy --class a --coverage b -o json lines",
                     "receipt convert -o binary json", "receipt convert binary", "inspect binary",
                     "receipt extract --content-line one -o proof json",
                     "receipt extract --content one binary",
                     "verify --type receipt -p alice.pub --content-lines lines binary",
                     "audit -p alice.pub --vouched-by json signed")

    def test_a_group_that_waits_in_a_temporary_file(self):
        self.write("many", log_of(2100))
        self.prepare(f"{ISSUE} --lines --origin {'x' * 4000} --binary -o large many")
        self.each_fault("receipt convert --to binary large", only="temporary file")

    def test_a_new_chain_of_receipts(self):
        for flags in ["--append -o out", "-o out"]:
            self.each_fault(f"{CHAIN} --resume {flags} lines", resumes=["state", "out"])
        self.prepare(f"{CHAIN} lines")
        self.each_fault("inspect state")

    def test_an_offline_chain_of_receipts(self):
        self.prepare(f"{CHAIN} -o out lines")
        self.in_turn(f"receipt prepare -p alice.pub {AT} --state state -o msg one")
        self.prepare("sign-prepared -k alice.key -o sig msg")
        self.each_fault("receipt attach --prepared msg --sig sig -o next one")

    def test_receipts_on_standard_output(self):
        def no_group_is_lost(subject, outcome, _):
            again = subject.run()
            self.assertEqual(again.status, 0, again.stderr)
            self.assert_same_files(again.files, subject.whole.files)
            self.assertEqual({*(outcome.stdout + again.stdout).splitlines()} - {b""},
                             {*subject.whole.stdout.splitlines()})
        self.each_fault(f"{CHAIN} --resume lines", judge=no_group_is_lost)

    def test_receipts_from_a_pipe(self):
        def each_line_is_covered_once(subject, *_):
            self.assertEqual(subject.run().status, 0)
            self.prepare("verify --type receipt -p alice.pub --require-complete --content-lines "
                         "lines out")
        self.each_fault(f"{CHAIN} --resume --append -o out", feed=log_of(3),
                        judge=each_line_is_covered_once)

    def test_recovery_from_a_torn_write(self):
        self.prepare(f"{CHAIN} -o out lines")
        self.write("lines", log_of(5))
        size = len(self.read("out")) + 1000
        cover = f"{CHAIN} --resume --append -o out lines"
        self.prepare(cover, status=2,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
        self.each_fault(cover, resumes=["state", "out"])


class OtherErrors(Writers, Verifiers, Others):
    errors = {errno.ENOSPC: can_need_space, errno.EINTR: can_be_interrupted}
