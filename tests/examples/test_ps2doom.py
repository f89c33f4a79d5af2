"""A real game that we did not write. $PS2DOOM names bin/ps2doom.elf of lukaszdk/ps2doom at commit e0a4e6e."""

import os
import re
import struct
import subprocess
import sys
import unittest

import eeparity
from harness import BUILD, SOURCE, CommandTest, main

GAME = os.environ.get("PS2DOOM")
TARGET = SOURCE / "examples" / "ps2doom.py"


@unittest.skipUnless(GAME, "PS2DOOM is not set")
class Target(CommandTest):
    def planted(self, right, wrong):
        text = TARGET.read_text()
        self.assertEqual(text.count(right), 1)
        return self.write("buggy.py", text.replace(right, wrong))

    def test_every_rng_state_and_every_pair_of_numbers_matches(self):
        for kind, cases in ("melt", 256), ("fixed", 42 * 42):
            verdict = self.json("check", "--target", TARGET, "--all", "--kind", kind)
            self.assertEqual((verdict["cases"], verdict["matched"]), (cases, cases))

    def test_an_extra_draw_is_stored_and_named(self):
        target = self.planted("< 320", "<= 320")
        self.assertEqual(self.json("check", "--target", target, "--all", "--kind", "melt", status=1)["mismatched"], 256)
        [(case, *stored)] = self.sql("SELECT case_text, field, first_index FROM failures JOIN differences "
                                     "ON failure = id ORDER BY id, position LIMIT 1")
        self.assertEqual(stored, ["columns", 320])
        found = self.json("bisect", "--target", target, case, status=1)
        self.assertEqual((found["cause"], found["function"], found["first_draw"]), ("extra draw", "wipe_initMelt", 320))

    def test_a_wrong_limit_is_traced_to_its_instruction(self):
        target = self.planted("max(-15", "max(-16")
        self.eeparity("check", "--target", target, "--all", "--kind", "melt", status=1)
        [(case,)] = self.sql("SELECT simplest FROM groups")
        self.assertEqual(self.json("bisect", "--target", target, case, status=1)["writer"]["pc"], "0x00109384")

    def test_each_fixed_point_function_is_compared(self):
        for field, right, wrong in [("product", "a * b >> 16", "int(a * b / 65536)"), ("quotient", ">> 14", ">> 15"),
                                    ("distance", "min(abs", "max(abs")]:
            self.eeparity("check", "--target", self.planted(right, wrong), "--all", "--kind", "fixed", "--db", field,
                          status=1)
            self.assertEqual(self.sql("SELECT cause FROM groups", db=field), [(field,)])


@unittest.skipUnless(GAME, "PS2DOOM is not set")
class Library(CommandTest):
    def test_from_the_command_line(self):
        def call(*words, register="v0"):
            return int(self.json("call", GAME, *words)[register], 16)

        self.assertEqual(call("strtol", "str:-0x1f", 0, 16), 2**64 - 31)
        self.assertEqual(call("scalbnf", "1.5f", 3, register="f0").to_bytes(4, "little"), struct.pack("<f", 12))
        self.assertEqual(call("pow", "d:2", "d:10").to_bytes(8, "little"), struct.pack("<d", 1024))
        self.assertIn(call("malloc", 100), range(eeparity.Machine(GAME).symbol("_end"), 32 << 20))
        [text] = self.json("call", GAME, "sprintf", "out:16", "str:%d %f", 7, "d:2.5")["memory"]
        self.assertEqual(bytes.fromhex(text["hex"]), b"7 2.500000".ljust(16, b"\0"))

    def test_from_python(self):
        m = eeparity.Machine(GAME)
        self.assertEqual(m.call("strtol", b"-0x1f", 0, 16), -31)
        self.assertEqual(m.call("scalbnf", 1.5, 3, returns="f32"), 12)
        self.assertEqual(m.call("pow", eeparity.Double(2), eeparity.Double(10), returns="f64"), 1024)
        first, second = m.call("malloc", 100), m.call("malloc", 100)
        self.assertGreaterEqual(min(first, second), m.symbol("_end"))
        self.assertGreaterEqual(abs(first - second), 100)
        self.assertEqual(m.call("sprintf", first, b"%d %f", 7, eeparity.Double(2.5)), 10)
        self.assertEqual(m.read(first, 11), b"7 2.500000\0")


@unittest.skipUnless(GAME, "PS2DOOM is not set")
class Manual(CommandTest):
    def follow(self, page):
        """Saves the page's Python files, runs its commands, and expects what it shows. Returns their statuses."""
        (self.dir / "ps2doom.elf").symlink_to(GAME)
        (self.dir / "examples").symlink_to(SOURCE / "examples")
        text = re.sub(r"```console\n\$ eeparity equiv .*?```", "", (SOURCE / page).read_text(), flags=re.S)
        for name, code in re.findall(r"`(\w+\.py)`:\n\n```python\n(.*?)```", text, re.S):
            self.write(name, code)
        statuses = []
        for step in re.split(r"^\$ ", "".join(re.findall(r"```console\n(.*?)```", text, re.S)), flags=re.M)[1:]:
            command, *shown = step.splitlines(keepends=True)
            done = subprocess.run(re.sub("^python3", '"$PYTHON"', command), shell=True, cwd=self.dir, text=True,
                                  env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "PYTHON": sys.executable},
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in shown)
            self.assertRegex(done.stdout, rf"\A{pattern}\Z")
            statuses.append(done.returncode)
        return statuses

    def test_the_guide(self):
        self.assertEqual(self.follow("docs/first-verdict.md"), [0, 2, 0, 1, 1, 0, 0, 0, 1])

    def test_the_readme(self):
        self.assertEqual(self.follow("README.md"), [0, 0])


main()
