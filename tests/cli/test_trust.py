"""The trust store."""

import os
import shutil
import stat

from harness import PATIENCE, objects
from publisher import ORIGIN, SAMPLES, PublisherTest

STORED = ["--origin", ORIGIN]


class TrustTest(PublisherTest):
    def pin_command(self, log="log", pin=None, origin=ORIGIN):
        return ["trust", "pin", "--key-log", log, "--pin", pin or self.pin, "--", origin]

    def update(self, log, stderr, status=0):
        self.check(["trust", "update", ORIGIN, "--key-log", log], status=status, stdout="",
                   stderr=stderr)

    def listed(self, **expected):
        return objects(self.output(["trust", "list", "--json"], **expected))

    def stored_files(self):
        return {path.name: path.read_bytes() for path in self.folder.glob("data/*/*/[!.]*")}


class Trust(TrustTest):
    def test_a_log_with_nothing_new_is_not_written_again(self):
        self.copy("older")
        self.change("add bob.pub")
        self.check(self.pin_command(), stderr="revision 1")
        [path] = self.folder.glob("data/*/*/*")
        # While this is open, no other file can have its number.
        with open(path, "rb") as stored:
            for log in ["log", "older"]:
                self.update(log, "as before")
                self.assertTrue(os.path.samestat(os.fstat(stored.fileno()), path.stat()))

    def test_an_older_log_rolls_back_no_revocation(self):
        self.assertEqual(self.listed(stderr="empty"), [])
        self.fails(["verify", *STORED], ["not in the trust store", "trust pin"])
        self.check(self.pin_command(), stdout="", stderr="revision 0")
        self.assertEqual(self.verdicts(STORED, "alice", stderr=self.pin), ["accepted"])
        self.write("file", b"contents")
        self.check(["sign-file", "-k", "alice.key", "file"], stderr=None, creates=["file.sig"])
        self.check(["verify-file", *STORED, "file"], stdout="accepted", stderr="revision 0")

        self.copy("older")
        self.change("revoke alice.pub")
        self.update("log", "revision 1")
        self.update("older", ["as before", "older lacks revision 1"])
        self.check(self.pin_command("older"), stderr="revision 1")
        self.assertEqual(self.verdicts(STORED, "alice"), ["key_revoked"])
        self.check(["verify-file", *STORED, "file"], status=1, stdout="key_revoked", stderr=None)

        [entry] = self.listed()
        self.assertEqual((entry["origin"], entry["pin"], entry["hash"], entry["revisions"]),
                         (ORIGIN, self.pin, self.show()["hash"], 2))
        self.check(["inspect", entry["file"]], stdout=["trust_store_file", ORIGIN])
        self.check(["verify", *STORED, "-o", entry["file"]], status=2, stderr="would overwrite")
        self.check(["trust", "remove", ORIGIN], stderr=["removed", f"{self.alice} revoked"])
        self.fails(["trust", "remove", ORIGIN], "not in the trust store")
        self.fails(["trust", "update", ORIGIN, "--key-log", "log"], "not in the trust store")

    def test_a_fork_confirms_nothing_until_a_rotation(self):
        self.change("add bob.pub", log=self.copy("stolen"))
        self.change("add root2.pub")
        self.check(self.pin_command("stolen"), stderr="revision 1")
        self.assertEqual(self.verdicts(STORED, "bob"), ["accepted"])
        for log in ["log", "stolen"]:
            self.update(log, "forked", status=3)
            self.assertEqual(self.verdicts(STORED, "alice", "bob", stderr="forked"),
                             ["key_log_forked"] * 2)
        self.assertTrue(self.listed()[0]["forked"])
        self.keygen("root3")
        self.change("rotate --next-root root3.pub", key="root1")
        self.update("log", "revision 2")
        self.assertEqual(self.verdicts(STORED, "alice", "bob"), ["accepted", "unknown_key"])

    def test_a_rival_rotation_is_reported_and_not_followed(self):
        self.keygen("thief")
        rival = self.change("rotate --next-root thief.pub --add bob.pub", self.copy("rival"),
                            "root1")
        genuine = self.change("rotate --next-root root2.pub", key="root1")
        self.check(self.pin_command(), stderr="revision 1")
        self.update("rival", ["rival:2: ignored", "not followed"], status=3)
        self.assertEqual(self.verdicts(STORED, "alice", "bob", stderr=rival),
                         ["accepted", "unknown_key"])
        self.assertEqual(self.listed()[0]["rivals"], [rival])
        self.fails(self.pin_command("rival", rival), ["key_log_forked", "trust remove"], status=3)
        self.check(self.pin_command(pin=genuine), stderr="as before")
        self.assertEqual(self.listed()[0]["rivals"], [])

    def test_an_anchor_may_require_hybrid(self):
        self.keygen("legacy", "--classical")
        self.change("add legacy.pub")
        self.check(["trust", "pin", ORIGIN, "--key-log", "-", "--pin", self.pin,
                    "--anchor-requires-hybrid"], feed=self.read("log"), stderr="revision 1")
        self.assertEqual(self.verdicts(STORED, "alice", "legacy"), ["accepted", "hybrid_required"])
        self.assertTrue(self.listed()[0]["requires_hybrid"])
        self.check(["trust", "remove", ORIGIN], stderr="forgot that the anchor requires hybrid")

    def test_a_rotation_that_undoes_a_revocation_is_no_plain_success(self):
        self.change("rotate --next-root root2.pub", self.copy("rotated"), "root1")
        self.change("revoke alice.pub")
        self.check(self.pin_command(), stderr="revision 1")
        self.update("rotated", f"abandoned the revision that revoked {self.alice}", status=3)
        self.update("rotated", "as before")
        self.assertEqual(self.verdicts(STORED, "alice"), ["accepted"])

    def test_a_log_that_does_not_fit_changes_nothing(self):
        self.fails(self.pin_command(pin="0" * 64), "anchor_not_found", status=3)
        self.fails(self.pin_command(origin="example.com"), [ORIGIN, "example.com"], status=1)
        self.assertEqual(self.stored_files(), {})
        self.check(self.pin_command(), stderr="revision 0")
        before = self.stored_files()
        self.init("foreign", "example.com")
        self.update("foreign", "key_log_wrong_origin", status=1)
        self.update("alice.pub", "no valid revision", status=1)
        self.init("impostor", root="bob")
        self.update("impostor", "does not descend", status=3)
        self.update(self.write("junk", self.read("log") + b"junk\n"), "junk:2: ignored", status=1)
        self.assertEqual(self.stored_files(), before)

    def test_an_origin_is_text_and_never_a_path(self):
        origins = sorted(["../../../escaped", "/tmp/a", ".", "-v", "A", "a", "\x1b[2J\n",
                          "é" * 300])
        for n, origin in enumerate(origins):
            pin = self.init(f"log{n}", origin)
            self.check(self.pin_command(f"log{n}", pin, origin), stderr="revision 0")
            self.assertEqual(self.verdicts([f"--origin={origin}"], "alice"), ["accepted"])
        self.assertEqual([entry["origin"] for entry in self.listed()], origins)
        self.assertEqual(len(self.stored_files()), len(origins))
        self.assertNotIn(b"\x1b", self.output(["trust", "list"]))

    def test_the_store_is_under_the_data_folder(self):
        def environment(**variables):
            kept = os.environ.keys() - {"XDG_DATA_HOME", "HOME"}
            return {"env": {**{name: os.environ[name] for name in kept}, **variables}}

        self.fails(["trust", "list"], "HOME", options=environment())
        self.check(self.pin_command(), stderr="revision 0", creates=["home"],
                   options=environment(HOME=str(self.folder / "home"), XDG_DATA_HOME="relative"))
        store = self.folder / "home/.local/share/twinseal/trust"
        self.assertEqual((len(os.listdir(store)), stat.S_IMODE(store.stat().st_mode)), (1, 0o700))

    def test_a_damaged_file_stops_only_its_own_origin(self):
        self.check(self.pin_command(), stderr="revision 0")
        os.truncate(self.listed()[0]["file"], 2000)
        self.check(self.pin_command("other", self.init("other", "b"), "b"), stderr="revision 0")
        self.fails(["verify", *STORED], ["damaged", "pin it again"])
        [entry] = self.listed(status=2, stderr="damaged")
        self.assertEqual(entry["origin"], "b")
        self.check(["trust", "remove", ORIGIN], stderr="removed")

    def test_the_sample_still_opens(self):
        shutil.copytree(SAMPLES / "trust", self.folder / "data/twinseal/trust", dirs_exist_ok=True)
        self.check(["verify", *STORED, SAMPLES / "records.jsonl"], status=1,
                   stdout=["key_revoked", "1 accepted"], stderr="revision 3")

    def test_updates_at_once_lose_nothing(self):
        self.check(self.pin_command(), stderr="revision 0")
        self.copy("log0")
        for n in range(1, 8):
            self.change(f"retire alice.pub --not-after {2100 - n}-01-01")
            self.copy(f"log{n}")
        updates = [self.start(["trust", "update", ORIGIN, "--key-log", f"log{n}"])
                   for n in reversed(range(8))]
        self.assertEqual([update.wait(PATIENCE) for update in updates], [0] * 8)
        self.assertEqual(self.listed()[0]["seq"], 7)
