"""Long runs: threads, size, and what happens to them in the night."""

import os
import pty
import re
import resource
import signal
import sqlite3
import subprocess
import time
import unittest
from pathlib import Path

from harness import BUILD, PROGRAM, SANITIZED, CommandTest, alone, main

AREAS = ["--kind", "area", "--random", 600]
EVERY_AREA = ["--kind", "area", "--all"]
SOME_WRONG = "fields['weather'] += fields['field_type'] == 7"
# Lets a test hold a sweep still at a known point, for as long as the file "hold" exists.
HELD = SOME_WRONG + "\nwhile number > 100 and os.path.exists('hold'): time.sleep(0.02)"
EMPTY_REPLIES = ["--port-cmd", """while read -r _; do echo '{"outcome": "ok", "fields": {}}'; done"""]


class Sweeps(CommandTest):
    def start(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([PROGRAM, "check", *map(str, args)], cwd=self.dir, text=True,
                                   start_new_session=True, **options)
        self.addCleanup(lambda: (process.kill(), process.communicate()))
        return process

    def await_stored(self, runs=1):
        """Waits until so many runs have stored something."""
        for _ in range(3000):
            try:
                if len(self.sql("SELECT 1 FROM runs WHERE items_done > 0")) >= runs:
                    return
            except sqlite3.OperationalError:
                pass
            time.sleep(0.05)
        self.fail("nothing was stored")

    def undisturbed(self, *args):
        self.eeparity("check", *args, "--db", "whole.db", status=1)
        return self.stored("whole.db")

    def test_results_do_not_depend_on_threads(self):
        chosen = ["--kind", "area,field", "--random", 60]
        self.record(*chosen)
        port = self.replay("fields['rng.count'] += fields['rng.seed'] % 3 == 0")
        for threads in (1, 5):
            self.eeparity("check", *chosen, *port, "-j", threads, "--db", f"{threads}.db", status=1)
        self.assertEqual(self.stored("1.db"), self.stored("5.db"))

    def test_a_stopped_sweep_resumes_to_the_same_results(self):
        self.record(*AREAS)
        command = [*AREAS, *self.replay(HELD), "-j2", "--port-timeout", "10m"]
        whole = self.undisturbed(*command)
        for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
            with self.subTest(stop):
                for file in self.dir.glob("eeparity.db*"):
                    file.unlink()
                hold = self.write("hold", "")
                process = self.start(*command)
                self.await_stored()
                self.assertFalse(self.json("report")["complete"])
                os.killpg(process.pid, stop)
                if stop != signal.SIGKILL:
                    self.assertIn("interrupted", next(line for line in process.stderr if "progress" not in line))
                hold.unlink()
                process.communicate()
                self.assertNotEqual(process.returncode, 0)
                self.assertLess(self.sql("SELECT items_done FROM runs")[0][0], 600)
                self.assertEqual(self.json("check", *command, "--resume", status=1)["run"], 1)
                self.assertEqual(self.stored(), whole)

    def test_a_full_disk_stops_the_sweep_and_damages_nothing(self):
        command = ["--kind", "area", "--random", 2000, *EMPTY_REPLIES]
        whole = self.undisturbed(*command)
        self.eeparity("check", *command, "--max-mismatches", 5, status=1)

        def little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (150000, 150000))

        self.refused(["check", *command, "--resume"], "full", "--resume", preexec_fn=little_room)
        self.assertEqual(self.sql("SELECT cases < 2000 AND cases >= 5 FROM runs"), [(1,)])
        self.eeparity("check", *command, "--resume", status=1)
        self.assertEqual(self.stored(), whole)

    def test_resume_refuses_whatever_has_changed(self):
        self.record(*AREAS)
        self.write("version", "one")
        # The name is in two pieces, so that the file is not found in the command.
        port = self.replay(SOME_WRONG + "; reply['version'] = open('ver' + 'sion').read()")
        self.eeparity("check", *AREAS, *port, "--max-mismatches", 1, status=1)
        before = self.stored()
        for change, cause in [(["--fpu", "console"], "float model"), (["--port-id", "b"], "port's build"),
                              (self.replay(), "the port has"), (["--ignore", "weather"], "fields"),
                              (["--seed", 1], "cases"), (["--disc", PROGRAM.parent / "standin-O0"], "the disc has")]:
            self.refused(["check", *AREAS, *port, "--resume", *change], "cannot resume run 1", cause)
        self.write("version", "two")
        self.refused(["check", *AREAS, *port, "--resume"], '"one"', '"two"')
        self.assertEqual(self.stored(), before)
        self.write("version", "one")
        self.assertTrue(self.json("check", *AREAS, *port, "--resume", status=1)["complete"])
        self.write("version", "three")
        self.assertIn('"three"', self.eeparity("check", *AREAS, *port, "--resume", status=1).stderr)
        self.assertEqual(self.sql("SELECT port_version FROM runs"), [("one",), ("three",)])

    def test_resume_refuses_a_port_that_no_longer_passes_what_it_passed(self):
        self.record(*AREAS)
        for name, statement in [("gone", "reply['version'] = 'one'; exec(open('ed' + 'it').read())"),
                                ("edited", "exec(open('ed' + 'it').read())")]:
            command = ["check", *AREAS, *self.replay(statement), "--resume", "--db", name]
            self.write("edit", "")
            self.eeparity(*command)
            self.assertIn("already finished", self.eeparity(*command).stderr)
            self.write("edit", "raise SystemExit(3)" if name == "gone" else "reply['fields']['weather'] += 1")
            self.sql("UPDATE runs SET items = items + 1", db=name)
            self.refused(command, "cannot resume run 1", "It passed")

    def test_a_run_stays_unfinished_while_its_port_cannot_start(self):
        self.record(*AREAS)
        command = ["check", *AREAS, *self.replay(SOME_WRONG + "; open('needed')"), "--resume"]
        needed = self.write("needed", "")
        self.eeparity(*command, "--max-mismatches", 5, status=1)
        before = self.stored()
        needed.unlink()
        self.refused(command, "cannot run")
        self.assertEqual(self.stored(), before)

    def test_resume_refuses_other_symbols_or_tables_under_the_same_name(self):
        tables = (BUILD / "share" / "eeparity" / "psz-tables.txt").read_text()
        for options, before, after, cause in [
            (["--kind", "area", "--symbols"], "extra = 0x00100004;\n", "extra = 0x00100008;\n", "symbol table"),
            (["--target", "psz", "--tables"], tables, tables + "\nobject s01a_ib1 0 crate 1 2 3\n", "disc"),
        ]:
            command = ["check", "--random", 5, *options, self.write("file", before), "--resume", "--db", cause]
            self.eeparity(*command)
            self.write("file", before.replace("\n", "\r\n"))
            self.assertEqual(self.json(*command)["run"], 1)
            self.write("file", after)
            self.sql("UPDATE runs SET items = items + 1", db=cause)
            self.refused(command, f"the {cause} has changed")

    def test_two_sweeps_share_a_database_but_not_a_run(self):
        self.record(*AREAS)
        command = [*AREAS, *self.replay(HELD), "-j1", "--port-timeout", "10m"]
        whole = self.undisturbed(*command)
        hold = self.write("hold", "")
        processes = [self.start(*command), self.start(*command)]
        self.await_stored(runs=2)
        processes.append(self.start(*command, "--resume"))
        while not self.sql("SELECT 1 FROM runs WHERE items_done > 100"):
            time.sleep(0.05)
        hold.unlink()
        said = [process.communicate()[1] for process in processes]
        self.assertEqual(sorted(process.returncode for process in processes), [1, 1, 2])
        self.assertIn("another process", "".join(said))
        self.assertEqual([self.stored(run=1), self.stored(run=2)], [whole, whole])

    def test_limits_stop_a_sweep_and_say_that_it_is_unfinished(self):
        verdict = self.json("check", *EVERY_AREA, *EMPTY_REPLIES, "--max-mismatches", 10, status=1)
        self.assertEqual((verdict["mismatched"], verdict["complete"]), (10, False))
        said = self.eeparity("check", "--all", "--time-limit", 2).stdout
        self.assertRegex(said.splitlines()[-1], "^UNFINISHED")

    def test_only_the_failures_of_a_run_are_checked_again(self):
        expected = sum(line["fields"]["field_type"] == 7 for line in self.record(*AREAS))
        self.assertEqual(self.json("check", *AREAS, *self.replay(SOME_WRONG), status=1)["mismatched"], expected)
        verdict = self.json("check", "--failures", 1)
        self.assertEqual((verdict["cases"], verdict["matched"]), (expected, expected))
        self.refused(["check", "--failures", 2], "no failed case")
        self.assertRegex(self.eeparity("check", "--failures", 1).stderr, "made with --port-cmd .* with the defaults")

    def test_a_field_that_five_servers_share_is_run_once(self):
        one, five = (self.json("check", "--all", "--kind", "field", "--shard", "7/100000", *server)
                     for server in (["--server", "delta"], []))
        self.assertEqual(five["matched"], 5 * one["matched"])
        self.assertLess(five["instructions"], 1.5 * one["instructions"])

    def test_the_database_grows_by_a_few_bytes_a_case_even_if_all_are_wrong(self):
        for port, status in [([], 0), (EMPTY_REPLIES, 1)]:
            sizes = []
            for count in (500, 5000):
                db = f"{status}-{count}.db"
                verdict = self.json("check", "--kind", "area", "--random", count, *port, "--db", db, status=status)
                self.assertEqual(verdict["mismatched" if status else "matched"], count)
                sizes.append((self.dir / db).stat().st_size)
            self.assertLess((sizes[1] - sizes[0]) / 4500, 20)
        self.assertEqual(self.sql("SELECT cases, (SELECT count(*) FROM failures), (SELECT count(*) FROM samples) "
                                  "FROM groups", db="1-5000.db"), [(5000, 200, 3)])

    @alone
    @unittest.skipIf(SANITIZED, "the sanitizers hold freed memory back")
    def test_memory_is_flat_at_ten_times_the_cases(self):
        def peak_megabytes(*args):
            process = self.start(*args, "-j2", stdout=subprocess.DEVNULL, stderr=None)
            peaks = []  # of the process itself: its resource usage would count the compiler's too
            while process.poll() is None:
                peaks += re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                time.sleep(0.005)
            self.assertEqual(process.returncode, 0)
            return int(peaks[-1]) / 1024

        for kinds, count in [("area", 20000), ("area,field,dungeon,story", 150)]:
            few, many = (peak_megabytes("--kind", kinds, "--random", n) for n in (count, 10 * count))
            self.assertLess(many, min(few + 16, 256))

    def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(self):
        ours, theirs = pty.openpty()
        process = self.start("--all", "-j1", stderr=theirs)
        self.assertRegex(os.read(ours, 200).decode(), r"^\r\[ +\] 0.0%, 0 mismatched, \d+ cases/s")
        process.kill()
        os.close(ours)
        os.close(theirs)
        self.assertRegex(self.start("--all", "-j1").stderr.readline(),
                         r"^progress: [\d.]+%, 0 mismatched, \d+ cases/s, \d+:\d\d:\d\d left, \d+ done\n$")


main()
