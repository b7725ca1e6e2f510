"""Kills the command at each step by which it changes a file, with strace."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from harness import PATIENCE, TWINSEAL

WRITE_STEPS = ("write|writev|pwrite64|ftruncate|fsync|fdatasync|flock|fchmod|link|linkat|rename|"
               "renameat|renameat2|unlink|unlinkat|mkdir|mkdirat")


def killed_runs(test, arguments, *, feed=b"", env=None, status=0):
    """Runs the command in `test.folder` once for each write step, and kills it as that step begins.

    After each kill this yields the step's name, such as "fsync 2", for the caller to examine the
    folder, and then puts the folder back as it was. Left alone, the command must end with `status`.
    The steps are counted for each thread, so one thread should do all the writing.
    """
    environment = {**(env or os.environ)}
    # LeakSanitizer cannot work in a process that is being traced.
    environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"

    with tempfile.TemporaryDirectory() as scratch:
        before, trace = Path(scratch, "before"), Path(scratch, "trace")
        shutil.copytree(test.folder, before, symlinks=True)

        def run(*options):
            return subprocess.run(["strace", "-f", "-qq", "-o", trace, *options, TWINSEAL,
                                   *arguments], cwd=test.folder, env=environment, input=feed,
                                  capture_output=True, timeout=PATIENCE, start_new_session=True)

        def restore():
            shutil.rmtree(test.folder)
            shutil.copytree(before, test.folder, symlinks=True)

        whole = run("-e", f"trace=/^({WRITE_STEPS})$", "-e", "signal=none")
        test.assertEqual(whole.returncode, status, whole.stderr)
        calls = Counter(tuple(line.partition("(")[0].split())
                        for line in trace.read_text().splitlines() if "resumed>" not in line)
        steps = sorted({(call, n + 1) for (_, call), count in calls.items() for n in range(count)})
        test.assertTrue(steps, "the command took no write step")
        restore()

        for call, n in steps:
            killed = run("-e", f"trace={call}", "-e", f"inject={call}:signal=KILL:when={n}")
            test.assertEqual(killed.returncode, -signal.SIGKILL, f"no kill at {call} {n}")
            yield f"{call} {n}"
            restore()
