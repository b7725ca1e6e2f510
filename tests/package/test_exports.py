"""The shared library exports what the public headers declare, and nothing else."""

import re

from outside import BUILD, InstalledTest


def identifiers(text):
    return set(re.findall(r"[A-Za-z_]\w*", text))


class Exports(InstalledTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.versioned = set(cls.call("nm", "--dynamic", "--defined-only", "--demangle",
                                     "--format=just-symbols", cls.library).splitlines())
        cls.versioned.discard("TWINSEAL_0")
        cls.symbols = {symbol.split("@")[0] for symbol in cls.versioned}

    def declarations(self, pattern):
        text = "".join(path.read_text() for path in (self.prefix / "include").rglob(pattern))
        return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)

    def test_every_symbol_has_a_version(self):
        self.assertEqual(self.versioned, {f"{symbol}@@TWINSEAL_0" for symbol in self.symbols})

    def test_the_c_symbols_are_the_functions_of_the_c_headers(self):
        headers = re.sub(r"static inline [^{]*", "", self.declarations("*.h"))
        declared = set(re.findall(r"\b(twinseal_\w+)\(", headers))
        self.assertTrue(declared)
        self.assertEqual({symbol for symbol in self.symbols if "::" not in symbol}, declared)

    def test_each_cxx_symbol_is_made_of_the_headers_names(self):
        public = identifiers(self.declarations("*.hpp")) - {"Impl"}
        for symbol in (symbol for symbol in self.symbols if "::" in symbol):
            self.assertRegex(symbol, "^twinseal::")
            # Its own name, and those of the parameters whose types are ours.
            names = identifiers(" ".join(re.findall(r"twinseal::[\w:~]+", symbol)))
            self.assertEqual(names - public, set(), symbol)

    def test_every_header_is_marked_for_export(self):
        marks = re.findall(r"^namespace (.*)twinseal\b", self.declarations("*.hpp"), re.MULTILINE)
        self.assertEqual(set(marks), {"TWINSEAL_EXPORT "})

    def test_every_marked_function_is_exported(self):
        table = self.call("readelf", "--syms", "--wide", "--demangle",
                          BUILD / "src/libtwinseal_core.a")
        marked = {name for name in re.findall(r" FUNC +GLOBAL DEFAULT +\d+ (.*)", table)
                  if "::Impl" not in name}
        self.assertIn("twinseal::version()", marked)
        self.assertEqual(marked - self.symbols, set())

    def test_the_command_runs_on_the_shared_library(self):
        self.check_command("command_on_shared_library")

    def test_symbols_are_bound_at_load(self):
        for binary in [self.library, self.command]:
            self.assertIn("BIND_NOW", self.dynamic_section(binary, "FLAGS")[0])
