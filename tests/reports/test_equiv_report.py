"""Reports of runs of equiv. The runs are written straight into the tables, so that every verdict is at hand."""

import os
import shlex
import sqlite3
import xml.etree.ElementTree as ET
from contextlib import closing
from html.parser import HTMLParser

import harness

ODD = "Vec<T&>::operator<(\"');--</pre><script>\x01"
SHOWN = ODD.replace("\x01", "\\x01")


def result(name, verdict, kind="function", unit="a.o", reason="", details="", runs=0, coverage=(0, 0, 0, 0), replay=()):
    return (kind, unit, name, verdict, reason, details, runs, *coverage, "",
            b"".join(os.fsencode(word) + b"\0" for word in replay))


GOOD = [result("same", "identical"), result("fine", "agrees", runs=70, coverage=(4, 4, 2, 2))]
WRONG = result("wrong", "differs", reason="v0: original 5, candidate 6", details="a0 = 3\n", runs=9,
               coverage=(1, 4, 3, 6), replay=["equiv", "my game.elf", "a.o"])
UNSURE = result("unsure", "inconclusive", reason="too little was reached")
BROKEN = result("broken", "error", reason="no symbol foo")
ASSEMBLY = result("later", "identical", kind="assembly")
TABLE = result("table", "differs", kind="data", reason="table+0x8: original 1, candidate 2")
UNIT = result("", "error", kind="unit", unit="b.o", reason="cut short")
ALL = [*GOOD, WRONG, UNSURE, BROKEN, ASSEMBLY, TABLE, UNIT]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes).get("class")))

    def handle_data(self, data):
        self.text += data


