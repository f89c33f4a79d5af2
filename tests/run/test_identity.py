"""No old result passes for a new one: --resume, merge and digests after something has changed."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import unittest

from harness import BUILD, SOURCE, CommandTest, main

AREAS = ["--kind", "area", "--random", 40]
PORT = """
import json, os, sys
from lib import rng
known = {line["case"]: line["fields"] for line in map(json.loads, open(os.environ["RECORDED"]))}
for line in sys.stdin:
    case = json.loads(line)["case"]
    for log in sys.argv[1:]:
        open(log, "a").write(line)
    wrong = rng.BUG or list(known).index(case) >= int(os.environ.get("WRONG_FROM", 999))
    print(json.dumps({"outcome": "ok", "fields": {**known[case], "code": known[case]["code"] + wrong}}), flush=True)
"""
COMMAND = ["--port-cmd", "python3 -B src/port.py"]


class PortTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.record(*AREAS)
        self.write("src/port.py", PORT)
        self.write("src/lib/rng.py", "from lib.deep import BUG\n")
        self.build(0)
        self.env = {**os.environ, "RECORDED": str(self.dir / "recorded.jsonl"), "HOME": str(self.dir), "WHERE": "src",
                    "PATH": f"{self.dir}/bin:{BUILD}:/usr/bin:/bin"}

    def build(self, bug, note=""):
        self.write("src/lib/deep.py", f"BUG = {bug} # {note}\n")

    def check(self, *options, status=0, **env):
        return self.eeparity("check", *AREAS, "-j1", *options, status=status, env={**self.env, **env})

    def runs(self):
        return self.sql("SELECT count(*) FROM runs")[0][0]


class Resuming(PortTest):
    def test_code_that_is_loaded_by_a_computed_name_is_doubted(self):
        self.write("src/lib/rng.py", "BUG = __import__('hid' + 'den').BUG\n")
        self.write("src/hidden.py", "BUG = 0\n")
        for _ in range(2):
            self.check(*COMMAND, "--resume")
        self.assertEqual(self.runs(), 1)
        self.write("src/hidden.py", "BUG = 0 # a change that no sample of cases shows\n")
        self.assertIn("hidden.py has changed", self.check(*COMMAND, "--resume").stderr)
        self.assertEqual(self.runs(), 2)

    def test_the_files_of_a_command_are_found_however_it_is_written(self):
        self.write("bin/wrapper", '#!/bin/sh\nexec python3 -B "$(dirname "$0")/../src/port.py"\n').chmod(0o755)
        self.write("out.log", "")
        for command in ["python3 -B 'src'/\"port.py\"", "python3 -B $WHERE/port.py", "python3 -B ~/src/port.py",
                        "cd src && python3 -B port.py", "P=src/port.py; python3 -B ${P} 2>out.log",
                        "sh -c 'cd src; exec python3 -B -m port'", "PYTHONPATH=src python3 -B -m port", "wrapper",
                        "true --script=src/port.py eeparity.db | tee out.log; cd src; python3 -B -c 'import port'"]:
            with self.subTest(command):
                self.check("--port-cmd", command)
                paths = self.sql("SELECT path FROM port_files WHERE run = ?", self.runs())
                self.assertEqual({os.path.basename(path) for path, in paths} - {"wrapper"},
                                 {"port.py", "rng.py", "deep.py"})

    def test_a_port_in_shared_memory_is_no_part_of_the_system(self):
        with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
            shutil.copytree(self.dir / "src", f"{folder}/src")
            self.check("--port-cmd", f"python3 -B {folder}/src/port.py")
        self.assertIn((f"{folder}/src/lib/deep.py",), self.sql("SELECT path FROM port_files"))

    def test_an_edit_starts_a_finished_run_again_whatever_the_id(self):
        options = [*COMMAND, "--port-id", "mine", "--resume"]
        self.check(*options)
        self.assertIn("already finished", self.check(*options).stderr)
        self.build(0, "edited")
        self.assertIn("src/lib/deep.py has changed", self.check(*options).stderr)
        self.assertEqual(self.sql("SELECT port_id, cases FROM runs"), [("mine", 40)] * 2)

    def test_an_id_hides_no_rebuilt_library_or_built_in_port(self):
        target = BUILD / "tests" / "toy_target.so"
        library = self.write("p.so", target.with_name("toy_port.so").read_bytes())
        command = ["check", "--target", target, "--random", 3, "--port", library, "--port-id", "mine", "--resume"]
        self.eeparity(*command, status=None)
        self.write("p.so", library.read_bytes() + b"\0")
        self.assertIn("p.so has changed", self.eeparity(*command, status=None).stderr)
        self.check("--port-id", "mine")
        self.sql("UPDATE port_files SET hash = 'of another build'")
        self.assertIn("(built-in) has changed", self.check("--port-id", "mine", "--resume").stderr)

    def test_an_unfinished_run_is_restarted_only_on_request(self):
        self.build(1)
        self.check(*COMMAND, "--max-mismatches", 2, status=1)
        self.build(0)
        self.assertIn("deep.py has changed", self.check(*COMMAND, "--resume", status=2).stderr)
        self.check(*COMMAND, "--resume-or-restart")
        self.assertEqual(self.sql("SELECT cases, mismatched FROM runs"), [(2, 2), (40, 0)])

    def test_a_log_is_no_part_of_the_port(self):
        self.build(1)
        self.write("port.log", "yesterday\n")
        for options in ["--max-mismatches", 2], [], []:
            self.check("--port-cmd", COMMAND[1] + " port.log", "--resume", *options, status=1)
        self.assertEqual(self.sql("SELECT cases FROM runs"), [(40,)])

    def test_a_change_that_no_file_shows_is_found_in_later_cases(self):
        self.check(*COMMAND)
        self.assertIn("It passed", self.check(*COMMAND, "--resume", status=1, WRONG_FROM="30").stderr)
        self.assertIn("now passes", self.check(*COMMAND, "--resume").stderr)

    def test_a_port_that_cannot_be_identified_is_run_again(self):
        hidden = ["--port-cmd", "python3 -B $(printf 'src/%s.py' port)", "--resume"]
        for options, runs in [([], 1), ([], 2), (["--port-id", "a"], 3), (["--port-id", "a"], 3)]:
            self.check(*hidden, *options)
            self.assertEqual(self.runs(), runs)

    def test_a_run_of_format_1_is_finished_but_its_verdict_is_not_reused(self):
        self.build(1)
        self.check(*COMMAND, "--port-id", "a", "--max-mismatches", 2, status=1)
        released = (SOURCE / "tests" / "reports" / "format1.sql").read_text()
        for name, in self.sql("SELECT name FROM sqlite_master WHERE type = 'table'"):
            if f"CREATE TABLE {name} " not in released:
                self.sql(f"DROP TABLE {name}")
        self.sql("PRAGMA user_version = 1")
        for runs in 1, 2:
            self.check(*COMMAND, "--port-id", "a", "--resume", status=1)
            self.assertEqual(self.runs(), runs)

    def test_a_python_targets_data_is_part_of_it(self):
        self.write("t.py", "import eeparity\nN = int(open('n.txt').read())\ntarget = eeparity.Target('t')\n"
                           "@target.kind(n=range(3))\ndef k(m, n):\n    return {'n': 1}\n"
                           "@k.port\ndef _(n):\n    return {'n': N}\n")
        for number, status in (1, 0), (2, 1):
            self.write("n.txt", str(number))
            self.eeparity("check", "--target", "t.py", "--disc", BUILD / "tests" / "reports_toy.elf", "--all",
                          "--port-id", "a", status=status)
        self.assertEqual(self.sql("SELECT count(DISTINCT adjustments) FROM runs"), [(2,)])


class Merging(PortTest):
    def shard(self, number, *options, **more):
        self.check(*COMMAND, "--shard", f"{number}/2", *options, **more)

    def test_shards_of_two_edits_are_refused(self):
        for number in 1, 2:
            self.build(0, number)
            self.shard(number, "--db", f"{number}.db")
        self.refused(["merge", "1.db", "2.db"], "src/lib/deep.py differs")

    def test_a_later_run_of_the_same_cases_is_never_passed_over(self):
        for index, later in enumerate([[], ["--shard", "1/3"], ["--shard", "1/2", "--port-id", "b"]]):
            db = ["--db", f"{index}.db"]
            self.shard(1, *db)
            self.check(*COMMAND, *later, *db, status=1, WRONG_FROM="0")
            self.shard(2, *db)
            self.refused(["merge", db[1]], "run 1 of", "out of date: run 2")
            self.shard(1, *db, "--resume")
            self.eeparity("merge", db[1], "--db", "out.db")

    def test_a_rerun_that_passes_says_what_it_replaces(self):
        self.shard(1, status=1, WRONG_FROM="0")
        self.shard(1)
        self.shard(2)
        self.assertIn("with 20 failed cases", self.eeparity("merge", "eeparity.db").stderr)

    @unittest.skipUnless(shutil.which("parallel"), "no GNU parallel")
    def test_the_nightly_recipe_gives_each_nights_own_verdict(self):
        stopped = ["--max-mismatches", 1]
        for night, (bug, options, status, mismatched) in enumerate([
                (0, [], 0, 0), (1, stopped, 2, 2), (0, [], 0, 0), (1, [], 1, 40), (1, [], 1, 40), (0, [], 0, 0)]):
            self.build(bug)
            command = [SOURCE / "examples/sweeps/parallel.sh", 2, *AREAS, *COMMAND, *options]
            done = subprocess.run(list(map(str, command)), cwd=self.dir, env=self.env, capture_output=True, text=True)
            latest = self.json("report", "--db", "sweep.db")
            self.assertEqual((night, done.returncode, latest["mismatched"]), (night, status, mismatched), done.stderr)


class Digests(CommandTest):
    def dump(self, name, *options):
        return self.write(name, self.eeparity("dump", *options).stdout)

    def test_what_changed_the_original_is_in_the_file_and_the_verdict(self):
        for options in ["--stub", "WORLD::SetLake"], ["--host-libc"]:
            for form in ["--digest"], []:
                line = json.loads(self.dump("d", *form, "area words=0,13,26 server=0", *options).read_text())
                self.assertEqual(line["format"], 2)
                run = self.json("check", "--expect", "d")
                self.assertIn(f"(recorded with {' '.join(options)})", run["adjustments"])

    def test_files_add_up(self):
        good = self.dump("good", "--digest", "--kind", "dungeon", "--random", 3).read_text()
        areas = self.dump("areas", "--digest", "--kind", "area", "--random", 5).read_text()
        self.write("bad", areas.replace('"weather":', '"weather":1').rstrip())
        for first, second in ("bad", "good"), ("good", "bad"):
            run = self.json("check", "--expect", first, "--expect", second, status=1)
            self.assertEqual((run["mismatched"], run["matched"]), (5, len(good.splitlines())))
        self.assertEqual(self.json("check", "--expect", "good", "--db", "one.db")["adjustments"],
                         "--expect sha256:" + hashlib.sha256(good.encode()).hexdigest()[:16])
        self.refused(["check", "--expect", "areas", "--expect", "bad"], "bad, line 1: line 1 of areas")
        self.refused(["check", "--expect", "good", "--expect", self.write("cut", "\n{")], "cut, line 2")
        self.refused(["check", "--expect", "good", "--expect", self.write("empty", "")], "empty: nothing to compare")


main()
