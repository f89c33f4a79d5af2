"""`merge`. Whatever the route, the result must be that of the same sweep run in one piece."""

import shutil
import xml.etree.ElementTree as ET

import harness
from toy import PORT, ToyTest, sums

CASES = sums(1000) + [f"coin n={n}" for n in range(60)]
BUG = """
if type in (1, 5, 7): fields['total'] += 1
if n == 998: fields['echo'] += 1
if type == 3: reply['outcome'] = 'unsupported'
"""


class MergeTest(ToyTest):
    whole = None

    def shard(self, number, *options, db=None, cases=CASES, bug=BUG, of=3, **more):
        db = db or f"{number}.db"
        self.check(cases, "--coverage", "--shard", f"{number}/{of}", "--db", db, *options, bug=bug, **more)
        return db

    def merge(self, *inputs, db="out.db", status=1):
        return self.eeparity("merge", *inputs, "--db", db, status=status)

    def essence(self, db):
        report = self.json("report", "--list", "--db", db)
        kept = [sorted({f["case"] for f in group.pop("failures")}) for group in report["groups"]]
        self.assertEqual([len(cases) for cases in kept],
                         [min(g["cases"], 200) * (g["verdict"] != "skipped") for g in report["groups"]])
        latest = "(SELECT max(id) FROM runs)"
        return {
            **{key: report[key] for key in ("verdict", "complete", "cases", "matched", "held", "mismatched", "errors",
                                            "skipped", "items", "items_done", "rates", "groups", "coverage")},
            "list": sorted((c["case"], c["verdict"]) for c in report["list"]),
            "inputs": self.sql("SELECT cause, i.kind, key, value, i.cases FROM inputs i LEFT JOIN groups g "
                               f"ON g.id = group_id WHERE i.run = {latest} ORDER BY 1, 2, 3, 4", db=db),
            "details": self.sql("SELECT cause, count(*), count(s.failure), count(d.failure) FROM groups g "
                                "JOIN failures f ON group_id = g.id LEFT JOIN samples s ON s.failure = f.id "
                                "LEFT JOIN differences d ON d.failure = f.id "
                                f"WHERE run = {latest} GROUP BY 1", db=db),
        }

    def assert_whole(self, db="out.db", runs=1):
        if MergeTest.whole is None:
            self.check(CASES, "--coverage", "--db", "whole.db", bug=BUG)
            MergeTest.whole = self.essence("whole.db")
        self.assertEqual(self.essence(db), MergeTest.whole)
        self.assertEqual(len(self.json("runs", "--db", db)), runs)


