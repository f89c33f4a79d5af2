"""What the tests of the command line share: paths, a scratch folder and a way to run the program."""

import json
import os
import shlex
import sqlite3
import subprocess
import sys
import tempfile
import unittest
import zlib
from contextlib import closing
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EEP_BUILD_DIR", SOURCE / "build"))
SHARED = SOURCE.parent / "shared"
VECTORS = SOURCE / "tests" / "vectors"
PROGRAM = BUILD / "eeparity"
SANITIZED = os.environ.get("EEP_SANITIZE") == "1"
_ONLY = os.environ.pop("EEP_TEST_ONLY", "")
_EXCEPT = os.environ.pop("EEP_TEST_EXCEPT", "").split(",")

os.environ.pop("EEPARITY_DISC", None)
# A `python3` that a test or the program starts is then the tests' own, which starts fast.
os.environ["PATH"] = f"{BUILD}/tests/venv/bin:{os.environ['PATH']}"
# A sanitizer's default exit status is 1, which a test would take for "mismatched".
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99")


class CommandTest(unittest.TestCase):
    """Each test runs in a scratch folder of its own, `self.dir`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def eeparity(self, *args, status=0, **options):
        """Runs the program and asserts its exit status, unless that is None."""
        done = subprocess.run([PROGRAM, *map(str, args)], cwd=self.dir, capture_output=True, text=True,
                              errors="replace", timeout=900, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{args}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done

    def json(self, *args, **options):
        return json.loads(self.eeparity(*args, "--json", **options).stdout)

    def refused(self, args, *causes, **options):
        """Asserts exit status 2 and a message that names each cause."""
        message = self.eeparity(*args, status=2, **options).stderr
        for cause in causes:
            self.assertIn(cause, message)
        return message

    def sql(self, query, *parameters, db="eeparity.db"):
        with closing(sqlite3.connect(self.dir / db, timeout=60)) as connection, connection:
            return connection.execute(query, parameters).fetchall()

    def stored(self, db="eeparity.db", run=1):
        """All that a run holds, less its times and row numbers."""
        self.assertEqual(self.sql("PRAGMA integrity_check", db=db), [("ok",)])
        batches = self.sql("SELECT lines, size FROM batches WHERE run = ? ORDER BY id", run, db=db)
        return [b"".join(lines if len(lines) == size else zlib.decompress(lines) for lines, size in batches)] + [
            self.sql(query, run, db=db) for query in [
                "SELECT items, items_done, cases, matched, mismatched, errors, instructions FROM runs WHERE id = ?",
                "SELECT verdict, kind, cause, cases, simplest FROM groups WHERE run = ? ORDER BY 1, 2, 3",
                "SELECT case_text, summary FROM mismatches WHERE run = ? ORDER BY 1, 2",
                "SELECT case_text, original FROM samples JOIN failures f ON f.id = failure "
                "JOIN groups g ON g.id = group_id WHERE run = ? ORDER BY 1",
                "SELECT group_id > 0, kind, key, value, sum(cases) FROM inputs WHERE run = ? GROUP BY 1, 2, 3, 4",
            ]]

    def record(self, *cases):
        """Saves the built-in port's results for `replay` to answer with, and returns them."""
        lines = self.eeparity("dump", "--side", "port", *cases).stdout
        self.write("recorded.jsonl", lines)
        return [json.loads(line) for line in lines.splitlines()]

    def replay(self, statement=""):
        """The options for a port that gives the recorded results, after `statement` has had its way."""
        port = SOURCE / "tests" / "support" / "replay_port.py"
        return "--port-cmd", shlex.join([sys.executable, "-S", str(port), str(self.dir / "recorded.jsonl"), statement])

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path


def alone(test):
    """Marks a method or class that ctest runs and lists by itself, because it may skip or is slow."""
    return test


def _chosen(suite):
    """The tests that ctest chose (see tests/CMakeLists.txt)."""
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from _chosen(test)
        else:
            names = set(test.id().split(".")[1:])
            if _ONLY in names if _ONLY else names.isdisjoint(_EXCEPT):
                yield test


def main():
    """Runs the calling module's tests. If any skips and none fails, ctest shows the module as skipped."""
    class Program(unittest.TestProgram):
        def runTests(self):
            self.test = unittest.TestSuite(_chosen(self.test))
            super().runTests()

    result = Program(exit=False).result
    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        sys.exit(1)
    sys.exit(77 if result.skipped else 0)
