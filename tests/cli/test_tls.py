"""The tls commands, against each other and against OpenSSL's own, on loopback."""

import base64
import json
import os
import pty
import random
import re
import shutil
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PATIENCE, TWINSEAL, CommandTest, as_people_save_it, read_until

SAMPLES = Path(__file__).parents[1] / "samples/tls"
REDUCED = b"needs a build with OpenSSL 3.5" in subprocess.check_output([TWINSEAL, "--version"])
needs_tls = unittest.skipIf(REDUCED, "needs a build with OpenSSL 3.5")

SERVE = "tls serve -k node.key --cert node.crt --trust venue.crt"
CONNECT = "tls connect -k node.key --cert node.crt --trust venue.crt"
ISSUE = "tls issue --ca venue --name bank"


class TlsTest(CommandTest):
    """The folder also holds the samples: the authority venue, and node, which has both roles."""

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder, dirs_exist_ok=True)

    def pin(self, certificate):
        return self.output(["tls", "fingerprint", certificate]).decode().strip()

    def make(self, line, stderr="valid until"):
        """Runs a command that ends in -o NAME, and writes NAME.key and NAME.crt."""
        name = line.split()[-1]
        self.check(line.split(), stdout="", stderr=stderr, creates=[f"{name}.key", f"{name}.crt"])

    def serve(self, flags="", line=SERVE, **options):
        """Returns the process and its port."""
        server = self.start(f"{line} {flags}".split(), **options)
        said = read_until(server.stderr.fileno(), b"\n").decode()
        self.assertRegex(said, r"listening at 127\.0\.0\.1 port \d+")
        return server, said.split()[-1]

    def ends(self, process, status, message, stdout=b""):
        """Checks how a command that was started ends, once its input has."""
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual((process.returncode, output), (status, stdout), errors)
        self.assertIn(message, errors.decode())


class Fingerprints(TlsTest):
    def test_every_form_of_a_file_gives_what_openssl_printed(self):
        expected = self.read("node.pin").split(b"=")[1].replace(b":", b"").lower()
        forms = {"DER": self.read("node.der"), **as_people_save_it(self.read("node.crt")),
                 "chain": self.read("node.key") + self.read("node.crt") + self.read("venue.crt")}
        for form, contents in forms.items():
            with self.subTest(form):
                self.check(["tls", "fingerprint"], feed=contents, stdout=expected)

    def test_other_files_are_named(self):
        self.write("wide.crt", self.read("node.crt").decode().encode("utf-16"))
        self.write("huge.crt", self.read("node.crt").ljust(2**20 + 1, b"\n"))
        for name, message in {"node.key": "PRIVATE KEY", "wide.crt": "UTF-8",
                              "huge.crt": "1048576 bytes", "absent.crt": "no such file"}.items():
            with self.subTest(name):
                self.fails(["tls", "fingerprint", name], [name, message])

    def test_no_output_replaces_a_key_or_a_certificate(self):
        self.write("der.key", base64.b64decode(b"".join(self.read("node.key").splitlines()[1:-1])))
        self.write("both.pem", self.read("node.crt") + self.read("node.key"))
        for what, names in {"a key": ["venue.key", "node.key", "der.key", "both.pem"],
                            "a certificate": ["node.crt", "node.der"]}.items():
            for name in names:
                self.fails(["sign", "-k", "alice.key", "-o", name],
                           [f"holds {what}", "never overwritten"], feed=b"{}")

    def test_inspect_names_damage(self):
        pem = self.read("node.crt")
        lines = pem.splitlines(keepends=True)
        for damaged, message in [(b"".join(lines[:5] + lines[6:]), "certificate, or is damaged"),
                                 (self.read("node.der")[:-1], "certificate, or is damaged"),
                                 (pem[:500], "cut short"),
                                 (pem.replace(lines[5], b"*\n"), "not base64")]:
            self.fails(["inspect", self.write("bad.crt", damaged)], ["bad.crt: ", message])

    def test_inspect_says_if_a_secret_key_is_beside_the_certificate(self):
        pem, key = self.read("node.crt"), self.read("node.key")
        for contents, secret in [(pem, False), (pem + key, True), (key + pem, True)]:
            said = self.output(["inspect", "--json", "-"], contents)
            self.assertIs(json.loads(said)["secret_key"], secret)
            self.assertEqual(b"holds a secret key" in said, secret)
            self.assertNotIn(key.splitlines()[1], said)

    def test_each_flag_is_in_the_manual(self):
        manual = (Path(__file__).parents[2] / "docs/tls.md").read_text()
        for command in ["ca", "issue", "fingerprint", "serve", "connect"]:
            text = self.output(["tls", command, "--help"]).decode()
            for flag in set(re.findall(r"--[a-z-]+", text)) - {"--help"}:
                self.assertIn(flag, manual)

    @unittest.skipUnless(REDUCED, "this build has TLS")
    def test_the_reduced_build_says_what_it_lacks(self):
        for line in ["tls ca -o new", f"{ISSUE} --client -o new", SERVE]:
            self.fails(line.split(), "needs OpenSSL 3.5")


