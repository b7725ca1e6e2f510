"""A publisher with a key log, which the tests of `keylog` and `trust` share."""

import json
import os
from pathlib import Path
from unittest import mock

from harness import CommandTest, objects

SAMPLES = Path(__file__).parents[1] / "samples/key_logs"
ORIGIN = "example.org"


class PublisherTest(CommandTest):
    """Starts with the file `log`, which lists alice under root0 and commits to root1."""

    def setUp(self):
        super().setUp()
        (self.folder / "data/twinseal/trust").mkdir(parents=True)
        store = mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.folder / "data"))
        store.start()
        self.addCleanup(store.stop)
        self.prints = {name: self.keygen(name) for name in ["root0", "root1", "root2", "bob"]}
        self.pin = self.init("log")

    def init(self, log, origin=ORIGIN, root="root0"):
        return self.output(["keylog", "init", log, f"--origin={origin}", "-k", f"{root}.key",
                            "--next-root", "root1.pub", "--add", "alice.pub", "--not-before",
                            "2020-01-01"], stderr="offline", creates=[log]).decode().strip()

    def change(self, line, log="log", key="root0"):
        """Runs `keylog COMMAND LOG ...`, and returns the pin if it prints one."""
        command, *others = line.split()
        return self.output(["keylog", command, log, *others, "-k", f"{key}.key"],
                           stderr=f"wrote {log}", creates=[log]).decode().strip()

    def copy(self, name, log="log"):
        return self.write(name, self.read(log))

    def show(self, log="log", **expected):
        return json.loads(self.output(["keylog", "show", "--json", log], **expected))

    def verdicts(self, trust, *signers, record=b"{}\n", stderr="twinseal: "):
        """The reason, or "accepted", for a record by each signer."""
        records = b"".join(self.signed(record, key=f"{signer}.key") for signer in signers)
        process = self.start(["verify", *trust, "--lines", "--json"])
        output, diagnostics = process.communicate(records)
        self.assertIn(stderr, diagnostics.decode())
        found = objects(output)
        kinds = {each["verdict"] for each in found}
        status = 1 if "refused" in kinds else 3 if "unconfirmed" in kinds else 0
        self.assertEqual(process.returncode, status, diagnostics)
        return [each.get("reason", "accepted") for each in found]
