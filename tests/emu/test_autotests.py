"""`exec` against the output of a real console, as captured by unknownbrackets/ps2autotests.

Set PS2AUTOTESTS to a checkout of that repository; without one this is skipped. With EEPARITY_ENGINE=native it
tests that engine, which takes some minutes.
"""

import os
import unittest
from pathlib import Path

import harness

CHECKOUT = os.environ.get("PS2AUTOTESTS")

# How each line starts that needs a VU micro program. It must still be printed, in its place.
NEEDS_MICRO_PROGRAM = {"cpu/vu0_macro/transfer": "TPC's value after executing VU subroutine:"}


def comparable(text, left_out):
    return [left_out if left_out and line.startswith(left_out) else line for line in text.splitlines()]


@unittest.skipUnless(CHECKOUT, "PS2AUTOTESTS does not name a checkout of ps2autotests")
class Autotests(harness.CommandTest):
    maxDiff = 4000

    def setUp(self):
        super().setUp()
        self.tests = Path(CHECKOUT).resolve() / "tests"

    def test_instructions(self):
        self.check_folders(23, "cpu/ee", "cpu/ee_fpu", "cpu/ee_simd", "cpu/vu0_macro")

    def test_threads_and_memory(self):
        self.check_folders(9, "kernel/ee/thread", "memory/ee")

    def check_folders(self, count, *folders):
        programs = [path for folder in folders for path in sorted((self.tests / folder).glob("*.elf"))]
        self.assertGreaterEqual(len(programs), count, f"programs under {self.tests}")
        for program in programs:
            name = str(program.relative_to(self.tests).with_suffix(""))
            with self.subTest(name):
                left_out = NEEDS_MICRO_PROGRAM.get(name)
                done = self.eeparity("exec", program, "--budget", 1_000_000_000)
                expected = program.with_suffix(".expected").read_text()
                self.assertEqual(comparable(done.stdout, left_out), comparable(expected, left_out))
                if left_out:
                    self.assertIn("micro program is out of scope", done.stderr)
                else:
                    self.assertEqual(done.stderr, "")

    def test_the_captures_tell_the_float_models_apart(self):
        program = self.tests / "cpu" / "ee_fpu" / "muldiv.elf"
        expected = program.with_suffix(".expected").read_text().splitlines()
        for model in ("manual", "ieee"):
            lines = self.eeparity("exec", program, "--fpu", model).stdout.splitlines()
            self.assertEqual(len(lines), len(expected))
            self.assertNotEqual(lines, expected, model)


if __name__ == "__main__":
    harness.main()
