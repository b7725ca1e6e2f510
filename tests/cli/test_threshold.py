"""The `threshold` commands, for a committee of 2 of ann, bo and cy."""

import atexit
import base64
import fcntl
import hashlib
import json
import os
import re
import shutil
import struct
import subprocess
import tempfile
import termios
import unittest
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import test_terminal
from faults import WRITE_CALLS, Subject
from harness import PATIENCE, TWINSEAL, CommandTest, as_people_save_it, objects, read_until

REDUCED = b"needs a build with OpenSSL 3.5" in subprocess.check_output([TWINSEAL, "--version"])
LEDGER = Path(__file__).parents[1] / "samples/ledger"
MEMBERS = ("ann", "bo", "cy")
CARDS = " ".join(f"{name}/member.card" for name in MEMBERS)
SLOTS = 34
VENUE = "--network net --deployment venue"
SCOPE = f"{VENUE} --contract dvp"
SINCE = "--not-before 2020-01-01"
# One attempt in a hundred gives no signature, so no run of the tests will need more.
TRIES = 8
# Where a message has its fields, up to its payload's size, and a proposal its slots.
ID_AT, ROUND_AT, SEAT_AT, SIZE_AT, SLOTS_AT = 21, 69, 70, 119, 102
SIGNATURE_SIZE, PIECE_SIZE = 3373, 4416


def hashed(tag, *fields):
    """H, as docs/threshold-format.md gives it."""
    return hashlib.shake_256(b"".join(struct.pack("<I", len(each)) + each for each in [
        b"twinseal/tmldsa65/v1/" + tag, *fields])).digest(48)


def sized(data):
    return struct.pack(">I", len(data)) + data


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


def payload_of(message):
    return message[SIZE_AT + 4:-SIGNATURE_SIZE]


def parts_of(proposal):
    parts, rest = {}, proposal[SLOTS_AT + 4:]
    for name in ("context", "message", "annex"):
        end = 4 + struct.unpack(">I", rest[:4])[0]
        parts[name], rest = rest[4:end], rest[end:]
    return parts


@unittest.skipIf(REDUCED, "needs OpenSSL 3.5")
class ThresholdTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.said = b""

    def run_line(self, line, status=0, feed=b""):
        """Returns both streams as text. With a status of None, any will do."""
        process = self.start(line.split())
        stdout, stderr = process.communicate(feed, timeout=PATIENCE)
        self.assertIn(process.returncode, (0, 1) if status is None else (status,), (line, stderr))
        self.said += stdout + stderr
        return stdout.decode(), stderr.decode()

    def threshold(self, line, status=0):
        return self.run_line(f"threshold {line}", status)

    def refused(self, line, *parts, status=1):
        """The command gives an error that has each part, and no result."""
        stdout, stderr = self.threshold(line, status)
        self.assertEqual(stdout, "")
        for part in ["twinseal: error: ", *parts]:
            self.assertIn(part, stderr)
        return stderr

    def facts(self, line, status=0):
        return json.loads(self.threshold(f"{line} --json", status)[0])

    def inspected(self, path):
        return json.loads(self.run_line(f"inspect --json {path}")[0])

    def one(self, pattern):
        [path] = self.folder.glob(pattern)
        return str(path.relative_to(self.folder))

    def names_in(self, folder):
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def plan(self, flags=""):
        for name in MEMBERS:
            self.threshold(f"init --party {name} --name {name} {flags if name == 'ann' else ''}")
        return self.threshold(f"plan -t 2 -o making {CARDS}")[0].strip()

    def turns(self, command, exchange, approved, parties):
        """Each party takes one turn. Returns what the last one says."""
        return [self.facts(f"{command} --party {name} --approve {approved} {exchange}")
                for name in parties][-1]

    def finish_ceremony(self, approved):
        for _ in range(5):
            if all([self.turns("ceremony", "making", approved, [name])["done"]
                    for name in MEMBERS]):
                return
        self.fail("the ceremony does not end")

    def propose(self, message="msg", exchange="x", signers="ann,bo"):
        return self.threshold(f"propose --group board.group --signers {signers} -o {exchange} "
                              f"{message}")[0].strip()

    def answered(self, message="msg", exchange="x", signers="ann,bo"):
        """Returns the id of an attempt that has all its messages."""
        shutil.rmtree(self.folder / exchange, ignore_errors=True)
        approved = self.propose(message, exchange, signers)
        self.turns("sign", exchange, approved, signers.split(",") * 2)
        return approved

    def lucky(self, message="msg", signers="ann,bo"):
        """Leaves in x an attempt that gives a signature."""
        for _ in range(TRIES):
            approved = self.answered(message, "x", signers)
            outcome = self.facts("status x", None)["outcome"]
            if outcome != "no_signature":
                self.assertEqual(outcome, "complete")
                return approved
        self.fail("no attempt gives a signature")

    def sign(self, message, output, flags=""):
        self.lucky(message)
        self.assertEqual(self.threshold(f"combine {flags} -o {output} x"), ("", ""))

    def resigned(self, path, party, payload):
        """That message with another payload, as its sender would sign it."""
        front = self.read(path)[:SIZE_AT]
        pieces = b"".join(hashed(b"piece", payload[at:at + PIECE_SIZE])
                          for at in range(0, len(payload), PIECE_SIZE))
        body = front + hashed(b"commit", front[ID_AT:ROUND_AT], struct.pack("<I", front[SEAT_AT]),
                              pieces)
        self.run_line(f"sign-file -k {party}/identity.key --raw -o body.sig "
                      f"--context twinseal/tmldsa65/v1/message {self.write('body', body)}")
        return front + sized(payload) + self.read("body.sig")

    def messages_of(self, party, *exchanges):
        """The different messages that the party has let out, by round."""
        found = defaultdict(set)
        for exchange in exchanges:
            for path in (self.folder / exchange).glob(f"*-r?-{party}*.msg"):
                found[path.read_bytes()[ROUND_AT]].add(path.read_bytes())
        return found

    @contextmanager
    def away(self, *names):
        with tempfile.TemporaryDirectory(dir=self.folder.parent) as elsewhere:
            for name in names:
                (self.folder / name).rename(Path(elsewhere, name))
            yield
            for name in names:
                Path(elsewhere, name).rename(self.folder / name)