class Joining(MergeTest):
    def test_shards_add_up_and_repeating_changes_nothing(self):
        one, two, three = map(self.shard, (1, 2, 3))
        shutil.copy(self.dir / one, self.dir / "copy.db")
        for inputs in [three, one, two], [one, two, three], [two], [one, one, "copy.db"], ["out.db"]:
            self.merge(*inputs)
            self.assert_whole()
        merged = self.json("merge", one, "--db", "out.db", status=1)
        self.assertEqual((merged["shard"], merged["cases"], merged["mismatched"]), (0, 1060, 301))

    def test_a_sweep_that_matches_exits_with_0(self):
        self.merge(*(self.shard(number, cases=sums(9), bug="") for number in (1, 2, 3)), status=0)

    def test_a_missing_shard_is_named_everywhere_and_can_follow_alone(self):
        self.assertIn("missing shards: 2 of 3", self.merge(self.shard(1), self.shard(3), status=2).stderr)
        self.assertEqual(self.json("report", "--db", "out.db")["missing_shards"], [2])
        for form in "text", "html", "junit":
            self.assertIn("missing shards: 2", self.eeparity("report", "--db", "out.db", "--format", form).stdout)
        self.merge(self.shard(2))
        self.assert_whole()

    def test_a_missing_shard_keeps_junit_from_green(self):
        self.merge(self.shard(1, cases=sums(9), bug=""), status=2)
        root = ET.fromstring(self.eeparity("report", "--db", "out.db", "--format", "junit").stdout)
        self.assertEqual(root.get("errors"), "1")

    def test_an_unfinished_shard_can_follow_alone_as_it_is_resumed(self):
        inputs = self.shard(1), self.shard(2, "--max-mismatches", "5"), self.shard(3)
        self.assertIn("shard 2 is unfinished", self.merge(*inputs, status=2).stderr)
        shutil.copy(self.dir / "2.db", self.dir / "early.db")
        self.merge(self.shard(2, "--resume", "--max-mismatches", "20"), status=2)
        self.assertEqual(self.json("report", "--db", "out.db")["unfinished_shards"], [2])
        self.merge("early.db", self.shard(2, "--resume"))
        self.merge("early.db")
        self.assert_whole()

    def test_an_unfinished_shard_may_be_run_afresh(self):
        self.merge(self.shard(1, "--max-mismatches", "5"), self.shard(2), self.shard(3), status=2)
        self.merge(self.shard(1, db="again.db"))
        self.assert_whole()

    def test_one_database_may_hold_the_shards_other_runs_and_the_result(self):
        self.check(sums(5), "--db", "all.db")
        for number in 1, 2, 2, 3:
            self.shard(number, db="all.db")
        self.check(sums(6), "--db", "all.db")
        self.assertIn("shard 2 was run more than once", self.merge("all.db", db="all.db").stderr)
        self.merge("all.db", db="all.db")
        self.assert_whole("all.db", runs=7)
        self.merge("all.db")
        self.assert_whole()

    def test_merges_can_be_merged(self):
        self.merge(self.shard(1), self.shard(2, "--max-mismatches", "5"), db="half.db", status=2)
        for _ in range(2):
            self.merge("half.db", self.shard(2, "--resume"), self.shard(3, "--resume"))
            self.assert_whole()


