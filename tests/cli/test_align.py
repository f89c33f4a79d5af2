"""eeparity align, on logs made here and on captured ones."""

import json
import random
import unittest

from harness import SHARED, CommandTest, alone, main

CAPTURED = SHARED / "rng-logs"


def made_calls(count, seed=1):
    rng = random.Random(seed)
    return [f"rn2({n})={rng.randrange(n)} @ f{i // 50}(x.c:{n})"
            for i, n in enumerate(rng.choices(range(20, 99), k=count))]


def text_of(calls):
    return "".join(f"{n} {call.replace('=', ' = ', 1)}\n" for n, call in enumerate(calls, 1))


CALLS = made_calls(200)
TEXT = text_of(CALLS)


class MadeLogs(CommandTest):
    def align(self, a, b, *options, status=1):
        return self.json("align", self.write("a.log", a), self.write("b.log", b), *options, status=status)

    def test_finds_where_logs_part_and_meet(self):
        for rule, port, first, meet, aligned in [
            ("a dropped call", CALLS[:70] + CALLS[71:], 70, [71, 70], 199),
            ("a dropped block", CALLS[:10] + CALLS[150:], 10, [150, 10], 60),
            ("an extra call", CALLS[:70] + ["rnd(4)=1"] + CALLS[70:], 70, [70, 71], 200),
            ("a changed call", CALLS[:70] + ["rnd(4)=1"] + CALLS[71:], 70, [71, 71], 199),
            ("the first call", CALLS[1:], 0, [1, 0], 199),
            ("extra calls at the end", CALLS + ["rnd(4)=1"], 200, None, 200),
            ("an early end", CALLS[:199], 199, None, 199),
            ("nothing in common", ["rnd(4)=1"] * 300, 0, None, 0),
        ]:
            with self.subTest(rule):
                got = self.align(TEXT, text_of(port))
                self.assertEqual([got[key] for key in ("first_divergence", "back_in_line", "aligned", "calls")],
                                 [first, meet, aligned, [200, len(port)]])

    def test_name_arguments_and_result_each_count(self):
        for other in ["rnd(2,6)=5", "d(2,7)=5", "d(26)=5", "d(2,6)=6", "d(2,6)=-5", "d(2,6)=55", "d(2,6)=5 1",
                      "d((2),6)=5"]:
            with self.subTest(other):
                self.assertEqual(self.align("d(2,6)=5\n", other + "\n")["first_divergence"], 0)

    def test_every_form_reads_alike(self):
        head, tail = CALLS[:120], CALLS[120:]
        markers = [">f @ g(x.c:1)", "<f=1 #1-2 @ g(x.c:1)", "^event[1@2,3]", "~drn2(5)=1", "7 ~drn2(5)=1"]
        for rule, form in [
            ("CRLF", TEXT.replace("\n", "\r\n")),
            ("a byte-order mark", "\ufeff" + TEXT),
            ("blank lines", TEXT.replace("\n", "\n \n\n")),
            ("no numbers, spaces or callers", "".join(call.split(" @")[0] + "\n" for call in CALLS)),
            ("markers", "\n".join(head + markers + tail) + "\n"),
            ("version 1", json.dumps({"steps": [{"rng": tail}], "startup": {"rng": head}})),
            ("version 2", json.dumps({"levels": [{"rng": head}, {"rng": tail}]})),
            ("version 4", json.dumps({"steps": [{"rng": head + markers, "screen": "\x1b\0"}, {}, {"rng": tail}]})),
            ("version 5", json.dumps({"segments": [{"steps": [{"rng": head}]}, {"steps": [{"rng": tail}]}]})),
            ("JSON with a byte-order mark", "\ufeff" + json.dumps({"steps": [{"rng": CALLS}]}, indent=1)),
        ]:
            with self.subTest(rule):
                done = self.eeparity("align", self.write("a", TEXT), self.write("b", form), "--json")
                got = json.loads(done.stdout)
                self.assertEqual((got["first_divergence"], got["calls"], done.stderr), (None, [200, 200], ""))

    def test_a_cut_last_line_is_only_a_warning(self):
        last = "201 rn2(100) = 42 @ f(x.c:1)\n"
        for length in range(1, len(last)):
            with self.subTest(last[:length]):
                done = self.eeparity("align", self.write("a", TEXT + last), self.write("b", TEXT + last[:length]))
                self.assertRegex(done.stderr, "warning: .*b: the last line .*cut off")
        self.assertEqual(self.align(TEXT, TEXT + "201 rn2(10", status=0)["calls"], [200, 200])

    def test_a_cut_line_does_not_hide_a_difference(self):
        for a, b in [(TEXT + "rn2(100) = 42\n", TEXT + "rn2(9"), (TEXT, TEXT + "rn2(9) = 4"),
                     ("rn2(100) = 42\n", "rn2(100) = 4")]:
            with self.subTest(b[-12:]):
                self.assertIsNotNone(self.align(a, b)["first_divergence"])

    def test_warns_of_what_it_skips(self):
        done = self.eeparity("align", self.write("a", TEXT), self.write("b", "My log (seed=1)\n" + TEXT))
        self.assertIn("line 1: My log", done.stderr)

    def test_logs_that_differ_in_skipped_calls_are_not_equal(self):
        for form, warning in [(lambda n: TEXT + f"[map] rn2(9) = {n}\n", "line 201: [map]"),
                              (lambda n: json.dumps({"steps": [{"rng": CALLS}, {"rngCalls": n}]}), "without listing")]:
            with self.subTest(warning):
                self.assertEqual(self.align(form(3), form(3), status=0)["calls"], [200, 200])
                self.assertEqual(self.align(form(3), text_of(CALLS[1:]))["first_divergence"], 0)
                for other in [form(4), TEXT]:
                    self.refused(["align", "a.log", self.write("b.log", other)], "cannot tell", warning)

    def test_refuses_what_is_no_log(self):
        for content, cause in [("", "no RNG calls"), (">f @ g\n^e[1]\n", "no RNG calls"), ("{}", "no RNG calls"),
                               ('{"steps": [{"rng": ["rn2(2)=1"', "not valid JSON"),
                               ('{"steps": [{"rng": [1]}]}', "not a string"),
                               ('// mine\n{"steps": [{"rng": ["rn2(2)=1"]}]}', "stands before its {"),
                               ('{"steps": [{"rng": "rn2(2)=1"}]}', "array of strings"),
                               (TEXT.encode("utf-16"), "UTF-16"), (f"f({'1' * 300})=1\n", "at most 255")]:
            with self.subTest(cause):
                self.refused(["align", self.write("bad.log", content), "bad.log"], "bad.log", cause)
        self.refused(["align", "absent.log", "bad.log"], "absent.log")
        self.refused(["align", "bad.log"], "two logs")
        self.refused(["align", self.write("a", TEXT), self.write("t", "# eeparity trace\nstep()\n")], "trace")

    def test_composites_are_a_switch(self):
        composites = text_of(CALLS[:9] + ["rne(4)=1", "rnz(25)=18", "rnl(8)=4", "d(2,6)=7"] + CALLS[9:])
        self.assertEqual(self.align(composites, TEXT)["first_divergence"], 9)
        self.assertIn("--no-composites", self.eeparity("align", "a.log", "b.log", status=1).stdout)
        self.assertEqual(self.align(composites, TEXT, "--no-composites", status=0)["calls"], [200, 200])

    def test_groups_callers_by_their_first_word(self):
        callers = {"": "(unnamed)", " @ mon.c:1145": "mon.c", " @ dog_move(dogmove.c:587)": "dog_move",
                   " @ Module.f(x.js:9)": "Module.f", " @ f(a.js:1) <= g(b.js:2)": "f", " @ A::b(a.cc:1)": "A::b",
                   " @ nh.rn2 src=themerms.lua:1039 parent=room([C]:-1)": "nh.rn2"}
        log = "".join(f"rn2(2)=1{caller}\n" for caller in callers)
        self.assertCountEqual(self.align(log, log, status=0)["functions"],
                              [{"name": name, "ref": 1, "port": 1} for name in callers.values()])

    def test_table_shows_before_and_after(self):
        earlier = self.write("earlier.log", text_of(CALLS[:50] + CALLS[100:]))
        rows = self.align(TEXT, text_of(CALLS[:60] + CALLS[63:150]), "--before", earlier)["functions"]
        self.assertEqual(rows[:2], [{"name": "f3", "ref": 50, "before": 50, "port": 0, "change": 50},
                                    {"name": "f1", "ref": 50, "before": 0, "port": 47, "change": -47}])
        text = self.eeparity("align", "a.log", "b.log", "--before", earlier, status=1).stdout
        self.assertRegex(text, r"f3 +50 +50 +0 +-50 +\+50  never ran in B\nf1 +50 +0 +47 +-3 +-47\n")

    def test_many_times_the_calls_is_a_wrong_path(self):
        self.assertIn("B makes 10 times", self.align(TEXT, text_of(CALLS * 10))["wrong_path"])
        self.assertIsNone(self.align(TEXT, text_of(CALLS[1:]))["wrong_path"])

    def test_context_has_the_step_and_markers(self):
        steps = [{"rng": CALLS[:5]}, {"rng": [">done", "<done", ">open", "^event[1]"] + CALLS[5:]}]
        got = self.align(json.dumps({"steps": steps}), "\n" + text_of(CALLS[:6] + CALLS[7:]), "--context", 1)
        self.assertEqual(got["context"][0], {"from": 5, "entries": CALLS[5:8], "step": 1})
        self.assertEqual(got["context"][1]["line"], 8)
        plain, raw = (self.eeparity("align", "a.log", "b.log", *more, status=1).stdout for more in ([], ["--raw"]))
        self.assertIn("within  >open", plain)
        self.assertNotIn(">done", plain)
        self.assertNotIn("^event[1]", plain)
        self.assertIn("^event[1]", raw)

    def test_traces_compare_bounds_then_states(self):
        def trace(*draws):
            return "# eeparity trace\n" + "".join(draw + "\n" for draw in draws)

        f, g, last = "draw(9) @ A::f", "draw(9) @ A::g", "draw(5) @ A::h"
        for rule, a, b, first in [
            ("a bare step matches any bound", [f, "step()"], ["step()", last], None),
            ("names alone are no difference", [f, g], [g, "draw(9) @ other"], None),
            ("callers place a gap", [f, f, f, g, g, last], ["draw(9) @ x"] * 2 + ["draw(9) @ y"] * 2 + [last], 2),
            ("states count", [f, f + "\tstate 0x1"], [f, f + "\tstate 0x2"], 1),
        ]:
            with self.subTest(rule):
                got = self.align(trace(*a), trace(*b), status=int(first is not None))
                self.assertEqual(got["first_divergence"], first)


