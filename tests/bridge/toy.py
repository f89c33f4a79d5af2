"""The toy target's right answers, and what the tests of outside ports share."""

import json
import shlex
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from harness import BUILD, CommandTest

TARGET = BUILD / "tests" / "toy_target.so"
LIBRARY = BUILD / "tests" / "toy_port.so"
CASES = 6

# A port that does `act` in place of answering case 3.
PORT = """
import json, os, signal, sys, time
def send(text):
    sys.stdout.buffer.write(text if isinstance(text, bytes) else text.encode())
    sys.stdout.flush()
print(os.getpid(), file=open("starts", "a"))
for line in sys.stdin:
    request = json.loads(line)
    n = request["params"]["n"]
    fields = {fields}
    good = json.dumps({{"outcome": "ok", "fields": fields}}) + "\\n"
    if {when}:
        {act}
    else:
        send(good)
"""
FIELDS = """{"one": -n, "list.ints": [1, 2, 3, n], "list.floats": [0x3FC00000, 0, 0x80000000, 0x3F800000],
              "names": ["a", "b,c", "", "\\xe9"]}"""


def fields(n):
    return eval(FIELDS, {"n": n})


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


class ToyTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.expect([{"case": f"toy n={n}", "outcome": "ok", "fields": fields(n)} for n in range(CASES)])

    def expect(self, lines):
        self.write("expected.jsonl", "".join(json.dumps(line) + "\n" for line in lines))

    def command(self, act="send(good)", when="n == 3"):
        self.write("starts", "")
        self.write("port.py", PORT.format(fields=FIELDS, act=act, when=when))
        return f"{shlex.quote(sys.executable)} -S port.py"

    def starts(self):
        return (self.dir / "starts").read_text().split()

    def arguments(self, *args):
        return ["check", "--target", TARGET, "--expect", "expected.jsonl", "-j", 1, *args]

    def check(self, *args, **options):
        return self.json(*self.arguments(*args), **options)

    def failures(self, run):
        with closing(sqlite3.connect(self.dir / "eeparity.db")) as db:
            db.row_factory = sqlite3.Row
            return db.execute("SELECT case_text, cause, message, port_errors, summary FROM failures f "
                              "JOIN groups g ON g.id = group_id JOIN differences d ON d.failure = f.id "
                              "WHERE run = ? AND position = 0", [run["run"]]).fetchall()

    def assert_costs_case_3(self, run, cause, detail):
        self.assertEqual((run["matched"], run["mismatched"], run["errors"]), (CASES - 1, 1, 0))
        (failure,) = self.failures(run)
        self.assertEqual(failure["case_text"], "toy n=3")
        self.assertTrue(failure["cause"].endswith(cause), failure["cause"])
        self.assertIn(detail, failure["message"] or failure["summary"])
        return failure