class WithGroup(ThresholdTest):
    """Starts after a ceremony, which is held once, with a prepared record in msg."""

    made = None

    def setUp(self):
        super().setUp()
        if WithGroup.made:
            shutil.copytree(WithGroup.made.name, self.folder, dirs_exist_ok=True)
            return
        self.finish_ceremony(self.plan())
        self.threshold("export -o board making")
        self.run_line("prepare -p board.pub -o msg", feed=b'{"pay":15722}')
        made = tempfile.TemporaryDirectory()
        atexit.register(made.cleanup)
        shutil.copytree(self.folder, made.name, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("alice.*"))
        WithGroup.made = made


class Ceremonies(ThresholdTest):
    def test_parties_that_share_only_the_files_they_are_told_to_send(self):
        def exchange_by_mail(command, folder, approved, parties):
            for name in parties:
                shutil.copytree(self.folder / folder, self.folder / f"{name}-{folder}")
            waiting, last = list(parties), {}
            for _ in range(20):
                name = waiting.pop(0)
                with self.away(*set(MEMBERS) - {name}):
                    last[name] = self.turns(command, f"{name}-{folder}", approved, [name])
                for path in last[name]["send"]:
                    for box in [folder, *(f"{other}-{folder}" for other in set(parties) - {name})]:
                        self.write(f"{box}/attachment-{name}-{self.read(path)[ROUND_AT]}",
                                   self.read(path))
                waiting += [] if last[name]["done"] else [name]
                if not waiting:
                    return last
            self.fail("it does not end")

        last = exchange_by_mail("ceremony", "making", self.plan(), MEMBERS)
        with self.away(*MEMBERS):
            self.threshold("export -o board making")
        group = self.inspected("board.group")
        self.assertEqual({(each["group"], each["key"], each["dealt"]) for each in last.values()},
                         {(group["group"], self.inspected("board.pub")["fingerprint"], False)})

        self.run_line("prepare -p board.pub -o msg", feed=b'{"pay":15722}')
        for attempt in (f"x{n}" for n in range(TRIES)):
            exchange_by_mail("sign", attempt, self.propose("msg", attempt, "cy,bo"), ["bo", "cy"])
            with self.away(*MEMBERS):
                if "no_signature" not in self.threshold(f"combine -o signed {attempt}", None)[1]:
                    break
        self.assertEqual(self.run_line("verify -p board.pub --require-hybrid --extract signed")[0],
                         '{"pay":15722}\n')

    def test_a_member_approves_the_fingerprints_and_nothing_else(self):
        approved = self.plan()
        fingerprints = [self.inspected(card)["fingerprint"] for card in CARDS.split()]
        self.assertTrue(all(each.encode() in self.said for each in fingerprints))
        self.refused("ceremony --party ann making", *fingerprints, "threshold:   2",
                     f"--approve {approved}", status=2)
        other = self.threshold(f"plan -t 3 -o other {CARDS}")[0].strip()
        self.refused(f"ceremony --party ann --approve {other} making", "consent_required")
        for typed in [approved[:63], approved + "0", "yes" * 22]:
            self.refused(f"ceremony --party ann --approve {typed} making", "64 to 96", status=2)
        self.threshold("init --party di --name di")
        self.refused(f"ceremony --party di --approve {approved} making", "not_authorised")
        self.assertEqual(len(self.names_in("making")), 1)
        self.assertEqual(self.facts("status --party ann")["open"], [])

        said = self.threshold(f"ceremony --party ann --approve {approved[:64].upper()} making")[1]
        self.assertIn(f"send making/ceremony-{approved[:8]}-r1-ann.msg", said)
        self.assertIn("round 1 awaits bo, cy", said)
        self.assertEqual(self.facts("ceremony --party ann making")["awaited"], ["bo", "cy"])
        self.refused("export -o board making", "round 1 still awaits", status=3)

    def test_plans_that_cannot_be(self):
        self.plan()
        self.refused(f"plan -t 1 -o new {CARDS}", "1-of-3", "twinseal quorum", status=2)
        self.refused("plan -t 7 -o new" + " ann/member.card" * 8, "twinseal quorum", status=2)
        self.refused(f"plan -t 2 -o new {CARDS} ann/member.card", "called ann", status=2)
        self.refused("plan -t 2 -o new ann/member.card alice.pub", "alice.pub", status=2)
        self.refused("init --party ann --name ann", "never overwritten", status=2)
        self.refused("init --party new --name ../Ann", "no member's name", status=2)
        self.refused("ceremony --party new making", "threshold init", status=2)
        shutil.copy(self.folder / self.one("making/*.plan"), self.folder / "ann")
        self.refused("ceremony --party ann ann", "must stay private", status=2)
        self.assertFalse((self.folder / "new").exists())

    def test_the_manual_lists_every_size_and_all_help_says_experimental(self):
        manual = "".join((Path(__file__).parents[2] / f"docs/{page}.md").read_text()
                         for page in ("threshold", "command"))
        sizes = objects(self.threshold("sizes --json")[0])
        self.assertEqual(len(sizes), 19)
        for size in sizes:
            self.assertIn("| {threshold}-of-{parties} | {even_slots:,} | {most_slots:,} | {:.2f} |"
                          .format(size["most_bytes"] / 1e6, **size), manual)
        listed = self.threshold("--help")[0].split("Commands:\n")[1].split("\n\n")[0].splitlines()
        self.assertEqual(len(listed), 12)
        for line in listed:
            text = self.threshold(f"{line.split()[0]} --help")[0]
            self.assertIn("experimental", text)
            for flag in (word for word in text.split() if word.startswith("--")):
                self.assertTrue(flag in manual, flag)

    def test_a_confirmed_share_cannot_be_forfeited(self):
        approved = self.plan()
        self.turns("ceremony", "making", approved, [*MEMBERS * 3, "ann"])
        self.assertEqual(self.facts("status --party ann")["open"],
                         [{"ceremony": approved, "rounds_sent": 5}])
        self.refused(f"abandon --party ann {approved}", "will hold no share")
        self.finish_ceremony(approved)
        self.assertEqual(len(self.facts("status --party ann")["shares"]), 1)

    def test_a_passphrase_guards_the_party(self):
        self.write("phrase", b"open sesame\n")
        approved = self.plan("--passphrase-file phrase")
        self.assertIn(b"ENCRYPTED", self.read("ann/identity.key"))
        turn = f"ceremony --party ann --approve {approved} making"
        self.refused(turn, "needs a passphrase", status=2)
        self.refused(f"{turn} --passphrase-file {self.write('wrong', b'shut')}", "passphrase",
                     status=2)
        self.assertEqual(len(self.facts(f"{turn} --passphrase-file phrase")["send"]), 1)
        self.assertNotIn(b"sesame", self.said)

    def test_a_dealer_needs_a_flag_on_both_sides(self):
        self.plan()
        self.refused("deal -o dealing making", "--dealer-knows-the-key", status=2)
        self.assertIn("can sign alone",
                      self.threshold("deal --dealer-knows-the-key -o dealing making")[1])
        self.refused("deal --dealer-knows-the-key -o dealing making", "never overwritten", status=2)
        self.refused("accept --party ann dealing", "--trust-dealer", status=2)
        self.assertEqual(self.facts("status --party ann")["shares"], [])
        for name in MEMBERS:
            self.threshold(f"accept --party {name} --trust-dealer dealing")
        self.assertEqual(self.inspected("dealing")["type"], "threshold_dealing")
        self.threshold("export -o board dealing")
        self.run_line("prepare -p board.pub -o msg", feed=b"{}")
        self.sign("msg", "signed")
        self.assertIn(b"would help to sign this", self.said)
        self.assertIn(b"dealt:       yes", self.said.split(b"would help to sign this")[1][:400])
        self.run_line("verify -p board.pub signed")