class EquivReport(harness.CommandTest):
    def setUp(self):
        super().setUp()
        self.check()
        self.latest = 1

    def check(self, *options):
        return self.json("check", "area words=0,13,26", *options)["run"]

    def add(self, results, allow=False, complete=True, original="1234", adjustments="", candidate="a.o b.o"):
        self.latest += 1
        with closing(sqlite3.connect(self.dir / "eeparity.db")) as db, db:
            db.execute("INSERT INTO equiv_runs VALUES (?, '2026-01-02T03:04:05.000Z', '1', 'game.elf', ?, ?,"
                       " 'manual', ?, ?, ?, 2.5)", (self.latest, original, candidate, adjustments, allow, complete))
            for position, row in enumerate(results):
                added = db.execute(f"INSERT INTO equiv_results VALUES (NULL, randomblob(16){', ?' * len(row)})", row)
                db.execute("INSERT INTO equiv_rows VALUES (?, ?, ?, 0, 250)", (self.latest, position, added.lastrowid))
        return self.latest

    def report(self, form, *options):
        return self.eeparity("report", "--format", form, *options).stdout

    def junit(self):
        """Each test's outcome by its name, once the counts are found to be those of the tests."""
        root = ET.fromstring(self.report("junit"))
        for suite in root, *root:
            self.assertEqual([int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")],
                             [len(list(suite.iter(tag))) for tag in ("testcase", "failure", "error", "skipped")])
        return {test.get("name"): test[0].tag if len(test) else "passed" for test in root.iter("testcase")}

    def changes(self, earlier):
        since = self.json("report", "--since", earlier)["since"]
        return {key: [(c["name"] or c["unit"], c["before"], c["after"]) for c in value]
                for key, value in since.items() if isinstance(value, list) and value}

    def test_json(self):
        self.add(ALL)
        report = self.json("report")
        self.assertEqual((report["run"], report["command"]), (2, "equiv"))
        self.assertEqual(report["counts"], dict(functions=5, identical=1, agrees=1, differs=1, inconclusive=1, error=1,
                                                cached=0, assembly=1, data_differences=1, unit_errors=1))
        self.assertEqual([[row["name"] for row in report[key]]
                          for key in ("functions", "assembly", "data_differences", "unit_errors")],
                         [["same", "fine", "wrong", "unsure", "broken"], ["later"], ["table"], [""]])
        self.assertEqual(report["functions"][2], dict(
            name="wrong", unit="a.o", verdict="differs", reason="v0: original 5, candidate 6", details="a0 = 3\n",
            runs=9, coverage=dict(original=0.25, candidate=0.5), replay=["equiv", "my game.elf", "a.o"],
            cached=False, seconds=0.25))

    def test_every_format_shows_every_problem(self):
        self.add(ALL)
        for text in (self.report("text"), Page(self.report("html")).text,
                     "".join(ET.fromstring(self.report("junit")).itertext())):
            for part in ("DIFFERS in 1 of 5 functions", "v0: original 5, candidate 6", "a0 = 3", "no symbol foo",
                         "original 1 of 4, candidate 3 of 6", "too little was reached", "table+0x8", "cut short",
                         shlex.join(["eeparity", "equiv", "my game.elf", "a.o"]), "game.elf", "floats: manual"):
                self.assertIn(part, text)
        self.assertNotIn("fine", self.report("text"))
        self.assertIn("Functions that agree:\n  fine (a.o)\n    70 inputs", self.report("text", "--list"))

    def test_only_what_agrees_passes_in_junit(self):
        for allow, doubt in (False, "error"), (True, "skipped"):
            self.add(ALL, allow=allow)
            self.assertEqual(self.junit(), {"same": "passed", "fine": "passed", "wrong": "failure", "table": "failure",
                                            "unsure": doubt, "broken": doubt, "the unit loads": doubt,
                                            "later": "skipped"})

    def test_the_formats_agree_on_the_verdict(self):
        for results, options, verdict, status, headline in [
            (GOOD + [ASSEMBLY], {}, "agrees", 0, "AGREES"),
            (GOOD + [WRONG], dict(allow=True), "differs", 1, "DIFFERS in 1 of 3"),
            (GOOD + [TABLE], {}, "differs", 1, "DIFFERS in the initial value"),
            (GOOD + [UNSURE], {}, "inconclusive", 2, "INCONCLUSIVE in 1 of 3"),
            (GOOD + [BROKEN], {}, "inconclusive", 2, "INCONCLUSIVE in 1 of 3"),
            (GOOD + [UNIT], {}, "inconclusive", 2, "INCONCLUSIVE: 1 unit"),
            (GOOD + [UNSURE, BROKEN, UNIT], dict(allow=True), "inconclusive", 0, "INCONCLUSIVE in 2 of 4"),
            (GOOD, dict(allow=True, complete=False), "unfinished", 2, "INCONCLUSIVE"),
            ([WRONG], dict(complete=False), "differs", 1, "DIFFERS"),
            ([], {}, "nothing checked", 2, "NOTHING CHECKED"),
            ([ASSEMBLY, BROKEN], dict(allow=True), "nothing checked", 2, "NOTHING CHECKED"),
        ]:
            with self.subTest(run=self.add(results, **options)):
                report = self.json("report")
                self.assertEqual((report["verdict"], report["status"]), (verdict, status))
                self.assertTrue(self.report("text").splitlines()[-1].startswith(headline))
                self.assertEqual(bool({"failure", "error"} & set(self.junit().values())), status != 0)
                self.assertEqual(("p", "verdict good") in Page(self.report("html")).tags, verdict == "agrees")

    def test_names_stay_text(self):
        self.add([result(ODD, "agrees", unit=ODD)])
        self.add([result(ODD, "differs", unit=ODD, reason=ODD, details=ODD, replay=[ODD, "\udcff"]),
                  result(ODD + "2", "agrees")], adjustments=ODD)
        page = Page(self.report("html", "--since", 2))
        self.assertNotIn("script", dict(page.tags))
        self.assertEqual(self.junit(), {SHOWN: "failure", SHOWN + "2": "passed"})
        self.assertEqual(self.json("report")["functions"][0]["replay"], [SHOWN, "\\xff"])
        self.assertEqual(self.changes(2), {"new": [(SHOWN, "agrees", "differs")]})
        for text in page.text, self.report("text", "--since", 2), self.eeparity("runs").stdout:
            self.assertIn(SHOWN, text)
            self.assertNotIn("\x01", text)

    def test_since(self):
        table = [
            ("new", "agrees", "differs"), ("new", "not run", "differs"), ("new", "inconclusive", "differs"),
            ("new_inconclusive", "agrees", "inconclusive"), ("new_inconclusive", "differs", "inconclusive"),
            ("new_inconclusive", "differs", "error"), ("new_inconclusive", "not run", "error"),
            ("fixed", "differs", "agrees"), ("fixed", "inconclusive", "identical"),
            ("unchanged", "differs", "differs"), ("unchanged", "inconclusive", "inconclusive"),
            ("not_rerun", "differs", "not run"),
            (None, "agrees", "identical"), (None, "agrees", "not run"), (None, "not run", "agrees"),
        ]
        for side in 1, 2:
            self.add([result(f"f{i:02}", row[side]) for i, row in enumerate(table) if row[side] != "not run"])
        wanted = {}
        for i, (change, before, after) in enumerate(table):
            if change:
                wanted.setdefault(change, []).append((f"f{i:02}", before, after))
        self.assertEqual(self.changes(2), wanted)
        for form in "text", "junit", "html":
            self.assertIn("Since run 2: 3 newly differing, 4 newly inconclusive, 2 fixed, 2 unchanged, 1 not re-run",
                          self.report(form, "--since", 2))
        self.assertIn("  fixed:\n    f07 (a.o)  # differs, now agrees\n", self.report("text", "--since", 2))

    def test_since_calls_nothing_fixed_that_was_not_looked_at(self):
        self.add([WRONG, TABLE, UNIT])
        self.add([result("wrong", "identical", kind="assembly"), result("wrong", "agrees", unit="c.o")], complete=False)
        self.assertEqual(self.changes(2), {"not_rerun": [
            ("table", "differs", "not run"), ("wrong", "differs", "not run"), ("b.o", "error", "not run")]})
        self.add([result("wrong", "agrees")], candidate="a.o b.o --function wrong")
        self.assertEqual(self.changes(2)["fixed"], [("wrong", "differs", "agrees")])
        self.add([WRONG, result("wrong", "agrees"), result("f", "agrees", unit="b.o")])
        self.assertEqual(self.changes(2), {"fixed": [("table", "differs", "identical"), ("b.o", "error", "loaded")],
                                           "unchanged": [("wrong", "differs", "differs")]})

    def test_since_needs_the_same_command_and_original(self):
        self.add(GOOD)
        self.add(GOOD, original="5678")
        self.refused(["report", 3, "--since", 2], "different originals")
        self.refused(["report", 2, "--since", 1], "run 1 is a run of check")
        self.refused(["report", 1, "--since", 2], "run 2 is a run of equiv")
        self.refused(["report", 2, "--since", 9], "has no run 9")

    def test_both_commands_share_one_list(self):
        alone = self.json("runs")
        self.add(ALL)
        self.assertEqual(self.check(), 3)
        runs = self.json("runs")
        self.assertEqual([(run["run"], run.get("command")) for run in runs], [(1, None), (2, "equiv"), (3, None)])
        self.assertEqual(runs[:1], alone)
        self.assertRegex(self.eeparity("runs").stdout, r"\n   2  2026-01-02T03:04:05Z  differs +equiv of 5 functions: ")
        self.assertEqual(self.json("report")["run"], 3)

    def test_what_needs_a_check_skips_or_refuses_it(self):
        self.add(ALL)
        self.refused(["check", "--failures", 2], "run 2 is a run of equiv")
        self.assertEqual(self.check("--resume"), 1)
        self.assertEqual(self.json("merge", "eeparity.db", "--db", "merged.db")["cases"], 1)
        self.sql("DELETE FROM runs")
        self.refused(["merge", "eeparity.db", "--db", "merged.db"], "only runs of equiv")


if __name__ == "__main__":
    harness.main()
