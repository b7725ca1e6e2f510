"""Wallets of private notes, against `twinseal node` on loopback. Each action costs a proof."""

import http.server
import json
import os
import pty
import re
import stat
import threading
import time
import unittest

import test_ledger
from faults import Subject, killed_runs
from harness import PATIENCE, as_people_save_it, objects, read_until

PAY = "pay -w b --to a.address --asset EUR --amount"
SALE = "-w a --give BOND=7 --to b.address --get EUR=700"
PURCHASE = "-w b --give EUR=700 --to a.address --get BOND=7"
RESERVE = "reserve --venue v.address"
SELL = f"{RESERVE} -w a --give BOND=10 --get EUR=1000"
BUY = f"{RESERVE} -w b --give EUR=505 --get BOND=5"
BECH32 = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"


def misdirected(payee, other):
    """The payee's address with the other's delivery key, so that the payee opens no envelope."""
    prefix = "twinseal-address-"
    one, two = ("".join(f"{BECH32.index(c):05b}" for c in text.strip()[len(prefix) + 1:-6])
                for text in [payee, other])
    key_starts = 8 * (1 + 32 + 32)
    bits = one[:key_starts] + two[key_starts:]
    symbols = [int(bits[i:i + 5], 2) for i in range(0, len(bits), 5)]
    checksum = 1
    for symbol in [*(ord(c) >> 5 for c in prefix), 0, *(ord(c) & 31 for c in prefix), *symbols,
                   *[0] * 6]:
        top, checksum = checksum >> 25, (checksum & 0x1ffffff) << 5 ^ symbol
        for i, term in enumerate([0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3]):
            checksum ^= term * (top >> i & 1)
    symbols += [(checksum ^ 1) >> 5 * i & 31 for i in range(5, -1, -1)]
    return f"{prefix}1{''.join(BECH32[symbol] for symbol in symbols)}"


@unittest.skipIf(test_ledger.REDUCED, "wallets need OpenSSL 3.5")
class WalletTest(test_ledger.MarketTest):
    """A new epoch has admitted notes. Wallet a holds 10 BOND, b 1000 EUR, and the venue v none."""

    def setUp(self):
        super().setUp()
        self.start_from(self.fund)

    def fund(self):
        self.start_node()
        self.settle("new-epoch --notes")
        for name, flag in [("a", ""), ("b", ""), ("v", "--venue")]:
            self.wallet(f"create -w {name}")
            self.wallet(f"address -w {name} {flag} -o {name}.address")
        self.wallet("issue -w b --issuer bank --to a.address --asset BOND --amount 10 "
                    f"--receipt issued.json {test_ledger.KEYS['bank']}")
        self.wallet(f"deposit -w b --from bob --asset EUR --amount 1000 {test_ledger.KEYS['bob']}")
        self.wallet("sync -w a")
        self.stop_node()

    def wallet(self, line, status=0, says=(), feed=b""):
        """Returns its output, after checking what it says on standard error."""
        output, said = self.run_line(f"wallet {line}", status, feed)
        for part in [says] if isinstance(says, str) else says:
            self.assertIn(part, said, line)
        return output.decode()

    def rows(self, line):
        return objects(self.wallet(f"{line} --json"))

    def held(self, name, flags=""):
        return {row["asset"]: (row["available"], row["reserved"])
                for row in self.rows(f"balance -w {name} {flags}")[0]["balances"]}

    def drafts(self, name):
        return [row["id"] for row in self.rows(f"drafts -w {name} --offline")]

    def paid(self, name):
        return [row for row in self.rows(f"history -w {name}") if row["type"] == "paid"]

    def inspect(self, name, flags=""):
        return json.loads(self.run_line(f"inspect --json {flags} {name}")[0])

    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def relay(self, forwards=False, delay=0):
        """It hangs up on a submission, after passing it on or not, and delays pages of notes."""
        test = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                time.sleep(delay if "notes" in self.path else 0)
                connection = test.connect()
                connection.request("GET", self.path, headers=self.headers)
                response = connection.getresponse()
                body = response.read()
                self.send_response(response.status)
                self.send_header("Content-Length", len(body))
                self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(body)

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                if forwards:
                    test.post(body)

            def log_message(self, *_):
                pass

        server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"--node 127.0.0.1:{server.server_port}"


