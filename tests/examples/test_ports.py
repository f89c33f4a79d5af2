"""The example ports are right, and their bugs are found."""

import os
import shlex
import sys

import harness
from harness import BUILD, SOURCE, VECTORS

BUG = {"env": {**os.environ, "EXAMPLE_BUG": "1"}}


class Python(harness.CommandTest):
    PORT = shlex.join([sys.executable, "-S", str(SOURCE / "examples" / "dungeon_port.py"), "tables.json"])
    CASE = "dungeon seed=410500457 type=0 levels=2 rooms=7 server=4"

    def setUp(self):
        super().setUp()
        self.write("tables.json", self.eeparity("tables").stdout)

    def test_it_gives_the_vectors(self):
        run = self.json("check", "--expect", VECTORS / "dungeon.jsonl", "--port-cmd", self.PORT)
        self.assertEqual(run["matched"], len((VECTORS / "dungeon.jsonl").read_text().splitlines()))

    def test_it_matches_the_original_and_skips_other_kinds(self):
        run = self.json("check", "--random", 5, "--port-cmd", self.PORT)
        self.assertGreaterEqual(min(run["matched"], run["skipped"]), 5)

    def test_its_draws_are_the_originals(self):
        found = self.json("bisect", self.CASE, "--port-cmd", self.PORT)
        self.assertIsNone(found["first_draw"])
        self.assertEqual(sum(row["port"] for row in found["functions"]), 1174)
        self.assertEqual([row for row in found["functions"] if row["ref"] != row["port"]], [])

    def test_its_bug_is_found(self):
        self.eeparity("check", self.CASE, "--port-cmd", self.PORT + " --bug", status=1)
        self.assertIn("DUNGEON::MakeFloor", self.eeparity("bisect", self.CASE, "--port-cmd",
                                                          self.PORT + " --bug", status=1).stdout)


class Library(harness.CommandTest):
    PORT = BUILD / "examples" / "area_port.so"

    def test_it_gives_the_vectors(self):
        vectors = [line for line in (VECTORS / "area.jsonl").read_text().splitlines(True) if '"area ' in line]
        run = self.json("check", "--expect", self.write("area.jsonl", "".join(vectors)), "--port", self.PORT)
        self.assertEqual((run["matched"], run["skipped"]), (len(set(vectors)), 0))

    def test_it_matches_the_original(self):
        run = self.json("check", "--kind", "area", "--story", "--random", 300, "--port", self.PORT)
        self.assertEqual((run["skipped"], run["port_version"]), (0, "area example 1"))

    def test_its_bug_is_found(self):
        self.eeparity("check", "--kind", "area", "--random", 50, "--port", self.PORT, status=1, **BUG)
        # The original has its RNG inlined here, which hides the bounds: only the value shows the bug.
        found = self.json("bisect", "area words=268,300,73 server=2", "--port", self.PORT, status=1, **BUG)
        self.assertEqual((found["first_draw"], found["first_field"]), (None, "area_level"))
        self.assertEqual([(row["ref"], row["port"]) for row in found["functions"]], [(13, 13)])


if __name__ == "__main__":
    harness.main()
