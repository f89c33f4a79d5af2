"""--edges: which cases it adds, the faults that only they show, and the share of branches in a verdict."""

import itertools
import json
import os
import shutil
import sys
import unittest

import harness
from harness import BUILD, CommandTest

GUEST = BUILD / "tests" / "run" / "edges.elf"
os.environ.setdefault("EEPARITY_PYTHON", sys.executable)

TARGET = """
import os
import eeparity

target = eeparity.Target("edges", program="edges.elf")
WORD = range(-2**31, 2**31)
BUG = os.environ.get("BUG")

@target.kind(x=WORD, y=WORD, left=WORD, top=WORD, width=WORD)
def side(m, x, y, left, top, width):
    return {"side": m.call("side", x, y, left, top, width)}

@side.port
def _(x, y, left, top, width):
    if width == 0:
        return {"side": 1 if (x > left if BUG == "two keys" else x >= left) else 2}
    depth = (y - top + 2**31) % 2**32 - 2**31
    if depth > 70000 if BUG == "a difference" else depth >= 70000:
        return {"side": 3}
    return {"side": 4 if x == 0x1234567 and BUG != "a constant" else 5}

@target.kind(count=range(0, 2**31, 2**23), divisor=range(100))
def share(m, count, divisor):
    return {"each": m.call("count_up", count, divisor)}

@target.kind(seed=range(2**64), step=range(-30, 1000, 10), a=range(5), b=["x", "y", "z"], c=range(4), d=range(2))
def keys(m, seed, step, a, b, c, d=0):
    return {"a": a}

keys.edge(seed=77, step=500, a=1, b=os.environ.get("B", "y"), c=2)
"""


@unittest.skipUnless(GUEST.exists(), "there is no cross compiler")
class AnyTarget(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copy(GUEST, self.dir)
        self.target = "--target", self.write("t.py", TARGET)

    def cases(self, kind, *options):
        lines = self.eeparity("dump", *self.target, "--edges", "--kind", kind, *options).stdout.splitlines()
        return [dict(pair.split("=") for pair in json.loads(line)["case"].split()[1:]) for line in lines]

    def test_boundary_faults_that_random_cases_miss_are_found(self):
        check = "check", *self.target, "--kind", "side"
        right = self.json(*check)
        self.assertEqual(right["branch_directions_taken"], right["branch_directions"])
        for bug in "two keys", "a difference", "a constant":
            with self.subTest(bug):
                env = {**os.environ, "BUG": bug}
                blind = self.json(*check, "--random", 300, env=env)
                self.assertLess(blind["branch_directions_taken"], right["branch_directions"])
                self.eeparity(*check, env=env, status=1)

    def test_ends_pairs_and_the_targets_own(self):
        cases = [{"d": "0", **case} for case in self.cases("keys")]
        self.assertEqual(cases[0], {"seed": "0x4d", "step": "500", "a": "1", "b": "y", "c": "2", "d": "0"})
        self.assertLessEqual({"0x0", "0x1", hex(2**64 - 2), hex(2**64 - 1)}, {case["seed"] for case in cases})
        self.assertLessEqual({"-30", "-20", "980", "990"}, {case["step"] for case in cases})
        small = {"a": "01234", "b": "xyz", "c": "0123", "d": "01"}
        for p, q in itertools.combinations(small, 2):
            self.assertEqual({(case[p], case[q]) for case in cases}, set(itertools.product(small[p], small[q])))
        self.assertLess(len(cases), 5 * 3 * 4 * 2 // 2)

    def test_a_bad_case_of_the_targets_is_named(self):
        self.refused(["check", *self.target, "--edges"], "edge cases of target edges", 'b is "w"',
                     env={**os.environ, "B": "w"})

    def test_cases_that_fault_or_run_long_are_left_out(self):
        cases = self.cases("share")
        self.assertEqual({case["count"] for case in cases}, {"0"})
        self.assertEqual({"0", "1", "99"} & {case["divisor"] for case in cases}, {"1", "99"})

    def test_the_seed_alone_decides_the_cases(self):
        first = self.cases("side", "--seed", 5, "-j1")
        self.assertEqual(self.cases("side", "--seed", 5, "-j3"), first)
        self.assertNotEqual(self.cases("side", "--seed", 6), first)


class StandIn(CommandTest):
    AREAS = "--kind", "area"

    def test_a_port_that_ignores_the_save_fails_only_the_edges(self):
        for setting in "flag71=0", "crisis=0", "volume=1":
            with self.subTest(setting):
                self.eeparity("check", *self.AREAS, "--with", setting, "--story", "--random", 5000)
                self.eeparity("check", *self.AREAS, "--with", setting, status=1)

    def test_so_does_one_that_finds_a_story_area_on_any_server(self):
        self.record(*self.AREAS, "--story", "--edges", "--random", 5000)
        port = self.replay("if '0,13,26' in request['case']: fields['event'] = 14")
        self.eeparity("check", *self.AREAS, *port, "--fail-on-skip", "--story", "--random", 5000)
        self.assertEqual(self.json("check", *self.AREAS, *port, status=1)["mismatched"], 4)

    def test_shards_add_up_and_digests_serve(self):
        edges = "--kind", "area,types", "--edges"
        keys = "cases", "matched", "complete", "branch_directions", "branch_directions_taken"
        whole = self.json("check", *edges)
        for shard in 1, 2:
            self.eeparity("check", *edges, "--shard", f"{shard}/2", "--db", f"{shard}.db")
        self.eeparity("merge", "1.db", "2.db", "--db", "both.db")
        merged = self.json("report", "--db", "both.db")
        self.assertEqual([merged[key] for key in keys], [whole[key] for key in keys])
        self.write("digests.jsonl", self.eeparity("dump", "--digest", *edges).stdout)
        for options in (), edges:
            verdict = self.json("check", "--expect", "digests.jsonl", *options)
            self.assertEqual((verdict["matched"], verdict["branch_directions"]), (whole["cases"], None))

    def test_the_default_resumes_with_or_without_edges(self):
        check = "check", *self.AREAS, "--with", "server=4"
        for run, begun_with in enumerate([("--story", "--random", 100), ()], 1):
            begun = self.json(*check, *begun_with, "--max-mismatches", 1, status=1)
            ended = self.json(*check, "--resume", status=1)
            self.assertEqual((begun["complete"], ended["complete"], ended["run"]), (False, True, run))
            self.assertEqual("--edges" in ended["selection"], not begun_with)

    def test_edges_are_no_trials_of_a_rate(self):
        verdict = self.json("check", "--target", "psz", "--edges")
        self.assertEqual((verdict["verdict"], verdict["rates"]), ("held", []))


if __name__ == "__main__":
    harness.main()
