"""The installed tree, the package and a fresh clone, each used from another folder."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest

from harness import BUILD, SANITIZED, SOURCE, CommandTest, alone, main

ADDRESS = "bursting passed over aqua field"
OUTSIDE = SOURCE / "tests" / "install" / "outside"
FIFTHS = "3e4ccccc 3e4ccccd\n"  # 1/5, truncated and as a console gives it
IMPORT = """
import eeparity, eeparity.fpu as fpu
print(*(f"{fpu.to_bits(model.div(1, 5)):x}" for model in (fpu.manual, fpu.console)))
print(eeparity.__file__)
"""
DEBIAN_PYTHON = "/usr/bin/python3"
PIP = (os.path.realpath(sys.executable), "-m", "pip")  # the tests' own environment has no pip
LOOT = BUILD / "examples/loot.elf"
TARGET = f"""
import sys, eeparity
target = eeparity.Target("where", program={str(LOOT)!r})

@target.kind(n=range(1))
def where(m, n):
    open("seen.txt", "w").write(sys.prefix + "\\n" + eeparity.__file__)
    return {{"n": n}}

@where.port
def _(n):
    return {{"n": n}}
"""


@unittest.skipIf(SANITIZED, "a sanitized build is not for installing")
class InstallTest(CommandTest):
    def do(self, *command, status=0, **variables):
        done = subprocess.run(list(map(str, command)), cwd=self.dir, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, env={**os.environ, "PYTHONPATH": "", **variables})
        self.assertEqual(done.returncode, status, done.stdout[-4000:])
        return done.stdout

    def assert_imports(self, folder, python=sys.executable, first="", **variables):
        """The package is found in `folder`, and its library works."""
        said = self.do(python, "-c", first + IMPORT, **variables)
        self.assertEqual(said, f"{FIFTHS}{folder}/eeparity/__init__.py\n")
        self.assertTrue((folder / "eeparity/py.typed").exists())

    def assert_runs_targets(self, program, folder):
        """The program gives a Python target the package in `folder`. Returns the prefix of the Python that ran."""
        self.assertIn("MATCH", self.do(program, "check", "--all", "--target", self.write("where.py", TARGET)))
        prefix, package = (self.dir / "seen.txt").read_text().splitlines()
        self.assertTrue((folder / "eeparity/__init__.py").samefile(package), package)
        return prefix


class Install(InstallTest):
    def assert_usable(self, prefix):
        packages = prefix / "lib/python3/dist-packages"
        self.assertEqual(list(prefix.rglob("__pycache__")), [])
        self.assertIn(prefix, (packages / "eeparity/libeeparity.so").resolve().parents)
        self.assert_imports(packages, PYTHONPATH=str(packages))
        self.assert_runs_targets(prefix / "bin/eeparity", packages)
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

    def test_the_build_tree_has_the_python_package(self):
        self.assert_imports(BUILD / "python", PYTHONPATH=str(BUILD / "python"))
        self.assertEqual(*({path.name: path.read_bytes() for path in tree.glob("python/eeparity/*.py")}
                           for tree in (BUILD, SOURCE)))

    @unittest.skipUnless(shutil.which("dpkg-deb"), "not Debian")
    def test_debians_python_searches_where_an_install_puts_the_package(self):
        self.do("cmake", "--install", BUILD, "--prefix", "/usr/local", DESTDIR=str(self.dir))
        staged = f"import site\nfor folder in site.getsitepackages(): site.addsitedir({str(self.dir)!r} + folder)"
        self.assert_imports(self.dir / "usr/local/lib/python3/dist-packages", DEBIAN_PYTHON,
                            "import sys; sys.path = [p for p in sys.path if '-packages' not in p]; " + staged)
        self.do("cmake", "--install", BUILD, "--prefix", self.dir / ".local", HOME=str(self.dir))
        self.assert_imports(self.dir / ".local/lib/python3/dist-packages", DEBIAN_PYTHON, HOME=str(self.dir))

    def test_an_installed_tree_works_after_it_is_moved(self):
        self.do("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        self.assert_usable((self.dir / "first").rename(self.dir / "moved"))

    @unittest.skipUnless(shutil.which("dpkg-deb"), "not Debian")
    def test_the_package_works_and_names_what_it_needs(self):
        self.do("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        [package] = self.dir.glob("eeparity_*.deb")
        for needed in "libsqlite3", "python3":
            self.assertIn(needed, self.do("dpkg-deb", "--field", package, "Depends"))
        self.assertNotIn(".pth", self.do("dpkg-deb", "--contents", package))
        self.do("dpkg-deb", "--extract", package, "root")
        self.assert_usable(self.dir / "root/usr")

    def test_pip_names_the_missing_packages(self):
        said = self.do(*PIP, "wheel", "--no-index", SOURCE, status=1, PKG_CONFIG_LIBDIR="none")
        self.assertRegex(said, "sudo apt install .*libcapstone-dev")


@alone
@unittest.skipUnless((SOURCE / ".git").exists(), "not a git checkout")
class FromGit(InstallTest):
    @classmethod
    def setUpClass(cls):
        objects = tempfile.TemporaryDirectory()
        cls.addClassCleanup(objects.cleanup)
        # This build's objects serve, unless they were made from anything that a clone would not have.
        if not subprocess.check_output(["git", "status", "--porcelain", "--ignored", "--", "*.[ch]", "*.cmake",
                                        "*CMakeLists.txt", ":!build", ":!tests"], cwd=SOURCE):
            core = "CMakeFiles/eeparity_core.dir"
            shutil.copytree(BUILD / core, f"{objects.name}/{core}", copy_function=os.symlink)
        # Unoptimized, stripped and quiet, because each of them is faster.
        cls.options = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_RULE_MESSAGES=OFF",
                       "-DCMAKE_EXE_LINKER_FLAGS=-s", "-DCMAKE_SHARED_LINKER_FLAGS=-s",
                       f"-DCMAKE_C_COMPILER_LAUNCHER={SOURCE}/tests/install/compile_once.sh;{objects.name}"]

    def test_a_fresh_clone_builds_without_the_cross_compiler_and_then_with_it(self):
        self.do("git", "clone", "--quiet", SOURCE, "my clone")
        build = self.dir / "my clone/build"
        said = self.do("cmake", "-S", "my clone", "-B", build, *self.options, "-DEEP_MIPS_GCC=OFF")
        self.assertIn("no stand-in", said)
        self.do("cmake", "--build", build, "-j", 2)
        self.assertRegex(self.do(build / "eeparity", "check", status=2), "give --disc.*no stand-in")
        self.assertIn("HELD", self.do(build / "eeparity", "check", "--target", "psz"))
        self.do("cmake", "-UEEP_MIPS_GCC", build)
        self.assertRegex(self.do(self.dir / "my clone/x", "run", "check", ADDRESS), "MATCH: .*stand-in")

    def test_pip_installs_from_a_git_url(self):
        self.do(sys.executable, "-m", "venv", "--without-pip", "my env")
        scripts = self.dir / "my env/bin"
        pip = (*PIP, "--python", scripts / "python")
        self.do(*pip, "install", "--no-index", f"git+{SOURCE.as_uri()}", CMAKE_ARGS=shlex.join(self.options))
        [packages] = scripts.parent.glob("lib/*/site-packages")
        self.assert_imports(packages, scripts / "python")
        self.assertEqual(self.assert_runs_targets(scripts / "eeparity", packages), str(scripts.parent))
        self.assertRegex(self.do(scripts / "eeparity", "check", ADDRESS), "MATCH: .*stand-in")
        version = self.do(scripts / "eeparity", "--version").split()[1]
        self.assertIn(f"Version: {version}\n", self.do(*pip, "show", "eeparity"))
        self.do(*pip, "uninstall", "--yes", "eeparity")
        self.assertEqual([*packages.glob("eeparity*"), *scripts.glob("eeparity*")], [])


main()
