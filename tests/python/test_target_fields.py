"""Only two sides that return the same fields are a match, whatever else a Python function does."""

import harness
from chest.targets import TargetTest

MATCHED = [
    ('{"a": [(1, 2), [3]], "b": True}', '{"b": 1, "a": (b"\\1\\2", [3])}'),
    ('{"a": [2**64 - 1, 0, 1, 2], "b": -2**63}',) * 2,
    ('{"a": ["é", "x,y", "", "z"], "b": []}',) * 2,
    ('{"a": [1.5, 2.0**128, -0.0, 1.0]}', '{"a": [type("F", (), {"bits": 0x3FC00000}), 2.0**128, -0.0, 1.0]}'),
    ('print("x") or {"a": 1}', 'print("y") or os.write(1, b"z\\n") and {"a": 1}'),
]
MISMATCHED = [
    ('{"a": 1, "b": []}', '{"a": 1}', "b: missing from the port"),
    ('{"a": 1}', '{"a": 1, "b": 2}', "b: missing from the original"),
    ('{"a": 2**64 - 1}', '{"a": -1}', "original 18446744073709551615, port -1"),
    ('{"a": [2**64 - 1] * 4}', '{"a": [-1] * 4}', "a"),
    ('{"a": 1.5}', '{"a": 0x3FC00000}', "the original has floats, the port integers"),
    ('{"a": [0x3FC00000] * 4}', '{"a": [1.5] * 4}', "the original has integers, the port floats"),
    ('{"a": [[1, 2], [3]]}', '{"a": [[1], [2, 3]]}', "a.shape"),
    ('{"a": [[[1], [2]], [[3]]]}', '{"a": [[[1]], [[2], [3]]]}', "a.shape"),
    ('{"a": 0.0}', '{"a": -0.0}', "0x80000000"),
    ('{"a": ["1"] * 4}', '{"a": [1] * 4}', "a"),
    ('{"a": 1.0}', '{"a": 1.00000001}', "not exactly a 32-bit float"),
    ('{"a": 1}', "{}", "returned {}"),
    ('{"a": 1}', "None", "returned None"),
    ('{"a": 1}', "1 / 0", "ZeroDivisionError"),
    ('{"a": 1}', "sys.exit(0)", "SystemExit"),
    ('{"a": 1}', "os.abort()", "the port crashed"),
]
ERRORS = [
    ("{}", "returned {}"), ("None", "returned None"), ("sys.exit(0)", "raised SystemExit"),
    ('{"a": 2**64}', "more than 64 bits"), ('{"a": [-1, 2**63]}', "one 64-bit type"),
    ('{"a": 0.1}', "not exactly a 32-bit float"), ('{"a": float("nan")}', "has no nan"),
    ('{"a": [1, 1.0]}', "both integers and floats"), ('{"a": None}', "NoneType"), ('{"a": {"b": 1}}', "is dict"),
    ('{"a": "x\\0y"}', "NUL"), ("{1: 1}", "a field is named 1"),
    ('m.call("play_jingle")', "the original faults in play_jingle\n"),
    ('m.call("spin", budget=99)', "the original hangs\n"),
]


class Fields(TargetTest):
    def test_equal_values_match(self):
        target = self.pairs(*MATCHED)
        self.assertEqual(self.json("check", *target, "--all")["matched"], len(MATCHED))
        self.write("d.jsonl", self.eeparity("dump", *target, "--all", "--digest").stdout)
        self.assertEqual(self.json("check", *target, "--expect", "d.jsonl")["matched"], len(MATCHED))

    def test_all_else_mismatches(self):
        target = self.pairs(*MISMATCHED)
        self.assertEqual(self.json("check", *target, "--all", status=1)["mismatched"], len(MISMATCHED))
        for n, (_, port, cause) in enumerate(MISMATCHED):
            with self.subTest(port):
                said = self.sql("SELECT summary, message FROM failures JOIN differences ON failure = id "
                                "WHERE case_text = ?", f"pair n={n}")
                self.assertIn(cause, "\n".join(text for row in said for text in row if text))
        self.write("d.jsonl", self.eeparity("dump", *target, "--all", "--digest").stdout)
        self.assertEqual(self.json("check", *target, "--expect", "d.jsonl", status=1)["mismatched"], len(MISMATCHED))

    def test_what_cannot_be_compared_is_an_error(self):
        target = self.pairs(*[(side, side) for side, _ in ERRORS])
        for line, (_, cause) in zip(self.lines("dump", *target, "--all", status=2), ERRORS, strict=True):
            self.assertIn(cause, line["message"])
        self.assertEqual(self.json("check", *target, "--all", status=2)["errors"], len(ERRORS))

    def test_a_traceback_has_the_users_frames(self):
        for pair, status in ((('m.read("%s", 1)', "0"), 2), (('{"a": 1}', "eeparity.draw(6, 6)"), 1)):
            shown = self.eeparity("check", *self.pairs(pair), status=status).stdout
            self.assertRegex(shown, r'Traceback.*\n *File ".*game/t.py", line \d+')
            self.assertNotRegex(shown, r'File ".*/eeparity/\w+\.py"')
            self.assertIn("Traceback", self.eeparity("bisect", *self.pairs(pair), "pair n=0", status=status).stdout)

    def test_a_port_has_a_time_limit_and_its_own_globals(self):
        target = self.pairs(('{"a": 1}', "time.sleep(600)"))
        self.assertIn("timed out", self.eeparity("check", *target, "--port-timeout", 1, status=1).stdout)
        target = self.pairs(('globals().update(a=1) or {"a": 1}', '{"a": a}'))
        self.assertIn("NameError", self.eeparity("check", *target, status=1).stdout)

    def test_the_original_runs_one_case_at_a_time(self):
        self.eeparity("check", "--all", "-j4", *self.target("""
            inside = []

            @target.kind(n=range(40))
            def alone(m, n):
                inside.append(n)
                time.sleep(0.002)
                return {"inside": [inside.pop() for _ in inside[:]]}

            alone.port(lambda n: {"inside": [n]})
            """))

    def test_filters_must_name_fields(self):
        target = self.pairs(('{"a": 1}',) * 2, ('{"a": 1, "rare": 1}', '{"a": 1, "rare": 2, "note": 0}'))
        self.eeparity("check", *target, "--ignore", "rare,note")
        self.eeparity("check", *target, "--only", "a")
        self.eeparity("check", *target, "--only", "rare", status=1)
        self.eeparity("check", *target, "--only", "rare", "pair n=0", status=2)
        for command in (["check"], ["bisect", "pair n=1"]):
            self.refused([*command, *target, "--only", "a,raer"], "--only raer")
            self.refused([*command, *target, "--ignore", "raer"], "--ignore raer")


if __name__ == "__main__":
    harness.main()
