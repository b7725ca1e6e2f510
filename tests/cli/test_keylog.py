"""Publishing a key log, and verifying against one."""

import json
import os
import re
from pathlib import Path

from harness import PATIENCE, as_people_save_it, objects
from publisher import ORIGIN, SAMPLES, PublisherTest

ROTATE = ["keylog", "rotate", "log", "-k", "root1.key", "--next-root", "root2.pub"]


class KeylogTest(PublisherTest):
    def under(self, log="log", pin=None):
        return ["--key-log", log, "--pin", pin or self.pin]

    def count(self, log="log"):
        """How many revisions there are, all of which a verifier must accept."""
        return len(objects(self.output(["keylog", "verify", "--json", log])))


class Publishing(KeylogTest):
    def test_a_key_is_added_retired_and_revoked(self):
        self.assertEqual(self.verdicts(self.under(), "alice", "bob", stderr=self.pin),
                         ["accepted", "unknown_key"])
        self.assertEqual(self.change("add bob.pub"), "")
        self.write("file", b"contents")
        self.check(["sign-file", "-k", "bob.key", "file"], stderr=None, creates=["file.sig"])
        self.change("retire bob.pub")
        self.assertEqual(self.verdicts(self.under(), "alice", "bob", stderr="revision 2 of 20"),
                         ["accepted", "key_expired"])
        self.check(["verify-file", *self.under(), "file"], stdout="accepted", stderr="revision 2")
        self.change(f"revoke {self.prints['bob']}")
        self.check(["verify-file", *self.under(), "file"], status=1, stdout="key_revoked",
                   stderr="revision 3")

        shown = self.show()
        self.assertEqual((shown["origin"], shown["seq"], shown["pin"], shown["root"]),
                         (ORIGIN, 3, self.pin, self.prints["root0"]))
        self.assertEqual([(key["fingerprint"], key["revoked"]) for key in shown["keys"]],
                         [(self.alice, False), (self.prints["bob"], True)])
        self.assertEqual([revision["changes"] for revision in shown["revisions"][1:]],
                         [[f"{verb} {self.prints['bob']}"]
                          for verb in ["adds", "retires", "revokes"]])
        self.check(["keylog", "commitment", "root1.pub"], stdout=f"{shown['next_root']}\n".encode())
        self.check(["keylog", "show", "log"], stdout=["REVOKED", shown["hash"]])
        self.check(["keylog", "verify", "log"], stdout=["4 revisions: 4 accepted", shown["hash"]])

    def test_the_verifiers_time_judges_what_states_none(self):
        self.change("retire alice.pub --not-after 2021-01-01")
        self.write("file", b"contents")
        self.check(["sign-file", "--raw", "-k", "alice.key", "file"], stderr=None,
                   creates=["file.sig"])
        for time, verdict in {"2019-12-31": "key_not_yet_valid", "2021-01-01": "key_expired",
                              "2021-01-01T00:30:00.5+01:00": "accepted"}.items():
            trust = [*self.under(), "--at", time]
            self.assertEqual(self.verdicts(trust, "alice"), [verdict])
            self.assertEqual(self.verdicts(trust, "alice",
                                           record=b'{"issued_at":"2020-06-01T00:00:00Z"}'),
                             ["accepted"])
            self.check(["verify-file", "--raw", *trust, "file"], stdout=verdict,
                       stderr="revision 1", status=int(verdict != "accepted"))

    def test_a_clock_that_went_backwards_ends_no_key_early(self):
        self.check("keylog add log bob.pub -k root0.key --issued-at 2100-01-01".split(),
                   stderr="2100-01-01T00:00:00Z, is ahead of the clock", creates=["log"])
        self.fails("keylog retire log alice.pub -k root0.key".split(), ["clock", "--not-after"])
        self.change("retire alice.pub --not-after 2099-01-01")
        self.change("revoke bob.pub")
        self.assertEqual(self.verdicts(self.under(), "alice", "bob"), ["accepted", "key_revoked"])

    def test_a_classical_root_moves_to_a_hybrid_one(self):
        self.keygen("old", "--classical")
        self.keygen("legacy", "--classical")
        first = self.init("moved", root="old")
        self.change("add legacy.pub", log="moved", key="old")
        second = self.change("rotate --next-root root2.pub", log="moved", key="root1")
        self.assertEqual(self.show("moved")["pin"], second)
        self.assertEqual(self.verdicts(self.under("moved", first), "alice", "legacy"),
                         ["accepted"] * 2)
        strict = [*self.under("moved", second), "--anchor-requires-hybrid"]
        self.assertEqual(self.verdicts(strict, "alice", "legacy"), ["accepted", "hybrid_required"])

    def test_a_rotation_recovers_from_a_stolen_root(self):
        self.keygen("thief")
        self.change("add bob.pub")
        self.change("add thief.pub")
        self.change("revoke alice.pub bob.pub")
        stolen = self.read(self.copy("stolen"))

        def recover(*flags):
            self.write("log", stolen)
            process = self.start([*ROTATE, "--from", "1", *flags])
            pin, diagnostics = process.communicate()
            for words in [f"revision 3, which revokes {self.alice}", "destroy the old root"]:
                self.assertIn(words, diagnostics.decode())
            self.assertEqual(self.read(f"log.before-{pin[:12].decode()}"), stolen)
            self.assertEqual(self.count(), 3)
            both = self.write("both", stolen + self.read("log"))
            return self.verdicts(self.under(both), "alice", "bob", "thief",
                                 stderr="both:3: ignored")

        self.assertEqual(recover(), ["key_revoked", "key_revoked", "unknown_key"])
        self.assertEqual(recover("--drop-revocations", "--revoke", self.prints["bob"]),
                         ["accepted", "key_revoked", "unknown_key"])
        self.fails(["keylog", "add", "log", "thief.pub", "-k", "root0.key"], "the root of log is",
                   status=1)

    def test_a_fork_is_shown_and_only_a_rotation_ends_it(self):
        self.change("add bob.pub", log=self.copy("other"))
        self.change("revoke alice.pub")
        head = self.show()["hash"]
        self.write("log", self.read("log") + self.read("other"))
        self.assertEqual(self.verdicts(self.under(), "bob", stderr="forked"), ["key_log_forked"])
        self.assertEqual(len(self.show(status=3)["revisions"]), 3)
        self.fails(["keylog", "revoke", "log", "bob.pub", "-k", "root0.key"], "forked", status=1)
        self.fails(ROTATE, ["forked", "--from"], status=1)
        self.fails([*ROTATE, "--from", "1"], "more than one")
        self.assertEqual(self.start([*ROTATE, "--from", head]).wait(PATIENCE), 0)
        self.assertEqual(self.verdicts(self.under(), "alice", "bob"),
                         ["key_revoked", "unknown_key"])

    def test_each_command_has_examples_and_its_flags_are_documented(self):
        docs = Path(__file__).parents[2] / "docs"
        reference = (docs / "command.md").read_text() + (docs / "key-logs.md").read_text()
        for group, commands in {
            "keylog": "init add retire revoke rotate append show verify commitment",
            "trust": "pin update list remove",
        }.items():
            for command in commands.split():
                flags, examples = self.output([group, command, "--help"]).split(b"Examples:")
                self.assertIn(f"twinseal {group} {command} ", examples.decode())
                for flag in re.findall(r"--[a-z-]+", flags.decode()):
                    self.assertIn(flag, reference)

    def test_mistakes_are_named_and_change_nothing(self):
        self.write("damaged", self.read("log") + self.read("log")[:-9])
        init = "init --origin a -k root0.key --next-root"
        for line, (status, message) in {
            f"{init} root1.pub log": (2, "already exists"),
            f"{init} root1.pub root0.key": (2, "already exists"),
            f"{init} root0.pub new": (2, "also the root"),
            f"{init} root1.key new": (2, "secret key"),
            f"{init} root1.pub -": (2, "must be a file"),
            f"{init} root1.pub absent/new": (2, "no such file"),
            f"{init} root1.pub new --not-before 2020-01-01": (2, "--add"),
            "add absent bob.pub -k root0.key": (2, "keylog init"),
            "add data bob.pub -k root0.key": (2, "not a regular file"),
            "add log bob.pub": (2, "-k KEY"),
            "add log bob.pub --prepare log": (2, "would overwrite"),
            "add log alice.pub -k root0.key": (2, "already listed"),
            "add log bob.pub bob.pub -k root0.key": (1, "twice"),
            "add log root1.pub -k root0.key": (1, "next root"),
            "add log bob.pub -k root0.key --not-after 2001-01-01": (1, "not after its start"),
            "add log bob.pub -k root0.key --not-before 01/02/2024": (2, "--not-before"),
            "add log bob.pub -k root0.key --issued-at 2001-01-01": (1, "before its parent"),
            "add damaged bob.pub -k root0.key": (1, "line 2"),
            "add alice.key bob.pub -k root0.key": (1, "line 1"),
            "revoke log bob.pub -k root0.key": (2, "not listed"),
            "revoke log sha256:00 -k root0.key": (2, "no key with the fingerprint"),
            "rotate log -k root0.key --next-root root2.pub": (1, "signed by the next one"),
            "rotate log -k bob.key --next-root root2.pub": (1, "committed to"),
            "rotate log -k root1.key --next-root root2.pub --from 7": (2, "no revision"),
            "rotate log --prepare msg --next-root root2.pub": (2, "--root"),
            "show --pin 00 log": (2, "64 hex digits"),
            "verify absent": (2, "no such file"),
            "verify /dev/null": (2, "no revisions"),
        }.items():
            with self.subTest(line):
                self.fails(["keylog", *line.split()], message, status=status)
        for flags, message in {"--key-log log": "--pin", f"--pin {self.pin}": "--key-log",
                               "--key-log log --pin abc": "64 hex digits",
                               f"--key-log absent --pin {self.pin}": "no such file",
                               f"--key-log log --pin {self.pin} -p alice.pub": "excludes",
                               "--origin a --any-signer": "excludes",
                               "-p alice.pub --anchor-requires-hybrid": "--pin",
                               "-p alice.pub --at noon": "--at"}.items():
            with self.subTest(flags):
                self.fails(["verify", *flags.split(), "alice.pub"], message)
        self.check(["verify", *self.under(), "-o", "log"], status=2, stderr="would overwrite")


