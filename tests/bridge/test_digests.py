"""dump --digest and check --expect."""

import json
import shutil
import unittest.mock
import zlib

import harness
from toy import CASES, LIBRARY, TARGET, ToyTest, fields


def crc(elements):
    return zlib.crc32(",".join(map(str, elements)).encode())


def sending(name, value):
    return f'fields[{name!r}] = {value!r}; send(json.dumps(dict(outcome="ok", fields=fields)) + "\\n")'


def line(**members):
    return {"case": "toy n=3", "values": {"one": -3}, **members}


class Digests(ToyTest):
    def record(self, act="send(good)"):
        text = self.eeparity("dump", "--digest", "--side", "port", "--target", TARGET, "--port-cmd",
                             self.command(act),
                             "toy n=3").stdout
        self.write("expected.jsonl", text)
        return json.loads(text)

    def test_the_form_of_a_line(self):
        long = {name: value for name, value in fields(3).items() if name != "one"}
        self.assertEqual(self.record(), {
            "case": "toy n=3", "outcome": "ok", "values": {"one": -3},
            "crc32": {name: crc(value) for name, value in long.items()}, "lengths": dict.fromkeys(long, 4),
            "splits": {"names": crc([1, 3, 0, 2])}, "params": {"n": 3},
            "disc": "toy", "disc_hash": "70f", "is_game": False, "fpu": "manual", "format": 1})
        self.assertEqual(self.record(sending("names", ["a", "b", "c"]))["values"]["names"], ["a", "b", "c"])

    def test_joining_by_commas_hides_no_difference(self):
        for recorded, sent in [
            (["a", "b,c", "d", "e"], ["a", "b", "c", "d", "e"]),
            (["a", "b", "c", "d", "e"], ["a", "b,c", "d", "e"]),
            (["a", "b,c", "d", "e"], ["a,b", "c", "d", "e"]),
            (["a", "b", "c", "d"], ["a,b,c,d"]),
            (["a", "b", "c", "d"], ["a", "b", "c", "e"]),
            ([], [""]),
            (["1", "2", "3", "4"], [1, 2, 3, 4]),
        ]:
            with self.subTest(recorded=recorded, sent=sent):
                digest = self.record(sending("names", recorded))
                self.check("--port-cmd", self.command(sending("names", recorded)))
                self.check("--port-cmd", self.command(sending("names", sent)), status=1)
                if "," in "".join(recorded):
                    continue  # the vector files' form, without lengths, is for texts that have no comma
                self.expect([{name: digest[name] for name in ("case", "values", "crc32")}])
                self.check("--port-cmd", self.command(sending("names", sent)), status=1)

    def test_every_field_is_compared_unless_excused(self):
        self.record()
        for name, value in [("one", 3), ("list.ints", [1, 2, 3, 4]), ("list.floats", [0] * 5), ("names", [])]:
            for act in [sending(name, value), f"send(good.replace('{name}', 'other'))"]:
                with self.subTest(act):
                    run = self.check("--port-cmd", self.command(act), status=1)
                    self.assertEqual([failure["cause"] for failure in self.failures(run)], [name])
                    self.check("--port-cmd", self.command(act), "--ignore", name)

    def test_a_line_whose_fields_are_all_excused_is_no_match(self):
        self.expect([line()])
        self.assertEqual(self.check("--port", LIBRARY, "--ignore", "one", status=2)["matched"], 0)

    def test_a_recorded_hang_is_an_error(self):
        self.expect([line(outcome="hang")])
        self.assertEqual(self.check("--port", LIBRARY, status=2)["errors"], 1)

    def test_a_repeated_case_is_one_case_that_must_satisfy_each_line(self):
        for last, status in [(3, 0), (4, 1)]:
            self.expect([line(), line(), line(crc32={"list.ints": crc([1, 2, 3, last])})])
            self.assertEqual(self.check("--port", LIBRARY, status=status)["cases"], 1)

    def test_files_as_editors_save_them(self):
        clean = (self.dir / "expected.jsonl").read_text()
        for text in [clean.replace("\n", "\r\n"), clean.replace("\n", "\r"), "\ufeff" + clean, clean.strip(),
                     "\n" + clean.replace("\n", "\n \t\n"), f"\ufeff{clean}\ufeff{clean}"]:
            self.write("expected.jsonl", text)
            self.assertEqual(self.check("--port", LIBRARY)["matched"], CASES)

    def test_refusals(self):
        other = {"case": "toy n=4"}
        for lines, cause in [
            ([], "no digests"),
            ([line(values={}, crc32={})], "nothing to compare"),
            ([line(values={}, lengths={"names": 4})], "nothing to compare"),
            ([line(outcome="unsupported")], "nothing to compare"),
            ([{"values": {"one": 1}}], '"case" is missing'),
            ([line(case="story event=1")], '"story"'),
            ([line(values={"two": 2})], 'no field "two"'),
            ([line(values={"one": 1.0})], "whole number"),
            ([line(crc32={"names": -1})], "32-bit"),
            ([line(crc32={"names": 1 << 32})], "32-bit"),
            ([line(crc32={"one": 1})], "twice"),
            ([line(crc32=[1])], "an object"),
            ([line(params={})], 'lacks "n"'),
            ([line(fpu="x87")], "x87"),
            ([line(is_game="yes")], "true or false"),
            ([line(format=3, values=5)], "newer"),
            ([line(disc_hash="70f"), line(disc_hash="bad", **other)], "line 2: the disc's hash"),
            ([line(fpu="manual"), line(fpu="ieee", **other)], "line 2: the float model"),
            ([line(), line(values={"one": 0})], "disagrees on one"),
            ([line(), line(outcome="hang")], "disagrees on outcome"),
            ([line(params={"n": 3}), line(params={"n": 4})], "disagrees on params"),
            ([line(), line(case="toy n=0x3")], "two ways"),
        ]:
            with self.subTest(lines):
                self.expect(lines)
                self.refused(self.arguments("--port", LIBRARY), "expected.jsonl", cause)
        for content, cause in [(json.dumps(line())[:-5], "line 1: the JSON is cut short"),
                               ("title\n", "JSON object"),
                               (json.dumps(line()).encode("utf-16"), "UTF-16")]:
            with self.subTest(content):
                self.write("expected.jsonl", content)
                self.refused(self.arguments("--port", LIBRARY), "expected.jsonl", cause)

    def test_the_game_is_claimed_only_if_every_line_claims_it(self):
        game = line(disc="The Game", disc_hash="abc", is_game=True, params={"n": 3})
        self.expect([game])
        run = self.check("--port", LIBRARY, "--require-game")
        self.assertEqual((run["disc"], run["is_game"]), ("The Game", True))
        self.expect([game, {"case": "toy n=4", "values": {"one": -4}, "params": {"n": 4}}])
        self.refused(self.arguments("--port", LIBRARY, "--require-game"), "--require-game")


