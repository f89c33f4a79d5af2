"""The experiments of eeparity bisect, on ports with one slip whose place is known."""

import json
import os
import shlex
import sys

from harness import BUILD, SOURCE, CommandTest, main

sys.path.insert(0, str(SOURCE / "tests" / "python" / "chest"))
from targets import CHEST, TargetTest  # noqa: E402


class PythonTarget(TargetTest):
    def slip(self, right, wrong):
        """Plants the slip, and returns a case that it spoils."""
        self.assertIn(right, CHEST)
        self.write("game/slip.py", CHEST.replace(right, wrong))
        self.eeparity("check", "--target", "game/slip.py", "--random", 300, status=1)
        return self.json("report", status=None)["groups"][0]["failures"][-1]["case"]

    def bisect(self, case, *options, status=1):
        return self.json("bisect", case, "--target", "game/slip.py", *options, status=status)

    def test_slips_are_shown(self):
        for right, wrong, cause, function, words in [
            ("roll(100) < 10", "roll(100) <= 10", "changed instruction", "make_item", "compared with 11"),
            ("roll(20)", "roll(21)", "changed draw", "make_item", "had the bound 21"),
            ("1 + roll(level + 2", "2 + roll(level + 2", "changed instruction", "open_chest", "open_chest+"),
            ("rare = roll(100)", "roll(5); rare = roll(100)", "extra draw", "make_item", "draw(5)"),
            ("level * 10 + roll(20)", "level * 10", "missing draw", "make_item", "were skipped"),
            ("fpu.mul(level", "eeparity.fpu.ieee.mul(level", "float rounding", None, "ieee floats"),
        ]:
            with self.subTest(wrong):
                got = self.bisect(self.slip(right, wrong))
                self.assertEqual(got["cause"], cause, got["explanation"])
                self.assertIn(words, got["explanation"])
                self.assertEqual(got["function"], function or got["function"])
                self.assertEqual(got["experiment"]["explained"], got["experiment"]["failing"])

    def test_an_edit_names_its_instruction(self):
        edit = self.bisect(self.slip("roll(100) < 10", "roll(100) <= 10"))["edits"][0]
        self.assertRegex(edit["original"], r"^sltiu? .*, 0xa$")
        self.assertEqual(edit["edited"], edit["original"][:-1] + "b")
        self.assertRegex(self.eeparity("disasm", "game/game.elf", "make_item").stdout,
                         rf"{edit['pc'][2:]}.*sltiu? ")

    def test_what_no_edit_gives_has_no_cause(self):
        case = self.slip('"kinds": kinds,', '"kinds": [(k * k + seed) % 251 for k in kinds],')
        got = self.bisect(case, "--time-limit", 3)
        self.assertEqual((got["cause"], got["function"]), ("unknown", "make_item"))

    def test_a_case_is_shrunk_while_it_fails_alike(self):
        self.slip("level * 10 +", "min(level, 2) * 10 +")
        cases = [f"chest seed={seed} level=5" for seed in range(900, 930)]
        dump = self.eeparity("dump", "--target", "game/slip.py", *cases)
        case = max(map(json.loads, dump.stdout.splitlines()), key=lambda line: len(line["fields"]["kinds"]))["case"]
        got = self.bisect(case, "--time-limit", 3)
        self.assertRegex(got["shrunk"]["case"], r"^chest seed=\d+ level=3$")
        self.assertLess(int(got["shrunk"]["case"].split()[1][5:]), 900)
        self.assertEqual((got["case"], got["shrunk"]["first_field"]), (case, "prices"))
        self.assertIsNone(self.bisect(case, "--no-shrink", "--time-limit", 1)["shrunk"])

    def test_one_slip_is_one_group(self):
        self.slip("level * 10 + roll(20)", "level * 10")
        groups = self.json("report", status=None)["groups"]
        self.assertEqual([(group["cause"], group["in_common"]) for group in groups], [("draws in make_item", None)])

    def test_state_left_over_is_traced_to_its_case(self):
        self.slip("    kinds, prices = [], []",
                  "    kinds, prices = [], []\n    seed += globals().get('spoilt', 0)\n"
                  "    globals()['spoilt'] = level == 4")
        groups = self.json("report", status=None)["groups"]
        self.assertEqual(len(groups), 1, [(group["cause"], group["cases"]) for group in groups])
        group = groups[0]
        self.assertEqual(group["cause"], "state left over from an earlier case")
        self.assertRegex(group["bisect"], r"--after 'chest seed=\d+ level=4'")
        for options in [["--after", "chest seed=1 level=2", "--after", "chest seed=1 level=4"], []]:
            got = self.bisect("chest seed=9 level=1", *options)
            self.assertEqual((got["verdict"], got["cause"]), ("mismatched", "state left over"))
            self.assertRegex(got["explanation"], r"after: chest seed=\d+ level=4$")

    def test_state_from_two_cases_names_both(self):
        self.slip("    kinds, prices = [], []",
                  "    kinds, prices = [], []\n    past = globals().setdefault('levels', [])\n"
                  "    seed += past[-2:] == [4, 2]\n    past.append(level)")
        words = shlex.split(self.json("report", status=None)["groups"][0]["bisect"])
        self.assertEqual(words.count("--after"), 2)
        self.assertEqual(self.json(*words[1:], status=1)["cause"], "state left over")


class CTarget(CommandTest):
    def test_the_example_bug_is_shown(self):
        target = ["--target", BUILD / "examples" / "loot.so"]
        env = {**os.environ, "EXAMPLE_BUG": "1"}
        self.eeparity("check", "--random", 100, *target, status=1, env=env)
        case = self.json("report", status=None)["groups"][0]["simplest"]
        got = self.json("bisect", case, *target, status=1, env=env)
        self.assertEqual((got["cause"], got["function"]), ("changed draw", "make_item"))
        self.assertIn("had the bound 4", got["explanation"])

    def test_refusals(self):
        self.refused(["bisect", "area words=0,13,27", "--time-limit", "soon"], "--time-limit")
        self.refused(["bisect", "area words=0,13,27", "--after", "area wordz=1"], "--after", "wordz")


if __name__ == "__main__":
    main()