class Offline(KeylogTest):
    def sign_offline(self, line, key):
        """Returns the signed revision."""
        self.check(["keylog", *line.split(), "--prepare", "msg"], stdout="", stderr="prepared",
                   creates=["msg"])
        self.check(["sign-prepared", "-k", f"{key}.key", "-o", "msg.sig", "msg"], stdout="",
                   stderr=["key_log", ORIGIN, self.prints[key]], creates=["msg.sig"])
        return self.output(["attach", "--sig", "msg.sig", "msg"])

    def append(self, revision, *flags, log="log"):
        return self.output(["keylog", "append", log, *flags], revision, stderr="wrote",
                           creates=[log]).decode().strip()

    def test_the_root_never_comes_online(self):
        init = f"init new --origin {ORIGIN} --root root0.pub --next-root root1.pub"
        pin = self.append(self.sign_offline(init, "root0"), log="new")
        revision = self.sign_offline("add new bob.pub", "root0")
        self.check(["inspect", "msg"], stdout=["prepared_message", self.prints["bob"]])
        self.fails(["keylog", "append", "new", "msg"], "twinseal attach", status=1)
        self.append(revision, log="new")
        before = self.read("new")
        self.check(["keylog", "append", "new"], feed=revision, stderr="already", creates=["new"])
        self.assertEqual(self.read("new"), before)
        rotation = self.sign_offline("rotate new --root root1.pub --next-root root2.pub", "root1")
        self.assertEqual(self.append(rotation, log="new"), self.show("new")["hash"])
        self.assertEqual(self.verdicts(self.under("new", pin), "bob"), ["accepted"])

    def test_a_revision_that_comes_too_late_is_refused(self):
        addition = self.sign_offline("add log bob.pub", "root0")
        rotation = self.sign_offline("rotate log --root root1.pub --next-root root2.pub", "root1")
        self.change("revoke alice.pub")
        append = ["keylog", "append", "log"]
        for revision in [addition, rotation]:
            self.fails(append, "would be a fork", feed=revision, status=1)
        self.fails([*append, "--from", "0"], "only a rotation", feed=addition, status=1)
        self.fails([*append, "--from", "0"], "carry over", feed=rotation, status=1)


