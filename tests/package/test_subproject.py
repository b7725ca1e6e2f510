"""A project that takes twinseal from a git URL, by FetchContent."""

import json
import os
import shutil

from outside import CMAKE, HERE, SIGNED, SOURCE, OutsideTest


class ParentTest(OutsideTest):
    @classmethod
    def setUpClass(cls):
        """Commits the working tree, as it is, to a repository of its own."""
        super().setUpClass()
        repository = cls.folder / "repository"
        shutil.copytree(SOURCE, repository, ignore=shutil.ignore_patterns(
            ".*", "build", "build-*", "node_modules", "__pycache__"))
        for arguments in [["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "All"]]:
            cls.call("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=",
                     *arguments, GIT_CONFIG_GLOBAL=os.devnull)
        cls.build = cls.folder / "build"
        cls.call(CMAKE, "-S", HERE / "parent", "-B", cls.build, "-G", "Ninja",
                 f"-DREPOSITORY={repository.as_uri()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                 # Unoptimised, and a folder at a time, is the cheapest way to compile it.
                 "-DCMAKE_BUILD_TYPE=", "-DCMAKE_UNITY_BUILD=ON",
                 *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
                   for name in ["CLI11", "GTest", "benchmark", "rapidcheck", "Python3"]))


class Configured(ParentTest):
    def test_the_parents_settings_stay(self):
        before, after = ((self.build / name).read_text().splitlines()
                         for name in ["before.txt", "after.txt"])
        self.assertIn("CMAKE_CXX_STANDARD=17", before)
        self.assertCountEqual(before, after)

    def test_the_parent_gets_the_headers_and_the_standard_and_no_other_flag(self):
        commands = json.loads((self.build / "compile_commands.json").read_text())
        [command] = [entry["command"] for entry in commands if "consumer.dir" in entry["command"]]
        flags = [word for word in command.split() if word.startswith("-")]
        self.assertEqual(len(flags), 4, flags)
        self.assertEqual(flags[0], f"-I{self.build}/_deps/twinseal-src/include")
        self.assertRegex(flags[1], r"-std=gnu\+\+(23|2b)")

    def test_only_the_library_is_built(self):
        self.assertEqual([path.name for path in self.build.glob("_deps/twinseal-build/*/")
                          if (path / "cmake_install.cmake").exists()], ["src"])
        self.assertNotIn("libtwinseal.so", self.call("ninja", "-C", self.build, "-t", "commands",
                                                     "all"))

    def test_nothing_is_installed(self):
        self.call(CMAKE, "--install", self.build, "--prefix", "prefix")
        self.assertFalse((self.folder / "prefix").exists())


class Built(ParentTest):
    def test_a_cxx_program_runs_on_either_kind_of_library(self):
        for shared in [False, True]:
            with self.subTest(shared=shared):
                self.call(CMAKE, f"-DBUILD_SHARED_LIBS={shared}", self.build)
                self.call(CMAKE, "--build", self.build, "--parallel",
                          os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count())))
                program = self.build / "consumer"
                self.assertIn(f"{SIGNED} was signed by sha256:", self.call(program))
                self.assertEqual("libtwinseal.so.0" in self.dynamic_section(program, "NEEDED"),
                                 shared)
