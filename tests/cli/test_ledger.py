"""The ledger's commands and its HTTP API, against `twinseal node` on loopback."""

import base64
import copy
import http.client
import http.server
import json
import os
import re
import resource
import shlex
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path
from unittest import mock

from harness import PATIENCE, TWINSEAL, CommandTest, as_people_save_it, objects, read_until

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/samples/ledger"
REDUCED = b"needs a build with OpenSSL 3.5" in subprocess.check_output([TWINSEAL, "--version"])

SCOPE = "--network net --deployment venue"
GENESIS = f"ledger genesis {SCOPE} --mode on --validator validator.pub --governor ann.pub"
PAY = "transfer --from bob --to alice --asset EUR --amount"
DVP = "dvp --seller alice --buyer bob --asset BOND --quantity 7 --cash EUR --payment 70350"
RESERVE = "reserve --venue exchange --asset BOND --cash EUR"
KEYS = {"@governance": "-k ann.key --as @governance/ann",
        "exchange": "-k desk.key --as exchange/desk",
        **{name: f"-k {name}.key --as {name}/{name}-1" for name in ["alice", "bob", "bank"]}}


def alterations(value):
    """Copies of a JSON value, each with one value changed, or one member or element left out."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            for inner in alterations(value[key]):
                changed = copy.copy(value)
                changed[key] = inner
                yield changed
            if value[key] is not None:
                changed = copy.copy(value)
                del changed[key]
                yield changed
    elif isinstance(value, int):
        yield from [value + 1, value - 1]
    elif value is None:
        yield "insufficient_funds"
    else:
        yield value[:-1] + ("1" if value.endswith("0") else "0")


def binary_payment(request):
    """The binary form of a signed transfer, as docs/ledger-format.md gives it."""
    def lp(data):
        return struct.pack(">I", len(data)) + data

    transaction, (signature,) = request["transaction"], request["signatures"]
    body = transaction["body"]
    return b"".join([
        b"TWSLTXNS\0\1", bytes.fromhex(transaction["genesis"]),
        struct.pack(">Q", transaction["expires_at"]), lp(transaction["reference"].encode()),
        struct.pack(">IQH", 1, *transaction["sequences"], 11),
        *(lp(body[name].encode()) for name in ["from", "to", "asset"]),
        struct.pack(">QI", body["amount"], 1), lp(signature["party"].encode()),
        lp(signature["key"].encode()), lp(bytes.fromhex(signature["value"]))])


class LedgerTest(CommandTest):
    """The node has a folder of its own, so that a command is seen to change no other file."""

    def setUp(self):
        super().setUp()
        home = tempfile.TemporaryDirectory()
        self.addCleanup(home.cleanup)
        self.home = Path(home.name)
        # Until a test starts its own node, a command that wants one fails without connecting.
        variables = mock.patch.dict(os.environ, TWINSEAL_NODE="no node", TWINSEAL_GENESIS="")
        variables.start()
        self.addCleanup(variables.stop)

    def run_line(self, line, status=0, feed=b""):
        """Returns both streams, whatever files it changes."""
        done = subprocess.run([TWINSEAL, *shlex.split(line)], cwd=self.folder, input=feed,
                              capture_output=True, timeout=PATIENCE, start_new_session=True)
        self.assertEqual(done.returncode, status, (line, done.stdout[-999:], done.stderr))
        return done.stdout, done.stderr.decode()

    def ledger(self, line, status=0, feed=b""):
        return self.run_line(f"ledger {line}", status, feed)[0]

    def refuses(self, line, message, status=2, **others):
        self.fails(shlex.split(f"ledger {line}"), message, status=status, **others)

    def ask(self, line, status=0, feed=b""):
        return json.loads(self.ledger(f"{line} --json", status, feed))

    def settle(self, line, party="@governance", status=0):
        return self.ask(f"{line} {KEYS[party]} --submit", status)

    def holdings(self, party):
        return {balance["asset"]: (balance["available"], balance["reserved"])
                for balance in self.ask(f"balance {party}")["balances"]}

    def request_key(self, name):
        self.run_line(f"registry request -k {name}.key {SCOPE} --participant {name} "
                      f"--name {name}-1 -o {name}-1.json")
        return f"{name}-1.json"

    def start_node(self, *flags, config=None, ready=b"listening at "):
        if config is not None:
            (self.home / "node.json").write_text(
                json.dumps({"kind": "twinseal.node", "version": 1, **config}))
        self.node = self.start(["node", str(self.home), "--listen", "127.0.0.1:0", *flags])
        said = b""
        while ready not in said or not said.endswith(b"\n"):
            said += read_until(self.node.stderr.fileno(), b"\n")
        self.address = re.search(r"listening at (127\.0\.0\.1:\d+)\n", said.decode())[1]
        os.environ["TWINSEAL_NODE"] = self.address
        return said.decode()

    def stop_node(self, how=signal.SIGTERM):
        os.environ["TWINSEAL_NODE"] = "no node"
        self.node.send_signal(how)
        self.assertEqual(self.node.wait(PATIENCE), -how if how == signal.SIGKILL else 0)

    def install(self, *names, source=None):
        for name in names:
            shutil.copy((source or self.folder) / name, self.home)

    def connect(self):
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        self.addCleanup(connection.close)
        return connection

    def fetch(self, path, body=None, headers=None, connection=None):
        """The status, and the body, which is parsed if it is JSON."""
        connection = connection or self.connect()
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.load(response) if is_json else response.read()

    def post(self, body, content_type="application/octet-stream"):
        return self.fetch("/v1/transactions?wait=60000", body, {"Content-Type": content_type})


class MarketTest(LedgerTest):
    """Starts at height 10, where alice has 10 BOND and bob 100000 EUR, both issued by bank."""

    snapshots = {}

    def setUp(self):
        super().setUp()
        self.start_from(self.found)

    def start_from(self, prepare):
        """Gives this test the files that `prepare` leaves. Only the first test runs it."""
        places = {"folder": self.folder, "home": self.home}
        if prepare.__func__ not in self.snapshots:
            prepare()
            kept = tempfile.TemporaryDirectory()
            unittest.addModuleCleanup(kept.cleanup)
            unittest.addModuleCleanup(self.snapshots.pop, prepare.__func__)
            for name, place in places.items():
                shutil.copytree(place, Path(kept.name, name))
            self.snapshots[prepare.__func__] = Path(kept.name)
        for name, place in places.items():
            shutil.copytree(self.snapshots[prepare.__func__] / name, place, dirs_exist_ok=True)

    def found(self):
        for name in ["validator", "ann", "bob", "bank", "desk"]:
            self.run_line(f"keygen -o {name}")
        self.run_line(f"{GENESIS} -o genesis.json")
        self.install("genesis.json", "validator.key")
        self.start_node()
        for name in ["alice", "bob", "bank"]:
            self.settle(f"enrol {self.request_key(name)}")
        for asset, decimals, holder, amount in [("BOND", 0, "alice", 10),
                                                ("EUR", 2, "bob", 100000)]:
            self.settle(f"register-asset --asset {asset} --decimals {decimals}")
            self.settle(f"add-issuer --asset {asset} --issuer bank")
            self.settle(f"issue --issuer bank --to {holder} --asset {asset} --amount {amount}",
                        "bank")
        self.settle("register-venue --venue exchange --member desk.pub")
        self.stop_node()

    def payment(self, sequence, amount=1):
        return self.ledger(f"{PAY} {amount} --sequence {sequence} {KEYS['bob']}")

    def trade(self, flags=""):
        self.ledger(f"{DVP} {flags} -o trade.json")
        for party in ["alice", "bob"]:
            self.ledger(f"sign {KEYS[party]} trade.json")

    def reserve(self, owner, side, quantity, limit, until="+1h"):
        return self.settle(f"{RESERVE} --owner {owner} --side {side} --quantity {quantity} "
                           f"--limit {limit} --until {until}", owner)["id"]


class Offline(MarketTest):
    def test_a_genesis_has_what_was_asked_for_and_is_never_replaced(self):
        self.check(f"{GENESIS} --validator two=bob.pub --governor bank.pub --governor desk.pub "
                   "--block-bytes 9MiB --block-transactions 5 --open-reservations 3 "
                   "--time 2020-01-01 -o new.json".split(),
                   stdout="", stderr="validators 2 of 2, governance 2 of 3", creates=["new.json"])
        genesis = json.loads(self.read("new.json"))
        self.assertEqual(genesis["time"], 1577836800)
        self.assertEqual([seat["name"] for seat in genesis["profile"]["validators"]["seats"]],
                         ["validator", "two"])
        self.assertEqual(genesis["profile"]["limits"], {
            "block_transactions": 5, "block_bytes": 9 << 20, "open_reservations": 3})

        self.run_line("keygen --classical -o old")
        classical = f"ledger genesis {SCOPE} --validator old.pub --governor old.pub --mode"
        self.assertEqual(json.loads(self.run_line(f"{classical} off")[0])["profile"]["suites"],
                         ["Ed25519", "Composite"])
        for line, message in {
            f"{GENESIS} -o genesis.json": "never overwritten",
            f"{GENESIS} --governor ann=bob.pub": ["both ann", "NAME=PUB"],
            f"{GENESIS} --governor 'a b=bob.pub'": "NAME=PUB",
            f"{GENESIS} --governor bob.key": "secret key",
            f"{GENESIS} --governor old.pub": "classical",
            f"{GENESIS} --governance-threshold 2": "threshold",
            f"{classical} on": "Ed25519",
            f"{classical} on --suite Ed25519": "Ed25519",
        }.items():
            with self.subTest(line):
                self.fails(shlex.split(line), message)

    def test_mistakes_are_named(self):
        self.write("payment.json", self.payment(1))
        reserve = f"{RESERVE} --owner bob --side buy --quantity 1 --until +1h --limit"
        for line, message in {
            f"{PAY} 1.50": ["--amount", "smallest unit"],
            f"{PAY} 1,000": "smallest unit",
            f"{PAY} 1e3": "whole number",
            f"{PAY} 0": "whole number",
            f"{PAY} -1": "--amount",
            f"{PAY} {2**64}": "2^64 - 1",
            f"{reserve} 1.5": ["--limit", "N/D"],
            f"{reserve} 3/0": "--limit",
            f"{PAY} 1": "--node",
            f"{PAY} 1 --sequence 1 --sequence 2": "--sequence",
            f"{PAY} 1 --sequence alice=1": "--sequence",
            f"{PAY} 1 --sequence 1 --expires soon": "--expires",
            f"{PAY} 1 --sequence 1 --reference '\x1b[2J'": "reference",
            f"{PAY} 1 --sequence 1 --genesis payment.json": "payment.json",
            f"{PAY} 1 --sequence 1 -o genesis.json": "would overwrite",
            f"{PAY} 1 --submit": "--key",
            f"{PAY} 1 {KEYS['bob']} --submit -o a.json --receipt ./a.json": "file of its own",
            "transfer --from bob --to bob --asset EUR --amount 1": "must differ",
            "cancel --owner bob --reservation abc": "--reservation",
            "sign -k bob.key --as bob payment.json": "PARTY/KEY",
            "submit -o payment.json payment.json": "would overwrite",
            "verify-receipt": "empty",
            "verify-receipt --lines": "empty",
            "verify-receipt absent.json": "no such file",
        }.items():
            with self.subTest(line):
                self.refuses(line, message)

    def test_amounts_and_sequence_numbers_are_exact(self):
        most = 2**64 - 1
        drafted = json.loads(self.ledger(f"{PAY} {most} --sequence {most}"))["transaction"]
        self.assertEqual((drafted["body"]["amount"], drafted["sequences"]), (most, [most]))
        for flags in ["--sequence 4 --sequence 9", "--sequence bob=9 --sequence 4"]:
            self.assertEqual(
                json.loads(self.ledger(f"{DVP} {flags}"))["transaction"]["sequences"], [4, 9])

    def test_signing_shows_all_first_and_takes_only_its_own_party_and_ledger(self):
        self.ledger(f"{DVP} --sequence 4 --sequence 9 --reference 'deal \u202e17' "
                    "--expires 2100-01-01 -o trade.json")
        self.write("secret.txt", b"secret\n")
        self.run_line("keygen --passphrase-file secret.txt -o locked")
        self.refuses("sign -k locked.key --as bob/bob-1 trade.json",
                     ["as bob/bob-1", "dvp", "alice", "BOND", "EUR", "70350", r"deal \u202e17",
                      "[4,9]", "2100-01-01", "passphrase"])
        self.refuses(f"sign {KEYS['bank']} trade.json", "not_authorised", 1)
        self.run_line(f"{GENESIS} --time 2020-01-01 -o other.json")
        self.refuses(f"sign {KEYS['bob']} --genesis other.json trade.json", "wrong_scope", 1)
        self.refuses(f"sign {KEYS['bob']} genesis.json --genesis other.json", "refused", 1)

        for party in ["bob", "alice", "bob"]:
            self.check(f"ledger sign {KEYS[party]} trade.json".split(), stdout="", stderr="70350",
                       creates=["trade.json"])
        facts = json.loads(self.output(["inspect", "--json", "trade.json"]))
        self.assertEqual((facts["type"], facts["signatures"]),
                         ("ledger_request", ["alice/alice-1", "bob/bob-1"]))


class Settling(MarketTest):
    def setUp(self):
        super().setUp()
        self.start_node()

    def test_a_dvp_needs_both_sides_and_settles_once(self):
        self.ledger(f"{DVP} --reference trade-17 -o trade.json")
        self.ledger(f"sign {KEYS['alice']} trade.json")
        self.check("ledger submit -o receipt.json trade.json".split(), status=1,
                   stdout="rejected: not_authorised")

        # The commands for instructions stand in for bob's device.
        bob = "-p bob.pub --as bob/bob-1"
        self.assertIn("70350", self.run_line(f"ledger prepare {bob} -o trade.msg trade.json")[1])
        signed, _ = self.run_line("instruction sign -k bob.key --message trade.msg "
                                  "--unnamed-signer")
        self.run_line("instruction extract --part signature -o trade.sig", feed=signed)
        self.refuses("attach -p bob.pub --as bob/bob-2 --sig trade.sig trade.json", "refused", 1)
        self.ledger(f"attach {bob} --sig trade.sig trade.json")

        for name in ["receipt.json", "again.json"]:
            self.check(["ledger", "submit", "-o", name, "trade.json"],
                       stdout="settled at height 11\n", creates=[name])
        self.assertEqual(self.read("again.json"), self.read("receipt.json"))
        self.assertEqual(self.holdings("alice"), {"BOND": (3, 0), "EUR": (70350, 0)})
        self.assertEqual(self.ledger("balance bob"), b"bob at height 11, next sequence 2\n"
                         b"  BOND: 7 available, 0 reserved\n"
                         b"  EUR: 29650 (296.50) available, 0 (0.00) reserved\n")
        moved = ["7 BOND from alice to bob", "EUR from bob to alice", "trade-17"]
        for line in ["block 11", "history alice", "verify-receipt receipt.json"]:
            self.check(["ledger", *line.split()], stdout=moved)
        self.check(["ledger", "status"], stdout="height:      11\n")

    def test_a_refusal_is_final_and_its_receipt_says_so(self):
        result = self.settle(f"{PAY} 100001 -o request.json --receipt receipt.json", "bob", 1)
        self.assertEqual((result["fate"], result["reason"]), ("refused", "insufficient_funds"))
        verdict = self.ask("verify-receipt receipt.json", 1)
        self.assertEqual((verdict["reason"], verdict["refusal"], verdict["id"]),
                         ("transaction_refused", "insufficient_funds", result["id"]))
        self.assertEqual(self.ledger(f"receipt {result['id'].upper()}", 1),
                         self.read("receipt.json"))
        self.assertEqual(self.ask("submit request.json", 1)["fate"], "refused")
        self.assertEqual(self.ask("submit", 1, self.payment(1))["reason"], "replayed")

        forged = self.ledger(f"{PAY} 1 -k alice.key --as bob/bob-1")
        self.assertEqual(self.ask("submit", 1, forged)["fate"], "rejected")
        self.assertEqual(self.ask("balance bob")["next_sequence"], 2)
        self.assertEqual(self.holdings("bob"), {"EUR": (100000, 0)})
        for line in [f"receipt {'0' * 96}", "balance nobody", "asset GOLD", "block 12"]:
            self.refuses(line, "not_found", 1)

    def test_many_go_together_and_history_comes_in_pages(self):
        requests = [self.payment(n, n) for n in [3, 1, 2, 4, 5]]
        self.write("requests.jsonl", as_people_save_it(b"".join(requests[:4]))["all at once"])
        self.write("last.bin", binary_payment(json.loads(requests[4])))
        self.write("broken.jsonl", requests[0] + b"{}\n")
        self.refuses("submit broken.jsonl", "broken.jsonl:2: refused", 1)
        self.assertEqual(self.ask("status")["height"], 10)

        results = objects(self.ledger("submit --json -o receipts.jsonl requests.jsonl last.bin"))
        receipts = objects(self.read("receipts.jsonl"))
        self.assertEqual([r["id"] for r in receipts], [r["id"] for r in results])
        self.assertEqual([r["transaction"]["body"]["amount"] for r in receipts], [3, 1, 2, 4, 5])
        self.check("ledger verify-receipt receipts.jsonl".split(),
                   stdout="5 accepted, 0 refused, 1 certificate checked\n")
        self.check(["ledger", "verify-receipt"], feed=self.read("receipts.jsonl"), status=1,
                   stdout="refused", stderr="--lines")

        pages, after = [], ""
        for _ in range(3):
            page, said = self.run_line(f"ledger history bob --json --limit 2 {after}")
            pages.append(json.loads(page)["events"])
            after = said.partition("add ")[2]
        self.assertEqual(([len(page) for page in pages], after), ([2, 2, 2], ""))
        self.assertEqual(sum(pages, []), self.ask("history bob")["events"])

    def test_a_venue_fills_reservations_and_an_owner_cancels_the_rest(self):
        sale, purchase = self.reserve("alice", "sell", 5, 100), self.reserve("bob", "buy", 4, 102)
        self.assertEqual(self.holdings("bob"), {"EUR": (99592, 408)})
        first = self.ask("reservations exchange --limit 1")
        second = self.ask(f"reservations exchange --after {first['next']}")
        self.assertEqual([r["id"] for r in first["reservations"] + second["reservations"]],
                         sorted([sale, purchase]))

        fill = f"fill --venue exchange --sell {sale} --buy {purchase} --quantity 3 --price"
        self.assertEqual(self.settle(f"{fill} 103", "exchange", 1)["reason"], "limit_crossed")
        self.settle(f"{fill} 201/2", "exchange")
        self.check("ledger reservations bob".split(),
                   stdout=[purchase, "remaining:   1 BOND", "locked:      107 (1.07) EUR"])
        self.settle(f"cancel --owner alice --reservation {sale}", "alice")
        self.assertEqual(self.holdings("alice"), {"BOND": (7, 0), "EUR": (301, 0)})

    def test_governance_changes_issuers_keys_and_itself(self):
        self.settle("transfer --from bob --to bank --asset EUR --amount 500", "bob")
        self.settle("redeem --issuer bank --asset EUR --amount 499", "bank")
        self.check("ledger asset EUR".split(), stdout=["99501 (995.01)", "bank"])
        self.settle("remove-issuer --asset EUR --issuer bank")
        self.assertEqual(self.settle("redeem --issuer bank --asset EUR --amount 1", "bank",
                                     1)["reason"], "not_authorised")

        self.run_line("keygen -o new")
        self.run_line("registry successor --old-record bob-1.json --old-key bob.key -k new.key "
                      "--deployment venue --name bob-2 -o bob-2.json")
        self.settle("rotate bob-2.json")
        self.assertEqual(self.settle(f"{PAY} 1", "bob", 1)["reason"], "revoked")
        with_new_key = f"{PAY} 1 -k new.key --as bob/bob-2 --submit"
        self.assertIn("1 (0.01)", self.run_line(f"ledger {with_new_key}")[1])

        self.settle("new-epoch --governor ann.pub --governor ben=desk.pub --open-reservations 9")
        self.assertEqual(self.fetch("/v1/profile")[1]["limits"]["open_reservations"], 9)
        self.assertEqual(self.settle("revoke venue/bob-2 -o revoke.json", status=1)["reason"],
                         "not_authorised")
        self.ledger("sign -k desk.key --as @governance/ben revoke.json")
        self.ledger("submit revoke.json")
        self.assertEqual(self.ask(with_new_key, 1)["reason"], "revoked")

    def test_a_receipt_outlives_a_kill_and_its_expiry_and_an_idle_chain_refunds(self):
        # A machine too slow to settle within one span gets a longer one.
        for span in [2, 10, 60]:
            end = int(time.time()) + span
            self.ledger(f"{RESERVE} --owner bob --side buy --quantity 4 --limit 100 --until @{end} "
                        f"--expires @{end} {KEYS['bob']} -o request.json")
            if self.start("ledger submit -o before.json request.json".split()).wait(PATIENCE) == 0:
                break
        self.stop_node(signal.SIGKILL)
        self.start_node()

        deadline = time.monotonic() + PATIENCE
        while self.fetch("/v1/health")[1]["height"] < 12 and time.monotonic() < deadline:
            time.sleep(0.1)
        refund = self.ask("history bob")["events"][-1]
        self.assertEqual(refund["transaction"]["body"]["type"], "refund")
        self.assertGreaterEqual(refund["time"], end)
        self.assertIn(b"400 EUR from bob/reserved to bob",
                      self.ledger("verify-receipt", feed=self.ledger(f"receipt {refund['id']}")))

        self.ledger("submit -o after.json request.json")
        self.assertEqual(self.read("after.json"), self.read("before.json"))
        self.assertEqual(self.holdings("bob"), {"EUR": (100000, 0)})
        self.assertEqual(self.ask("status")["height"], 12)

    def test_a_node_whose_disk_is_full_acknowledges_nothing_and_ends(self):
        request = self.payment(1)
        resource.prlimit(self.node.pid, resource.RLIMIT_FSIZE, (0, 0))
        self.assertIn(b"pending", self.ledger("submit", 3, request))
        self.assertEqual(self.node.wait(PATIENCE), 2)
        self.assertIn(b"ledger.db", self.node.stderr.read())
        self.start_node()
        self.assertEqual(self.ask("submit", feed=request)["height"], 11)

    def test_a_backup_is_audited_and_restored_whole_or_not_at_all(self):
        paid = self.settle(f"{PAY} 5 --receipt receipt.json", "bob")
        audit = self.ask("backup -o backup.chain")
        self.assertEqual((audit["height"], audit["settled"], audit["state_root"]),
                         (11, 11, self.ask("status")["state_root"]))
        self.assertEqual([(a["asset"], a["supply"]) for a in audit["assets"]],
                         [("BOND", 10), ("EUR", 100000)])
        self.assertEqual(self.ask("audit"), audit)
        self.refuses("backup -o backup.chain", "never overwritten")
        self.stop_node(signal.SIGINT)
        self.assertEqual(self.ask("audit backup.chain"), audit)
        self.refuses(f"restore backup.chain {self.home}", "ledger.db")

        shutil.rmtree(self.home)
        self.home.mkdir()
        whole = self.read("backup.chain")
        for damage, contents in {"cut": whole[:len(whole) // 2], "no end": whole[:-4],
                                 "altered": whole.replace(b"BOND", b"GOLD")}.items():
            with self.subTest(damage):
                for line in ["audit -", f"restore - {self.home}"]:
                    self.assertEqual(self.ask(line, 1, contents)["verdict"], "refused")
                self.assertEqual(list(self.home.iterdir()), [])
        self.assertEqual(self.ask(f"restore backup.chain {self.home}"), audit)
        self.install("genesis.json", "validator.key")
        node = ["node", str(self.home), "--listen", "127.0.0.1:0"]
        for flags in [[], ["--resume-at", "10"]]:
            self.fails([*node, *flags], ["has 11 blocks", "--resume-at"])
        self.start_node("--resume-at", "11")
        self.assertEqual(self.ledger(f"receipt {paid['id']}"), self.read("receipt.json"))
        self.assertEqual(self.settle(f"{PAY} 5", "bob")["height"], 12)
        self.stop_node()
        self.start_node()
        for name in [self.home / "ledger.db", "backup.chain"]:
            self.refuses(f"epochs -o {name}", "never overwritten")
        self.stop_node()
        (self.home / "ledger.db").unlink()
        self.fails(node, "has 0 blocks")

    def test_a_retired_validator_certifies_nothing_for_those_who_know(self):
        self.ask("backup -o backup.chain")
        self.settle(f"{PAY} 5 --receipt true.json", "bob")
        self.run_line("keygen -o next")
        self.settle("new-epoch --validator next.pub")
        self.ledger("epochs -o epochs.json")
        self.stop_node()
        (self.home / "ledger.db").unlink()
        self.ask(f"restore backup.chain {self.home}")
        self.start_node("--resume-at", "10")
        self.settle(f"{PAY} 6", "bob")
        self.settle(f"{PAY} 7 --receipt false.json", "bob")
        self.ledger("verify-receipt true.json false.json")
        self.ledger("verify-receipt --epochs epochs.json true.json")
        self.assertIn("epoch 0 ended",
                      self.ask("verify-receipt --epochs epochs.json false.json", 1)["message"])

    def test_a_node_keeps_to_one_ledger_one_process_and_loopback(self):
        node = ["node", str(self.home), "--listen"]
        self.fails([*node, "127.0.0.1:0"], "another")
        self.run_line(f"{GENESIS} --time 2020-01-01 -o other.json")
        for line in ["status", "audit", "backup -o backup.chain"]:
            self.refuses(f"{line} --genesis other.json", "wrong_scope")
        self.stop_node()
        self.fails([*node, "0.0.0.0:0"], "loopback")
        (self.home / "node.json").write_text('{"kind":"twinseal.node","version":1,"lisen":"off"}')
        self.fails([*node, "127.0.0.1:0"], ["node.json", "lisen"])
        (self.home / "node.json").unlink()
        shutil.copy(self.folder / "other.json", self.home / "genesis.json")
        self.fails([*node, "127.0.0.1:0"], "genesis")


class Http(MarketTest):
    def test_requests_come_in_binary_or_base64(self):
        self.start_node()
        forms = [binary_payment(json.loads(self.payment(n))) for n in [1, 2, 3]]
        in_base64 = json.dumps({"transactions": [base64.b64encode(f).decode() for f in forms[1:]]})
        for status, answer in [self.post(forms[0] + forms[1]),
                               self.post(in_base64, "application/json")]:
            self.assertEqual((status, [r["fate"] for r in answer["results"]]),
                             (200, ["settled"] * 2))
        self.assertEqual(self.holdings("alice")["EUR"], (3, 0))
        self.assertEqual(self.post(forms[0][:-1])[0], 400)
        self.assertEqual(self.post('{"transactions":["*"]}', "application/json")[0], 400)

        status, metrics = self.fetch("/metrics")
        self.assertEqual(status, 200)
        self.assertRegex(metrics.decode(), r"(?m)^twinseal_\w*height 12$")
        for line in metrics.decode().splitlines():
            self.assertRegex(line, r"^(# (HELP|TYPE) .+|\w+(\{.*\})? [-+.e\d]+)$")

    def test_a_foreign_host_or_origin_is_refused(self):
        self.start_node()
        for headers, status in [({}, 200), ({"Origin": f"http://{self.address}"}, 200),
                                ({"Host": "foreign.invalid"}, 403),
                                ({"Origin": "http://foreign.invalid"}, 403)]:
            self.assertEqual(self.fetch("/v1/accounts/bob", headers=headers)[0], status, headers)

    def test_limits_answer_413_and_429(self):
        self.start_node(config={"limits": {"request_bytes": 6 << 20, "queued_transactions": 1,
                                           "connections": 8}})
        host, port = self.address.split(":")
        with socket.create_connection((host, port), PATIENCE) as raw:
            raw.sendall(f"POST /v1/transactions HTTP/1.1\r\nHost: {self.address}\r\n"
                        f"Content-Length: {(6 << 20) + 1}\r\n\r\n".encode())
            self.assertIn(b" 413 ", raw.recv(100))
        both = b"".join(binary_payment(json.loads(self.payment(n))) for n in [1, 2])
        self.assertEqual(self.post(both)[0], 413)

        # A node that has given up its seat settles nothing, so its queue stays full.
        self.settle("new-epoch --validator desk.pub")
        self.check(["ledger", "status"], status=2, stdout="height:      11", stderr="no validator")
        self.assertEqual(self.ask("submit --wait 0", 3, self.payment(1))["fate"], "pending")
        self.assertEqual(self.post(both[len(both) // 2:])[0], 429)
        self.refuses("submit", "busy", feed=self.payment(2))
        # Each keeps its connection. The last may get one that an earlier command has just left.
        answers = [self.fetch("/v1/health") for _ in range(9)]
        self.assertEqual({answer["reason"] for status, answer in answers if status == 429},
                         {"busy"})

    def conforms(self, value, schema):
        """Whether `value` has just the members that an OpenAPI schema lists, and their types."""
        if "$ref" in schema:
            return self.conforms(value, self.spec["components"]["schemas"][
                schema["$ref"].rpartition("/")[2]])
        if "oneOf" in schema:
            return sum(self.conforms(value, choice) for choice in schema["oneOf"]) == 1
        if "type" not in schema:
            return value in schema.get("enum", [schema.get("const")])
        names = {dict: "object", list: "array", str: "string", int: "integer", type(None): "null"}
        if names[type(value)] not in schema["type"]:
            return False
        if isinstance(value, dict):
            members = schema["properties"]
            optional = {"placement", "proofs"}
            expected = [name for name in members if name in value or name not in optional]
            return (list(value) == expected
                    and [name for name in members if name not in optional] == schema["required"]
                    and all(self.conforms(value[name], members[name]) for name in value))
        if isinstance(value, list):
            return all(self.conforms(element, schema["items"]) for element in value)
        return "pattern" not in schema or re.search(schema["pattern"], value) is not None

    def query_names(self, operation):
        known = self.spec["components"]["parameters"]
        listed = [known[each["$ref"].rpartition("/")[2]] for each in operation["parameters"]]
        return {parameter["name"] for parameter in listed if parameter["in"] == "query"}

    def test_openapi_lists_just_the_routes_and_members_that_the_node_has(self):
        self.spec = json.loads((ROOT / "docs/openapi.json").read_text())
        self.start_node()
        self.settle("new-epoch --notes")
        sale = self.reserve("alice", "sell", 5, 100)
        self.reserve("alice", "sell", 5, 101)
        self.run_line("keygen -o new")
        self.run_line("registry successor --old-record bob-1.json --old-key bob.key -k new.key "
                      "--deployment venue --name bob-2 -o bob-2.json")
        for line in [DVP, "rotate bob-2.json", "revoke bob-1",
                     "remove-issuer --asset EUR --issuer bank",
                     "redeem --issuer bank --asset EUR --amount 1",
                     f"cancel --owner alice --reservation {sale}",
                     f"fill --venue exchange --sell {sale} --buy {sale} --quantity 1 --price 1"]:
            transaction = json.loads(self.ledger(line))["transaction"]
            self.assertTrue(self.conforms(transaction, {"$ref": "/Transaction"}), line)

        page = json.loads((SAMPLES / "notes/page.json").read_text())
        self.assertTrue(self.conforms(page, {"$ref": "/Notes"}))

        source = (ROOT / "src/node/api.cpp").read_text()
        routes = re.findall(r'"(GET|POST)",\s*"(/[^"]*)",\s*[\w:]+,\s*{(.*?)}', source)
        self.assertCountEqual(
            [(method.upper(), re.sub(r"{\w+}", "*", path), self.query_names(operation))
             for path, methods in self.spec["paths"].items()
             for method, operation in methods.items()],
            [(method, path, {"genesis", *re.findall(r"\w+", names)})
             for method, path, names in routes])

        payment = binary_payment(json.loads(self.payment(1)))
        for path, methods in self.spec["paths"].items():
            (method, operation), = methods.items()
            content = operation["responses"]["200"]["content"]
            if "application/json" not in content:
                continue
            for height in range(1, 15) if "{height}" in path else [0]:
                target = path.format(id=sale, height=height, party="alice", name="EUR")
                status, answer = self.post(payment) if method == "post" else self.fetch(target)
                self.assertEqual(status, 200, target)
                self.assertTrue(self.conforms(answer, content["application/json"]["schema"]),
                                target)
        status, problem = self.fetch(f"/v1/health?genesis={'0' * 96}")
        self.assertEqual(status, 409)
        self.assertTrue(self.conforms(problem, {"$ref": "/Problem"}))

    @unittest.skipIf(REDUCED, "needs a build with OpenSSL 3.5")
    def test_a_certificate_has_only_its_role(self):
        self.run_line("tls ca -o ca")
        self.run_line("tls issue --ca ca --name node --server --ip 127.0.0.1 -o node")
        self.install("ca.crt", "node.key", "node.crt")
        pins = {}
        for name in ["bob", "auditor", "stranger"]:
            self.run_line(f"tls issue --ca ca --name {name} --client -o {name}-tls")
            pins[name] = self.run_line(f"tls fingerprint {name}-tls.crt")[0].decode().strip()
        said = self.start_node(ready=b"listening for TLS at ", config={
            "tls": {"listen": "127.0.0.1:0", "key": "node.key", "certificate": "node.crt",
                    "authority": "ca.crt"},
            "clients": [{"fingerprint": pins["bob"], "role": "participant", "party": "bob"},
                        {"fingerprint": pins["auditor"], "role": "auditor"}]})
        address = re.search(r"for TLS at (\S+)", said)[1]
        bob, auditor, stranger = (
            f"--node {address} --tls-key {name}-tls.key --cert {name}-tls.crt --trust ca.crt"
            for name in pins)

        own = self.settle(f"{PAY} 5 {bob}", "bob")["id"]
        give = "transfer --from alice --to bank --asset BOND --amount 1"
        foreign = self.settle(f"{give} -o foreign.json", "alice")["id"]
        for line in ["balance bob", "history bob", "reservations bob", f"receipt {own}"]:
            self.assertEqual(self.ledger(f"{line} {bob}"), self.ledger(line))
        for line in ["balance alice", "history alice", "reservations exchange", "block 1", "audit",
                     "submit foreign.json"]:
            self.refuses(f"{line} {bob}", "not_authorised", 1)
        self.refuses(f"receipt {foreign} {bob}", "not_found", 1)
        self.refuses(f"{DVP} {bob}", "--sequence alice=N", 1)

        for line in ["balance alice", f"receipt {foreign}", "audit"]:
            self.assertEqual(self.ledger(f"{line} {auditor}"), self.ledger(line))
        self.refuses(f"submit {auditor}", "not_authorised", 1, feed=self.payment(2))
        for line in ["status", "balance bob"]:
            self.refuses(f"{line} {stranger}", "has no role", 1)
        self.refuses(f"status {bob} --pin {pins['bob']}", "handshake_failed")
        self.refuses(f"status {bob} --server-name other.invalid", "handshake_failed")
        self.assertEqual(self.ask("status")["height"], 12)


class Notes(MarketTest):
    """A wallet's requests are tested with the wallet. These have no true proof."""

    def deposit(self, proofs):
        """Writes the sample's request, in which bob pays in 70 EUR, as one for this ledger."""
        request = json.loads((SAMPLES / "notes/request.json").read_text())
        transaction = request["transaction"]
        now = int(time.time())
        transaction.update(genesis=self.ask("status")["genesis"], expires_at=now + 3600)
        # The bundle's times follow its version, and the sample's have passed.
        bundle = bytearray.fromhex(transaction["body"]["bundle"])
        struct.pack_into(">QQ", bundle, 1, now - 60, now + 3599)
        transaction["body"]["bundle"] = bundle.hex()
        request.update(signatures=[], proofs=proofs)
        self.write("note.json", json.dumps(request).encode())

    def test_a_genesis_or_an_epoch_admits_them_and_an_epoch_stops_them(self):
        circuits = json.loads(self.run_line(f"{GENESIS} --notes")[0])["profile"]["proof_systems"]
        self.assertEqual([len(circuit) for circuit in circuits], [64, 64])
        self.refuses("new-epoch --notes --no-notes", "--no-notes")
        self.start_node()
        self.deposit(["00"])
        for flag, admitted, reason in [("", [], "unsupported_suite"),
                                       ("--notes", circuits, "anchor_not_found"),
                                       ("", circuits, "anchor_not_found"),
                                       ("--no-notes", [], "unsupported_suite")]:
            self.settle(f"new-epoch {flag}")
            self.assertEqual(self.fetch("/v1/profile")[1]["proof_systems"], admitted)
            self.assertEqual(self.ask("submit note.json", 1)["reason"], reason)

    def test_signing_shows_what_is_paid_in_and_keeps_the_proofs_out_of_sight(self):
        self.start_node()
        proofs = ["ab" * 536624] * 8
        self.deposit(proofs)
        self.refuses(f"sign {KEYS['alice']} note.json", "not_authorised", 1)
        shown = self.run_line(f"ledger sign {KEYS['bob']} note.json")[1]
        described = self.output(["inspect", "note.json"]).decode()
        for text in [shown, described]:
            self.assertIn("70 EUR from bob to @notes", text)
            self.assertLess(len(text), 1000)
        facts = json.loads(self.output(["inspect", "--json", "note.json"]))
        self.assertEqual((facts["signatures"], facts["proofs"]), (["bob/bob-1"], 8))
        self.assertTrue(json.loads(self.read("note.json"))["proofs"] == proofs)

    def test_the_quota_is_configured_and_the_feed_checks_its_cursor(self):
        self.start_node(config={"limits": {"quota_proofs": 1, "quota_seconds": 86400}})
        self.deposit([])
        self.assertEqual(self.ask("submit note.json", 1)["fate"], "rejected")
        self.refuses("submit note.json", ["busy", "try again in 86"])
        for query, status in {"after=0": 200, "after=-1": 400, f"after={2**64 - 1}": 400,
                              "limit=0": 400}.items():
            self.assertEqual(self.fetch(f"/v1/notes?{query}")[0], status, query)

    def test_the_sample_receipt_says_where_its_notes_are(self):
        notes = SAMPLES / "notes"
        facts = self.ask(f"verify-receipt --genesis {notes}/genesis.json {notes}/receipt.json")
        self.assertEqual((facts["kind"], facts["serial"], facts["first_position"]), ("note", 0, 0))
        self.assertEqual(facts["movements"],
                         [{"asset": "EUR", "amount": 70, "from": "bob", "to": "@notes"}])


