"""The installed tree, the package and a fresh clone, each used from another folder."""

import os
import re
import shlex
import shutil
import subprocess
import unittest

from harness import BUILD, SANITIZED, SOURCE, CommandTest, main

ADDRESS = "bursting passed over aqua field"
OUTSIDE = SOURCE / "tests" / "install" / "outside"
FIFTHS = "3e4ccccc 3e4ccccd\n"  # 1/5, truncated and as a console gives it


@unittest.skipIf(SANITIZED, "a sanitized build is not for installing")
class Install(CommandTest):
    def do(self, *command, status=0, **variables):
        done = subprocess.run(list(map(str, command)), cwd=self.dir, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, env={**os.environ, **variables})
        self.assertEqual(done.returncode, status, done.stdout[-4000:])
        return done.stdout

    def assert_usable(self, prefix):
        self.assertRegex(self.do(prefix / "bin/eeparity", "check", ADDRESS), "MATCH: .*stand-in")
        self.do("cmake", "-S", OUTSIDE, "-B", "outside", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.do("cmake", "--build", "outside")
        self.assertEqual(self.do(self.dir / "outside/fifth"), FIFTHS)
        libraries = next(prefix.rglob("pkgconfig")).parent
        for package in ("eeparity-fpu", "eeparity"):
            flags = self.do("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=str(libraries / "pkgconfig"))
            self.do("cc", OUTSIDE / "fifth.c", "-o", "fifth", *shlex.split(flags))
            self.assertEqual(self.do("./fifth", LD_LIBRARY_PATH=str(libraries)), FIFTHS)
        for header in (prefix / "include/eeparity").iterdir():
            self.do("cc", "-std=c11", "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only", "-I", prefix / "include",
                    "-xc", header)
        self.assertIn(r"\-\-port\-cmd COMMAND", (prefix / "share/man/man1/eeparity.1").read_text())
        self.assertTrue(os.access(prefix / "share/doc/eeparity/examples/sweeps/parallel.sh", os.X_OK))
        for page in (prefix / "share/doc/eeparity").rglob("*.md"):
            for link in re.findall(r"]\((?!http)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), f"{page}: {link}")
        for typed, offered in [("bi", "bisect"), ("check --port-c", "--port-cmd"), ("dump --fpu c", "console")]:
            script = (f'source "$1"/share/bash-completion/completions/eeparity; COMP_WORDS=("$1"/bin/eeparity {typed});'
                      f'COMP_CWORD={len(typed.split())}; _eeparity; echo "${{COMPREPLY[@]}}"')
            self.assertEqual(self.do("bash", "-c", script, "-", prefix), offered + "\n")

    def test_an_installed_tree_works_after_it_is_moved(self):
        self.do("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        self.assert_usable((self.dir / "first").rename(self.dir / "moved"))

    @unittest.skipUnless(shutil.which("dpkg-deb"), "not Debian")
    def test_the_package_works_and_names_what_it_needs(self):
        self.do("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        [package] = self.dir.glob("eeparity_*.deb")
        self.assertIn("libsqlite3", self.do("dpkg-deb", "--field", package, "Depends"))
        self.do("dpkg-deb", "--extract", package, "root")
        self.assert_usable(self.dir / "root/usr")

    @unittest.skipUnless((SOURCE / ".git").exists(), "not a git checkout")
    def test_a_fresh_clone_builds_without_the_cross_compiler_and_then_with_it(self):
        self.do("git", "clone", "--quiet", SOURCE, "my clone")
        build = self.dir / "my clone/build"
        said = self.do("cmake", "-S", "my clone", "-B", build, "-DCMAKE_BUILD_TYPE=None", "-DEEP_MIPS_GCC=OFF")
        self.assertIn("no stand-in", said)
        self.do("cmake", "--build", build, "-j", 2)
        self.assertRegex(self.do(build / "eeparity", "check", status=2), "give --disc.*no stand-in")
        self.assertIn("HELD", self.do(build / "eeparity", "check", "--target", "psz"))
        self.do("cmake", "-UEEP_MIPS_GCC", build)
        self.assertRegex(self.do(self.dir / "my clone/x", "run", "check", ADDRESS), "MATCH: .*stand-in")


main()
