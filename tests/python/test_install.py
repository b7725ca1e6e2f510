"""Installs the package into a fresh environment outside the checkout, with no network."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TWINSEAL = os.path.abspath(os.environ["TWINSEAL"])
LIBRARY = os.path.abspath(os.environ["TWINSEAL_LIBRARY"])

# Verifies what the command signed, and signs for it to verify.
CROSS_CHECK = """
import json, twinseal
from pathlib import Path

alice = twinseal.PublicKey.load("alice.pub")
trust = twinseal.Trust.keys([alice])
print(json.dumps(twinseal.verify(json.loads(Path("theirs.json").read_text()), trust).content))
twinseal.verify_raw(alice, Path("data").read_bytes(), Path("theirs.sig").read_bytes(), context=b"c")

bob = twinseal.SecretKey.generate()
bob.save("bob.key", passphrase=None)
Path("ours.json").write_text(json.dumps(twinseal.sign(bob, {"to": "Zoë", "n": 1e21}), indent=2))
Path("ours.sig").write_bytes(twinseal.sign_raw(bob, Path("data").read_bytes(), context=b"c"))
"""


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.home = cls.folder = Path(folder.name)
        cls.python = cls.home / "venv/bin/python"
        cls.libraries = cls.home / "lib"
        cls.libraries.mkdir()
        shutil.copy(LIBRARY, cls.libraries / "libtwinseal.so.0")

        # A build leaves files beside its source, so it gets a copy.
        source = shutil.copytree(ROOT / "python", cls.home / "source",
                                 ignore=shutil.ignore_patterns("build", "*.egg-info", ".*"))
        pip = [sys.executable, "-m", "pip", "--isolated", "--no-cache-dir"]
        cls.run_program(sys.executable, "-m", "venv", "--without-pip", "venv")
        cls.run_program(*pip, "wheel", "--no-index", "--no-build-isolation", source)
        cls.run_program(*pip, "--python", cls.python, "install", "--no-index",
                        *cls.home.glob("*.whl"))
        shutil.rmtree(source)

    @classmethod
    def run_program(cls, *command, status=0, **variables):
        """Runs it with none of this process's variables. Returns both of its outputs."""
        done = subprocess.run(command, cwd=cls.folder, capture_output=True, encoding="utf-8",
                              env={"PATH": os.defpath, "LC_ALL": "C.UTF-8", **variables})
        if done.returncode != status:
            raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def setUp(self):
        type(self).folder = Path(tempfile.mkdtemp(dir=self.home))

    def run_python(self, *arguments):
        return self.run_program(self.python, "-W", "error", *arguments,
                                LD_LIBRARY_PATH=str(self.libraries))

    def test_it_is_installed_with_its_types(self):
        place = Path(self.run_python("-c", "import twinseal; print(twinseal.__file__)").strip())
        self.assertIn(self.home / "venv", place.parents)
        self.assertTrue(place.with_name("py.typed").exists())

    def test_the_example_runs(self):
        example = shutil.copy(ROOT / "examples/sign_and_verify.py", self.folder)
        self.assertRegex(self.run_python(example),
                         r"^(\{'invoice': 1042, 'paid': True\}) was signed by sha256:\w{64}\n"
                         r"0 \1\n1 bad_signature\n$")

    def test_the_manuals_samples_run(self):
        manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
        samples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        stated = re.findall(r"print\(.*  # (.*)", "".join(samples))
        self.assertTrue(stated)
        self.assertEqual(self.run_python("-c", "".join(samples)).splitlines(), stated)

    def test_it_agrees_with_the_command(self):
        def twinseal(words):
            return self.run_program(TWINSEAL, *words.split())

        (self.folder / "data").write_text('{"n": 12.50}')
        twinseal("keygen -o alice")
        twinseal("sign -k alice.key -o theirs.json data")
        twinseal("sign-file -k alice.key --raw --context c -o theirs.sig data")
        self.assertEqual(json.loads(self.run_python("-c", CROSS_CHECK)), {"n": 12.5})
        twinseal("pubkey -k bob.key -o bob.pub")
        self.assertIn('{"n":1e+21,"to":"Zoë"}', twinseal("verify -p bob.pub --extract ours.json"))
        twinseal("verify-file -p bob.pub --raw --context c --sig ours.sig data")

    def test_the_variable_names_the_library_and_nothing_stands_in_for_it(self):
        importing = [self.python, "-c", "import twinseal"]
        self.run_program(*importing, TWINSEAL_LIBRARY=str(self.libraries / "libtwinseal.so.0"))
        for library, words in [("./absent.so", "absent.so.*or set TWINSEAL_LIBRARY to its path"),
                               ("libm.so.6", "this is not twinseal's library")]:
            self.assertRegex(self.run_program(*importing, status=1, TWINSEAL_LIBRARY=library,
                                              LD_LIBRARY_PATH=str(self.libraries)),
                             "ImportError: .*" + words)