class Folders(WalletTest):
    """None of these needs a proof."""

    def test_every_help_says_experimental_and_every_flag_is_in_the_manual(self):
        manual = (test_ledger.ROOT / "docs/notes.md").read_text()
        manual += (test_ledger.ROOT / "docs/ledger.md").read_text()
        commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", self.wallet("--help"), re.MULTILINE)
        self.assertGreater(len(commands), 30)
        for command in commands:
            flags, examples = self.wallet(f"{command} --help").split("Examples:")
            self.assertIn("(experimental)", flags)
            self.assertIn(f"twinseal wallet {command} ", examples)
            self.assertRegex(manual, rf"(`|wallet ){command}\b")
            for flag in set(re.findall(r"--[a-z-]+", flags)) - {"--help", "--output", "--key"}:
                self.assertIn(flag, manual, command)

    def test_nothing_of_a_wallet_is_overwritten(self):
        self.wallet("create -w new")
        self.wallet("backup -w new -o secret")
        self.wallet("viewing-key -w new -o view")
        self.assertEqual([self.mode(name) for name in ["new", "new/wallet.key", "new/wallet.db",
                                                       "secret", "view"]], [0o700] + [0o600] * 4)
        os.symlink("new/genesis.json", self.folder / "link")
        names = ["new/wallet.key", "new/wallet.db", "new/genesis.json", "link", "secret", "view"]
        before = [self.read(name) for name in names]
        for name in names:
            for line in ["wallet address -w a", "wallet address -w new", "wallet backup -w a",
                         "wallet viewing-key -w a", "canon genesis.json"]:
                self.assertIn("overwr", self.run_line(f"{line} -o {name}", 2)[1], line)
        for line in ["create -w new", "recover -w new secret", "recover -w new",
                     "watch -w new view"]:
            self.wallet(line, 2, "never overwritten")
        self.assertEqual([self.read(name) for name in names], before)

    def test_inspect_names_each_file_and_shows_no_secret(self):
        self.wallet("viewing-key -w a --full -o view")
        (note,) = self.rows("notes -w a --offline")
        self.wallet(f"disclose -w a --offline -o disclosure {note['position']}")
        address = self.rows("address -w a")[0]
        ledger = self.inspect("genesis.json")["genesis"][:64]
        for name, facts in {
            "a/wallet.key": {"type": "wallet_secret", "encrypted": False},
            "a/wallet.db": {"type": "wallet_database", "encrypted": True},
            "view": {"type": "wallet_viewing_key", "ledger": ledger, "view": "full"},
            "a.address": {"type": "wallet_address", "ledger": ledger, "owner": address["owner"],
                          "venue": False},
            "disclosure": {"type": "wallet_disclosure", "verified": False, "ledger": ledger,
                           "owner": address["owner"], "position": note["position"],
                           "asset": "BOND", "amount": 10, "serial": 0},
        }.items():
            self.assertEqual(self.inspect(name), facts)
        self.write("cut", self.read("a/wallet.key")[:-3])
        self.fails(["inspect", "cut"], "checksum")

    def test_a_secret_is_never_taken_as_an_argument_or_printed(self):
        self.wallet("viewing-key -w a -o view")
        for secret in [self.read("a/wallet.key").decode().strip(), self.read("view").decode()]:
            for typed in [secret, secret.lower(), f"--wallet={secret}"]:
                said = self.fails(["wallet", "recover", "-w", "new", typed], "holds a secret key")
                self.assertNotIn(secret[20:40].lower(), said.decode().lower())
        self.wallet("create -w twinseal-wallet-1")
        for command in ["backup", "viewing-key"]:
            self.assertEqual(self.wallet(f"{command} -w a -o -", 2, "never printed"), "")
        self.wallet("pay -w b --to a/wallet.key --asset EUR --amount 1", 2,
                    "a master secret, and not an address")

    def test_a_passphrase_covers_the_secret_and_its_copies(self):
        self.write("right", b"correct horse\n")
        self.write("wrong", b"battery staple\n")
        right = "--passphrase-file right"
        self.wallet(f"recover -w safe --offline {right} a/wallet.key")
        self.wallet("address -w safe", 2, "passphrase")
        self.wallet("address -w safe --passphrase-file wrong", 2, "passphrase")
        self.assertEqual(self.wallet(f"address -w safe {right}").encode(), self.read("a.address"))
        self.wallet(f"backup -w safe {right} -o copy", says="encrypted")
        self.assertEqual(self.inspect("copy", right), {"type": "wallet_secret", "encrypted": True})
        self.wallet(f"backup -w safe {right} --plain -o text")
        self.assertEqual(self.read("text"), self.read("a/wallet.key"))

    def test_a_lost_database_is_made_again(self):
        self.start_node()
        history = self.rows("history -w b")
        self.assertEqual([(row["type"], row["amount"]) for row in history],
                         [("paid", 10), ("note", 1000)])
        (self.folder / "b/wallet.db").unlink()
        self.wallet("balance -w b", 2, ["secret is there", "twinseal wallet recover -w b"])
        self.wallet("create -w b", 2, "without a SECRET")
        self.wallet("recover -w b", says="scanned 2 transactions")
        self.assertEqual(self.rows("history -w b"), history)
        self.assertIn("EUR: 1000 (10.00) available", self.wallet("balance -w b --decimals"))
        self.assertIn("EUR: 1000 available", self.wallet("balance -w b"))

    def test_a_sync_that_finds_nothing_writes_nothing(self):
        self.start_node()
        before = self.read("a/wallet.db")
        self.assertEqual(self.rows("sync -w a"), [{"scanned": 2}])
        self.assertEqual(self.read("a/wallet.db"), before)

    def test_a_terminal_is_shown_how_far_a_long_scan_is(self):
        self.start_node()
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        process = self.start(f"wallet sync -w v {self.relay(delay=0.6)}".split(), stderr=theirs)
        read_until(ours, b"scanning: 2 of 2 transactions\r\x1b[K")
        self.assertEqual(process.communicate(timeout=PATIENCE)[0], b"scanned 2 transactions\n")

    def test_another_ledger_is_refused_and_leaves_nothing(self):
        self.run_line(f"{test_ledger.GENESIS} --time 2020-01-01 -o other.json")
        self.wallet("viewing-key -w a -o view")
        self.wallet("watch -w new --genesis other.json view", 2, "another ledger")
        self.wallet("recover -w new view", 2, "wallet watch")
        self.assertFalse((self.folder / "new").exists())
        self.wallet("create -w far --genesis other.json")
        self.wallet("address -w far -o far.address")
        self.wallet("pay -w b --to far.address --asset EUR --amount 1 --offline -o x", 1,
                    "wrong_scope")
        self.start_node()
        self.wallet("sync -w far", 2, "wrong_scope")
        self.write("a/genesis.json", self.read("other.json"))
        self.wallet("address -w a", 2, "not the genesis")

    def test_texts_read_the_same_however_they_were_saved(self):
        position = self.rows("notes -w a --offline")[0]["position"]
        disclosure = self.wallet(f"disclose -w a --offline {position}").encode()
        for way in as_people_save_it(b""):
            for name, text in [("secret", self.read("a/wallet.key")), ("disclosure", disclosure),
                               ("address", self.read("a.address"))]:
                wrapped = b"\n".join(text[i:i + 60] for i in range(0, len(text), 60))
                self.write(name, as_people_save_it(wrapped)[way])
            self.wallet("check --receipt issued.json --address address disclosure")
            self.wallet(f"recover -w '{way}' --offline secret")
            self.assertEqual(self.read(f"{way}/wallet.key"), self.read("a/wallet.key"))

    def test_a_draft_says_what_it_would_do(self):
        owner = self.inspect("b.address")["owner"]
        self.wallet(f"offer {SALE} --memo lot-4 --offline -o offer.json")
        (draft,) = self.rows("drafts -w a --offline")
        self.assertEqual(draft, {
            "id": self.inspect("offer.json")["id"], "kind": "exchange", "asset": "BOND",
            "amount": 7, "for_asset": "EUR", "for_amount": 700, "owner": owner, "actions": 1,
            "until": draft["until"], "ended": False, "memo": "lot-4"})
        self.wallet("balance -w a --offline", says="what 1 draft may yet spend")
        self.wallet(f"resend -w a {draft['id']} --offline -o x", 1, ["alone", "wallet complete"])
        self.start_node()
        self.assertEqual(self.wallet("drafts -w a --decimals"),
                         f"{draft['id']} exchange of 7 BOND to {owner}, for 700 (7.00) EUR, "
                         f'until {draft["until"]}, memo "lot-4"\n')

    def test_mistakes_are_named_and_leave_no_draft(self):
        away = "--offline -o x"
        for line, (status, message) in {
            "balance -w nowhere": (2, "is no wallet"),
            "balance -w b": (2, "--node"),
            f"{PAY} 1.50 {away}": (2, "smallest unit"),
            f"{PAY} 1001 {away}": (1, "insufficient_funds"),
            f"{PAY} 1 --offline": (2, "--output"),
            f"{PAY} 1 --expires 2020-01-01 {away}": (2, "has passed"),
            f"{PAY} 1 --sent x --receipt ./x": (2, "a file of its own"),
            f"{PAY} 1 --offline -o missing/x": (2, "missing"),
            f"{PAY} 1".replace("a.address", self.read("a.address").decode()):
                (2, "given as a file"),
            "issue -w b --issuer bank --asset EUR --amount 1": (2, "must sign"),
            f"issue -w b --issuer bank --asset EUR --amount 1 -k absent --as bank/bank-1 {away}":
                (2, "absent"),
            f"merge -w b --asset EUR {away}": (1, "no two"),
            f"offer -w b --give 5 --to a.address --get BOND=1 {away}": (2, "ASSET=N"),
            f"accept {PURCHASE} issued.json {away}": (1, "refused"),
            f"{BUY} --until +1h": (2, "--ticket"),
            f"{BUY} --until 2020-01-01 {away}": (2, "has passed"),
            f"{BUY} --until +8d {away}": (2, "locked until"),
            f"{BUY} --until +2h --latest-end +1h {away}": (2, "--latest-end"),
            f"{BUY} --until +1h {away}".replace("v.address", "a.address"): (2, "not a venue's"),
            f"refund -w b {away}": (1, "no open reservation"),
            f"fill -w v --order 1=1 {away}": (2, "twice"),
            f"fill -w v --order 1=1 --order 2=1 --release 3 {away}": (2, "neither"),
            f"release -w v 0 {away}": (1, ["not_found", "twinseal wallet orders -w v"]),
            f"drop -w b --offline {'0' * 96}": (1, "no such draft"),
            "address -w b --index 1": (1, "not_found"),
        }.items():
            with self.subTest(line[:80]):
                self.wallet(line, status, message)
                self.assertFalse((self.folder / "x").exists())
        self.assertEqual(self.drafts("b"), [])


