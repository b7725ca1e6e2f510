"""The shared library in a process that has the system's OpenSSL too."""

import unittest

from outside import CC, HERE, PRIVATE_OPENSSL, SIGNED, InstalledTest

HOST = [HERE / "host/host.c", "-pthread", "-rdynamic"]
# OpenSSL can do nothing under this.
NO_ALGORITHMS = """openssl_conf = settings
[settings]
providers = providers
[providers]
null = null
[null]
activate = 1
"""


class HostProcess(InstalledTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.parts = {
            "openssl": [HERE / "host/use_openssl.c",
                        *cls.call("pkg-config", "--cflags", "--libs", "libcrypto").split()],
            "twinseal": [HERE / "consumer/round_trip.c", *cls.c_flags(cls.prefix)]}
        cls.orders = [["openssl", "twinseal"], ["twinseal", "openssl"]]
        cls.system_version = cls.call("pkg-config", "--modversion", "libcrypto").strip()
        reduced = "needs a build with OpenSSL 3.5" in cls.call(cls.command, "--version")
        cls.backend = "native" if reduced else "openssl"

    def check_host(self, *command):
        printed = self.call(*command, TWINSEAL_BACKEND=self.backend)
        self.assertEqual(printed.splitlines(),
                         [self.system_version, SIGNED, self.system_version, self.system_version])

    def test_linked_in_either_order(self):
        for first, second in self.orders:
            with self.subTest(first=first):
                self.call(*CC, *HOST, *self.parts[first], *self.parts[second], "-o", "linked")
                self.assertEqual(self.dynamic_section("linked", "NEEDED")[0].split(".")[0],
                                 "libcrypto" if first == "openssl" else "libtwinseal")
                self.check_host("./linked")

    def test_loaded_in_either_order(self):
        self.call(*CC, *HOST, "-o", "loader")
        for name, part in self.parts.items():
            self.call(*CC, "-shared", "-fPIC", *part, "-o", name)
        for first, second in self.orders:
            with self.subTest(first=first):
                self.check_host("./loader", f"./{first}", f"./{second}")

    def test_the_library_is_never_unloaded(self):
        self.assertIn("NODELETE", self.dynamic_section(self.library, "FLAGS_1")[0])

    @unittest.skipUnless(PRIVATE_OPENSSL, "this build shares the system's OpenSSL")
    def test_our_openssl_reads_no_configuration(self):
        configuration = self.folder / "openssl.cnf"
        configuration.write_text(NO_ALGORITHMS)
        self.call("openssl", "dgst", "-sha512", configuration, OPENSSL_CONF=configuration, status=1)
        self.check_c_program(self.prefix)
        for number, variables in enumerate([{}, {"OPENSSL_CONF": configuration}]):
            for command in [["./c_program"], [self.command, "keygen", "-o", f"key{number}"]]:
                with self.subTest(command[0], **variables):
                    files = self.call("strace", "--trace=%file", *command,
                                      TWINSEAL_BACKEND="openssl", **variables)
                    self.assertIn("libsodium", files)
                    self.assertNotRegex(files, r"\.cnf|/ssl/|ossl-modules|/engines")