class SampleTest(LedgerTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)
        self.receipt = json.loads(self.read("receipt.json"))


class Samples(SampleTest):
    def test_receipts_verify_across_a_change_of_validators(self):
        self.assertEqual(len(self.receipt["hand_overs"]), 1)
        for name in ["receipt.json", "receipt.bin"]:
            verdict = self.ask(f"verify-receipt --epochs epochs.json {name}")
            self.assertEqual((verdict["verdict"], verdict["id"], verdict["movements"]),
                             ("accepted", self.receipt["id"],
                              [{"asset": "EUR", "amount": 150, "from": "", "to": "alice"}]))

    def test_the_database_and_the_backup_hold_that_receipt(self):
        self.install("genesis.json", "validator.key", "ledger.db")
        self.start_node()
        self.assertEqual(self.ledger("submit -o - request.json"), self.read("receipt.json"))
        self.assertEqual(self.ledger(f"receipt {self.receipt['id']} --format binary"),
                         self.read("receipt.bin"))
        self.assertEqual(self.fetch("/v1/blocks/6?format=binary"), (200, self.read("block.bin")))
        self.assertEqual(self.holdings("alice"), {"EUR": (150, 0)})
        self.assertEqual(self.ledger("epochs"), self.read("epochs.json"))
        audit = self.ask("audit backup.chain")
        self.assertEqual((audit["height"], audit["epoch"], audit["state_root"]),
                         (6, 1, self.receipt["header"]["state_root"]))
        self.assertEqual(self.ask("audit"), audit)

    @unittest.skipIf(REDUCED, "needs a build with OpenSSL 3.5")
    def test_the_configuration_starts_a_node(self):
        self.install("genesis.json", "validator.key", "ledger.db", "node.json")
        self.install("node.key", "node.crt", "venue.crt", source=SAMPLES.parent / "tls")
        said = self.start_node(ready=b"listening for TLS at ")
        address = re.search(r"for TLS at (\S+)", said)[1]
        pin = json.loads(self.read("node.json"))["clients"][0]["fingerprint"]
        alice = (f"--node {address} --tls-key {self.home}/node.key --cert {self.home}/node.crt "
                 f"--trust {self.home}/venue.crt --pin {pin} --any-name")
        self.assertIn(b"150 (1.50)", self.ledger(f"balance alice {alice}"))
        self.refuses(f"balance bank {alice}", "not_authorised", 1)

    def test_inspect_names_each_file(self):
        for name, kind in {"genesis.json": "genesis", "request.json": "request",
                           "receipt.json": "receipt", "receipt.bin": "receipt",
                           "block.bin": "block", "backup.chain": "backup",
                           "ledger.db": "database"}.items():
            facts = json.loads(self.output(["inspect", "--json", name]))
            self.assertEqual(facts["type"], f"ledger_{kind}")
        self.check(["inspect", "genesis.json"], stdout=self.receipt["header"]["genesis"])
        self.fails(["inspect", "-"], "cannot be read", feed=self.read("receipt.bin")[:-1])

    def test_files_read_the_same_as_people_save_them(self):
        expected = self.ledger("verify-receipt receipt.json")
        self.run_line("keygen -o bank")
        sign = f"sign {KEYS['bank']} --deterministic -o - request.json"
        signed = self.ledger(sign)
        names = ["genesis.json", "receipt.json", "request.json"]
        saved = {name: as_people_save_it(json.dumps(json.loads(self.read(name)), indent=1).encode())
                 for name in names}
        for form in saved["genesis.json"]:
            with self.subTest(form):
                for name in names:
                    self.write(name, saved[name][form])
                self.assertEqual(self.ledger("verify-receipt receipt.json"), expected)
                self.assertEqual(self.ledger(sign), signed)
                self.check(["inspect", "receipt.json"], stdout="ledger_receipt\n")
        self.check(["ledger", "verify-receipt"], feed=json.dumps(self.receipt).encode("utf-16"),
                   status=1, stdout="refused", stderr="UTF-8")