class WithoutDisc(harness.CommandTest):
    """The port replays what the built-in one gave for the same params, and knows nothing of the case."""

    PORT = """
import json, sys
answers = {json.dumps(params, sort_keys=True): fields for params, fields in json.load(open("answers.json"))}
for line in sys.stdin:
    fields = answers[json.dumps(json.loads(line)["params"], sort_keys=True)]
    print(json.dumps({"outcome": "ok", "fields": fields}), flush=True)
"""

    def lines(self, *args):
        return [json.loads(text) for text in self.eeparity("dump", *args).stdout.splitlines()]

    def check_alone(self, digests, spoil):
        recorded = [json.loads(text) for text in digests.read_text().splitlines()]
        answers = self.lines("--side", "port", *(digest["case"] for digest in recorded))
        answers[0]["fields"]["rng.count"] += spoil
        self.write("answers.json",
                   json.dumps([(d["params"], a["fields"]) for d, a in zip(recorded, answers)]))
        self.write("port.py", self.PORT)
        # Away from the build folder, the program has no stand-in disc to fall back on.
        alone = shutil.copy(harness.PROGRAM, self.dir)
        with unittest.mock.patch.object(harness, "PROGRAM", alone):
            self.eeparity("check", recorded[0]["case"], status=2)
            run = self.json("check", "--expect", digests, "--port-cmd", "python3 port.py", status=spoil)
        self.assertEqual((run["matched"], run["mismatched"]), (len(recorded) - spoil, spoil))
        self.assertEqual((run["disc"], run["fpu"]), (recorded[0]["disc"], recorded[0]["fpu"]))

    def test_round_trip(self):
        digests = self.write("digests.jsonl", self.eeparity("dump", "--digest", "--random", 3).stdout)
        self.check_alone(digests, spoil=0)
        self.check_alone(digests, spoil=1)

    def test_a_file_of_format_1_stays_readable(self):
        self.check_alone(harness.SOURCE / "tests" / "bridge" / "format-1.jsonl", spoil=0)

    def test_the_vector_files_are_digests(self):
        for name in ["area", "field", "dungeon", "story", "full-snapshots"]:
            with self.subTest(name):
                vectors = (harness.VECTORS / f"{name}.jsonl").read_text().splitlines()[:3]
                run = self.json("check", "--expect", self.write("vectors.jsonl", "\n".join(vectors)))
                self.assertEqual(run["matched"], 3)


if __name__ == "__main__":
    harness.main()
