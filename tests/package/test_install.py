"""What `cmake --install` gives, used from a prefix that has been moved."""

import re

from outside import BUILD, CMAKE, HERE, SIGNED, SOURCE, VERSION, InstalledTest


class Install(InstalledTest):
    def configure(self, language, sources, wanted="0.1", status=0):
        return self.call(CMAKE, "-S", HERE / "consumer", "-B", language, "-G", "Ninja",
                         f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DLANGUAGE={language}",
                         f"-DSOURCES={sources}", f"-DWANTED={wanted}", status=status)

    def build_and_run(self, language, sources):
        self.configure(language, sources)
        commands = self.call(CMAKE, "--build", language, "--verbose")
        self.assertEqual(re.findall(r" -l\S+| \S+\.(?:so|a)\b\S*", commands), [f" {self.library}"])
        return self.call(f"{language}/consumer")

    def test_the_command_signs_and_verifies(self):
        self.check_command(self.command)

    def test_a_cxx_program_builds_by_find_package(self):
        self.assertIn(f"{SIGNED} was signed by sha256:",
                      self.build_and_run("CXX", SOURCE / "examples/sign_and_verify.cpp"))

    def test_a_settle_program_builds_by_find_package(self):
        self.call(CMAKE, "-S", HERE / "consumer", "-B", "settle", "-G", "Ninja", "-DLANGUAGE=CXX",
                  f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DPART=settle",
                  f"-DSOURCES={SOURCE / 'examples/approve.cpp'}")
        self.call(CMAKE, "--build", "settle")
        self.assertEqual(self.call("settle/consumer"), "approved\n")
        self.assertIn("-ltwinseal-settle",
                      self.pkg_config(self.prefix, "--libs", "twinseal-settle"))

    def test_a_project_without_cxx_builds_by_find_package(self):
        self.assertEqual(self.build_and_run("C", "main.c;round_trip.c"), SIGNED + "\n")

    def test_find_package_refuses_what_is_not_there(self):
        for wanted, message in [("1.0", "requested version"),
                                ("0.1;COMPONENTS;core;abacus", "no component named abacus")]:
            self.assertIn(message, " ".join(self.configure("C", "main.c", wanted, 1).split()))

    def test_a_c_program_builds_by_pkg_config(self):
        self.assertEqual(self.pkg_config(self.prefix, "--modversion"), [VERSION])
        self.check_c_program(self.prefix)

    def test_the_headers_need_no_dependency(self):
        included = {name for header in (self.prefix / "include").rglob("*.h*")
                    for name in re.findall(r"#include [<\"](.*)[>\"]", header.read_text())}
        others = {name for name in included if not (self.prefix / "include" / name).is_file()}
        self.assertIn("expected", others)
        for name in others:
            self.assertRegex(name, r"^(\w+|std\w+\.h|string\.h)$")

    def test_no_file_for_a_build_names_a_folder_of_this_machine(self):
        files = [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]
        self.assertTrue(files)
        for path in files:
            for folder in [SOURCE, BUILD, self.folder]:
                self.assertNotIn(f"{folder}/", path.read_text(), path)

    def test_the_library_is_versioned(self):
        self.assertEqual(self.dynamic_section(self.library, "SONAME"), ["libtwinseal.so.0"])
        for name in ["libtwinseal.so", "libtwinseal.so.0"]:
            self.assertEqual(self.library.with_name(name).resolve(), self.library)

    def test_the_licence_and_the_manual_are_there(self):
        for name in ["LICENSE", "copyright", "README.md", "docs/command.md"]:
            self.assertTrue((self.prefix / "share/doc/twinseal" / name).is_file(), name)