class KeepingApart(MergeTest):
    def test_a_later_sweep_never_borrows_an_earlier_ones_shards(self):
        self.merge(*(self.shard(number, cases=sums(30), bug="") for number in (1, 2, 3)), status=0)
        done = self.merge(self.shard(1, cases=sums(30), bug=""), status=2)
        self.assertIn("missing shards: 2, 3", done.stderr)
        self.assertEqual([run["cases"] for run in self.json("runs", "--db", "out.db")], [30, 10])

    def test_the_order_of_the_files_never_chooses_between_two_runs_of_a_shard(self):
        others = [self.shard(number, cases=sums(9), bug="") for number in (2, 3)]
        self.shard(1, db="good.db", cases=sums(9), bug="")
        self.shard(1, db="bad.db", cases=sums(9), bug="fields['total'] += 1")
        self.assertRegex(self.json("runs", "--db", "bad.db")[0]["started"], r":\d\d\.\d{3}Z")
        for good, bad, status in [(".100", ".200", 1), (".200", ".100", 0), (".100", ".100", 1)]:
            for db, fraction in [("good.db", good), ("bad.db", bad)]:
                self.sql("UPDATE runs SET started = ?", f"2026-01-01T00:00:00{fraction}Z", db=db)
            for pair in (["good.db", "bad.db"], ["bad.db", "good.db"]):
                self.merge(*pair, *others, db=good + bad + pair[0], status=status)

    def test_an_earlier_sweep_never_stands_in_for_one_that_lacks_a_shard(self):
        inputs = [self.shard(number, "--port-id", "old", cases=sums(9), bug="") for number in (1, 2, 3)]
        self.shard(2, "--port-id", "new", cases=sums(9))
        for order in inputs, inputs[1:] + inputs[:1]:
            self.refused(["merge", *order, "--db", "out.db"], "the port's build differs", "run 2 of 2.db")

    def test_the_tables_of_a_target_library_count_by_their_content(self):
        target = harness.BUILD / "tests" / "toy_target.so"  # its `open` leaves them out of the disc's hash
        inputs = [f"{number}.db" for number in (1, 2, 3)]
        for number, text in [(1, "same"), (2, "same"), (3, "other")]:
            self.eeparity("check", "--target", target, "--tables", self.write(f"{number}.txt", text), "--random", 3,
                          "--port", target.with_name("toy_port.so"), "--shard", f"{number}/3", "--db", f"{number}.db",
                          status=None)
        self.assertIn("missing shards: 3", self.merge(*inputs[:2], status=2).stderr)
        self.refused(["merge", *inputs, "--db", "out.db"], "--tables differs", "--tables sha256:")

    def test_shards_of_two_releases_are_refused(self):
        inputs = [self.shard(number, cases=sums(9)) for number in (1, 2)]
        self.sql("UPDATE runs SET version = '0.9'", db="2.db")
        self.refused(["merge", *inputs, "--db", "out.db"], "the version of eeparity differs")
        self.assertEqual(self.json("merge", "2.db", status=2)["version"], "0.9")

    def test_a_shard_that_came_out_otherwise_is_not_spliced(self):
        self.merge(self.shard(1, "--max-mismatches", "5"), status=2)
        self.merge(self.shard(1, db="mended.db", bug=""), status=2)
        self.assertEqual([run["mismatched"] for run in self.json("runs", "--db", "out.db")], [5, 0])

    def test_overlapping_merges_are_refused(self):
        one, two, three = (self.shard(number, cases=sums(9)) for number in (1, 2, 3))
        self.merge(one, two, db="a.db", status=2)
        self.merge(two, three, db="b.db", status=2)
        self.refused(["merge", "a.db", "b.db", "--db", "out.db"], "overlaps")
        self.assertEqual(self.sql("SELECT * FROM runs", db="out.db"), [])

    def test_shards_of_different_sweeps_are_refused(self):
        few = sums(9)
        first = self.shard(1, cases=few, bug="reply['version'] = 'a'")
        self.merge(first, db="begun.db", status=2)
        program = (harness.BUILD / "tests" / "reports_toy.elf").read_bytes()
        disc = self.write("other.elf", program.replace(bytes.fromhex("e7030824"), bytes.fromhex("e6030824")))
        for index, (what, options, more) in enumerate([
            ("float model", ["--fpu", "ieee"], {}),
            ("disc", ["--disc", disc], {}),
            ("port", [], {"port": PORT + " other"}),
            ("port's build", ["--port-id", "b"], {}),
            ("port's version", [], {"bug": "reply['version'] = 'b'"}),
            ("symbol table", ["--symbols", self.write("moved.syms", "unused = 0x00100004;\n")], {}),
            ("choice of fields or stubs, or a file of --expect, --target or --tables", ["--ignore", "echo"], {}),
            ("number of shards", [], {"of": 4}),
            ("list of cases", [], {"cases": sums(10)}),
        ]):
            with self.subTest(what):
                other = self.shard(2, *options, db=f"other{index}.db", **{"cases": few, **more})
                self.refused(["merge", first, other, "--db", "out.db"], f"the {what} differs", first, other)
                self.assertFalse((self.dir / "out.db").exists())
                if what not in ("number of shards", "list of cases"):
                    self.refused(["merge", other, "--db", "begun.db"], f"the {what} differs")

    def test_a_misfit_in_a_shared_database_is_named(self):
        self.shard(1, "--fpu", "ieee", db="all.db", cases=sums(9))
        self.shard(2, db="all.db", cases=sums(9))
        self.assertIn("the float model differs", self.merge("all.db", status=2).stderr)

    def test_bad_inputs_are_refused(self):
        self.refused(["merge"], "name the databases")
        self.refused(["merge", "absent.db"], "absent.db", "No such file")
        self.refused(["merge", self.write("text.db", "words " * 100)], "text.db", "not a database")


if __name__ == "__main__":
    harness.main()