class Reading(KeylogTest):
    def test_a_log_is_the_same_however_it_was_saved(self):
        self.change("add bob.pub")
        clean, shown = self.read("log"), self.show()
        respelt = b"".join(json.dumps(each).encode() + b"\n" for each in objects(clean))
        for name, text in {**as_people_save_it(clean), "respelt": respelt}.items():
            with self.subTest(name):
                self.write("log", text)
                self.assertEqual(self.show(), shown)
                self.assertEqual(self.verdicts(self.under(pin=self.pin.upper()), "bob"),
                                 ["accepted"])
                self.change("revoke bob.pub")
                self.assertEqual(self.count(), 3)
        self.write("log", clean.decode().encode("utf-16"))
        self.fails(["keylog", "show", "log"], "UTF-8")
        self.check(["keylog", "verify", "--json", "log"], status=1, stderr="UTF-8",
                   stdout='"reason":"key_log_malformed"')
        self.write("log", json.dumps(objects(clean)[0], indent=2).encode())
        self.fails(["keylog", "show", "log"], "spread over lines", status=1)

    def test_each_bad_line_gets_a_verdict_or_a_warning(self):
        self.change("add bob.pub")
        first, second = self.read("log").splitlines(keepends=True)
        self.write("log", first + b"\n" + second.replace(b'"seq":1', b'"seq":2') + b"[]\n" + second)
        found = objects(self.output(["keylog", "verify", "--json", "log"], status=1,
                                    stderr="2 refused"))
        self.assertEqual([(each["line"], each.get("reason")) for each in found],
                         [(1, None), (3, "key_log_signature_invalid"), (4, "key_log_malformed"),
                          (5, None)])
        self.assertEqual(self.verdicts(self.under(), "bob", stderr="log:4: ignored"), ["accepted"])
        self.assertEqual(self.verdicts(self.under(pin="0" * 64), "bob"), ["anchor_not_found"])

    def test_an_origin_stays_text(self):
        origin = 'é "\x1b[2J\n\u202e'
        self.init("odd", origin)
        self.assertEqual(self.show("odd")["origin"], origin)
        for command in [["keylog", "show"], ["keylog", "verify"], ["inspect"]]:
            self.check([*command, "odd"], stdout='é "\\u001b[2J\\u000a\\u202e')

    def test_the_samples_still_open(self):
        described = json.loads(self.output(["inspect", "--json", SAMPLES / "keys.jsonl"]))
        self.assertEqual((described["type"], described["verified"]), ("key_log", False))
        self.assertEqual(self.count(SAMPLES / "keys.jsonl"), 4)
        pin = (SAMPLES / "pin.txt").read_text()
        self.check(["verify", *self.under(SAMPLES / "keys.jsonl", pin), SAMPLES / "records.jsonl"],
                   status=1, stdout=["key_revoked", "1 accepted"], stderr="revision 3")
        self.check(["inspect", SAMPLES / "rotation.prepared"], stdout=["key_log", "seq:         2"])


