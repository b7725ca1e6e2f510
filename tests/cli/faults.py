"""Makes each of the command's system calls on the user's files go wrong in turn, with strace."""

import os
import re
import signal
import stat
import subprocess
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from harness import PATIENCE, TWINSEAL

WRITE_CALLS = {"write", "writev", "pwrite64", "ftruncate", "fsync", "fdatasync", "flock", "fchmod",
               "link", "linkat", "rename", "renameat", "renameat2", "unlink", "unlinkat", "mkdir",
               "mkdirat"}
STREAMS = {"0": "standard input", "1": "standard output", "2": "standard error"}
# Other paths are the loader's, or the C library's.
OWN_DESCRIPTORS = ("/dev/fd", "/proc/self/fd")


class Step(NamedTuple):
    """One system call of a run."""
    call: str
    # From 1, among all the calls of that name.
    number: int
    # The files that it names or has open, without their folders.
    subjects: tuple
    line: str


class Outcome(NamedTuple):
    status: int
    stdout: bytes
    stderr: str
    files: dict


def files_in(folder, prefix=""):
    """The mode and contents of everything below `folder`, each folder before what it holds."""
    files = {}
    for entry in os.scandir(folder):
        name, mode = prefix + entry.name, entry.stat(follow_symlinks=False).st_mode
        if stat.S_ISDIR(mode):
            files |= {name: (mode, None), **files_in(entry, name + "/")}
        elif stat.S_ISLNK(mode):
            files[name] = (mode, os.readlink(entry))
        else:
            with open(entry, "rb", buffering=0) as file:
                files[name] = (mode, file.read())
    return files


def subjects_of(line, folder):
    """The user's files among the arguments in a line of the trace."""
    line = re.sub(r"AT_FDCWD<[^>]*>", "", line)
    streams = [STREAMS[number] for number in re.findall(r"(?:\(|fd=)([012])<", line)]
    if streams or re.search(r"\(deleted\)", line) and str(folder) not in line:
        return tuple(streams or ["temporary file"])
    return tuple(Path(path).name for path in re.findall(r'(?:"|\d<)([^"<>:,]+)[">]', line)
                 if re.match(r"[\w.]", path) and path.strip(".")
                 or path.startswith((str(folder), *OWN_DESCRIPTORS)))


class Subject:
    """A command, and the folder that it starts from. It must do all its work in one thread.

    Its standard output is a pipe, or is added to the file `stdout` in the folder.
    """

    def __init__(self, test, arguments, *, feed=b"", stdout=None):
        self.test, self.folder = test, test.folder.resolve()
        self.arguments, self.feed, self.stdout = arguments, feed, stdout
        scratch = tempfile.TemporaryDirectory()
        test.addCleanup(scratch.cleanup)
        self.trace = Path(scratch.name, "trace")
        self.before = files_in(self.folder)

        self.whole = self.run(self.strace("%file,%desc"))
        self.steps = []
        counts = Counter()
        for line in self.trace.read_text().splitlines():
            call = line.partition("(")[0]
            counts[call] += 1
            subjects = subjects_of(line, self.folder)
            if subjects and call != "execve":
                self.steps.append(Step(call, counts[call], subjects, line))
        self.restore()

    def strace(self, calls, *options):
        return ["strace", "-qqy", "-s0", "-o", self.trace, "-e", "signal=none", "-e",
                f"trace={calls}", *options]

    def run(self, tracer=()):
        """Runs the command in the folder as it now is."""
        # LeakSanitizer cannot work in a process that is being traced.
        options = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        with ExitStack() as stack:
            # The pipe is filled beforehand, so that each run takes the same reads.
            reading, writing = os.pipe()
            stack.callback(os.close, reading)
            with open(writing, "wb") as pipe:
                pipe.write(self.feed)
            stdout = self.stdout and stack.enter_context(open(self.folder / self.stdout, "ab"))
            ended = subprocess.run([*tracer, TWINSEAL, *self.arguments], cwd=self.folder,
                                   env={**os.environ, "ASAN_OPTIONS": options}, stdin=reading,
                                   stdout=stdout or subprocess.PIPE, stderr=subprocess.PIPE,
                                   timeout=PATIENCE, start_new_session=True)
        return Outcome(ended.returncode, ended.stdout or b"", ended.stderr.decode(),
                       files_in(self.folder))

    def run_with(self, step, fault):
        """Runs it with a fault in place of `step`, such as "error=EIO" or "signal=KILL"."""
        outcome = self.run(
            self.strace(step.call, "-e", f"inject={step.call}:{fault}:when={step.number}"))
        line = self.trace.read_text().splitlines()[step.number - 1]
        self.test.assertRegex(line, r"\(INJECTED\)$|= \?$", f"no fault at {step.line}")
        return outcome

    def restore(self):
        """Puts the folder back as it was."""
        now = files_in(self.folder)
        for name, (mode, contents) in reversed(now.items()):
            if self.before.get(name) != (mode, contents):
                (os.rmdir if stat.S_ISDIR(mode) else os.unlink)(self.folder / name)
        for name, (mode, contents) in self.before.items():
            path = self.folder / name
            if now.get(name) == (mode, contents):
                continue
            if stat.S_ISLNK(mode):
                path.symlink_to(contents)
            else:
                path.write_bytes(contents)
                path.chmod(mode)


def killed_runs(test, arguments, *, feed=b""):
    """Runs the command in `test.folder` once for each write step, and kills it as that step begins.

    After each kill this yields the step's name, such as "fsync 2", for the caller to examine the
    folder, and then puts the folder back as it was. Left alone, the command must succeed.
    """
    subject = Subject(test, arguments, feed=feed)
    test.assertEqual(subject.whole.status, 0, subject.whole.stderr)
    steps = [step for step in subject.steps if step.call in WRITE_CALLS]
    test.assertTrue(steps, "the command took no write step")
    for step in steps:
        test.assertEqual(subject.run_with(step, "signal=KILL").status, -signal.SIGKILL)
        yield f"{step.call} {step.number}"
        subject.restore()
