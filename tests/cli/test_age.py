"""encrypt and decrypt: alone, and with the real age."""

import functools
import json
import os
import random
import select
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import test_faults
from harness import PATIENCE, TWINSEAL, CommandTest, as_people_save_it, read_until
from test_memory import MIB, peak_so_far
from test_terminal import HOSTILE, TerminalTest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/samples/age"
AGE_FOLDER = ROOT / ".deps/age/bin"
CHUNK = 65536
ENCRYPT = ["encrypt", "-R", "identity.pub"]
DECRYPT = ["decrypt", "-k", "identity.key"]


def noise(size):
    return random.Random(size).randbytes(size)


@functools.cache
def has_ml_kem():
    return b"needs a build with OpenSSL 3.5" not in subprocess.check_output([TWINSEAL, "--version"])


class AgeTest(CommandTest):
    """The folder also holds the sample identity."""

    def setUp(self):
        super().setUp()
        for path in SAMPLES.glob("identity*"):
            shutil.copy(path, self.folder)
        if not has_ml_kem():
            for command in [ENCRYPT, DECRYPT, ["keygen", "--age", "-o", "new"]]:
                self.fails(command, "OpenSSL 3.5", feed=b"text")
            self.skipTest("needs OpenSSL 3.5")

    def mode(self, name):
        return (self.folder / name).stat().st_mode & 0o777


