"""Makes runs of the toy target, with whatever bug a test plants in its port."""

import contextlib
import os
import shlex
import sqlite3
import sys
from pathlib import Path

import harness

TARGET = harness.BUILD / "tests" / "libreports_toy.so"
PORT = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("port.py"))])

TYPE_7 = "if type == 7: fields['total'] += 1"


def sums(count):
    """Cases whose type goes round 0 to 9."""
    return [f"sum n={n} type={n % 10}" for n in range(count)]


class ToyTest(harness.CommandTest):
    def setUp(self):
        super().setUp()
        if not TARGET.exists():
            self.skipTest("the toy target needs the MIPS cross compiler")

    def check(self, cases, *options, bug="", port=PORT):
        self.write("cases.txt", "\n".join(cases) + "\n")
        done = self.eeparity("check", "--target", TARGET, "--cases", "cases.txt", "-j1", *options,
                             *(["--port-cmd", port] if port else []), status=None,
                             env={**os.environ, "TOY_BUG": bug})
        self.assertIn("floats", done.stdout, done.stderr)
        return done

    def query(self, sql, db="eeparity.db"):
        with contextlib.closing(sqlite3.connect(self.dir / db)) as connection, connection:
            return connection.execute(sql).fetchall()