@needs_tls
class Certificates(TlsTest):
    def test_keys_are_private_and_never_overwritten(self):
        self.make("tls ca -o new")
        self.assertEqual((self.folder / "new.key").stat().st_mode & 0o777, 0o600)
        self.write("lone.crt", b"")
        for line in ["tls ca -o new", "tls ca -o lone", f"{ISSUE} --client -o venue",
                     f"{ISSUE} --client -p alice.pub -o node"]:
            with self.subTest(line):
                self.fails(line.split(), "never overwritten")

    def test_the_two_passphrases_are_kept_apart(self):
        self.write("first", b"one\n")
        self.write("second", b"two\n")
        self.make("tls ca --passphrase-file first -o locked", "encrypted")
        issue = "tls issue --ca locked --name bank --client --passphrase-file second"
        self.fails(f"{issue} --ca-passphrase-file second -o bank".split(), "passphrase")
        self.fails(f"{issue} -o bank".split(), "--ca-passphrase-file")
        self.make(f"{issue} --ca-passphrase-file first -o bank", "encrypted")
        self.assertIn(b"ENCRYPTED PRIVATE KEY", self.read("bank.key"))

    def test_surprises_get_a_warning(self):
        self.make("tls ca --days 1 -o brief")
        self.make("tls issue --ca brief --name bank --server -o bank",
                  ["ends with its authority", "only by a pin"])

    def test_mistakes_are_named_and_leave_no_file(self):
        self.write("venue.pub", self.output(["pubkey", "-k", "venue.key"]))
        for line, message in {
            f"{ISSUE} -o new": "--server, --client or both",
            f"{ISSUE} --client -o new.crt": "takes a name",
            f"{ISSUE} --client --days 0 -o new": "--days",
            f"{ISSUE} --server --dns 127.0.0.1 -o new": "not a DNS name",
            f"{ISSUE} --server --ip node.example -o new": "not an IP address",
            f"{ISSUE} --client -p alice.pub -o new": "TLS needs",
            f"{ISSUE} --client -p node.key -o new": "secret key",
            f"{ISSUE} --client -p node.crt -o new": ["a certificate, not a bare key", "pubkey"],
            f"{ISSUE} --client -p venue.pub -o new": "the authority's own",
            "tls issue --ca venue.crt --name bank --client -o new": "takes a name",
            "tls issue --ca node --name bank --client -o new": "not an authority's",
            "tls serve -k alice.key --cert node.crt --trust venue.crt": "TLS needs",
            "tls serve -k venue.key --cert node.crt --trust venue.crt": "does not belong",
            "tls serve -k node.key --cert node.crt": "--trust",
            f"{SERVE} --pin abc": "64 hex digits",
            f"{SERVE} --port 65536": "--port",
        }.items():
            with self.subTest(line):
                self.fails(line.split(), message)