class Families(WithGroup):
    def test_a_file(self):
        self.write("data", b"contents")
        self.run_line("prepare -p board.pub --file -o msg data")
        self.sign("msg", "data.sig")
        self.run_line("verify-file -p board.pub data")

    def test_a_claim(self):
        self.run_line("claim prepare -p board.pub --object alice.pub -o msg", feed=b'{"a":1}')
        self.sign("msg", "claim")
        self.run_line("verify --type claim -p board.pub claim")

    def test_a_group_of_receipts(self):
        self.write("log", b"one\ntwo\n")
        self.run_line("receipt prepare -p board.pub --lines -o msg log")
        self.sign("msg", "sig", "--signature")
        self.refused("combine x", "receipt attach", "--signature", status=2)
        self.run_line("receipt attach --prepared msg --sig sig --lines -o receipts log")
        self.run_line("verify --type receipt -p board.pub --content-lines log receipts")

    def test_an_instruction(self):
        self.write("trade", b"7 BOND for 15722")
        self.run_line(f"instruction create {SCOPE} --sequence 1 --expires +1h --body trade -o msg")
        self.sign("--body trade msg", "signed")
        self.assertIn(b"body:        7 BOND for 15722", self.said)
        self.run_line(f"instruction verify -p board.pub {SCOPE} signed")
        self.propose("--key-id desk --key-version 7 msg", "unseen")
        self.refused("sign --party ann unseen", "NOT SEEN", "contract:    dvp",
                     "key_id:      desk\nkey_version: 7\n", status=2)
        propose = "propose --group board.group --signers ann,bo -o new"
        self.refused(f"{propose} --body alice.pub msg", "content_mismatch")
        self.run_line(f"instruction create {SCOPE} --sequence 1 --expires @9 --body trade -o old")
        self.refused(f"{propose} old", "expired")

    def test_the_root_of_a_key_log(self):
        self.keygen("next")
        for line in ["init log --origin example.org --root board.pub --next-root next.pub",
                     "add log alice.pub"]:
            self.run_line(f"keylog {line} --prepare msg")
            self.sign("msg", "revision")
            self.run_line("keylog append log revision")
        verdicts = objects(self.run_line("keylog verify --json log")[0])
        self.assertEqual([each["verdict"] for each in verdicts], ["accepted"] * 2)
        self.run_line(f"verify --key-log log --pin {self.inspected('log')['hash']}",
                      feed=self.signed(b"{}"))

    def sign_checkpoint(self, checkpoint):
        """Returns it as a verifier gets it back."""
        domain = "-p board.pub --domain ledger-checkpoint"
        self.run_line(f"prepare {domain} -o msg", feed=checkpoint)
        self.said = b""
        self.sign("msg", "signed")
        self.assertIn(json.loads(checkpoint)["state_root"].encode(), self.said)
        content = self.run_line(f"verify {domain} --extract signed")[0].encode()
        self.assertEqual(json.loads(content), json.loads(checkpoint))
        return content

    def test_a_ledger_checkpoint(self):
        checkpoint = (LEDGER / "checkpoint.json").read_bytes()
        facts = self.inspected(self.write("checkpoint", checkpoint))
        self.assertEqual((facts["type"], facts["height"], facts["state_root"]),
                         ("ledger_checkpoint", 6, json.loads(checkpoint)["state_root"]))
        self.sign_checkpoint(checkpoint)

    def test_the_checkpoint_of_a_running_ledger(self):
        (self.folder / "node").mkdir()
        self.keygen("validator")
        self.run_line(f"ledger genesis {VENUE} --mode on --validator validator.pub "
                      "--governor alice.pub -o genesis.json")
        for name in ("genesis.json", "validator.key"):
            shutil.copy(self.folder / name, self.folder / "node")
        node = self.start(["node", "node", "--listen", "127.0.0.1:0"])
        said = b""
        while not (listening := re.search(rb"listening at (127\.0\.0\.1:\d+)\n", said)):
            said += read_until(node.stderr.fileno(), b"\n")
        ledger = f"--genesis genesis.json --node {listening[1].decode()}"
        self.run_line(f"ledger register-asset {ledger} --asset BOND --decimals 0 -k alice.key "
                      "--as @governance/alice --submit")
        content = self.sign_checkpoint(self.run_line(f"ledger checkpoint {ledger}")[0].encode())
        verdict = json.loads(self.run_line(f"ledger checkpoint {ledger} --json --compare -",
                                           feed=content)[0])
        self.assertEqual((verdict["verdict"], verdict["height"]), ("accepted", 1))

    def test_a_ledger_request(self):
        self.run_line("ledger genesis --network net --deployment venue --mode on "
                      "--validator alice.pub --governor board.pub -o genesis.json")
        self.run_line("ledger register-asset --genesis genesis.json --asset BOND --decimals 0 "
                      "--sequence 1 -o request")
        seat = "--genesis genesis.json -p board.pub --as @governance/board"
        self.run_line(f"ledger prepare {seat} -o msg request")
        self.sign("--body request msg", "sig", "--signature")
        self.assertEqual(self.facts("status x")["transactions"][0]["asset"], "BOND")
        self.run_line(f"ledger attach {seat} --sig sig request")
        self.assertEqual(self.inspected("request")["signatures"], ["@governance/board"])