class Checkpoints(SampleTest):
    def setUp(self):
        super().setUp()
        self.install("genesis.json", "validator.key", "ledger.db")
        self.start_node()
        self.checkpoint = json.loads(self.read("checkpoint.json"))

    def test_one_is_signed_as_a_record_and_compared_with_the_ledger(self):
        self.assertEqual(self.ledger("checkpoint"), self.read("checkpoint.json"))
        header = self.receipt["header"]
        self.assertEqual(self.checkpoint, {
            "kind": "twinseal.ledger-checkpoint", "version": 1, "genesis": header["genesis"],
            "height": "6", "time": str(header["time"]), "state_root": header["state_root"],
            "header_hash": self.ask("audit")["tip"]})

        # Block 5 is the last of the first validator's.
        self.ledger("checkpoint --height 5 -o five.json")
        self.assertEqual(json.loads(self.read("five.json"))["header_hash"], header["previous"])
        domain = "--domain ledger-checkpoint"
        self.run_line(f"sign -k alice.key {domain} -o signed.json five.json")
        content = self.run_line(f"verify -p alice.pub {domain} --extract signed.json")[0]
        self.assertEqual(content, self.read("five.json"))
        verdict = self.ask("checkpoint --compare -", feed=content)
        self.assertEqual((verdict["verdict"], verdict["height"]), ("accepted", 5))
        self.check("ledger checkpoint --compare signed.json".split(), status=1, stdout="refused",
                   stderr="--extract")
        indented = json.dumps(self.checkpoint, indent=1).encode()
        for form, saved in as_people_save_it(indented).items():
            with self.subTest(form):
                self.ledger("checkpoint --compare -", feed=saved)

    def test_any_other_is_refused(self):
        for name, value, reason in [("state_root", "0" * 96, "content_mismatch"),
                                    ("header_hash", "0" * 96, "content_mismatch"),
                                    ("time", "1", "content_mismatch"),
                                    ("height", "5", "content_mismatch"),
                                    ("genesis", "0" * 96, "wrong_scope"),
                                    ("height", 6, "invalid_encoding")]:
            other = json.dumps({**self.checkpoint, name: value}).encode()
            self.assertEqual(self.ask("checkpoint --compare -", 1, other)["reason"], reason, name)
        self.write("later.json", json.dumps({**self.checkpoint, "height": str(2**64 - 1)}).encode())
        self.refuses("checkpoint --compare later.json", "not_found", 1)
        self.refuses("checkpoint --height 7 -o new.json", "not_found", 1)
        self.refuses("checkpoint --height 0", "--height")
        self.refuses("checkpoint --height 6 --compare checkpoint.json", "--height")
        self.refuses("checkpoint -o genesis.json", "would overwrite")


