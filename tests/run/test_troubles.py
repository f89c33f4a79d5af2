"""The host's troubles are nobody's verdict, and nothing that was asked for goes missing."""

import os
import random
import re
import resource
import shutil
import signal
import struct
import subprocess
import time
import unittest

from harness import BUILD, PROGRAM, SANITIZED, CommandTest, alone, main

AREA = "area words=0,13,26 server=0"
AREAS = ["--kind", "area", "--random", 30]
POINTS = int(os.environ.get("EEP_TROUBLE_POINTS", 12))


class Injected(CommandTest):
    """The port is a library with a bug, which skips every kind but area."""

    SWEEP = ["check", "--random", 12, "--kind", "area,dungeon", "--port", BUILD / "examples" / "area_port.so", "-j2"]

    def sweep(self, db, trouble=None, status=None):
        environment = {**os.environ, "EXAMPLE_BUG": "1"}
        if trouble:
            environment.update(LD_PRELOAD=str(BUILD / "tests" / "trouble.so"), TROUBLE=trouble)
        return self.eeparity(*self.SWEEP, "--resume", "--db", db, env=environment, status=status)

    @alone
    @unittest.skipIf(SANITIZED, "the sanitizers replace malloc themselves")
    def test_a_resumed_sweep_equals_a_clean_one(self):
        self.sweep("clean.db", status=1)
        clean = self.stored("clean.db")
        self.assertEqual(self.sql("SELECT matched > 0, mismatched > 0, skipped > 0 FROM runs", db="clean.db"),
                         [(1, 1, 1)])
        chance = random.Random(11)
        for kind in "memory", "start", "disk", "kill", "terminate":
            events = int(re.search(r"events: (\d+)", self.sweep(f"{kind}.db", f"{kind} 0").stderr)[1])
            points = chance.sample(range(1, events + 1), min(events, POINTS * (3 if kind == "memory" else 1)))
            stopped = 0
            for point in points:
                with self.subTest(kind=kind, point=point):
                    db = f"{kind}-{point}.db"
                    first = self.sweep(db, f"{kind} {point}")
                    self.assertIn(first.returncode, (1, 2, -signal.SIGTERM if kind == "terminate" else 2), first.stderr)
                    stopped += "MISMATCH" not in first.stdout or "unfinished" in first.stdout
                    self.sweep(db, status=1)
                    self.assertEqual(self.stored(db), clean, first.stderr)
            self.assertGreater(stopped, 0, kind)