@needs_tls
class Connections(TlsTest):
    def test_bytes_cross_both_ways_between_pinned_peers(self):
        self.make(f"{ISSUE} --client -o bank")
        up, down = (random.Random(seed).randbytes(3_000_000) for seed in (1, 2))
        with open(self.folder / self.write("down", down), "rb") as source, \
                tempfile.TemporaryFile() as sink:
            server, port = self.serve(f"--pin {self.pin('bank.crt')}", stdin=source, stdout=sink)
            line = f"tls connect -k bank.key --cert bank.crt --trust venue.crt --port {port}"
            self.check([*line.split(), "--any-name", "--pin", self.read("node.pin").decode()],
                       feed=up, stdout=down, stderr='the server is "CN=node-1"')
            self.ends(server, 0, 'the client is "CN=bank"', stdout=None)
            sink.seek(0)
            self.assertEqual(sink.read(), up)

    def test_both_ends_report_a_refusal_though_their_input_is_open(self):
        wrong_pin = f"--pin {self.pin('venue.crt')}"
        told = "refused our certificate"
        for serving, connecting, at_server, at_client in [
            (wrong_pin, "", "not pinned", told),
            ("", wrong_pin, told, "not pinned"),
            ("", "--server-name other.example", told, "wrong name"),
        ]:
            with self.subTest(serving=serving, connecting=connecting):
                server, port = self.serve(serving)
                client = self.start(f"{CONNECT} --port {port} {connecting}".split())
                for process, message in [(server, at_server), (client, at_client)]:
                    process.wait(PATIENCE)
                    self.ends(process, 1, message)

    def test_a_peer_that_dies_is_no_success(self):
        server, port = self.serve()
        client = self.start(f"{CONNECT} --port {port}".split())
        os.write(client.stdin.fileno(), b"pay 1")
        read_until(server.stdout.fileno(), b"pay 1")
        client.kill()
        server.wait(PATIENCE)
        self.ends(server, 2, "cut short")

    def test_a_terminal_only_displays_what_the_peer_sends(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        _, port = self.serve(stdin=subprocess.DEVNULL, stdout=terminal)
        self.check(f"{CONNECT} --port {port}".split(), feed=b"a\x1b[2J\nb.", stderr="the server is")
        self.assertEqual(read_until(screen, b"b."), b"a\\u001b[2J\r\nb.")

    def test_the_output_may_not_be_the_key(self):
        with open(self.folder / "node.key", "ab") as key:
            self.check(SERVE.split(), status=2, stderr="would overwrite", options={"stdout": key})

    def test_a_port_that_is_closed_or_taken_is_named(self):
        with socket.socket() as held:
            held.bind(("127.0.0.1", 0))
            port = f"--port {held.getsockname()[1]}"
            self.fails(f"{CONNECT} {port}".split(), "connection refused")
            self.fails(f"{CONNECT} {port} --any-name".split(), "--pin")
            self.fails(f"{SERVE} {port}".split(), "already in use")


@needs_tls
class WithOpenssl(TlsTest):
    @classmethod
    def setUpClass(cls):
        """A build that has TLS never skips these."""
        said = subprocess.check_output(["openssl", "version"]) if shutil.which("openssl") else b""
        if [int(number) for number in re.findall(rb"\d+", said)[:2]] < [3, 5]:
            raise AssertionError("needs the openssl command of 3.5 or later: run ./run test")

    def openssl(self, line):
        """Starts the command, which reads no configuration."""
        process = subprocess.Popen(["openssl", *line.split()], cwd=self.folder,
                                   env={**os.environ, "OPENSSL_CONF": os.devnull},
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def run_openssl(self, line):
        process = self.openssl(line)
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 0, errors)
        return output.decode()

    def certify(self, name, issuer, key="mldsa65", flags="-addext subjectAltName=IP:127.0.0.1"):
        """Has OpenSSL make NAME.key and NAME.crt, and returns the flags that present them."""
        signer = f"-CA {issuer}.crt -CAkey {issuer}.key" if issuer else ""
        self.run_openssl(f"req -x509 -newkey {key} -noenc -subj /CN={name} {signer} {flags} "
                         f"-keyout {name}.key -out {name}.crt")
        return f"-cert {name}.crt -key {name}.key"

    def certify_authority(self, name, issuer, key="mldsa65"):
        self.certify(name, issuer, key, "-addext basicConstraints=critical,CA:TRUE")

    def certify_through(self, name, key):
        """A chain from root, through an authority with that key and then one with ML-DSA-65."""
        self.certify_authority(f"{name}-upper", "root", key)
        self.certify_authority(f"{name}-lower", f"{name}-upper")
        self.write(f"{name}.chain", self.read(f"{name}-lower.crt") + self.read(f"{name}-upper.crt"))
        return f"{self.certify(name, f'{name}-lower')} -cert_chain {name}.chain"

    def s_client(self, port, flags):
        return self.openssl(f"s_client -connect 127.0.0.1:{port} -brief -ign_eof -CAfile venue.crt "
                            f"-verify_return_error -verify_hostname node.example {flags}")

    def s_server(self, flags):
        """Returns the process, which answers each line with its reverse, and its port."""
        server = self.openssl("s_server -accept 127.0.0.1:0 -naccept 1 -rev -CAfile venue.crt "
                              f"-verify_return_error {flags}")
        return server, re.search(rb"127\.0\.0\.1:(\d+)",
                                 read_until(server.stdout.fileno(), b"127.0.0.1:"))[1].decode()

    def check_summary(self, process, stdout):
        output, summary = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 0, summary)
        self.assertIn(stdout, output)
        for fact in ["Protocol version: TLSv1.3", "X25519MLKEM768", "Signature type: mldsa65",
                     "Peer certificate: CN=node-1", "Verification: OK"]:
            self.assertIn(fact, summary.decode())

    def test_s_client_completes_a_mutual_handshake_and_gets_no_ticket(self):
        self.make(f"{ISSUE} --client -o bank")
        server, port = self.serve(f"--pin {self.pin('bank.crt')}")
        client = self.s_client(port, "-cert bank.crt -key bank.key -sess_out session")
        os.write(client.stdin.fileno(), b"ping\n")
        read_until(server.stdout.fileno(), b"ping\n")
        os.write(server.stdin.fileno(), b"pong\n")
        self.ends(server, 0, 'the client is "CN=bank"')
        self.check_summary(client, b"pong\n")
        self.assertFalse((self.folder / "session").exists())

    def test_s_server_completes_a_mutual_handshake_through_its_own_chain(self):
        self.certify_authority("root", None)
        server, port = self.s_server(f"-Verify 1 {self.certify_through('theirs', 'mldsa65')}")
        self.check(f"{CONNECT} --trust root.crt --port {port}".split(), feed=b"ping\n",
                   stdout=b"gnip\n", stderr='the server is "CN=theirs"')
        self.check_summary(server, b"")

    def test_an_intermediate_authority_appends_its_chain(self):
        self.certify_authority("root", None)
        self.certify_through("theirs", "mldsa65")
        self.write("theirs-lower.crt", self.read("theirs.chain") + self.read("root.crt"))
        issue = "tls issue --ca theirs-lower --name bank --client"
        self.make(f"{issue} -o bank")
        self.write("bank.pub", self.output(["pubkey", "-k", "bank.key"]))
        self.check(f"{issue} -p bank.pub -o again".split(), stderr="wrote", creates=["again.crt"])
        for name in ["bank.crt", "again.crt"]:
            links = self.read(name).partition(b"-----END CERTIFICATE-----\n")[2]
            self.assertEqual(links, self.read("theirs.chain"))

        server, port = self.serve("--trust root.crt", stdin=subprocess.DEVNULL)
        connect = "tls connect -k bank.key --cert bank.crt --trust"
        self.fails(f"{connect} theirs.chain --port {port}".split(), ["self-signed root", "CN=root"])
        self.check(f"{connect} venue.crt --port {port}".split(), feed=b"ping", stderr="server is")
        self.ends(server, 0, 'the client is "CN=bank"', stdout=b"ping")

    def test_unfit_peers_are_turned_away(self):
        self.certify_authority("root", None)
        self.certify_authority("other", None)
        fit = self.certify("fit", "venue")
        classical = self.certify("classical", "venue", "ed25519")
        past = "-not_before 20200101000000Z -not_after 20210101000000Z"
        expired = self.certify("old", "venue", flags=f"-addext subjectAltName=IP:127.0.0.1 {past}")
        # Their flags and ours; then what we say as the server, and as the client.
        for theirs, ours, serving, connecting in [
            (f"{fit} -groups X25519:P-256", "", "classical-only", "classical-only"),
            (f"{classical} -sigalgs ed25519", "", "classical-only", "classical-only"),
            (classical, "", "sent no certificate", "classical-only"),
            (f"{classical} -tls1_2", "", "TLS 1.3", "TLS 1.3"),
            ("", "", "sent no certificate", None),
            ("-nocert", "", None, "has no certificate"),
            (fit, f"--pin {self.pin('node.crt')}", "not pinned", "not pinned"),
            (fit, "--server-name node.example", None, "wrong name"),
            (expired, "", "has expired", "has expired"),
            (self.certify("stranger", "other"), "", "unknown authority", "unknown authority"),
            (self.certify_through("weak", "ed25519"), "--trust root.crt", "ED25519", "ED25519"),
        ]:
            if serving:
                with self.subTest("s_client", theirs=theirs, ours=ours):
                    server, port = self.serve(ours)
                    os.write(server.stdin.fileno(), b"secret")
                    client = self.s_client(port, theirs)
                    self.assertEqual(client.communicate(b"order", timeout=PATIENCE)[0], b"")
                    self.ends(server, 1, serving)
            if connecting:
                with self.subTest("s_server", theirs=theirs, ours=ours):
                    _, port = self.s_server(f"-Verify 1 {theirs}")
                    self.fails(f"{CONNECT} --port {port} {ours}".split(),
                               ["handshake_failed", connecting], status=1)

    def test_a_server_that_asks_for_no_certificate_is_turned_away(self):
        _, port = self.s_server("-cert node.crt -key node.key")
        self.fails(f"{CONNECT} --port {port}".split(), "not mutual", status=1, feed=b"secret\n")

    def test_our_certificates_pass_its_strict_checks_for_their_role_alone(self):
        self.make("tls ca -o new")
        self.run_openssl("genpkey -algorithm mldsa65 -out bank.key")
        self.run_openssl("pkey -in bank.key -pubout -out bank.pub")
        self.check("tls issue --ca new --name bank --server --ip ::1 -p bank.pub -o bank".split(),
                   stderr="wrote bank.crt", creates=["bank.crt"])
        verify = "verify -x509_strict -check_ss_sig -CAfile new.crt -verify_ip ::1 -purpose"
        self.assertIn("bank.crt: OK", self.run_openssl(f"{verify} sslserver bank.crt"))
        self.assertNotEqual(self.openssl(f"{verify} sslclient bank.crt").wait(PATIENCE), 0)
        self.serve(line="tls serve -k bank.key --cert bank.crt --trust new.crt")