@alone
@unittest.skipUnless(CAPTURED.is_dir(), "the captured logs are not here")
class CapturedLogs(CommandTest):
    def test_the_pair(self):
        for options, calls in [([], 3148), (["--no-composites"], 3142)]:
            got = self.json("align", CAPTURED / "seed42-c.log", CAPTURED / "seed42-port.log", *options, status=1)
            self.assertEqual((got["first_divergence"], got["back_in_line"], got["calls"]),
                             (198, [257, 198], [calls, 1743]))
            self.assertGreater(got["aligned"], 1000)
            self.assertEqual(got["functions"][0], {"name": "mklev.c", "ref": 1196, "port": 0})

    def test_the_sessions(self):
        for pattern, calls, simple, busiest in [("theme12_*", 3421, 3409, 837), ("seed0013-*", 4838, 4692, 814)]:
            path = next(CAPTURED.glob(pattern))
            done = self.eeparity("align", path, path, "--json")
            got = json.loads(done.stdout)
            self.assertEqual((got["aligned"], done.stderr), (calls, ""))
            self.assertEqual(got["functions"][0], {"name": "mineralize", "ref": busiest, "port": busiest})
            self.assertEqual(self.json("align", path, path, "--no-composites")["aligned"], simple)


if __name__ == "__main__":
    main()