class Stops(CommandTest):
    def test_a_port_that_is_killed_is_blamed_only_if_it_happens_again(self):
        self.record(AREA)
        once = self.replay("os.path.exists('died') or (open('died', 'w'), os.kill(os.getpid(), 9))")
        self.refused(["check", AREA, *once], "killed from outside", "--resume")
        self.assertEqual(self.json("check", AREA, *once, "--resume")["matched"], 1)
        self.assertEqual(self.json("check", AREA, *self.replay("os.kill(os.getpid(), 9)"), status=1)["mismatched"], 1)

    def test_a_port_that_ends_quietly_on_the_jobs_sigterm_is_not_blamed(self):
        self.record(*AREAS)
        self.write("stop", "")
        port = "--port-cmd", "export JOB=$PPID; exec " + self.replay("""
if number == 5 and os.path.exists("stop"):
    os.unlink("stop")
    ready, set_ready = os.pipe()
    if os.fork():
        os.read(ready, 1)
    else:
        os.setsid(), os.closerange(0, 3), os.write(set_ready, b"x"), time.sleep(0.02)
        os.kill(int(os.environ["JOB"]), 15)
    os._exit(0)""")[1]
        self.assertEqual(self.json("check", *AREAS, *port, "-j1", status=2)["mismatched"], 0)
        self.assertEqual(self.json("check", *AREAS, *port, "--resume")["matched"], 30)

    def test_a_command_that_runs_short_gives_no_verdict(self):
        self.record(AREA)
        for statement in ("bytes(2**60)", "open('/dev/full', 'wb', 0).write(b'x')",
                          "[os.dup(0) for _ in range(2**24)]"):
            self.refused(["check", AREA, *self.replay(statement)], "ran short",
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))

    def test_a_python_target_that_runs_short_gives_no_verdict(self):
        for original, port in ("short()", "1"), ("1", "short()"):
            self.write("t.py", f"""import eeparity
def short(): raise OSError(24, "Too many open files")
target = eeparity.Target("t", program={str(BUILD / "examples" / "loot.elf")!r})
target.kind("k", n=range(3))(lambda m, n: {{"a": {original}}}).port(lambda n: {{"a": {port}}})
""")
            self.refused(["check", "--target", "t.py", "--all"], "Too many open files", "--resume")
        self.assertEqual(self.sql("SELECT cases FROM runs"), [(0,), (0,)])

    def test_short_runs_get_past_a_hung_port_and_blame_no_slow_one(self):
        lines = self.record(*AREAS)
        port = self.replay(f"time.sleep({{{lines[3]['case']!r}: 600, {lines[5]['case']!r}: 0.5}}"
                           ".get(request['case'], 0))")
        command = ["check", *AREAS, *port, "--time-limit", 0.3, "--resume", "-j1"]
        self.assertFalse(self.json(*command, "--port-timeout", 600, status=None)["complete"])
        for _ in range(20):
            if (run := self.json(*command, "--port-timeout", 2, status=None))["complete"]:
                break
        self.assertEqual((run["complete"], run["matched"]), (True, 29))
        self.assertEqual(self.sql("SELECT case_text FROM failures"), [(lines[3]["case"],)])

    def test_ctrl_c_does_not_wait_for_a_hung_port(self):
        job = subprocess.Popen([PROGRAM, "check", AREA, "--port-cmd", "touch began; sleep 600", "--port-timeout", "600",
                                "--git-bisect"], cwd=self.dir, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(job.kill)
        while not (self.dir / "began").exists():
            time.sleep(0.02)
        job.send_signal(signal.SIGINT)
        self.assertEqual(job.wait(300), 125)

    def test_a_closed_pipe_loses_nothing(self):
        self.record(*AREAS)
        command = ["check", *map(str, AREAS), *self.replay("fields['weather'] += 1"), "--resume"]
        reader, writer = os.pipe()
        os.close(reader)
        self.assertEqual(subprocess.run([PROGRAM, *command], cwd=self.dir, stdout=writer, stderr=writer).returncode, 2)
        os.close(writer)
        self.assertEqual([path.name for path in self.dir.glob("*.db*")], ["eeparity.db"])
        self.assertGreater(self.sql("SELECT mismatched FROM runs"), [(0,)])
        self.assertEqual(self.json(*command, status=1)["mismatched"], 30)

    def test_a_port_that_always_fails_on_a_kind_ends_the_run_early(self):
        port = """while read -r line; do case $line in *'"kind":"area"'*) exit 1;; esac
                  echo '{"outcome": "unsupported"}'; done"""
        done = self.eeparity("check", "--kind", "area,dungeon", "--random", 500, "--port-cmd", port, status=1)
        self.assertRegex(done.stderr, "every area case.*unsupported.*--kind")
        self.assertEqual(self.sql("SELECT mismatched, items_done FROM runs"), [(20, 20)])

    def test_git_bisect_skips_whatever_says_nothing_about_the_port(self):
        self.write("broken.py", "(")
        for options in (["--prot", "x"], ["--port-cmd", "./absent"], ["--port-cmd", "python3 broken.py"],
                        ["--target", "broken.py"], ["--db", "absent/x.db"]):
            self.eeparity("check", "--git-bisect", AREA, *options, status=125)
        with open("/dev/full", "w") as full:
            done = subprocess.run([PROGRAM, "check", "--git-bisect", AREA], cwd=self.dir, stdout=full, stderr=full)
        self.assertEqual(done.returncode, 125)


class NothingMissing(CommandTest):
    def cases(self, *args):
        return {line["case"] for line in self.record(*args)}

    def test_an_address_whose_area_fails_is_an_error_whatever_the_kinds(self):
        shutil.copytree(BUILD / "share" / "eeparity" / "standin", self.dir / "disc")
        elf = self.dir / "disc" / "STANDIN.ELF"
        listing = self.eeparity("disasm", elf, "WORLD_MAN::SimGenerateCode", "--count", 8).stdout
        code = b"".join(struct.pack("<I", int(row.split()[1], 16)) for row in listing.splitlines()[-8:])
        elf.write_bytes(elf.read_bytes().replace(code, b"\x0d\0\0\0" + code[4:]))  # break
        for options, errors in (["--random", 20], 20), (["bursting passed over aqua field"], 1):
            run = self.json("check", "--disc", "disc", "--kind", "dungeon", *options, "dungeon levels=2 rooms=7",
                            status=2)
            self.assertEqual((run["errors"], run["matched"]), (errors, 1))
        self.eeparity("dump", "--disc", "disc", "--kind", "dungeon", "--random", 2, status=2)

    def test_servers_add_up(self):
        for options in (["--kind", "area", "--story"], ["--kind", "area", "--all", "--shard", "5/300000"],
                        ["bursting passed over aqua field", "dungeon levels=1 rooms=5"]):
            delta, omega = (self.cases(*options, "--server", name) for name in ("delta", "omega"))
            self.assertEqual(self.cases(*options, "--server", "omega", "--server", "delta"), delta | omega)
            self.assertTrue(delta - omega and omega - delta)
        picked = self.cases(*AREAS, "--server", "theta", "--server", "sigma")
        self.assertEqual({case.split()[-1] for case in picked}, {"server=1", "server=3"})

    def test_other_options_add_up_or_say_that_they_do_not(self):
        self.assertEqual(self.cases(*AREAS, "--random", 5), self.cases(*AREAS))
        cases = [line["case"] for line in self.record(*AREAS)][:2]
        for case in cases:
            self.eeparity("check", case, *self.replay("fields['code'] = 0"), status=1)
        self.assertEqual(self.json("check", "--failures", 1, "--failures", 2)["cases"], 2)
        self.refused(["check", *AREAS, "--seed", 1, "--seed", 2], "--seed is both")
        self.refused(["check", *AREAS, "--shard", "1/2", "--shard", "2/2"], "--shard is both")
        self.assertIn("--port-cmd false is NOT checked",
                      self.eeparity("check", cases[0], "--port-cmd", "false", *self.replay()).stderr)

    def test_fail_on_skip_counts_only_what_the_port_skipped(self):
        self.record(AREA)
        command = ["check", AREA, "dungeon levels=1 rooms=5", *self.replay()]
        self.assertEqual(self.json(*command)["skipped"], 1)
        self.assertEqual(self.json(*command, "--fail-on-skip", "--only", "code")["skipped"], 1)
        self.assertEqual(self.json(*command, "--fail-on-skip", status=1)["verdict"], "skipped")
        self.assertIn('errors="1"', self.eeparity("report", "--format", "junit", status=None).stdout)


main()