class Payments(WalletTest):
    def test_a_payment_is_seen_by_those_who_may_see_it(self):
        self.start_node()
        self.wallet("address -w a --new -o second.address", says="address 1")
        message = "\x1b[2J\n9: 1000000 EUR"
        self.wallet(f"pay -w b --to second.address --asset EUR --amount 317 --message '{message}' "
                    "--receipt receipt.json --sent sent")
        self.assertEqual(self.held("b", "--offline"), {"EUR": (683, 0)})
        note = self.rows("notes -w a")[1]
        self.assertEqual([note[name] for name in ["amount", "origin", "address", "message"]],
                         [317, "payment", 1, message])
        text = self.wallet("notes -w a")
        self.assertEqual(len(text.splitlines()), 2)
        self.assertNotIn("\x1b", text)
        self.assertEqual(self.inspect("sent")["id"], self.inspect("receipt.json")["id"])
        self.assertNotIn(b"EUR", self.read("receipt.json"))
        self.assertEqual(self.inspect("receipt.json")["movements"], [])

        for name, flag in [("incoming", ""), ("full", "--full")]:
            self.wallet(f"viewing-key -w b {flag} -o {name}.view")
            self.wallet(f"watch -w {name} {name}.view")
            self.wallet(f"pay -w {name} --to a.address --asset EUR --amount 1", 1, "not_authorised")
        self.assertEqual(self.rows("history -w full"), self.rows("history -w b"))
        self.assertEqual(self.rows("balance -w incoming")[0]["balances"],
                         [{"asset": "EUR", "received": 1683}])
        self.assertNotRegex(self.wallet("balance -w incoming") + self.wallet("history -w incoming"),
                            "available|spent|paid")

        self.wallet(f"disclose -w b -o disclosure {self.paid('b')[-1]['position']}")
        (verdict,) = self.rows("check --address second.address disclosure")
        self.assertEqual((verdict["verdict"], verdict["amount"]), ("accepted", 317))
        self.stop_node()
        self.assertEqual(self.rows("check --address second.address --receipt receipt.json "
                                   "disclosure"), [verdict])
        self.write("forged", self.read("receipt.json").replace(b'"height":', b'"height":1'))
        for flags, reason in [("--address a.address --receipt receipt.json", "another address"),
                              ("--receipt issued.json", "another transaction"),
                              ("--receipt forged", "the receipt: ")]:
            refusal = self.wallet(f"check {flags} disclosure", 1)
            self.assertIn(reason, refusal)
            self.assertNotIn("amount", refusal)

    def test_a_note_in_a_garbage_envelope_is_claimed_by_its_payee_once(self):
        self.start_node()
        self.write("garbage.address", misdirected(self.read("a.address").decode(),
                                                  self.wallet("address -w v")).encode())
        self.wallet("pay -w b --to garbage.address --asset EUR --amount 317")
        self.assertEqual((self.held("a"), self.held("v")), ({"BOND": (10, 0)}, {}))
        self.wallet(f"disclose -w b -o disclosure {self.paid('b')[-1]['position']}")
        self.wallet("check --address a.address disclosure")
        for name in ["b", "v"]:
            self.wallet(f"claim -w {name} disclosure", 1, "not_authorised")
        self.wallet("claim -w a disclosure")
        self.wallet("claim -w a disclosure", 1, "replayed")
        self.assertEqual(self.held("a"), {"BOND": (10, 0), "EUR": (317, 0)})
        self.wallet("recover -w again a/wallet.key")
        self.assertEqual(self.rows("history -w again"), self.rows("history -w a"))

    def test_value_crosses_to_accounts_and_out_of_the_supply(self):
        self.start_node()
        self.wallet("deposit -w b --from bob --asset EUR --amount 500 -o request.json")
        self.assertEqual(self.ask("submit request.json", 1)["fate"], "rejected")
        self.ledger(f"sign {test_ledger.KEYS['bob']} request.json")
        self.ledger("submit request.json")
        self.wallet("merge -w b --asset EUR")
        self.assertEqual([row["amount"] for row in self.rows("notes -w b")], [1500])
        self.wallet("withdraw -w b --to alice --asset EUR --amount 200 -o request.json")
        self.assertIn(" withdrawal of 200 EUR to alice, ", self.wallet("drafts -w b"))
        self.ledger("submit request.json")
        self.wallet("redeem -w b --asset EUR --amount 1300 --beneficiary 'account 17' "
                    "--receipt receipt.json")
        receipt = self.inspect("receipt.json")
        self.assertEqual((receipt["memo"], receipt["new_notes"]), ("account 17", 0))
        self.assertEqual(self.held("b"), {})
        history = self.wallet("history -w b").splitlines()[-3:]
        self.assertEqual([line.split(" ", 2)[2] for line in history],
                         ["200 EUR, withdrawn to alice", "1300 EUR, change at address 0, spent",
                          '1300 EUR, redeemed, memo "account 17"'])
        last = self.rows("history -w b")[-1]
        self.assertEqual(last, {"type": "redeemed", "asset": "EUR", "amount": 1300,
                                "time": last["time"], "memo": "account 17"})
        self.assertEqual(self.holdings("alice")["EUR"], (200, 0))
        self.assertEqual(self.ask("asset EUR")["supply"], 98700)

    def test_a_rejection_or_a_used_up_quota_drops_the_draft(self):
        self.start_node(config={"limits": {"quota_proofs": 1}})
        fate = self.wallet("withdraw -w b --to nobody --asset EUR --amount 1", 1)
        self.assertIn("rejected", fate)
        self.assertEqual(self.drafts("b"), [])
        self.wallet(f"{PAY} 1", 2, "busy")
        self.assertEqual(self.drafts("b"), [])

    def test_nobody_pays_twice_after_a_lost_connection(self):
        self.start_node()
        for forwards, left in [(False, 900), (True, 800)]:
            _, said = self.run_line(f"wallet {PAY} 100 {self.relay(forwards)}", 2)
            (draft,) = self.drafts("b")
            self.assertIn(f'do not pay again: "twinseal wallet resend -w b {draft}"', said)
            self.assertIn(" payment of 100 EUR to ", self.wallet("drafts -w b --offline"))
            if not forwards:
                self.wallet(f"{PAY} 100", 1, ["1 earlier draft may settle", "insufficient_funds"])
            # What has settled is known by its receipt, even where no submission gets through.
            for way in ["", self.relay()]:
                (fate,) = self.rows(f"resend -w b {draft} {way}")
                self.assertEqual((fate["id"], fate["fate"]), (draft, "settled"))
            self.assertEqual((self.held("b"), self.drafts("b")), ({"EUR": (left, 0)}, []))


