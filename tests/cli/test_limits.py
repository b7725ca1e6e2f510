"""At each limit every command works, and one past it refuses, with memory and time capped."""

import os
import resource
import struct
import subprocess

import test_threshold
import test_wallet
from harness import CommandTest, log_of, read_until
from publisher import ORIGIN, PublisherTest

MIB = 1 << 20
RECORD, PADDING, DEPTH, KEY_FILE = 16 * MIB, 1024, 256, 64 << 10
GROUP, LOG_BYTES, REVISIONS = 1 << 24, 256 * MIB, 10_000
# What any command may take, whatever its input.
BASE = 48 * MIB

LINES = "--lines --threads 2"
CLAIM = f"--subject-type object --subject {'ab' * 32} --issued-at 2026-01-01"
RECEIPTS = "verify --type receipt -p alice.pub"


def padded(members, size):
    """An object with these members, and a string that brings it to `size` bytes."""
    return b'{%s,"":"%s"}' % (members, b"x" * (size - len(members) - 8))


def nested(depth, inner=b"0"):
    """Each level has its members in the wrong order."""
    return b'{"b":' * depth + inner + b',"a":0}' * depth


# The costliest objects of a given size, which is also that of their canonical form.
SHAPES = {
    "one string": lambda size: padded(b'"a":0', size),
    "tiny values": lambda size: padded(b'"a":[%s0]' % (b"0," * (size // 2 - 16)), size),
    "tiny members in reverse order": lambda size: padded(
        b",".join(b'"%06x":0' % n for n in reversed(range(size // 11 - 1))), size),
    "deep disorder": lambda size: padded(
        b'"a":' + nested(DEPTH - 3, b"[%s0]" % (b"0," * (size // 2 - 2048))), size),
}


class Capped(CommandTest):
    """A command that passes a cap runs out of memory or is killed, and so fails the test."""

    memory, seconds = BASE, 10

    def start(self, arguments, **options):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (self.memory, self.memory))
            resource.setrlimit(resource.RLIMIT_CPU, (self.seconds, self.seconds))
        return super().start(arguments, preexec_fn=cap, **options)

    def ends(self, line, status, feed=b"", **options):
        process = self.start(line.split(), **options)
        stdout, stderr = process.communicate(feed if process.stdin else None)
        self.assertEqual(process.returncode, status, (line, stderr[-500:]))
        return stdout, stderr

    def works(self, line, feed=b"", **options):
        return self.ends(line, 0, feed, **options)[0]

    def refuses(self, line, limit, feed=b"", status=1, **options):
        """The command names the limit, and changes no file."""
        before = self.snapshot()
        said = b"".join(self.ends(line, status, feed, **options)).decode()
        self.assertRegex(said[-2000:], rf"\b{limit}\b", line)
        self.assertEqual(self.snapshot(), before, line)


class RecordSize(Capped):
    limit = MIB

    def setUp(self):
        super().setUp()
        self.memory = BASE + 24 * self.limit
        self.at = "" if self.limit == RECORD else f"--max-record-size {self.limit}"
        self.past = f"--max-record-size {self.limit + 1}"

    def room_in(self, writer):
        """The size of the object from which `writer` makes an item of the greatest size."""
        return self.limit - (len(self.works(writer, b'{"a":0}').strip()) - len(b'{"a":0}'))

    def check_writer(self, writer, fits, too_long, status=1):
        """Returns what it writes at the limit, and what it would write one byte past it."""
        self.refuses(f"{writer} {self.at}", self.limit, too_long, status)
        return (self.works(f"{writer} {self.at}", fits),
                self.works(f"{writer} {self.past}", too_long))

    def check_readers(self, readers, fits, too_long, status=1):
        for reader in readers:
            self.refuses(f"{reader} {self.at}", self.limit, too_long, status)
            self.works(f"{reader} {self.at}", fits)

    def test_records_of_each_shape(self):
        room = self.room_in("sign -k alice.key")
        for name, shape in SHAPES.items():
            with self.subTest(name):
                records = self.check_writer("sign -k alice.key", shape(room), shape(room + 1))
                self.assertEqual([len(each.strip()) for each in records],
                                 [self.limit, self.limit + 1])
                self.check_readers(["verify -p alice.pub"], *records)

    def test_every_reader_of_records(self):
        room, shape = self.room_in("sign -k alice.key"), SHAPES["one string"]
        records = self.check_writer(f"sign -k alice.key {LINES}", shape(room), shape(room + 1))
        self.check_readers([f"verify -p alice.pub --extract {LINES}", "canon", f"canon {LINES}",
                            "audit -p alice.pub --list"], *records)
        self.check_readers(["inspect -"], *records, status=2)

    def test_the_canonical_form_counts_too(self):
        def grows_to(size):
            return padded(b'"a":1e20', size - len(b"1" + b"0" * 20) + len(b"1e20"))
        self.check_readers(["canon"], grows_to(self.limit), grows_to(self.limit + 1))

    def check_offline(self, prepare, room):
        shape = SHAPES["one string"]
        messages = self.check_writer(prepare, shape(room), shape(room + 1))
        self.write("sig", self.check_writer("sign-prepared -k alice.key", *messages)[0])
        self.check_readers(["attach --sig sig -o item"], *messages)
        self.assertEqual(len(self.read("item").strip()), self.limit)

    def test_an_offline_key(self):
        self.check_offline("prepare -p alice.pub", self.room_in("sign -k alice.key"))
        self.check_offline(f"claim prepare -p alice.pub {CLAIM}",
                           self.room_in(f"claim issue -k alice.key {CLAIM}"))

    def test_claims(self):
        issue, shape = f"claim issue -k alice.key {CLAIM}", SHAPES["tiny members in reverse order"]
        room = self.room_in(issue)
        claims = self.check_writer(issue, shape(room), shape(room + 1))
        self.check_readers(["verify --type claim -p alice.pub", "claim append --chain chain"],
                           *claims)
        about = f"claim issue -k alice.key --claim - {self.write('statement', b'{}')}"
        self.check_readers([about, "inspect -"], *claims, status=2)
        self.works(f"{issue} --chain chain {self.at} statement")
        self.write("chain", claims[1])
        self.refuses(f"{issue} --chain chain {self.at} statement", self.limit, status=2)

    def test_the_lines_of_a_log(self):
        lines = [b"x" * size + b"\r\n" for size in (self.limit, self.limit + 1)]
        self.write("receipts", self.check_writer("receipt issue -k alice.key --lines", *lines,
                                                 status=2)[0])
        self.check_readers(["receipt prepare -p alice.pub --lines",
                            "receipt extract --content-line - receipts",
                            f"{RECEIPTS} --content-lines - receipts"], *lines, status=2)

    def test_receipts_in_both_forms(self):
        # No signature covers an origin.
        text = self.works("receipt issue -k alice.key --origin @@@@", b"object")
        binary = self.works("receipt convert", text)
        room = self.limit - len(text.splitlines()[1]) + 4
        self.check_readers([RECEIPTS, "receipt convert --to json", "receipt extract --object 0"],
                           *(text.replace(b"@@@@", b"x" * size) for size in (room, room + 1)))

        # An object's number, hash, energy, the origin's length, and the count of its siblings.
        room = self.limit - (8 + 32 + 8 + 4 + 1)
        fits, too_long = (binary.replace(b"\0\0\0\4@@@@", struct.pack(">I", size) + b"x" * size)
                          for size in (room, room + 1))
        self.check_readers([RECEIPTS, "receipt convert --to binary"], fits, too_long)
        self.refuses(f"receipt convert --to json -o out {self.at}", self.limit, fits)


class SmallItems(Capped):
    """Items that no input brings near 16 MiB, under a limit of just their size."""

    def check_exact(self, line, size, feed=b"", status=1):
        self.refuses(f"{line} --max-record-size {size - 1}", size - 1, feed, status)
        return self.works(f"{line} --max-record-size {size}", feed)

    def test_a_file_signature(self):
        size = len(self.works("sign-file -k alice.key -o - alice.pub").strip())
        self.write("msg", self.check_exact("prepare -p alice.pub --file alice.pub", size))
        self.works("sign-prepared -k alice.key -o sig msg")
        self.check_exact("attach --sig sig -o alice.pub.sig msg", size)
        self.check_exact("verify-file -p alice.pub alice.pub", size)

    def test_no_receipt_is_issued_that_the_same_limit_would_refuse(self):
        self.keygen("old", "--classical")
        self.write("log", log_of(3))
        # The longest receipt is the group's for one key, and an object's for the other.
        for key in ["alice", "old"]:
            flags = f"--lines --origin {'x' * 4096} log"
            size = max(map(len, self.works(f"receipt issue -k {key}.key {flags}").splitlines()))
            self.works(f"receipt prepare -p {key}.pub -o msg {flags}")
            self.works(f"sign-prepared -k {key}.key -o sig msg")
            for writer in [f"issue -k {key}.key --state {key}.state",
                           "attach --prepared msg --sig sig"]:
                receipts = self.check_exact(f"receipt {writer} {flags}", size)
                self.check_exact(f"verify --type receipt -p {key}.pub", size, receipts)

    def test_every_reader_allows_the_same_padding(self):
        record = self.works("sign -k alice.key", b"{}").strip()
        claim = self.works(f"claim issue -k alice.key {CLAIM}", padded(b'"a":0', 99)).strip()
        group = self.works("receipt issue -k alice.key", b"object").splitlines()[0]
        self.write("statement", b"{}")
        for line, item, status in [
                ("verify -p alice.pub item", record, 1),
                (f"verify -p alice.pub {LINES} item", record, 1), (f"{RECEIPTS} item", group, 1),
                (f"claim prepare -p alice.pub {CLAIM} --chain item statement", claim, 2)]:
            line += f" --max-record-size {len(item)}"
            self.write("item", item + b" " * PADDING)
            self.works(line)
            self.write("item", item + b" " * (PADDING + 1))
            self.refuses(line, len(item), status=status)


class Depth(Capped):
    def test_writers_and_readers_agree(self):
        # A claim is one level around its statement.
        for writer, reader, depth in [
                ("sign -k alice.key", "verify -p alice.pub", DEPTH),
                (f"claim issue -k alice.key {CLAIM}", "verify --type claim -p alice.pub",
                 DEPTH - 1)]:
            self.refuses(writer, f"{DEPTH}|{depth}", nested(depth + 1))
            item = self.works(writer, nested(depth))
            self.works(reader, item)
            self.refuses(reader, DEPTH, item.replace(b'"b":0', b'"b":[]'))

    def test_every_other_reader_of_json(self):
        energy = "receipt issue -k alice.key --lines --class a --coverage b --energy-member a"
        for line in ["canon", "prepare -p alice.pub", energy]:
            self.works(line, nested(DEPTH))
            self.refuses(line, DEPTH, nested(DEPTH + 1))
        for line in ["canon", "audit -p alice.pub --list", RECEIPTS, "keylog verify -"]:
            self.refuses(line, DEPTH, b'{"a":' + b"[" * MIB)


class KeyFiles(Capped):
    def test_every_reader(self):
        self.write("record", self.works("sign -k alice.key", b"{}"))
        for name, lines in [("alice.key", ["pubkey -k key", "inspect key"]),
                            ("alice.pub", ["verify -p key record", "keylog commitment key",
                                           "inspect key"])]:
            for line in lines:
                self.write("key", self.read(name).rjust(KEY_FILE, b"\n"))
                self.works(line)
                self.write("key", self.read(name).rjust(KEY_FILE + 1, b"\n"))
                self.refuses(line, KEY_FILE, status=2)


class Groups(Capped):
    def test_the_flag(self):
        issue = "receipt issue -k alice.key --lines --group-size"
        self.works(f"{issue} {GROUP}", b"line\n")
        self.refuses(f"{issue} {GROUP + 1}", GROUP, b"line\n", status=2)

    def test_what_a_header_declares_is_not_set_aside(self):
        count = struct.pack(">I", 259)
        text = self.works("receipt issue -k alice.key --lines", log_of(259))
        binary = self.works("receipt convert", text)
        message = self.works("receipt prepare -p alice.pub --lines", log_of(259))

        def declaring(objects):
            # The count that follows the binary form's magic stays, as the group's own comes later.
            field = struct.pack(">I", objects)
            return (text.replace(b'"leaf_count":259', b'"leaf_count":%d' % objects),
                    binary[:8] + binary[8:].replace(count, field, 1),
                    message.replace(count, field, 1))
        for reader, fits, too_many in zip(["receipt convert"] * 2 + ["sign-prepared -k alice.key"],
                                          declaring(GROUP), declaring(GROUP + 1)):
            self.works(reader, fits)
            self.refuses(reader, GROUP, too_many)
        self.refuses(RECEIPTS, "cut short", binary[:4] + b"\xff" * 4 + binary[8:])


class EndlessInput(Capped):
    memory = BASE + 4 * RECORD

    def test_whatever_is_one_item_is_refused_at_its_limit(self):
        self.write("log", b"line\n")
        self.works("receipt issue -k alice.key --lines -o receipts log")
        self.works("prepare -p alice.pub -o msg", b"{}")
        for limit, status, lines in [
                (RECORD, 1, ["sign -k alice.key @", "verify -p alice.pub @", "canon @",
                             "prepare -p alice.pub @", "sign-prepared -k alice.key @",
                             "attach --sig log @", "verify-file -p alice.pub --sig @ log",
                             "audit -p alice.pub --list @", f"claim issue -k alice.key {CLAIM} @",
                             "claim append --chain chain @", "receipt convert @",
                             "receipt attach --prepared @ --sig log log", "keylog verify @",
                             "keylog append new @"]),
                (RECORD, 2, ["claim issue -k alice.key --claim @", "keylog show @",
                             "claim issue -k alice.key --group @",
                             "receipt issue -k alice.key --lines @",
                             f"{RECEIPTS} --content-lines @ receipts",
                             f"verify --key-log @ --pin {'0' * 64}"]),
                (KEY_FILE, 2, ["pubkey -k @", "verify -p @"]),
                (4096, 2, ["keygen -o new --passphrase-file @"]),
                ("longer than any signature", 1, ["attach --sig @ msg"]),
                ("3373", 1, ["verify-file -p alice.pub --raw --sig @ log"]),
                ("is not", 2, ["inspect @", "receipt issue -k alice.key --state log log"])]:
            for line in lines:
                with self.subTest(line):
                    self.refuses(line.replace("@", "/dev/zero"), limit, status=status)

    def test_a_signed_file_is_read_no_further_than_its_size(self):
        self.works("sign-file -k alice.key alice.pub")
        self.refuses("verify-file -p alice.pub --sig alice.pub.sig /dev/zero",
                     len(self.read("alice.pub")))

    def test_a_line_gets_its_verdict_without_ending(self):
        for line in [f"verify -p alice.pub {LINES}", RECEIPTS]:
            process = self.start([*line.split(), "/dev/zero"])
            self.assertIn(b"%d" % RECORD, read_until(process.stdout.fileno(), b"\n"))
            process.kill()


class KeyLogTest(Capped, PublisherTest):
    def readers(self, log):
        """Each with its status for a log that passes a limit."""
        self.write("record", self.signed(b"{}"))
        return [(f"keylog verify {log}", 1), (f"keylog show {log}", 2),
                (f"verify --key-log {log} --pin {self.pin} record", 2),
                (f"trust pin {ORIGIN} --key-log {log} --pin {self.pin}", 2),
                (f"trust update {ORIGIN} --key-log {log}", 2)]


class KeyLogs(KeyLogTest):
    def test_a_log_past_a_limit_is_refused_whole(self):
        first = self.read("log")
        self.write("lines", first + b"{}\n" * (REVISIONS - 1))
        self.works(f"keylog show lines --pin {self.pin}")
        self.write("lines", first + b"{}\n" * REVISIONS)
        self.write("bytes", first)
        os.truncate(self.folder / "bytes", LOG_BYTES + 1)
        for log, limit in [("lines", REVISIONS), ("bytes", LOG_BYTES)]:
            for line, status in [*self.readers(log), (f"keylog add {log} bob.pub -k root0.key", 1)]:
                self.refuses(line, limit, status=status)

    def test_repeats_are_not_held(self):
        with subprocess.Popen(["yes", self.read("log").strip()], stdout=subprocess.PIPE) as endless:
            self.refuses("keylog verify -", LOG_BYTES, stdin=endless.stdout)


class Threshold(Capped, test_threshold.WithGroup):
    limit = 64 * MIB

    def test_a_message_is_read_only_if_it_may_count(self):
        turn = f"threshold sign --party ann --approve {self.propose()} x"
        self.works(turn)
        self.write("x/huge", self.read(self.one("x/*.msg")))
        self.write("x/foreign", self.read(self.one("making/*-r1-bo.msg")))
        for name, size in [("huge", self.limit + 1), ("foreign", self.limit), ("junk", 1 << 32)]:
            with open(self.folder / "x" / name, "ab") as file:
                file.truncate(size)
        said = self.ends(turn, 0)[1].decode()
        self.assertIn(f"x/huge is longer than the limit of {self.limit}", said)
        self.assertEqual(said.count("warning"), 1)

        self.memory = BASE + 2 * self.limit
        os.truncate(self.folder / "x/huge", self.limit)
        self.assertIn(b"x/huge: invalid_encoding", self.ends(turn, 0)[1])

    def test_endless_files_and_long_records(self):
        self.memory = BASE + 3 * self.limit
        propose = "threshold propose --signers ann,bo -o y --group"
        for line in ["threshold plan -t 2 -o y @ @", "threshold export -o y @", f"{propose} @ msg",
                     "threshold accept --party ann --trust-dealer @"]:
            self.refuses(line.replace("@", "/dev/zero"), self.limit, status=2)
        self.refuses(f"{propose} board.group /dev/zero", RECORD)
        self.sign("msg", "signed")
        size = len(self.read("signed").strip())
        self.refuses(f"{propose} board.group --max-record-size {size - 1} msg", size - 1)
        approved = self.propose(f"--max-record-size {size} msg", "y")
        turn = f"threshold sign --party ann --approve {approved} y --max-record-size"
        self.refuses(f"{turn} {size - 1}", size - 1)
        self.works(f"{turn} {size}")


class Wallets(Capped, test_wallet.WalletTest):
    limit = 16 << 10

    def start_node(self, *flags, **options):
        """The node is not what is measured."""
        self.memory = self.seconds = resource.RLIM_INFINITY
        said = super().start_node(*flags, **options)
        del self.memory, self.seconds
        return said

    def test_texts_at_the_limit_and_past_it(self):
        position = self.rows("notes -w a --offline")[0]["position"]
        self.works(f"wallet disclose -w a --offline -o disclosure {position}")
        self.works("wallet viewing-key -w a -o view")
        check = "wallet check --receipt issued.json"
        for name, line, status in [("disclosure", f"{check} @", 1),
                                   ("a.address", f"{check} --address @ disclosure", 2),
                                   ("a/wallet.key", "wallet recover --offline -w again @", 2),
                                   ("view", "wallet watch --offline -w watched @", 2)]:
            self.write("long", self.read(name).ljust(self.limit + 1))
            for path in ["long", "/dev/zero"]:
                self.refuses(line.replace("@", path), self.limit, status=status)
            self.works(line.replace("@", self.write("full", self.read(name).ljust(self.limit))))
        self.refuses("wallet take -w v /dev/zero", self.limit)

    def test_a_proof_with_the_longest_message_and_memo(self):
        pay = f"wallet {test_wallet.PAY} 1 --offline -o request.json"
        self.assertIn(b" 67 ", self.ends(f"{pay} --message {'m' * 68}", 2)[1])
        self.assertIn(b" 256 ", self.ends(f"{pay} --memo {'m' * 257}", 1)[1])
        self.memory = BASE + 464 * MIB
        self.works(f"{pay} --message {'m' * 67} --memo {'m' * 256}")

    def test_no_address_is_handed_out_that_recovery_would_miss(self):
        for _ in range(19):
            self.works("wallet address -w v --new")
        self.assertIn(b" 20 ", self.ends("wallet address -w v --new", 1)[1])