class Alterations(MarketTest):
    def test_every_altered_value_of_a_receipt_is_refused(self):
        self.start_node()
        self.settle("new-epoch")
        self.trade()
        self.ledger("submit -o receipts.jsonl trade.json -", feed=self.payment(2))
        receipt = objects(self.read("receipts.jsonl"))[0]
        self.assertTrue(receipt["proof"] and receipt["hand_overs"])

        # The true one goes first, so that the others meet a verifier that knows its certificates.
        lines = "\n".join(map(json.dumps, [receipt, *alterations(receipt)])).encode()
        binary = self.ledger(f"receipt {receipt['id']} --format binary")
        names = [self.write(f"{n}.bin", binary[:n] + bytes([binary[n] ^ 1]) + binary[n + 1:])
                 for n in range(0, len(binary), 47)]
        true, *false = objects(self.ledger(
            f"verify-receipt --json {self.write('all.jsonl', lines)} {' '.join(names)}", 1))
        self.assertEqual(true["verdict"], "accepted")
        self.assertEqual(len(false), lines.count(b"\n") + len(names))
        for number, verdict in enumerate(false):
            self.assertEqual(list(verdict), ["verdict", "reason", "message"], number)

        self.run_line(f"{GENESIS} --time 2020-01-01 -o other.json")
        self.assertEqual(self.ask("verify-receipt --genesis other.json", 1, binary)["reason"],
                         "wrong_scope")


