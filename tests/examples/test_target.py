"""The example target gets every command for free."""

import json
import os
import shutil
import unittest
from xml.etree import ElementTree

import harness

LOOT = harness.BUILD / "examples" / "loot.so"
TARGET = ["--target", LOOT]
BUG = {"env": {**os.environ, "EXAMPLE_BUG": "1"}}
CASE = "chest seed=7 level=3"


def model(state, level):
    """The kinds of a chest's items, which are rare, the bounds drawn and the final state."""
    bounds = []

    def roll(bound):
        nonlocal state
        bounds.append(bound)
        state = (state * 1664525 + 1013904223) % 2**32
        return (state >> 16) % bound

    kinds, rare = [], []
    for _ in range(1 + roll(level + 2)):
        kinds.append(roll(6))
        rare.append(int(roll(100) < 10))
        roll(20)
        if rare[-1]:
            roll(3)
    return kinds, rare, bounds, state


@unittest.skipUnless(LOOT.exists(), "there is no cross compiler")
class Loot(harness.CommandTest):
    def test_dump(self):
        kinds, rare, _, state = model(7, 3)
        for side in ["ref", "port"]:
            fields = self.json("dump", "--side", side, *TARGET, CASE)["fields"]
            self.assertEqual([fields["items.kind"], fields["items.rare"], fields["rng_state"]],
                             [kinds, rare, state])

    def test_check_under_two_float_models(self):
        for fpu in ["manual", "ieee"]:
            run = self.json("check", *TARGET, "--random", 1000, "--fpu", fpu)
            self.assertEqual((run["matched"], run["disc"], run["is_game"]), (1000, "loot.elf", False))

    def test_a_shard_of_the_whole_sweep(self):
        self.assertEqual(self.json("check", *TARGET, "--all", "--shard", "2/64")["matched"], 65536 * 5 // 64)

    def test_the_bug_is_found_and_reported(self):
        run = self.json("check", *TARGET, "--random", 200, status=1, **BUG)
        self.assertTrue(0 < run["mismatched"] < 100)
        self.assertIn("items.price", self.eeparity("report").stdout)
        self.assertIn("items.price", self.eeparity("report", "--format", "html").stdout)
        self.assertTrue(ElementTree.fromstring(self.eeparity("report", "--format",
                                                             "junit").stdout).findall(".//failure"))

    def test_bisect(self):
        self.assertIsNone(self.json("bisect", *TARGET, CASE)["first_draw"])
        self.assertEqual(self.json("bisect", *TARGET, CASE, status=1, **BUG)["first_draw"],
                         model(7, 3)[2].index(3))
        self.assertIn("make_item", self.eeparity("bisect", *TARGET, CASE, status=1, **BUG).stdout)

    def test_coverage(self):
        self.eeparity("check", *TARGET, "--random", 100, "--coverage")
        self.assertRegex(self.eeparity("report").stdout, r"100.0%.*100.0%.*make_item")

    def test_doctor(self):
        self.assertIn("loot.elf", self.eeparity("doctor", *TARGET).stdout)

    def test_the_stub_is_needed(self):
        self.assertIn("play_jingle",
                      self.eeparity("check", *TARGET, CASE, "--no-stub", "play_jingle", status=2).stdout)

    def test_the_invariant_can_fail(self):
        reply = json.dumps({"outcome": "ok", "fields": {"items.kind": []}})
        done = self.eeparity("check", *TARGET, CASE, "--port-cmd", f"echo '{reply}'", status=1)
        self.assertIn("invariant chest size", done.stdout)

    def test_the_program_lies_beside_the_library_or_is_the_disc(self):
        shutil.copy(LOOT, self.dir)
        self.refused(["check", "--target", "loot.so", CASE], "loot.elf")
        self.eeparity("check", "--target", "loot.so", CASE, "--disc", LOOT.with_suffix(".elf"))


if __name__ == "__main__":
    harness.main()
