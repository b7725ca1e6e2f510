"""The Debian package, unpacked."""

import re

from outside import BUILD, CMAKE, HERE, PRIVATE_OPENSSL, SIGNED, SOURCE, VERSION, OutsideTest


class Deb(OutsideTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call(SOURCE / "packaging/deb.sh", BUILD, ".", DPKG_DEB_COMPRESSOR_TYPE="none")
        [cls.deb] = cls.folder.glob("*.deb")
        cls.root = cls.folder / "root"
        cls.call("dpkg-deb", "--raw-extract", cls.deb, cls.root)
        multiarch = cls.call("dpkg-architecture", "--query", "DEB_HOST_MULTIARCH").strip()
        cls.command = cls.root / "usr/bin/twinseal"
        cls.library = cls.root / f"usr/lib/{multiarch}/libtwinseal.so.{VERSION}"

    def test_the_command_signs_and_verifies(self):
        self.check_command(self.command)

    def test_a_c_program_builds_by_pkg_config(self):
        self.check_c_program(self.root)

    def test_a_c_program_builds_by_find_package(self):
        self.call(CMAKE, "-S", HERE / "consumer", "-B", "consumer", "-G", "Ninja", "-DLANGUAGE=C",
                  "-DSOURCES=main.c;round_trip.c", f"-DCMAKE_PREFIX_PATH={self.root}/usr")
        self.call(CMAKE, "--build", "consumer")
        self.assertEqual(self.call("consumer/consumer"), SIGNED + "\n")

    def test_it_depends_on_the_packages_of_the_libraries_that_it_needs(self):
        needed = {name for binary in [self.command, self.library]
                  for name in self.dynamic_section(binary, "NEEDED")}
        owners = {line.split(":")[0] for name in needed for line in self.call(
            "dpkg-query", "--search", f"*/{self.library.parent.name}/{name}").splitlines()}
        depends = self.call("dpkg-deb", "--field", self.deb, "Depends")
        self.assertEqual({item.split()[0] for item in depends.split(",")}, owners)

    def test_other_packages_can_depend_on_it(self):
        self.assertEqual((self.root / "DEBIAN/shlibs").read_text(),
                         f"libtwinseal 0 twinseal (>= {VERSION})\n"
                         f"libtwinseal-settle 0 twinseal (>= {VERSION})\n")
        self.assertEqual((self.root / "DEBIAN/triggers").read_text(), "activate-noawait ldconfig\n")

    def test_files_are_roots_and_in_debians_places(self):
        listing = self.call("dpkg-deb", "--contents", self.deb)
        for line in listing.splitlines():
            self.assertRegex(line, r"^(drwxr-xr-x|-rw-r--r--|-rwxr-xr-x|lrwxrwxrwx) root/root ")
        for path in ["man/man1/twinseal.1.gz", "bash-completion/completions/twinseal",
                     "zsh/vendor-completions/_twinseal", "doc/twinseal/copyright"]:
            self.assertIn(f" ./usr/share/{path}\n", listing)

    def test_the_nodes_unit_is_there_and_nothing_starts_it(self):
        [unit] = self.root.rglob("*.service")
        self.assertEqual(unit, self.root / "usr/lib/systemd/system/twinseal-node.service")
        self.assertLessEqual({"ExecStart=\"/usr/bin/twinseal\" node /var/lib/twinseal",
                              "DynamicUser=yes", "StateDirectory=twinseal", "Restart=on-failure"},
                             set(unit.read_text().splitlines()))
        self.assertEqual({path.name for path in (self.root / "DEBIAN").iterdir()},
                         {"control", "md5sums", "shlibs", "triggers"})

    def test_the_binaries_are_stripped_and_hardened(self):
        settle = self.library.with_name(f"libtwinseal-settle.so.{VERSION}")
        for binary in [self.command, self.library, settle]:
            with self.subTest(binary.name):
                facts = self.call("readelf", "--wide", "--headers", "--dynamic", binary)
                for present in [r"Type: +DYN", "GNU_RELRO", "BIND_NOW", r"GNU_STACK.* RW "]:
                    self.assertRegex(facts, present)
                self.assertNotRegex(facts, r"\.symtab|\.debug_|RPATH|RUNPATH|TEXTREL")

    def test_no_file_names_a_folder_of_this_machine(self):
        folders = [SOURCE, BUILD]
        if PRIVATE_OPENSSL:
            built_in = re.search(rb'OPENSSLDIR: "(.*?)/ssl"', (BUILD / "twinseal").read_bytes())
            folders.append(built_in[1].decode())
        for path in (path for path in self.root.rglob("*") if path.is_file()):
            for folder in folders:
                self.assertFalse(f"{folder}/".encode() in path.read_bytes(), f"{folder} in {path}")
