"""A database of each released format opens whole.

format1.sql has runs of the toy target, with --coverage, on CASES. The port skips n=3 and gets some totals wrong:

    run 1   version "one", wrong for n=5 and n=7
    run 2   version "two", wrong for n=7 and n=9; so are the rest
    run 3   shard 1/2
    run 4   shard 2/2, stopped after n=9
    run 5   the merge of 3 and 4, made when 4 had only come to n=7
"""

import base64
import json
import shutil
import sqlite3
import subprocess
import unittest
import xml.etree.ElementTree as ET
from contextlib import closing
from pathlib import Path

import harness

SUMS = [f"sum n={n} type={n % 2 * 7}" for n in range(10)]
HANG = "sum n=999 type=0"
COINS = [f"coin n={n}" for n in range(4)]
CASES = SUMS + [HANG] + COINS
GCC = "mipsel-linux-gnu-gcc"
COUNTS = "cases", "matched", "held", "mismatched", "errors", "skipped", "complete"


def listed(cases, wrong):
    verdicts = {HANG: "error", SUMS[3]: "skipped", **dict.fromkeys(COINS, "held"),
                **{SUMS[n]: "mismatched" for n in wrong}}
    return [{"case": case, "verdict": verdicts.get(case, "matched")} for case in cases]


def pick(source, *keys):
    return tuple(source[key] for key in keys)


class Format1(harness.CommandTest):
    def setUp(self):
        super().setUp()
        with closing(sqlite3.connect(self.dir / "eeparity.db")) as connection:
            connection.executescript(Path(__file__).with_name("format1.sql").read_text())

    def test_runs(self):
        runs = self.json("runs")
        self.assertEqual([pick(run, "shard", "port_version", *COUNTS) for run in runs], [
            (1, "one", 15, 7, 4, 2, 1, 1, True),
            (1, "two", 15, 7, 4, 2, 1, 1, True),
            (1, "two", 8, 5, 2, 0, 1, 0, True),
            (2, "two", 5, 2, 0, 2, 0, 1, False),
            (0, "two", 12, 7, 2, 1, 1, 1, False),
        ])
        self.assertEqual(pick(runs[4], "version", "disc", "fpu", "port", "missing_shards", "unfinished_shards"),
                         ("1.0.0", "reports_toy.elf", "manual", "./port", [], [2]))

    def test_only_a_writer_upgrades_it_and_nothing_is_lost(self):
        def contents():
            return [self.json("report", run, "--list") for run in range(1, 6)]

        before = contents()
        self.assertEqual(self.sql("PRAGMA user_version"), [(1,)])
        self.assertEqual(self.json("check", "area words=0,13,26")["run"], 6)
        self.assertGreater(self.sql("PRAGMA user_version"), [(1,)])
        self.assertEqual(contents(), before)

    def test_json(self):
        report = self.json("report", 1, "--list")
        self.assertEqual(report["list"], listed(CASES, wrong=(5, 7)))
        self.assertEqual([pick(group, "verdict", "cases", "simplest") for group in report["groups"]],
                         [("mismatched", 2, SUMS[5]), ("error", 1, HANG), ("skipped", 1, SUMS[3])])
        self.assertEqual([(f["case"], f["port_errors"], *pick(f["differences"][0], "field", "original", "port"))
                          for f in report["groups"][0]["failures"]],
                         [(SUMS[5], "wrong on purpose\n", "total", "12", "13"),
                          (SUMS[7], "wrong on purpose\n", "total", "14", "15")])
        self.assertEqual(pick(report["rates"][0], "name", "trials", "hits", "expected"), ("heads", 4, 2, 0.5))
        self.assertEqual(pick(report["coverage"], "cases", "instructions_run", "instructions",
                              "branch_directions_taken", "branch_directions"), (15, 16, 24, 3, 4))

    def test_text_html_and_junit(self):
        text, page, junit = (self.eeparity("report", 1, "--coverage", "--format", form).stdout
                             for form in ("text", "html", "junit"))
        for report in text, page, junit:
            for part in ("MISMATCH in 2 of 15 cases", "total: original 12, port 13", "wrong on purpose",
                         "--target ./toy.so --port-cmd ./port", "the budget of 1000 instructions is spent"):
                self.assertIn(part, report)
        for report in text, page:
            self.assertRegex(report, "00100020 +never ran +jal ")
        self.assertIn(base64.b64encode(b"\x89PNG\r\n").decode(), page)
        self.assertEqual([len(list(ET.fromstring(junit).iter(tag)))
                          for tag in ("testcase", "failure", "error", "skipped")], [15, 2, 1, 1])

    def test_since(self):
        since = self.json("report", 2, "--since", 1)["since"]
        self.assertEqual([[change["case"] for change in since[key]] for key in ("new", "fixed", "unchanged")],
                         [[SUMS[9]], [SUMS[5]], [SUMS[7], HANG]])

    def test_merge_adds_only_what_the_resumed_shard_gained(self):
        for db, run in ("new.db", 1), ("eeparity.db", 5):
            self.eeparity("merge", "eeparity.db", "--db", db, status=2)
            report = self.json("report", "--list", "--db", db)
            self.assertEqual(pick(report, "run", *COUNTS), (run, 13, 7, 2, 2, 1, 1, False))
            self.assertEqual(report["list"], listed(CASES[0::2] + SUMS[1::2], wrong=(7, 9)))
            self.assertEqual([group["cases"] for group in report["groups"]], [2, 1, 1])
            self.assertEqual(report["coverage"]["cases"], 13)
            ports = self.sql("SELECT port FROM samples JOIN failures f ON f.id = failure "
                             "JOIN groups g ON g.id = group_id WHERE run = ? ORDER BY f.id", run, db=db)
            self.assertEqual([json.loads(port)["total"] for port, in ports], [15, 17])

    @harness.alone
    @unittest.skipUnless(shutil.which(GCC), "there is no cross compiler")
    def test_runs_of_equiv_can_join_it(self):
        def build(name, test, *options):
            source = self.write("f.c", f"int main(int a, int b) {{ return {test} ? a + 3 : b - 7; }}")
            subprocess.run([GCC, "-march=r5900", "-msingle-float", "-mabi=n32", "-mno-abicalls", "-fno-pic", "-c",
                            *options, source, "-o", name], cwd=self.dir, check=True)

        build("game.o", "a > b", "-O2")
        subprocess.run(["mipsel-linux-gnu-ld", "-m", "elf32ltsmipn32", "-e", "main", "-Ttext-segment=0x100000",
                        "game.o", "-o", "game.elf"], cwd=self.dir, check=True)
        before = [self.json("report", run, "--list") for run in range(1, 6)]
        for run, test, status in (6, "a >= b", 1), (7, "b < a", 0):
            build("f.o", test, "-O0")
            self.assertEqual(self.json("equiv", "game.elf", "f.o", status=status)["run"], run)
        self.assertEqual(self.json("report", "--since", 6)["since"]["fixed"],
                         [{"unit": "f.o", "name": "main", "before": "differs", "after": "agrees"}])
        self.assertEqual([self.json("report", run, "--list") for run in range(1, 6)], before)

    def test_a_new_run_can_join_it(self):
        self.assertEqual(self.json("check", "--target", "psz", "--random", 3)["run"], 6)


if __name__ == "__main__":
    harness.main()