class Files(AgeTest):
    def test_only_its_owner_can_read_a_decrypted_file(self):
        self.write("plain", noise(CHUNK + 1))
        self.check([*ENCRYPT, "-o", "sealed", "plain"], stdout="", creates=["sealed"])
        (self.folder / self.write("old", b"old")).chmod(0o644)
        for name in ["new", "old"]:
            self.check([*DECRYPT, "-o", name, "sealed"], stdout="", creates=[name],
                       options={"umask": 0})
            self.assertEqual((self.read(name), self.mode(name)), (self.read("plain"), 0o600))

    def test_a_damaged_file_leaves_no_file_and_streams_only_authentic_chunks(self):
        plain = noise(2 * CHUNK + 10)
        sealed = self.output(ENCRYPT, plain)
        self.write("old", b"old")
        for damaged in [sealed[:-1], sealed + b"\n", sealed[:-1] + bytes([sealed[-1] ^ 1])]:
            for name in ["new", "old"]:
                self.fails([*DECRYPT, "-o", name], "invalid_ciphertext", feed=damaged, status=1)
            self.check(DECRYPT, feed=damaged, status=1, stdout=plain[:2 * CHUNK],
                       stderr="byte 131072")

    def test_what_is_not_an_encrypted_file_is_named(self):
        self.fails(DECRYPT, "standard input is empty")
        self.fails([*DECRYPT, "alice.pub"], "alice.pub: refused: malformed: ", status=1)
        self.fails([*DECRYPT, "identity-encrypted.key"], "to a passphrase", status=1)
        for command in [ENCRYPT, DECRYPT]:
            self.fails([*command, "absent"], "absent")
            self.fails([*command, "."], "cannot ")

    def test_key_files_read_the_same_as_people_save_them(self):
        for (name, public), secret in zip(as_people_save_it(self.read("identity.pub")).items(),
                                          as_people_save_it(self.read("identity.key")).values()):
            with self.subTest(name):
                sealed = self.output(["encrypt", "-R", self.write("saved.pub", public)], b"text")
                self.check(["decrypt", "-k", self.write("saved.key", secret)], feed=sealed,
                           stdout=b"text")

    def test_the_wrong_kind_of_key_is_named_and_never_shown(self):
        secret = self.read("identity.key").decode().split()[-1]
        self.write("utf16.key", self.read("identity.key").decode().encode("utf-16"))
        for arguments, message in [
            (["encrypt"], "-r RECIPIENT or -R FILE"),
            (["encrypt", "-R", "alice.pub"], ["signing", "keygen --age"]),
            (["encrypt", "-R", "identity.key"], ["identity.key: line 2: ", "secret key"]),
            (["encrypt", "-R", secret], "holds a secret key"),
            (["encrypt", "-R", self.read("identity.pub").decode().strip()], "was given a key"),
            (["encrypt", "-r", secret], ["secret key", "history"]),
            (["encrypt", "-r", "identity.pub"], "-R a file"),
            ([*ENCRYPT, "-r", "ssh-ed25519 AAAA"], ["classical", "quantum"]),
            (["decrypt", "-k", "alice.key"], ["signing", "keygen --age"]),
            (["decrypt", "-k", "identity.pub"], "not a secret key"),
            (["decrypt", "-k", "utf16.key"], "UTF-16"),
            (["decrypt", "-k", secret], "holds a secret key"),
            (["decrypt", "-k", "identity-encrypted.key"], "passphrase"),
        ]:
            with self.subTest(arguments[:2], message=message):
                self.assertNotIn(secret[-20:].encode(), self.fails(arguments, message))

    def test_one_stream_is_not_both_the_keys_and_the_input(self):
        public = self.read("identity.pub")
        for arguments in [["encrypt", "-R", "/dev/stdin"], ["encrypt", "-R", "/dev/fd/0", "-"],
                          ["encrypt", "-R", "/dev/stdin", "/dev/stdin"],
                          ["decrypt", "-k", "/dev/stdin"]]:
            with self.subTest(arguments), open(self.folder / "identity.pub", "rb") as file:
                self.fails(arguments, "also the input", feed=public)
                self.fails(arguments, "also the input", options={"stdin": file})
        sealed = self.output(["encrypt", "-R", "/dev/stdin", self.write("plain", b"text")], public)
        self.check(DECRYPT, feed=sealed, stdout=b"text")

    def test_each_identity_file_is_tried(self):
        self.check(["keygen", "--age", "-o", "bob"], stderr="age key",
                   creates=["bob.key", "bob.pub"])
        both = [*DECRYPT, "-k", "bob.key"]
        for name in ["identity.pub", "bob.pub"]:
            self.write("sealed", self.output(["encrypt", "-R", name], b"text"))
            self.check([*both, "sealed"], stdout=b"text")
        self.fails([*both, "-o", "bob.key", "sealed"], "which this command reads")
        self.check([*DECRYPT, *["-k", "bob.key"] * 19, "sealed"], stdout=b"text")
        self.fails([*DECRYPT, *["-k", "bob.key"] * 20, "sealed"], "limit of 20")

    def test_no_input_or_key_is_overwritten(self):
        self.write("sealed", self.output(ENCRYPT, b"text"))
        for command in [ENCRYPT, DECRYPT]:
            self.fails([*command, "-o", "sealed", "sealed"], "which this command reads")
            self.fails([*command, "-o", command[-1], "sealed"], "which this command reads")
            self.fails([*command, "-o", "alice.key", "sealed"], "never overwritten")

    def test_a_full_disk_is_reported(self):
        sealed = self.output(ENCRYPT, b"text")
        for command in [ENCRYPT, DECRYPT]:
            self.fails([*command, "-o", "/dev/full"], "no space", feed=sealed)
            with open("/dev/full", "wb") as full:
                self.check(command, feed=sealed, status=2, stderr="no space",
                           options={"stdout": full})