class Interference(KeylogTest):
    def test_writers_at_once_take_turns(self):
        names = [f"key{n}" for n in range(8)]
        for name in names:
            self.keygen(name, "--classical")
        writers = [self.start(["keylog", "add", "log", f"{name}.pub", "-k", "root0.key"])
                   for name in names]
        self.assertEqual([writer.wait(PATIENCE) for writer in writers], [0] * 8)
        self.assertEqual((self.count(), len(self.show()["keys"])), (9, 9))

    def test_a_symbolic_link_shares_the_log_and_a_hard_one_is_said_not_to(self):
        (self.folder / "soft").symlink_to("log")
        os.link(self.folder / "log", self.folder / "hard")
        self.check("keylog revoke soft alice.pub -k root0.key".split(), stderr="other hard links",
                   creates=["log"])
        self.assertEqual([self.count(log) for log in ["log", "soft", "hard"]], [2, 2, 1])

    def test_only_one_of_two_rivals_wins(self):
        init = "keylog init new --origin a -k bob.key --next-root root1.pub".split()
        for arguments, log, revisions in [(init, "new", 1), (ROTATE, "log", 2)]:
            rivals = [self.start(arguments) for _ in range(4)]
            pins = b"".join(rival.communicate()[0] for rival in rivals)
            self.assertEqual([rival.returncode for rival in rivals].count(0), 1)
            self.assertEqual((self.count(log), self.show(log)["pin"]),
                             (revisions, pins.decode()[:-1]))