class Authority(WithGroup):
    PROPOSE = "propose --group board.group --signers ann,bo -o new"
    REQUEST = f"registry request {VENUE} {SINCE} --participant firm"
    BALLOT = "--policy policy --message order"

    def setUp(self):
        super().setUp()
        self.board = self.inspected("board.pub")["fingerprint"]
        self.write("trade", b"7 BOND\nfor 15722")
        self.run_line(f"instruction create {SCOPE} --sequence 1 --expires +1h --body trade "
                      "-o order")

    def start_registry(self, administrator="alice"):
        self.run_line(f"registry init keys.db {VENUE} --mode on --admin {administrator}.pub")

    def policy(self, name, members, flags=""):
        self.run_line(f"quorum policy --threshold 2 --context venue {flags} -o {name} {members}")

    def sign_seeing(self, message, output, flags, *parts):
        """Signs it, and checks that the first signer was shown each part when it approved."""
        self.said = b""
        self.sign(message, output, flags)
        shown = self.said.decode().split("would help to sign this")[1].split("twinseal: ")[0]
        for part in parts:
            self.assertIn(part, shown)

    def test_a_group_is_enrolled_and_signs_alone_and_in_a_quorum(self):
        self.start_registry()
        request = f"{self.REQUEST} -p board.pub --name board"
        self.run_line(f"{request} --prepare msg")
        self.sign_seeing("msg", "board.json", "", "enrolment", "network:     net\n",
                         "key_id:      venue/board\n", "participant: firm\n",
                         "purpose:     SettlementInstruction\n", f"fingerprint: {self.board}\n",
                         "not_before:  2020-01-01T00:00:00Z\n")
        self.threshold("combine --signature -o sig x")
        self.assertEqual(self.run_line(f"{request} --sig sig")[0].encode(), self.read("board.json"))
        self.run_line("registry enrol keys.db board.json -k alice.key")

        self.sign("--body trade --key-id venue/board order", "signed")
        verdict = json.loads(self.run_line(
            "instruction verify --registry keys.db --contract dvp --once --json signed")[0])
        self.assertEqual((verdict["verdict"], verdict["participant"]), ("accepted", "firm"))

        self.run_line(f"registry request {VENUE} {SINCE} --participant alice --name alice "
                      "-k alice.key -o alice.json")
        self.run_line("registry enrol keys.db alice.json -k alice.key")
        self.policy("policy", "alice board", "--registry keys.db")
        self.run_line(f"quorum prepare {self.BALLOT} --node 2 --body trade -o share.msg")
        self.sign_seeing("--policy policy --body trade share.msg", "board.share", "",
                         "quorum_share", self.inspected("policy")["committee"],
                         "2 firm (venue/board)", "contract:    dvp\n", "7 BOND", "for 15722")
        self.assertEqual([member["fingerprint"] for member in self.inspected("policy")["members"]],
                         [self.alice, self.board])
        self.threshold("combine --signature -o share.sig x")
        attached = self.run_line(f"quorum attach {self.BALLOT} --node 2 --sig share.sig "
                                 "--format json")[0]
        self.assertEqual(attached.encode(), self.read("board.share"))
        self.run_line(f"quorum sign {self.BALLOT} --body trade --yes -k alice.key -o alice.share")
        self.run_line(f"quorum assemble {self.BALLOT} -o approval board.share alice.share")
        self.run_line(f"quorum verify {self.BALLOT} --registry keys.db --contract dvp approval")

    def test_a_group_succeeds_a_key_and_is_succeeded(self):
        self.start_registry()
        self.run_line(f"{self.REQUEST} -k alice.key --name one -o one.json")
        self.run_line("registry enrol keys.db one.json -k alice.key")
        successor = f"registry successor --deployment venue {SINCE} --old-record"
        take = f"{successor} one.json --old-key alice.key -p board.pub --name two"
        self.run_line(f"{take} --prepare take.msg")
        self.sign_seeing("take.msg", "take.sig", "--signature", "the new one, takes", self.alice,
                         "role:        new\n  key_id:      venue/two\n  key_version: 2\n")
        self.refused("combine x", "registry successor --sig", "--signature", status=2)
        self.run_line(f"{take} --sig take.sig -o two.json")
        self.run_line("registry rotate keys.db two.json -k alice.key")

        heir = self.keygen("heir")
        leave = f"{successor} two.json -k heir.key --name three"
        self.run_line(f"{leave} --old-prepare leave.msg")
        self.sign_seeing("leave.msg", "leave.sig", "--signature", "the old one, ENDS", heir,
                         "role:        old\n  key_id:      venue/two\n")
        self.run_line(f"{leave} --old-sig leave.sig -o three.json")
        self.run_line("registry rotate keys.db three.json -k alice.key")
        self.assertIn(heir, self.run_line("registry lookup keys.db three")[0])

    def test_a_group_administers_a_registry(self):
        self.start_registry("board")
        self.run_line(f"{self.REQUEST} -k alice.key --name one --purpose governance -o one.json")
        self.run_line("registry enrol keys.db one.json --prepare enrol.msg")
        self.sign_seeing("enrol.msg", "sig", "--signature", "registry_change", "mode:        on\n",
                         "earlier_changes: 0\noperation:   enrol\n", self.alice)
        self.run_line("registry enrol keys.db one.json --sig sig")
        self.assertIn(self.alice, self.run_line("registry lookup keys.db one")[0])

        heir = self.keygen("heir")
        self.run_line("registry successor --deployment venue --old-record one.json "
                      "--old-key alice.key -k heir.key --name two -o two.json")
        self.policy("policy", "alice.pub heir.pub")
        self.policy("other", "heir.pub alice.pub")
        # Whoever writes a policy chooses its names, so they say nothing of its keys.
        self.write("policy", self.read("policy").replace(heir.encode(), b"venue/one"))
        for verb, operands, flags, parts in [
                ("rotate", "two.json", "", [self.alice, heir]),
                ("revoke", "one --at 2021-02-03", "", ["venue/one", "2021-02-03T00:00:00Z"]),
                ("hand-over", "one.json", "", [f"admin:       {self.alice}", "REPLACES"]),
                ("archive", "policy", "--policy policy",
                 [f"1 alice ({self.alice})\n", f"2 heir (venue/one) {heir}\n"])]:
            self.run_line(f"registry {verb} keys.db {operands} --prepare {verb}.msg")
            self.propose(f"{flags} {verb}.msg", verb)
            self.refused(f"sign --party ann {verb}", f"earlier_changes: 1\noperation:   {verb}\n",
                         *parts, status=2)
        self.refused(f"{self.PROPOSE} archive.msg", "content_mismatch", "--policy")
        self.refused(f"{self.PROPOSE} --policy other archive.msg", "content_mismatch")
        self.refused(f"{self.PROPOSE} --policy policy revoke.msg", "takes no policy")
        self.run_line("registry export keys.db -o snapshot")
        self.run_line("registry import keys.db snapshot --prepare import.msg")
        self.refused(f"{self.PROPOSE} import.msg", "signs no import")

    def test_what_is_not_the_groups_to_sign_is_not_proposed(self):
        self.keygen("bob")
        self.run_line(f"{self.REQUEST} -p alice.pub --name one --prepare foreign.msg")
        self.run_line(f"{self.REQUEST} -p board.pub --name one --prepare own.msg")
        vouch = f"{self.REQUEST} -p board.pub --name seal --key-id venue/board --sealing-key"
        self.run_line(f"{vouch} alice.pub --prepare signing.msg")
        self.run_line(f"{self.REQUEST} -k alice.key --name one -o one.json")
        self.run_line(f"registry successor --deployment venue {SINCE} --old-record one.json "
                      "-p board.pub --name two --old-prepare old.msg --prepare new.msg")
        self.policy("policy", "alice.pub board.pub")
        self.policy("later", "alice.pub board.pub", "--epoch 2")
        self.policy("others", "alice.pub bob.pub")
        self.run_line(f"instruction create {SCOPE} --sequence 1 --expires @9 --body trade -o old")
        for name, flags in [("share", "policy --message order --unseen-body"),
                            ("theirs", "others --message order --unseen-body"),
                            ("bytes", "policy --message trade --any-message")]:
            self.run_line(f"quorum prepare --node 2 -o {name}.msg --policy {flags}")
        front = self.read("share.msg")[:-len(sized(self.read("order")))]
        self.write("expired.msg", front + sized(self.read("old")))
        for flags, message, status in [
                ("foreign.msg", f"prepared for the key {self.alice}", 1),
                ("old.msg", "unknown_key", 1), ("signing.msg", "invalid_proof", 1),
                ("--body trade own.msg", "--body applies", 2),
                ("--key-id venue/one own.msg", "--key-id", 2),
                ("--policy policy order", "--policy applies", 2), ("share.msg", "--policy", 2),
                ("--policy later share.msg", "content_mismatch", 1),
                ("--policy policy --body order share.msg", "content_mismatch", 1),
                ("--policy others theirs.msg", "not_found", 1),
                ("--policy policy bytes.msg", "only an instruction", 1),
                ("--policy policy expired.msg", "expired at", 1)]:
            with self.subTest(flags):
                self.refused(f"{self.PROPOSE} {flags}", message, status=status)
        self.assertFalse((self.folder / "new").exists())

        sealing = self.keygen("seal", "--suite", "X25519MlKem768")
        self.run_line(f"{vouch} seal.pub --prepare vouch.msg")
        self.run_line(f"{self.REQUEST} -p board.pub --name one --purpose governance "
                      "--prepare admin")
        for flags, parts in [("vouch.msg", ["ANOTHER key", sealing]), ("admin", ["administrator"]),
                             ("--policy policy share.msg", ["NOT SEEN"])]:
            shutil.rmtree(self.folder / "x", ignore_errors=True)
            self.propose(flags)
            self.refused("sign --party ann x", *parts, status=2)

    def test_a_signer_takes_each_message_only_whole_and_under_its_own_context(self):
        self.start_registry("board")
        self.run_line(f"{self.REQUEST} -p board.pub --name one --prepare request")
        self.run_line(f"{self.REQUEST} -k alice.key --name one -o one.json")
        self.run_line("registry enrol keys.db one.json --prepare change")
        self.run_line(f"registry successor --deployment venue {SINCE} --old-record one.json "
                      "--old-key alice.key -p board.pub --name two --prepare rotation")
        self.policy("policy", "alice.pub board.pub")
        self.policy("later", "alice.pub board.pub", "--epoch 2")
        self.run_line(f"quorum prepare {self.BALLOT} --node 2 --body trade -o share")
        genuine = {}
        for name in ("request", "rotation", "change", "share"):
            self.propose(f"--policy policy --body trade {name}" if name == "share" else name,
                         f"x-{name}")
            proposal = self.read(self.one(f"x-{name}/*.proposal"))
            genuine[name] = parts_of(proposal)
        contexts = {b"", *(parts["context"] for parts in genuine.values())}
        self.assertEqual(len(contexts), 4)

        share = genuine["share"]
        forged = [({**share, "annex": annex}, "content_mismatch") for annex in [
            b"", self.read("later").strip(), share["annex"] + b"0", self.read("policy")]]
        for parts in genuine.values():
            forged += [({**parts, "context": context}, "invalid_purpose")
                       for context in contexts - {parts["context"]}]
            forged += [({**parts, "message": message}, "invalid_encoding")
                       for message in (parts["message"][:-1], parts["message"] + b"\n")]
            if parts is not share:
                forged.append(({**parts, "annex": share["annex"]}, "malformed"))
        for parts, reason in forged:
            with self.subTest(reason, message=parts["message"][:24]):
                self.write("x-share/forged", proposal[:SLOTS_AT + 4] + b"".join(
                    map(sized, parts.values())))
                self.refused("sign --party ann x-share/forged", f"refused: {reason}")
        self.assertEqual(self.facts("status --party ann")["open"], [])


