"""Uses the build that TWINSEAL_BUILD names as its users would, from outside the checkout."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ["TWINSEAL_BUILD"])
VERSION = os.environ["TWINSEAL_VERSION"]
PRIVATE_OPENSSL = os.environ["TWINSEAL_PRIVATE_OPENSSL"] == "1"
CMAKE = os.environ["CMAKE"]
CC = [os.environ["CC"], "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
# What consumer/main.c and examples/sign_and_verify.cpp print.
SIGNED = '{"invoice":1042,"paid":true}'


class OutsideTest(unittest.TestCase):
    """The tests of a class share one temporary folder."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name).resolve()

    @classmethod
    def call(cls, *arguments, status=0, **variables):
        """Returns what the program printed, on both streams."""
        result = subprocess.run(arguments, cwd=cls.folder, env={**os.environ, **variables},
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, encoding="utf-8", check=False)
        if result.returncode != status:
            raise AssertionError(f"{arguments} gave status {result.returncode}:\n{result.stdout}")
        return result.stdout

    @classmethod
    def dynamic_section(cls, binary, tag):
        """The values of one tag, such as NEEDED."""
        return re.findall(rf"\({tag}\) +(?:.*\[)?([^]\n]*)", cls.call("readelf", "-dW", binary))

    @classmethod
    def pkg_config(cls, prefix, *arguments):
        """Asks about the twinseal under `prefix`, with no other package in sight."""
        [found] = prefix.rglob("twinseal.pc")
        return shlex.split(cls.call("pkg-config", *arguments, "twinseal",
                                    PKG_CONFIG_LIBDIR=str(found.parent), PKG_CONFIG_PATH=""))

    @classmethod
    def c_flags(cls, prefix):
        """What a C program needs to build, and then to find the library."""
        [libdir] = cls.pkg_config(prefix, "--variable=libdir")
        return [*cls.pkg_config(prefix, "--cflags", "--libs"), f"-Wl,-rpath,{libdir}"]

    def check_c_program(self, prefix):
        sources = [HERE / "consumer/main.c", HERE / "consumer/round_trip.c"]
        self.call(*CC, *sources, "-o", "c_program", *self.c_flags(prefix))
        self.assertEqual(self.call("./c_program"), SIGNED + "\n")

    def check_command(self, command):
        """The command signs and verifies, and refuses what was altered."""
        work = Path(tempfile.mkdtemp(dir=self.folder))
        record, signed = work / "record.json", work / "signed.json"
        record.write_text(SIGNED)
        self.call(command, "keygen", "-o", work / "alice")
        self.call(command, "sign", "-k", work / "alice.key", "-o", signed, record)
        verify = [command, "verify", "-p", work / "alice.pub", "--require-hybrid", signed]
        self.assertEqual(self.call(*verify, "--extract"), SIGNED + "\n")
        signed.write_text(signed.read_text().replace('"paid":true', '"paid":false'))
        self.assertIn("bad_signature", self.call(*verify, status=1))


class InstalledTest(OutsideTest):
    """The build is installed, and then moved to `prefix`."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # Naming the component keeps the manifest of a real installation from being replaced.
        cls.call(CMAKE, "--install", BUILD, "--component", "twinseal", "--prefix", "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        [cls.library] = cls.prefix.rglob(f"libtwinseal.so.{VERSION}")
        cls.command = cls.prefix / "bin/twinseal"