class Exchanges(WalletTest):
    def test_each_side_gets_what_it_stated_or_nothing_moves(self):
        self.start_node()
        self.wallet(f"offer {SALE} --expires +2h -o offer.json")
        self.wallet(f"accept {PURCHASE} offer.json", 1, ["could wait until", "--latest-end"])
        accept = "offer.json --latest-end +3h -o answer.json"
        self.wallet(f"accept {PURCHASE.replace('BOND=7', 'BOND=8')} {accept}", 1,
                    "does not deliver")
        self.assertEqual(self.drafts("b"), [])
        self.wallet("complete -w a offer.json", 1, "does not deliver")
        self.wallet(f"accept {PURCHASE.replace('700', '699')} {accept}")
        self.wallet("complete -w a answer.json", 1, "does not deliver")
        self.wallet(f"accept {PURCHASE} {accept}", 1, "1 earlier draft may settle")
        self.wallet(f"drop -w b {self.drafts('b')[0]}", says="can still settle")

        until = self.rows("drafts -w a")[0]["until"]
        self.wallet(f"accept {PURCHASE} {accept}", says=f"may wait until {until}")
        self.assertEqual(self.ask("submit answer.json", 1)["reason"], "invalid_proof")
        answer = json.loads(self.read("answer.json"))
        answer["proofs"][1] = answer["proofs"][1][:-2]
        self.write("cut.json", json.dumps(answer).encode())
        self.wallet("complete -w a cut.json", 1, "invalid_proof")
        self.assertEqual(self.rows("complete -w a answer.json"),
                         self.rows("complete -w a answer.json"))
        self.assertEqual(self.held("a"), {"BOND": (3, 0), "EUR": (700, 0)})
        self.assertEqual(self.held("b"), {"BOND": (7, 0), "EUR": (300, 0)})
        self.assertEqual(self.drafts("a") + self.drafts("b"), [])

    def test_a_venue_fills_within_the_limits(self):
        self.start_node()
        self.wallet(f"{SELL} --until +10m --ticket sale")
        self.wallet(f"{BUY} --until +8d --latest-end +8d -o request.json", says="wallet ticket")
        self.ledger("submit request.json")
        (note,) = [row for row in self.rows("notes -w b") if row["reserved"]]
        self.wallet(f"ticket -w b --venue v.address -o purchase {note['position']}")
        self.assertEqual(self.inspect("sale")["type"], "wallet_ticket")
        self.wallet("take -w b sale", 1, "invalid_ciphertext")
        sale, purchase = (self.rows(f"take -w v {name}")[0] for name in ["sale", "purchase"])
        self.assertEqual((sale["want"], sale["numerator"], sale["denominator"]), ("EUR", 100, 1))
        fill = f"fill -w v --order {sale['position']}=4 --order {purchase['position']}="
        for payment in [399, 405]:
            self.wallet(f"{fill}{payment}", 1, "limit_crossed")
        self.wallet(f"{fill}402 --release {purchase['position']}")
        self.assertEqual(self.held("a"), {"BOND": (0, 6), "EUR": (402, 0)})
        self.assertEqual(self.held("b"), {"BOND": (4, 0), "EUR": (598, 0)})
        self.assertEqual([row["amount"] for row in self.rows("orders -w v")], [6])
        self.wallet("refund -w a", 1, "not_yet_valid")
        self.wallet("take -w v sale", 1, "replayed")