class Attempts(WithGroup):
    def test_one_party_cannot_finish(self):
        self.refused("propose --group board.group --signers ann -o x msg", "exactly 2", status=2)
        approved = self.propose()
        last = self.turns("sign", "x", approved, ["ann"] * 3)
        self.assertEqual((last["done"], last["round"], last["awaited"]), (False, 1, ["bo"]))
        self.refused(f"sign --party cy --approve {approved} x", "not_authorised")
        self.refused("combine -o signed x", "incomplete", "bo", status=3)
        self.assertFalse((self.folder / "signed").exists())
        status = self.facts("status x")
        self.assertEqual([status[name] for name in ("attempt", "outcome", "awaited", "content")],
                         [approved, "incomplete", ["bo"], {"pay": 15722}])

    def test_mistakes_in_proposing(self):
        propose = "propose --group board.group -o x --signers"
        self.refused(f"{propose} ann,di msg", '"di"', "ann, bo, cy", status=2)
        self.refused(f"{propose} ann,ann msg", "twice", status=2)
        self.refused(f"{propose} ann,bo --slots {SLOTS + 1} msg", f"1 to {SLOTS}", status=2)
        self.refused(f"{propose} ann,bo {self.write('bare', b'{}')}", "twinseal prepare")
        self.run_line("prepare -p alice.pub -o other bare")
        self.refused(f"{propose} ann,bo other", self.alice)
        self.assertFalse((self.folder / "x").exists())
        for name, contents in as_people_save_it(self.read("msg") + b"\n").items():
            with self.subTest(name):
                shutil.rmtree(self.folder / "x", ignore_errors=True)
                self.propose(self.write("saved", contents))
                self.assertEqual(parts_of(self.read(self.one("x/*.proposal")))["message"],
                                 self.read("msg"))

    def test_a_signer_refuses_what_it_cannot_be_shown(self):
        self.write("trade", b"for 15722")
        for name, flags in [("one", "1 --expires +1h"), ("two", "2 --expires +1h")]:
            self.run_line(f"instruction create {SCOPE} --sequence {flags} --body trade -o {name}")
            self.propose(f"--body trade {name}", f"x-{name}")
        proposal = self.read(self.one("x-one/*.proposal"))
        one, two = parts_of(proposal), parts_of(self.read(self.one("x-two/*.proposal")))
        record = {"context": b"", "message": self.read("msg"), "annex": b""}
        foreign = self.output(["prepare", "-p", "alice.pub"], b"{}")
        for parts, reason in [
                ({**record, "message": b"any bytes"}, "malformed"),
                ({**record, "message": record["message"] + b"\n"}, "malformed"),
                ({**record, "context": one["context"]}, "malformed"),
                ({**record, "annex": one["annex"]}, "malformed"),
                ({**record, "message": foreign}, "unknown_key"),
                ({**one, "context": b""}, "invalid_purpose"),
                ({**one, "annex": b""}, "content_mismatch"),
                ({**one, "annex": two["annex"]}, "content_mismatch"),
                ({**one, "annex": one["annex"].replace(b"15722".hex().encode(), b"31" * 5)},
                 "content_mismatch")]:
            with self.subTest(reason, parts=parts["message"][:20]):
                self.write("x-one/forged", proposal[:SLOTS_AT + 4] + b"".join(
                    map(sized, parts.values())))
                self.refused("sign --party ann x-one/forged", f"refused: {reason}")
        self.assertEqual(self.facts("status --party ann")["open"], [])

    def test_approval_binds_the_record(self):
        approved = self.propose()
        self.refused("sign --party ann x", '{"pay":15722}', "  ann\n  bo\n", "dealt:       no",
                     f"--approve {approved}", status=2)
        path = self.one("x/*.proposal")
        self.write(path, self.read(path).replace(b'"pay":15722', b'"pay":99999'))
        self.refused(f"sign --party ann --approve {approved} x", "consent_required")
        self.assertEqual(self.messages_of("ann", "x"), {})

    def test_a_lost_or_damaged_file_is_written_again(self):
        approved = self.propose()
        [path] = self.turns("sign", "x", approved, ["ann"])["send"]
        message = self.read(path)
        (self.folder / path).unlink()
        self.assertEqual(self.facts("sign --party ann x")["send"], [path])
        self.assertEqual(self.read(path), message)
        self.write(path, message[:-9])
        stdout, stderr = self.threshold("sign --party ann --json x")
        [again] = json.loads(stdout)["send"]
        self.assertIn(f"{path}: invalid_encoding", stderr)
        self.assertEqual((self.read(path), self.read(again)), (message[:-9], message))

        self.turns("sign", "x", approved, ["bo", "ann"])
        (self.folder / again).unlink()
        self.assertIn("keeps only its last", self.threshold("sign --party ann x")[1])

    def test_other_files_hide_nothing_and_destroy_nothing(self):
        other = self.answered(exchange="other")
        approved = self.propose()
        [path] = self.turns("sign", "x", approved, ["bo"])["send"]
        message = self.read(path)
        bad = {"altered": (flipped(message, 130), "invalid_signature"),
               "cut": (message[:-1], "invalid_encoding"),
               "stub": (message[:40], "invalid_encoding"),
               "newer": (message[:20] + b"\x09" + message[21:], "unknown_version"),
               "stranger": (message[:70] + b"\x02" + message[71:], "not_authorised")}
        for name, (contents, _) in bad.items():
            self.write(f"x/0-{name}", contents)
        for each in [*self.folder.glob("other/*.msg"), *self.folder.glob("making/*")]:
            shutil.copy(each, self.folder / "x")
        self.write("x/notes.txt", b"hello")
        self.write("x/copy", message)
        os.mkfifo(self.folder / f"x/attempt-{approved[:8]}-r1-ann.msg")
        (self.folder / f"x/attempt-{approved[:8]}-r2-ann.msg").symlink_to("../planted")

        said = self.threshold(f"sign --party ann --approve {approved} x")[1]
        self.assertEqual(said.count("warning"), len(bad))
        for name, (_, reason) in bad.items():
            self.assertIn(f"x/0-{name}: {reason}", said)
        self.assertNotIn(other[:8], said)
        self.assertFalse((self.folder / "planted").exists())
        last = self.turns("sign", "x", approved, ["bo", "ann"])
        self.assertEqual((last["done"], last["awaited"]), (True, []))

    def test_one_of_several_proposals_must_be_named(self):
        first, second = self.propose(), self.propose()
        self.refused("sign --party ann x", "2 proposals", first[:8], second[:8], status=2)
        self.turns("sign", f"x/attempt-{second[:8]}.proposal", second, ["ann"])
        awaited = {each["attempt"]: each["awaited"]
                   for each in objects(self.threshold("status --json x")[0])}
        self.assertEqual(awaited, {first: ["ann", "bo"], second: ["bo"]})
        (self.folder / self.one("x/*.group")).unlink()
        self.refused(f"combine x/attempt-{first[:8]}.proposal", "group file", status=3)

    def test_two_messages_for_one_round_are_refused(self):
        approved = self.propose()
        shutil.copytree(self.folder / "x", self.folder / "y")
        shutil.copytree(self.folder / "bo", self.folder / "clone")
        self.turns("sign", "x", approved, ["ann", "bo"])
        [rival] = self.turns("sign", "y", approved, ["clone"])["send"]
        self.write("x/rival", self.read(rival))
        for line in ["sign --party ann x", "combine x"]:
            self.refused(line, "misbehaved: bo signed two", "x/rival", "-r1-bo.msg")
        self.assertEqual(self.facts("status x", 1)["outcome"], "misbehaved")
        self.assertEqual(list(self.messages_of("ann", "x")), [1])

    def test_a_restored_party_does_not_answer_again(self):
        approved = self.propose()
        self.turns("sign", "x", approved, ["ann", "bo"])
        shutil.copytree(self.folder / "ann", self.folder / "backup")
        self.turns("sign", "x", approved, ["ann"])
        self.refused("sign --party backup x", "diverged", "restored")

    def test_runs_at_once_give_one_answer(self):
        approved = self.propose()
        self.turns("sign", "x", approved, ["bo"])
        for rounds, then in [([1, 2], ["bo"]), ([1, 2, 3], [])]:
            turn = ["threshold", "sign", "--party", "ann", "--approve", approved, "x"]
            for process in [self.start(turn) for _ in range(4)]:
                said = process.communicate(timeout=PATIENCE)[1]
                self.assertEqual(process.returncode, 0, said)
            self.assertEqual(sorted(path.name[17:] for path in self.folder.glob("x/*ann*")),
                             [f"r{n}-ann.msg" for n in rounds])
            for name in then:
                self.turns("sign", "x", approved, [name])
        self.assertEqual(self.facts("status --party ann")["shares"][0]["answered"], SLOTS)

    def test_a_false_response_is_blamed_with_or_without_a_signature(self):
        for _ in range(TRIES):
            self.answered()
            path = self.one("x/*-r3-bo.msg")
            honest = payload_of(self.read(path))
            self.write(path, self.resigned(path, "bo", honest[:-3200] + b"\x11" * 3200))
            stdout, stderr = self.threshold("combine x", None)
            self.assertRegex(stderr, r"misbehaved: .* of bo\b")
            if stdout:
                break
        self.run_line("verify -p board.pub", feed=stdout.encode())
        self.assertEqual(self.facts("status x")["blamed"], ["bo"])

        self.write(path, self.resigned(path, "bo", flipped(honest, 0)))
        self.refused("combine x", "refused: misbehaved", "of bo")
        self.write(path, self.resigned(path, "bo", honest[:32] + bytes((SLOTS + 7) // 8)))
        self.refused("combine x", "no_signature", "propose")

    def test_an_abandoned_attempt_stays_so(self):
        approved = self.propose()
        self.turns("sign", "x", approved, ["ann", "bo"])
        self.refused(f"abandon --party cy {approved}", "0 exchanges", status=2)
        self.threshold(f"abandon --party ann {approved[:8]}")
        self.refused(f"sign --party ann --approve {approved} x", "abandoned")
        status = self.facts("status --party ann")
        self.assertEqual((status["open"], status["abandoned"], len(status["shares"])), ([], 1, 1))

    def test_every_export_is_the_same_and_replaces_nothing(self):
        group = self.inspected("board.group")["group"]
        for name, source in [("a", "--party cy"), ("b", f"--party bo --group {group[:8]}"),
                             ("c", "board.group"), ("board", self.one("making/*.plan"))]:
            self.threshold(f"export -o {name} {source}")
            for extension in ("pub", "group"):
                self.assertEqual(self.read(f"{name}.{extension}"), self.read(f"board.{extension}"))
        self.refused("export -o alice making", "alice.pub exists", status=2)
        self.assertFalse((self.folder / "alice.group").exists())
        self.answered()
        for path in [self.one("ann/shares/*.share"), self.one("x/*-r1-bo.msg")]:
            self.refused(f"combine -o {path} x", "overwrit", status=2)

    def test_each_file_is_inspected_and_no_secret_gets_out(self):
        approved = self.answered()
        for pattern, kind in {
                "ann/member.card": "card", "making/*.plan": "plan", "board.group": "group",
                "x/*.proposal": "proposal", "making/*-r5-bo.msg": "message",
                "x/*-r3-bo.msg": "message", "ann/shares/*.share": "share",
                "ann/shares/*.usage": "usage", f"ann/pending/{approved}.state": "state"}.items():
            self.assertEqual(self.inspected(self.one(pattern))["type"], f"threshold_{kind}")
        self.assertEqual(self.inspected(self.one("x/*-r3-bo.msg")), {
            "type": "threshold_message", "verified": False, "attempt": approved, "round": 3,
            "seat": 1})
        self.assertEqual(set(self.inspected(self.one("ann/shares/*.share"))),
                         {"type", "encrypted", "note"})
        self.fails(["inspect", "-"], "cut short", feed=self.read("board.group")[:-1])
        self.threshold("status --party ann")
        self.refused("plan -t 2 -o new ann/identity.key bo/identity.key", "no member card",
                     status=2)
        self.refused("propose --group board.group --signers ann,bo -o new ann/identity.key")

        public = self.said + b"".join(path.read_bytes() for path in [
            *self.folder.glob("making/*"), *self.folder.glob("x/*"), *self.folder.glob("board.*")])
        lines = self.read("ann/identity.key").splitlines()[1:-1]
        seeds = base64.b64decode(b"".join(lines))[-64:]
        share = self.read(self.one("ann/shares/*.share"))[-16:]
        for secret in [lines[1], seeds[:16], seeds[-16:], share]:
            self.assertNotIn(secret, public)
            self.assertNotIn(secret.hex().encode(), public)


class Terminals(WithGroup, test_terminal.TerminalTest):
    def test_only_a_yes_approves_and_it_is_asked_once(self):
        self.run_line("prepare -p board.pub -o msg", feed=test_terminal.RECORD)
        approved = self.propose()
        for typed, status, rounds in [(b"\n", 1, []), (b"no\n", 1, []), (b"yes\n", 0, [1])]:
            process = self.start_at_terminal(["threshold", "sign", "--party", "ann", "x"])
            shown = read_until(self.user, b"[y/N] ")
            self.assertIn(approved.encode(), shown)
            self.assertIn(test_terminal.ESCAPED, shown)
            os.write(self.user, typed)
            process.communicate(timeout=PATIENCE)
            self.assertEqual((process.returncode, list(self.messages_of("ann", "x"))),
                             (status, rounds))
        self.threshold("sign --party ann x")

    def test_a_record_that_leaves_the_screen_is_flagged_at_the_question(self):
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 30, 200, 0, 0))
        warning = b"that took 114 rows, and the screen has 30: read it from its start"
        for padding, last in [(0, b'content:     {"pay":99999,"z":""}'), (20000, warning)]:
            self.run_line("prepare -p board.pub -o msg",
                          feed=b'{"pay":99999,"z":"%s"}' % (b" " * padding))
            self.propose(exchange=f"x{padding}")
            process = self.start_at_terminal(["threshold", "sign", "--party", "ann", f"x{padding}"])
            shown = read_until(self.user, b"[y/N] ")
            os.write(self.user, b"n\n")
            process.communicate(timeout=PATIENCE)
            self.assertIn(last, shown.splitlines()[-2])


def interrupted(test, line):
    """Kills the command at each write step, and fails each. Yields after each such run."""
    subject = Subject(test, ["threshold", *line.split()])
    test.assertEqual(subject.whole.status, 0, subject.whole.stderr)
    steps = [step for step in subject.steps
             if step.call in WRITE_CALLS and "standard error" not in step.subjects]
    test.assertIn("fsync", {step.call for step in steps})
    for step in steps:
        for fault in ("signal=KILL", "error=EIO"):
            outcome = subject.run_with(step, fault)
            if step.call == "fsync":
                test.assertNotEqual(outcome.status, 0, step.line)
            yield f"{fault} at {step.line}"
            subject.restore()


class LongInterruptedSigning(WithGroup):
    """In y, a clone of bo gives ann other messages to answer than bo does in x."""

    def setUp(self):
        super().setUp()
        self.approved = self.propose()
        self.turn = f"sign --approve {self.approved} --party"
        shutil.copytree(self.folder / "bo", self.folder / "clone")

    def fork(self):
        shutil.copytree(self.folder / "x", self.folder / "y")
        self.threshold(f"{self.turn} bo x")
        self.threshold(f"{self.turn} clone y")

    def restart_in(self, exchanges):
        """Returns those in which ann got as far as a response."""
        responded = []
        for exchange in exchanges:
            for party in ["ann", {"x": "bo", "y": "clone"}[exchange]] * 2:
                self.threshold(f"{self.turn} {party} {exchange}", None)
            if self.facts(f"status {exchange}", None)["outcome"] in ("complete", "no_signature"):
                responded.append(exchange)
        sent = self.messages_of("ann", "x", "y")
        self.assertEqual({len(versions) for versions in sent.values()}, {1})
        if 3 in sent:
            [share] = self.facts("status --party ann")["shares"]
            self.assertGreaterEqual(share["answered"], SLOTS)
        return "".join(responded)

    def check_each_interruption(self):
        for exchanges, expected in [("xy", {"x"}), ("yx", {"y", "x", ""})]:
            seen = set()
            for step in interrupted(self, f"{self.turn} ann x"):
                with self.subTest(step, exchanges=exchanges):
                    seen.add(self.restart_in(exchanges))
            self.assertIn(exchanges[0], seen)
            self.assertLessEqual(seen, expected)

    def test_while_approving_committing_and_revealing(self):
        self.fork()
        self.check_each_interruption()

    def test_while_revealing_and_responding(self):
        self.threshold(f"{self.turn} ann x")
        self.fork()
        self.check_each_interruption()


class LongInterruptedCeremony(ThresholdTest):
    def test_every_turn_can_be_taken_again(self):
        approved = self.plan()
        for _ in range(5):
            for step in interrupted(self, f"ceremony --approve {approved} --party ann making"):
                with self.subTest(step):
                    self.finish_ceremony(approved)
                    self.assertEqual([len(each) for each in
                                      self.messages_of("ann", "making").values()], [1] * 5)
                    [share] = self.facts("status --party ann")["shares"]
                    self.assertEqual(share["group"], self.facts("status making")["group"])
            self.turns("ceremony", "making", approved, MEMBERS)

    def test_a_party_is_made_whole_or_can_be_made_again(self):
        for step in interrupted(self, "init --party ann --name ann"):
            with self.subTest(step):
                if not (self.folder / "ann/identity.key").exists():
                    self.threshold("init --party ann --name ann")
                self.assertEqual(self.facts("status --party ann")["name"], "ann")
