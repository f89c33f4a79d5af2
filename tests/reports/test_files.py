"""Databases that may only be read, and the size of a JUnit file."""

import itertools
import os
import sqlite3
import subprocess
import xml.etree.ElementTree as ET
from contextlib import closing

import harness
from toy import TYPE_7, ToyTest, sums

AS_A_USER = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []


class Reading(ToyTest):
    def assert_read_untouched(self, folder, run):
        def files():
            return {path.name: (path.stat().st_mode, path.stat().st_size) for path in folder.iterdir()}

        before, db = files(), folder / "eeparity.db"
        for command, status in [(["runs", "--db", db], 0), (["report", run, "--format", "junit", "--db", db], 0),
                                (["merge", db, "--db", f"{folder.name}.db"], 1)]:
            done = subprocess.run([*AS_A_USER, harness.PROGRAM, *map(str, command)], cwd=self.dir,
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertEqual(files(), before)
        self.assertIn(f"MISMATCH in {run} of {run}0 cases", done.stdout)

    def test_reading_leaves_nothing_and_loses_nothing(self):
        self.check(sums(10), bug=TYPE_7)
        with closing(sqlite3.connect(self.dir / "eeparity.db")) as holder:
            holder.execute("SELECT * FROM runs").fetchall()  # so that the second run stays in the -wal
            self.check(sums(20), bug=TYPE_7)
            modes = [(0o444, 0o755), (0o644, 0o555), (0o444, 0o555)]
            forms = itertools.product([[], ["-wal"], ["-wal", "-shm"]], modes)
            for number, (endings, (file_mode, folder_mode)) in enumerate(forms):
                with self.subTest(endings=endings, file=oct(file_mode), folder=oct(folder_mode)):
                    folder = self.dir / str(number)
                    folder.mkdir()
                    # In another process, since closing the files here would drop the holder's locks.
                    names = [f"eeparity.db{ending}" for ending in ["", *endings]]
                    subprocess.run(["cp", *names, folder], cwd=self.dir, check=True)
                    (folder / "eeparity.db").chmod(file_mode)
                    folder.chmod(folder_mode)
                    self.assert_read_untouched(folder, 2 if endings else 1)

    def test_a_guest_reads_while_another_writes(self):
        folder = self.dir / "live"
        folder.mkdir()
        self.check(sums(10), "--db", "live/eeparity.db", bug=TYPE_7)
        with closing(sqlite3.connect(folder / "eeparity.db")) as writer:
            writer.execute("SELECT * FROM runs").fetchall()
            self.check(sums(20), "--db", "live/eeparity.db", bug=TYPE_7)
            writer.execute("UPDATE runs SET cases = 0")
            for path in folder.iterdir():
                path.chmod(0o444)
            self.assert_read_untouched(folder, 2)


class JunitSize(ToyTest):
    def test_less_detail_keeps_it_under_30_mb_and_failing(self):
        self.check(sums(100), bug=TYPE_7)
        for rule, change, name in [
            ("long messages", "UPDATE failures SET message = printf('%.*c', 700000, '\"')", "total (10 cases)"),
            ("a long group too", "UPDATE groups SET simplest = printf('%.*c', 6000000, '\"')", "mismatched (10 cases)"),
        ]:
            with self.subTest(rule):
                self.sql(change)
                self.eeparity("report", "--format", "junit", "-o", "out.xml")
                self.assertLess((self.dir / "out.xml").stat().st_size, 30e6)
                root = ET.parse(self.dir / "out.xml").getroot()
                self.assertEqual((root.get("tests"), root.get("failures")), ("100", "10"))
                self.assertEqual([test.get("name") for test in root.iterfind("*/testcase[failure]")], [name])


if __name__ == "__main__":
    harness.main()