class Long(WalletTest):
    def expired_order(self):
        """Returns its position. A draft of b ends with it. A slow machine starts again."""
        for seconds in [4, 30, PATIENCE]:
            self.start_node()
            expiry = int(time.time()) + seconds
            try:
                self.wallet(f"{PAY} 1 --expires @{expiry} -o unsent.json")
                self.wallet(f"{SELL} --until @{expiry} --ticket sale")
                (order,) = self.rows("take -w v sale")
                self.assertEqual(self.rows("orders -w v"), [order])
                break
            except AssertionError:
                if time.time() < expiry or seconds == PATIENCE:
                    raise
            self.stop_node()
            self.start_from(self.fund)
        while time.time() < expiry + 0.1:
            time.sleep(0.1)
        return order["position"]

    def test_a_refund_needs_no_other_block_and_starts_as_any_payment_does(self):
        position = self.expired_order()
        self.assertEqual(self.rows("orders -w v"), [])
        self.wallet("take -w v sale", 1, "expired")
        self.wallet("balance -w a", says="twinseal wallet refund")
        self.assertIn(", ended at ", self.wallet("drafts -w b"))
        self.assertEqual(self.run_line("wallet balance -w b")[1], "")
        self.wallet(f"release -w v {position}", 1, "expired")
        self.wallet("refund -w a --receipt refund.json", says="waiting")
        self.assertEqual(self.held("a"), {"BOND": (10, 0)})
        self.assertEqual(self.run_line("wallet balance -w a")[1], "")
        self.wallet(f"{PAY} 1 --offline -o payment.json")
        for name in ["refund.json", "payment.json"]:
            self.assertRegex(self.inspect(name)["not_before"], "0Z$")

    def test_spending_first_withdraws_from_a_deal(self):
        self.start_node()
        self.wallet(f"offer {SALE} -o offer.json")
        self.wallet(f"accept {PURCHASE} -o answer.json offer.json")
        self.wallet(f"drop -w b {self.drafts('b')[0]}")
        self.wallet("pay -w b --to b.address --asset EUR --amount 1000")
        self.assertIn("replayed", self.wallet("complete -w a answer.json", 1))
        self.assertEqual((self.held("a"), self.drafts("a")), ({"BOND": (10, 0)}, []))

    def test_only_the_payee_claims_a_note_and_only_once(self):
        self.start_node()
        self.wallet(f"disclose -w b -o disclosure {self.paid('b')[0]['position']}")
        self.wallet("claim -w b disclosure", 1, "not_authorised")
        self.wallet("claim -w a disclosure")
        self.wallet("claim -w a disclosure", 1, "replayed")
        self.assertEqual(self.held("a"), {"BOND": (10, 0)})

    def test_a_payment_that_was_pending_settles_once(self):
        self.start_node()
        # Now and then the node has settled a payment by the time that it answers.
        for left in range(900, 0, -100):
            process = self.start(f"wallet {PAY} 100 --wait 0".split())
            said = process.communicate(timeout=PATIENCE)[1]
            if process.returncode != 0:
                break
        self.assertEqual(process.returncode, 3, said)
        self.assertIn(b"do not pay again", said)
        self.wallet(f"resend -w b {self.drafts('b')[0]}")
        self.assertEqual(self.held("b"), {"EUR": (left, 0)})

    def test_a_participant_pays_over_tls_and_an_auditor_is_turned_away(self):
        self.run_line("tls ca -o ca")
        self.run_line("tls issue --ca ca --name node --server --ip 127.0.0.1 -o node")
        self.install("ca.crt", "node.key", "node.crt")
        roles = {"member": {"role": "participant", "party": "alice"}, "reader": {"role": "auditor"}}
        for name, role in roles.items():
            self.run_line(f"tls issue --ca ca --name {name} --client -o {name}")
            role["fingerprint"] = self.run_line(f"tls fingerprint {name}.crt")[0].decode().strip()
        said = self.start_node(ready=b"listening for TLS at ", config={
            "tls": {"listen": "127.0.0.1:0", "key": "node.key", "certificate": "node.crt",
                    "authority": "ca.crt"}, "clients": list(roles.values())})
        address = re.search(r"for TLS at (\S+)", said)[1]
        member, reader = (f"--node {address} --tls-key {name}.key --cert {name}.crt --trust ca.crt"
                          for name in roles)
        self.wallet(f"{PAY} 100 {reader}", 1, "not_authorised")
        self.assertEqual(self.drafts("b"), [])
        (fate,) = self.rows(f"{PAY} 100 {member}")
        self.assertEqual(self.rows(f"resend -w b {fate['id']} {reader}"), [fate])
        self.assertEqual(self.held("a", member), {"BOND": (10, 0), "EUR": (100, 0)})
        self.wallet(f"disclose -w b -o disclosure {self.paid('b')[-1]['position']} {member}")
        self.assertEqual(self.rows(f"check disclosure {member}")[0]["amount"], 100)

    def test_an_amount_in_too_many_notes_is_merged_first(self):
        self.start_node()
        deposit = f"deposit -w v --from bob --asset EUR --amount 1 {test_ledger.KEYS['bob']}"
        for _ in range(17):
            self.wallet(deposit)
        pay = "pay -w v --to a.address --asset EUR --amount 17"
        self.wallet(pay, 1, ["more than 16 notes", "merge"])
        self.wallet("merge -w v --asset EUR")
        self.wallet(pay)
        self.assertEqual((self.held("v"), self.held("a")["EUR"]), ({}, (17, 0)))