class Terminals(AgeTest, TerminalTest):
    def show(self, arguments, feed, **expected):
        self.check(arguments, feed=feed, options={"stdout": self.terminal}, **expected)
        return self.screen()

    def test_only_armor_is_shown(self):
        self.assertEqual(self.show(ENCRYPT, b"text", status=2, stderr="--armor"), b"")
        self.check(DECRYPT, feed=self.show([*ENCRYPT, "--armor"], b"text"), stdout=b"text")

    def test_only_plain_text_is_shown(self):
        text = "naïve\ttext\n".encode()
        self.assertEqual(self.show(DECRYPT, self.output(ENCRYPT, text)), text)
        for plain, message in [(HOSTILE.encode(), "not text"), (b"pay 1\rpay 9", "not text"),
                               (b"\xff", "not text"), (b"x" * (MIB + 1), "longer than 1 MiB")]:
            sealed = self.output(ENCRYPT, plain)
            self.assertEqual(self.show(DECRYPT, sealed, status=2, stderr=message), b"")

    def test_long_work_shows_progress_and_then_erases_it(self):
        sealed = self.output(ENCRYPT, bytes(CHUNK))
        for command in [ENCRYPT, DECRYPT]:
            process = self.start([*command, "-o", "out"], stderr=self.terminal, bufsize=0)
            sent = 0
            while not select.select([self.user], [], [], 0.05)[0] and sent < PATIENCE * 20:
                sent += process.stdin.write(sealed[sent:sent + 1])
            process.communicate(sealed[sent:], timeout=PATIENCE)
            self.assertEqual(process.returncode, 0)
            self.assertRegex(self.screen(), rb"%sing: .* MiB\r\x1b\[K$" % command[0].encode())


class RealAge(AgeTest, TerminalTest):
    def setUp(self):
        super().setUp()
        if not (AGE_FOLDER / "age").exists():
            give_up = self.fail if os.environ.get("CI") == "true" else self.skipTest
            give_up("needs age 1.3, which ./run test installs")

    def age(self, *arguments, feed=b"", program="age"):
        done = subprocess.run([AGE_FOLDER / program, *arguments], input=feed, cwd=self.folder,
                              capture_output=True, timeout=PATIENCE, start_new_session=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def age_keygen(self, name, *flags):
        """Returns the recipient."""
        self.age(*flags, "-o", f"{name}.key", program="age-keygen")
        self.write(f"{name}.pub", self.age("-y", f"{name}.key", program="age-keygen"))
        return self.read(f"{name}.pub").decode().strip()

    def age_at_terminal(self, arguments, prompts, passphrase):
        """age takes a passphrase from nowhere else."""
        process = subprocess.Popen([AGE_FOLDER / "age", *arguments], cwd=self.folder,
                                   stdin=self.terminal, stderr=self.terminal,
                                   start_new_session=True, preexec_fn=self.take_terminal)
        self.addCleanup(process.kill)
        for prompt in prompts:
            read_until(self.user, prompt)
            os.write(self.user, passphrase + b"\n")
        self.assertEqual(process.wait(timeout=PATIENCE), 0, self.screen())

    def take_terminal(self):
        os.close(os.open(os.ttyname(self.terminal), os.O_RDWR))


class WithAge(RealAge):
    def test_files_go_both_ways(self):
        self.age_keygen("theirs", "-pq")
        sizes = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 2 * CHUNK + 1]
        for name, size in [("theirs", 100), *(("identity", size) for size in sizes)]:
            for armor in [[], ["--armor"]]:
                with self.subTest(name, size=size, armor=armor):
                    plain = noise(size)
                    ours = self.output(["encrypt", "-R", f"{name}.pub", *armor], plain)
                    theirs = self.age("-R", f"{name}.pub", *armor, feed=plain)
                    self.assertEqual(len(ours), len(theirs))
                    self.assertEqual(self.age("-d", "-i", f"{name}.key", feed=ours), plain)
                    self.check(["decrypt", "-k", f"{name}.key"], feed=theirs, stdout=plain)

    def test_the_chunk_counter_carries(self):
        plain = bytes(257 * CHUNK)
        sealed = self.output(ENCRYPT, plain)
        self.assertTrue(self.age("-d", "-i", "identity.key", feed=sealed) == plain)

    def test_each_of_several_recipients_decrypts_and_nobody_else(self):
        keys = {name: self.age_keygen(name, "-pq") for name in ["a", "b", "c", "stranger"]}
        self.write("team", f"# The team\n{keys['b']}\n\n{keys['c']}\n".encode())
        self.age_keygen("classical")
        self.write("ring.key", self.read("classical.key") + self.read("stranger.key")
                   + self.read("c.key"))
        flags = ["-r", keys["a"], "-R", "team", "-R", "identity.pub"]
        for sealed in [self.output(["encrypt", *flags], b"text"), self.age(*flags, feed=b"text")]:
            for name in ["a", "b", "c", "identity", "ring"]:
                self.assertEqual(self.age("-d", "-i", f"{name}.key", feed=sealed), b"text")
                self.check(["decrypt", "-k", f"{name}.key"], feed=sealed, stdout=b"text")
            self.fails(["decrypt", "-k", "stranger.key"], "unknown_key", feed=sealed, status=1)

    def test_classical_keys_and_files_are_refused(self):
        recipient = self.age_keygen("old")
        sealed = self.age("-r", recipient, feed=b"text")
        self.fails([*ENCRYPT, "-r", recipient], ["classical recipient (X25519)", "quantum"])
        self.fails(["decrypt", "-k", "old.key"], "only classical", feed=sealed)
        self.fails(DECRYPT, ["unknown_key", "X25519"], feed=sealed, status=1)


