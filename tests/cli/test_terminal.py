"""What happens at a real terminal: prompts, escaping and progress."""

import fcntl
import json
import os
import select
import signal
import termios
import time

from harness import PATIENCE, CommandTest, read_until

# Clears the screen twice over, deletes, and reverses the text that follows.
HOSTILE = "a\x1b[2J\x9b2J\x7f\u202eb"
ESCAPED = rb"a\u001b[2J\u009b2J\u007f\u202eb"
RECORD = json.dumps({"note": HOSTILE}).encode()


class TerminalTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.user, self.terminal = os.openpty()
        self.addCleanup(os.close, self.user)
        self.addCleanup(os.close, self.terminal)

    def start_at_terminal(self, arguments, **streams):
        def take_terminal():
            fcntl.ioctl(self.terminal, termios.TIOCSCTTY, 0)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        return self.start(arguments, preexec_fn=take_terminal, **streams)

    def screen(self):
        """Everything that has been shown and not yet read."""
        os.write(self.terminal, b"<end>")
        return read_until(self.user, b"<end>").removesuffix(b"<end>").replace(b"\r\n", b"\n")

    def echoes(self):
        return bool(termios.tcgetattr(self.terminal)[3] & termios.ECHO)


class Prompts(TerminalTest):
    def answer(self, prompt, keys):
        shown = read_until(self.user, prompt)
        self.assertFalse(self.echoes())
        os.write(self.user, keys)
        return shown

    def test_keygen_asks_twice_and_sign_once_without_echo(self):
        process = self.start_at_terminal(["keygen", "--encrypt", "-o", "safe"])
        shown = self.answer(b"New passphrase for safe.key: ", b"open sesame\n")
        shown += self.answer(b"again: ", b"open sesame\n")
        self.assertEqual(process.communicate(timeout=PATIENCE)[0], b"")
        self.assertEqual(process.returncode, 0)
        self.assertIn(b"ENCRYPTED", self.read("safe.key"))
        self.assertTrue(self.echoes())

        # The records come from standard input all the while.
        process = self.start_at_terminal(["sign", "-k", "safe.key"])
        shown += self.answer(b"Passphrase for safe.key: ", b"open sesame\n")
        signed, stderr = process.communicate(RECORD, timeout=PATIENCE)
        self.assertEqual((process.returncode, stderr), (0, b""))
        self.check(["verify", "-p", "safe.pub"], feed=signed, stdout="1 accepted")
        self.assertNotIn(b"sesame", shown + self.screen())
        self.check(["pubkey", "-k", "safe.key", "--passphrase-file",
                    self.write("phrase", b"open sesame")], stdout=self.read("safe.pub"))

    def test_a_prompt_that_ends_badly_leaves_the_echo_on_and_no_file(self):
        before = self.snapshot()
        for keys, status, message in [(b"one\ntwo\n", 2, b"differ"), (b"\n", 2, b"empty"),
                                      (b"\x04", 2, b"empty"), (b"half\x03", -signal.SIGINT, b"")]:
            with self.subTest(keys):
                process = self.start_at_terminal(["keygen", "--encrypt", "-o", "safe"])
                self.answer(b"safe.key: ", keys)
                stdout, stderr = process.communicate(timeout=PATIENCE)
                self.assertEqual((process.returncode, stdout), (status, b""))
                self.assertIn(message, stderr)
                self.assertTrue(self.echoes())
                self.assertEqual(self.snapshot(), before)


class Display(TerminalTest):
    def shown_by(self, arguments, status=0):
        process = self.start_at_terminal(arguments, stdout=self.terminal, stderr=self.terminal)
        process.stdin.close()
        shown = b""
        while process.poll() is None:
            if select.select([self.user], [], [], 0.01)[0]:
                shown += os.read(self.user, 65536)
        shown += self.screen()
        self.assertEqual(process.returncode, status, shown)
        # The command's own way to erase its progress line.
        return shown.replace(b"\r\x1b[K", b"")

    def test_other_peoples_text_is_escaped(self):
        self.write("plain", RECORD)
        self.write("signed", self.signed(RECORD))
        self.write("twice", b"{%s:1,%s:2}" % ((json.dumps(HOSTILE).encode(),) * 2))
        self.write("msg", self.output(["prepare", "-p", "alice.pub", "plain"]))
        self.write(HOSTILE, b"oops")
        self.write("sig", self.output(["sign-file", "-k", "alice.key", "--comment", HOSTILE, "-o-",
                                       HOSTILE]))
        self.write("copy", b"oops")
        for line, status in {
            "canon plain": 0, "canon -o /dev/tty plain": 0, "canon twice": 1,
            "sign -k alice.key plain": 0, "verify -p alice.pub --extract signed": 0,
            "verify -p alice.pub --json twice": 1, "inspect signed": 0, "inspect --json sig": 0,
            "inspect msg": 0, "sign-prepared -k alice.key -o msg.sig msg": 0,
            "attach --sig msg.sig msg": 0, "verify-file -p alice.pub --sig sig copy": 0,
            "verify -p alice.pub @": 1, "verify -p @": 2, "sign-file -k alice.key @": 0,
            "canon @absent": 2, "canon --@": 2, "keygen -o @": 0, "sign -k alice.key --domain @": 2,
        }.items():
            with self.subTest(line):
                shown = self.shown_by(line.replace("@", HOSTILE).split(" "), status)
                self.assertIn(b"u202eb", shown)
                self.assertTrue(shown.decode().replace("\r\n", "").replace("\n", "").isprintable())

    def test_escaping_keeps_the_value_and_spares_pipes(self):
        # Standard error stays a pipe, since a slow run would show its progress on a terminal.
        self.check(["canon", self.write("plain", RECORD)], options={"stdout": self.terminal})
        self.assertEqual(self.screen().rstrip(), b'{"note":"%s"}' % ESCAPED)
        self.assertIn("\x9b2J\x7f\u202e".encode(), self.output(["canon", "plain"]))

    def test_binary_is_not_sent_to_a_terminal(self):
        self.write("plain", RECORD)
        for line in ["pubkey -k alice.key --der", "sign-file -k alice.key --raw -o - plain",
                     "prepare -p alice.pub plain", "sign-prepared -k alice.key plain"]:
            self.assertIn(b"is not text", self.shown_by(line.split(), 2))

    def test_long_work_shows_progress_and_then_erases_it(self):
        for arguments, expected in [(["canon", "--lines"], rb"reading: \d+ records?, "),
                                    (["sign-file", "-k", "alice.key", "-"], rb"signing: .* MiB")]:
            process = self.start_at_terminal([*arguments, "-o", "out"], stderr=self.terminal,
                                             bufsize=0)
            deadline = time.monotonic() + PATIENCE
            while not select.select([self.user], [], [], 0.05)[0] and time.monotonic() < deadline:
                process.stdin.write(b"{}\n")
            self.assertEqual(process.communicate(timeout=PATIENCE)[0], b"")
            self.assertEqual(process.returncode, 0)
            shown = self.screen()
            self.assertRegex(shown, expected)
            self.assertTrue(shown.endswith(b"\r\x1b[K"), shown)