class FalseNode(SampleTest):
    """A stand-in that answers each POST with `posted`, and each GET from `pages` or with `got`."""

    def setUp(self):
        super().setUp()
        self.pages = {}
        test = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def answer(self, status, body):
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                self.send_header("Content-Length", len(body))
                self.end_headers()
                self.wfile.write(body)

            def do_GET(self):
                self.answer(*test.pages.get(self.path.partition("?")[0], test.got))

            def do_POST(self):
                self.answer(200, test.posted)

            def log_message(self, *_):
                pass

        server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        os.environ["TWINSEAL_NODE"] = f"127.0.0.1:{server.server_port}"

    def reports(self, fate, **members):
        self.posted = {"kind": "twinseal.ledger-submissions", "version": 1, "results": [{
            "id": self.receipt["id"], "fate": fate, "height": 6, "reason": None, "message": "",
            **members}]}

    def test_only_a_true_receipt_of_that_transaction_counts(self):
        submit = "submit -o new.json request.json"
        self.reports("pending")
        self.check(["ledger", *submit.split()], status=3, stdout="pending", stderr="may yet settle")
        self.reports("settled", id="0" * 96)
        self.refuses(submit, "other transactions")
        self.reports("settled")
        self.got = 200, self.read("receipt.bin").replace(b"alice", b"alike")
        self.refuses(submit, ["is false", "make no new request"])
        self.got = 200, self.read("receipt.bin")
        self.refuses(f"receipt {'0' * 96} -o new.json", "another transaction")
        self.reports("refused", reason="insufficient_funds")
        self.assertEqual(self.ask(submit), {"id": self.receipt["id"], "fate": "settled",
                                            "height": 6})

    def test_only_a_certified_block_of_that_height_gives_a_checkpoint(self):
        self.pages["/v1/epochs"] = 200, self.read("epochs.json")
        self.got = 200, self.read("block.bin")
        self.assertEqual(self.ledger("checkpoint --height 6"), self.read("checkpoint.json"))
        self.refuses("checkpoint --height 7 -o new.json", "block 6 in place of 7")
        root = bytes.fromhex(self.receipt["header"]["state_root"])
        self.got = 200, self.read("block.bin").replace(root, bytes(48))
        self.refuses("checkpoint --height 6 -o new.json", "is false")
        self.refuses("checkpoint --compare checkpoint.json", "is false")
        self.got = 200, {"kind": "twinseal.ledger-status", "version": 1, "genesis": "0" * 96,
                         "height": 0, "time": 1, "state_root": "0" * 96, "epoch": 0, "queued": 0,
                         "trouble": ""}
        self.refuses("checkpoint", "no block yet", 1)

    def test_its_text_stays_text(self):
        text, shown = "a\x1b[2J\nb", r"a\u001b[2J\u000ab"
        self.reports("rejected", reason="expired", message=text)
        self.check("ledger submit request.json".split(), status=1, stdout=shown)
        self.got = 404, {"kind": "twinseal.ledger-problem", "version": 1, "reason": "not_found",
                         "message": text}
        self.refuses("balance alice", shown, 1)
        self.got = 200, {"kind": "twinseal.ledger-account", "version": 1, "party": text,
                         "height": 1, "next_sequence": 1, "balances": [
                             {"asset": text, "decimals": 255, "available": 1, "reserved": 0}]}
        self.assertEqual(self.ledger("balance alice").decode().count(shown), 2)
        self.got = 503, {"kind": "twinseal.ledger-status", "version": 1, "genesis": "0" * 96,
                         "height": 1, "time": 1, "state_root": "0" * 96, "epoch": 0, "queued": 0,
                         "trouble": text}
        self.check(["ledger", "status"], status=2, stdout="height", stderr=shown)