class Keys(RealAge):
    """keygen, pubkey and inspect."""

    def inspect(self, name):
        return json.loads(self.output(["inspect", "--json", name]))

    def make_key(self, name, *flags):
        self.check(["keygen", "--age", "-o", name, *flags], stdout="", stderr="age key sha256:",
                   creates=[f"{name}.key", f"{name}.pub"])
        self.assertEqual(self.mode(f"{name}.key"), 0o600)

    def test_both_programs_derive_the_same_recipients(self):
        self.make_key("ours")
        self.age_keygen("theirs", "-pq")
        self.write("both.key", self.read("ours.key") + self.read("theirs.key"))
        recipients = self.read("ours.pub") + self.read("theirs.pub")
        self.assertEqual(self.age("-y", "both.key", program="age-keygen"), recipients)
        self.check(["pubkey", "-k", "both.key"], stdout=recipients)

    def test_pubkey_takes_a_pipe_and_names_mistakes(self):
        recipient = self.read("identity.pub")
        self.check(["pubkey", "-k", "/dev/stdin"], feed=self.read("identity.key"), stdout=recipient)
        self.fails(["pubkey", "-k", "identity.pub"], ["identity.pub: ", "not a secret key"])
        self.fails(["pubkey", "-k", "identity.key", "--der"], "no DER")
        secret = self.read("identity.key").split()[-1]
        self.assertNotIn(secret[-20:], self.fails(["pubkey", "-k", secret.decode()], "secret key"))
        for flag in ["--der", "--classical"]:
            self.fails(["keygen", "--age", flag, "-o", "new"], [flag, "--age"])

    def test_age_reads_a_new_encrypted_identity(self):
        self.make_key("safe", "--passphrase-file", self.write("phrase", b"open sesame"))
        self.write("sealed", self.age("-R", "safe.pub", feed=b"text"))
        self.age_at_terminal(["-d", "-i", "safe.key", "-o", "plain", "sealed"],
                             [b"Enter passphrase"], b"open sesame")
        self.assertEqual(self.read("plain"), b"text")

    def test_an_identity_is_never_overwritten(self):
        self.fails(["keygen", "--age", "-o", "identity"], "never overwritten")
        for name in ["identity.key", "identity-encrypted.key", "identity.pub"]:
            self.fails(["pubkey", "-k", "alice.key", "-o", name], "never overwritten")
        for name, saved in as_people_save_it(self.read("identity.key")).items():
            with self.subTest(name):
                self.fails([*ENCRYPT, "-o", self.write("saved", saved)], "never overwritten")
        for flags in [[], ["--armor"], []]:
            self.check([*ENCRYPT, *flags, "-o", "sealed"], stdout="", creates=["sealed"])

    def test_inspect_names_each_file_and_shows_no_secret(self):
        public = self.inspect("identity.pub")
        self.assertEqual(public["type"], "age_recipients")
        self.assertEqual(self.inspect("identity.key"),
                         {"type": "age_identities", "fingerprints": public["fingerprints"]})
        self.assertTrue(self.inspect("identity-encrypted.key")["passphrase"])
        self.fails(["inspect", self.write("cut.pub", self.read("identity.pub")[:900])],
                   "cut.pub: line 1: ")
        self.write("sealed", self.output([*ENCRYPT, "-R", "identity.pub", "--armor"]))
        self.assertEqual(self.inspect("sealed"),
                         {"type": "age_file", "verified": False, "armored": True,
                          "passphrase": False, "recipients": 2,
                          "recipient_types": "2 mlkem768x25519"})


