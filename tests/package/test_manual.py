"""The manual page and the completions: against --help, and in groff, bash and zsh themselves."""

import os
import pty
import re
import select
import subprocess

from outside import InstalledTest

# Only a shell that hangs comes near this.
PATIENCE = 120

# What is typed before the Tab key, and the words that the line then has. The folder holds
# alice.pub, "my log.jsonl" and xylophone.
COMPLETIONS = {
    "keyg": "keygen",
    "--vers": "--version",
    "keylog rot": "keylog rotate",
    "keylog rotate --drop": "keylog rotate --drop-revocations",
    "receipt convert --to b": "receipt convert --to binary",
    "verify --type c": "verify --type claim",
    "verify --type=r": "verify --type=rec",
    "verify --type x": "verify --type x",
    "verify --type claim --no-c": "verify --type claim --no-chain",
    "verify -p al": "verify -p alice.pub",
    "verify --public-key=al": "verify --public-key=alice.pub",
    "verify -p a -p b --public-key al": "verify -p a -p b --public-key alice.pub",
    "verify --at 2030-01-01T00:00:00Z --json my":
        "verify --at 2030-01-01T00:00:00Z --json my log.jsonl",
    "verify --domain=invoice xy": "verify --domain=invoice xylophone",
    "verify --domain xy": "verify --domain xy",
    "sign --passphrase-env TWINSEAL_BUI": "sign --passphrase-env TWINSEAL_BUILD",
    "sign -k verify --determ": "sign -k verify --deterministic",
    "canon -- xy": "canon -- xylophone",
    "canon one xy": "canon one xy",
    "keylog add log a.pub b.pub al": "keylog add log a.pub b.pub alice.pub",
    "trust remove xy": "trust remove xy",
    "frobnicate --js": "frobnicate --js",
}


def listed(heading, text):
    """The first column of one section of a help text."""
    section = re.search(rf"^{heading}:\n(.*?)(\n\n|\Z)", text, re.MULTILINE | re.DOTALL)
    return re.findall(r"^  (\S+)", section[1], re.MULTILINE) if section else []


def flags_in(text):
    return [name for names in listed("Options", text) for name in names.split(",")]


class Manual(InstalledTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.prefix / "share/man/man1/twinseal.1"
        cls.bash = cls.prefix / "share/bash-completion/completions/twinseal"
        cls.help = dict(cls.help_from([]))
        for name in ["alice.pub", "my log.jsonl", "xylophone"]:
            (cls.folder / name).touch()

    @classmethod
    def help_from(cls, words):
        text = cls.call(cls.command, *words, "--help")
        yield " ".join(["twinseal", *words]), text
        for name in listed("Commands", text):
            yield from cls.help_from([*words, name])

    def test_groff_has_no_warning(self):
        for device in ["utf8", "ps"]:
            self.assertEqual(self.call("groff", "-man", "-ww", "-z", "-T", device, self.page), "")

    def test_the_page_says_all_that_help_does(self):
        page = self.call("groff", "-man", "-Tutf8", "-P-cbou", "-rLL=200n", self.page)
        top, *rest = re.split(r"^   (twinseal.*)\n", page, flags=re.MULTILINE)
        sections = {"twinseal": page, **dict(zip(rest[::2], rest[1::2]))}
        self.assertIn("twinseal keylog rotate", sections)
        self.assertEqual(list(sections), list(self.help))
        for command, text in self.help.items():
            scope = page if listed("Commands", text) else sections[command]
            said = " ".join(scope.replace(", ", ",").lower().split())
            for line in text.replace(", ", ",").replace("Usage:", "").splitlines():
                if line.endswith(":") or "--help " in line:
                    continue
                for column in line.split("  "):
                    self.assertTrue(column.strip().lower() in said, f"{command}: {column}")

    def offered_by_bash(self, line):
        script = """source "$0"; COMP_LINE=$1; read -ra COMP_WORDS <<<"$1"
                    [[ $1 != *' ' ]] || COMP_WORDS+=('')
                    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                    _twinseal twinseal "${COMP_WORDS[-1]}"; echo "${COMPREPLY[@]}" """
        return self.call("bash", "-uc", script, self.bash, line).split()

    def test_bash_offers_all_that_help_lists(self):
        for command, text in self.help.items():
            self.assertEqual(self.offered_by_bash(f"{command} -"), flags_in(text))
            if commands := listed("Commands", text):
                self.assertEqual(self.offered_by_bash(f"{command} "), commands)

    def check_at_a_terminal(self, shell, setup):
        """Types each line and Tab into the shell, then has it print the line instead of run it."""
        expected = {f"twinseal {typed}": f"twinseal {line}" for typed, line in COMPLETIONS.items()}
        expected.update({f"{command} --hel": f"{command} --help" for command in self.help})
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = subprocess.Popen(
            ["setsid", "--ctty", *shell], stdin=other_end, stdout=other_end, stderr=other_end,
            cwd=self.folder, env={**os.environ, "HOME": str(self.folder), "TERM": "dumb",
                                  "INPUTRC": os.devnull})
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        os.close(other_end)

        def answer_to(keys):
            os.write(terminal, keys.encode())
            shown = ""
            while not (answer := re.search(r"<<(.*)>>\r\n", shown)):
                self.assertTrue(select.select([terminal], [], [], PATIENCE)[0], shown)
                shown += os.read(terminal, 4096).decode(errors="replace")
            return answer[1]

        answer_to(f"""show() {{ printf '<''<%s>''>\\n' "$*"; }}; {setup}; show\n""")
        for typed, line in expected.items():
            with self.subTest(typed):
                self.assertEqual(answer_to(f"{typed}\t\x01show \n"), line)

    def test_bash_completes(self):
        self.check_at_a_terminal(["bash", "--norc", "--noprofile", "-i"], f"source '{self.bash}'")

    def test_zsh_completes(self):
        self.check_at_a_terminal(
            ["zsh", "--no-rcs", "--emacs", "-i"],
            f"fpath=('{self.prefix}/share/zsh/site-functions' $fpath); "
            "unsetopt auto_list; autoload compinit; compinit -u -D")