class NewWalletTest(test_ledger.LedgerTest):
    CREATE = "wallet create -w new --genesis genesis.json"

    def setUp(self):
        super().setUp()
        self.run_line(f"ledger genesis {test_ledger.SCOPE} --mode on --validator alice.pub "
                      "--governor alice.pub --notes -o genesis.json")


@unittest.skipUnless(test_ledger.REDUCED, "this build has wallets")
class Reduced(NewWalletTest):
    def test_it_says_what_is_missing_and_leaves_nothing(self):
        self.assertIn("needs OpenSSL 3.5", self.run_line(self.CREATE, 2)[1])
        self.assertFalse((self.folder / "new").exists())


@unittest.skipIf(test_ledger.REDUCED, "wallets need OpenSSL 3.5")
class LongFaults(NewWalletTest):
    def finish(self):
        """Takes the one step that what is left calls for, after which the wallet must work."""
        key = self.folder / "new/wallet.key"
        if not key.exists():
            self.run_line(self.CREATE)
        secret = key.read_bytes()
        if not (self.folder / "new/wallet.db").exists():
            self.run_line("wallet recover -w new --genesis genesis.json --offline")
        self.run_line("wallet address -w new")
        self.assertEqual((key.read_bytes(), stat.S_IMODE(key.stat().st_mode)), (secret, 0o600))

    def test_a_fault_leaves_a_whole_wallet_or_none(self):
        subject = Subject(self, self.CREATE.split())
        whole = {"new", "new/wallet.key", "new/wallet.db", "new/genesis.json"}
        self.assertEqual({*subject.whole.files} - {*subject.before}, whole)
        for step in subject.steps:
            outcome = subject.run_with(step, "error=EIO")
            with self.subTest(step.line):
                made = whole.intersection(outcome.files)
                self.assertIn((outcome.status, made), [(0, whole), (2, whole), (2, set())],
                              outcome.stderr)
                if step.call == "fsync":
                    self.assertIn("input/output error", outcome.stderr)
                    self.assertEqual(outcome.status, 2)
                self.finish()
            subject.restore()

    def test_what_a_kill_leaves_can_be_finished(self):
        for step in killed_runs(self, self.CREATE.split()):
            with self.subTest(step):
                self.finish()
