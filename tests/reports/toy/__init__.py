"""Makes runs of the toy target, with whatever bug a test plants in its port."""

import json
import os
import shlex
import sys

import harness

TARGET = harness.BUILD / "tests" / "libreports_toy.so"
# The bug travels in the environment, so that runs with different bugs are of one port.
PORT = shlex.join([sys.executable, "-S", str(harness.SOURCE / "tests" / "support" / "replay_port.py"), "answers",
                   "sys.bug = sys.bug if number > 1 else compile(os.environ['TOY_BUG'], 'bug', 'exec'); "
                   "exec(sys.bug, {**globals(), 'type': None, **params})"])

TYPE_7 = "if type == 7: fields['total'] += 1"


def sums(count):
    """Cases whose type goes round 0 to 9."""
    return [f"sum n={n} type={n % 10}" for n in range(count)]


def answer(case):
    numbers = [int(pair.split("=")[1]) for pair in case.split()[1:]]
    fields = {"total": sum(numbers), "echo": numbers[0]} if case.startswith("sum") else {"side": numbers[0] % 2}
    return json.dumps({"case": case, "fields": fields})


class ToyTest(harness.CommandTest):
    def setUp(self):
        super().setUp()
        if not TARGET.exists():
            self.skipTest("the toy target needs the MIPS cross compiler")

    def prepare(self, cases, bug):
        """Writes cases.txt and PORT's answers, and returns PORT's environment. `bug` is Python statements that
        may change `reply` or `fields`, given `n` and `type`."""
        self.write("cases.txt", "\n".join(cases) + "\n")
        self.write("answers", "\n".join(map(answer, cases)))
        return {**os.environ, "TOY_BUG": bug}

    def check(self, cases, *options, bug="", port=PORT):
        done = self.eeparity("check", "--target", TARGET, "--cases", "cases.txt", "-j1", *options,
                             *(["--port-cmd", port] if port else []), status=None, env=self.prepare(cases, bug))
        self.assertIn("floats", done.stdout, done.stderr)
        return done