class LongPassphrases(RealAge):
    """Each use of a passphrase takes scrypt's time."""

    def test_encrypted_identities_go_both_ways(self):
        self.write("sealed", self.output(ENCRYPT, b"text"))
        self.age_at_terminal(["-d", "-i", "identity-encrypted.key", "-o", "plain", "sealed"],
                             [b"Enter passphrase"], b"sample")
        self.assertEqual(self.read("plain"), b"text")
        self.age_at_terminal(["-p", "-o", "safe.key", "identity.key"],
                             [b"Enter passphrase", b"Confirm passphrase"], b"open sesame")
        self.check(["decrypt", "-k", "safe.key", "--passphrase-file",
                    self.write("phrase", b"open sesame\n"), "sealed"], stdout=b"text")

    def test_pubkey_and_inspect_take_a_passphrase(self):
        locked = ["identity-encrypted.key", "--passphrase-file", self.write("phrase", b"sample")]
        self.check(["pubkey", "-k", *locked], stdout=self.read("identity.pub"))
        self.check(["inspect", *locked], stdout=self.output(["inspect", "identity.key"]))


class LongFaults(AgeTest, test_faults.FaultTest):
    def test_a_failed_read_is_never_taken_for_the_end(self):
        def whole_or_absent(_, outcome, __):
            if outcome.status == 0 or "out" in outcome.files:
                self.check([*DECRYPT, "out"], stdout=self.read("plain"))
        self.write("plain", noise(2 * CHUNK + 1))
        self.each_fault(" ".join([*ENCRYPT, "-o out plain"]), judge=whole_or_absent)

    def test_plaintext_is_written_whole_or_not_at_all(self):
        self.write("sealed", self.output(ENCRYPT, noise(2 * CHUNK + 1)))
        self.each_fault(" ".join([*DECRYPT, "-o out sealed"]))


class MemoryOfStreams(AgeTest):
    def check_stream(self, mebibytes, *flags):
        """Pipes encrypt into decrypt, and compares their peaks early on and at the end."""
        encrypt = self.start([*ENCRYPT, *flags])
        decrypt = self.start(DECRYPT, stdin=encrypt.stdout)
        encrypt.stdout.close()
        block = noise(MIB)

        def send():
            # The last block pushes the others through, and ends no process before it is measured.
            encrypt.stdin.writelines(block for _ in range(mebibytes + 1))

        sender = ThreadPoolExecutor(1)
        self.addCleanup(sender.shutdown, wait=False)
        sending = sender.submit(send)
        peaks = []
        for n in range(mebibytes):
            self.assertTrue(decrypt.stdout.read(MIB) == block)
            if n in (1, mebibytes - 1):
                peaks.append([peak_so_far(encrypt), peak_so_far(decrypt)])
        sending.add_done_callback(lambda _: encrypt.stdin.close())
        self.assertTrue(decrypt.stdout.read() == block)
        for process, first, last in zip([encrypt, decrypt], *peaks):
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))
            self.assertLess(last, 32 * MIB)
            self.assertLess(last - first, MIB)


class QuickMemory(MemoryOfStreams):
    def test_a_stream_larger_than_the_bound(self):
        self.check_stream(40)
        self.check_stream(40, "--armor")


class LongMemory(MemoryOfStreams):
    def test_more_than_four_gibibytes(self):
        self.check_stream(4200)

    def test_a_gibibyte_in_armor(self):
        self.check_stream(1024, "--armor")
