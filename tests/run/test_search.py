"""eeparity search. What it should find is worked out here from dumps of the original."""

import csv
import json
import struct
import subprocess

import harness

SOME = ["--random", 60]
TARGET = """
import eeparity
target = eeparity.Target("game", program="{program}")

@target.kind(n=range(40), mode=["easy", "hard"])
def roll(m, n, mode):
    return {{"n": 2 * n, "digits": [n // 10, n % 10], "half": n / 2, "wide": 2**63 + n}}

@roll.derive
def _(fields, n, mode):
    return {{"digit_sum": sum(fields["digits"]) // (n != {bad})}}

@roll.title
def _(n, mode):
    return f'<{{n}}> "on" {{mode}}\\nsecond line'

@roll.port
def _(n, mode):
    return {{"n": 0, "digits": [], "half": 0.0}}
"""
STAND_IN = harness.BUILD / "share" / "eeparity" / "standin" / "STANDIN.ELF"


def real(bits):
    return struct.unpack("<f", struct.pack("<I", bits))[0]


class Search(harness.CommandTest):
    def found(self, *words, status=0):
        return [line.split("  # ")[0] for line in self.eeparity("search", *words, status=status).stdout.splitlines()]

    def assert_finds(self, kind, conditions):
        lines = list(map(json.loads, self.eeparity("dump", *SOME, "--kind", kind).stdout.splitlines()))
        for where, holds in conditions:
            want = [line["case"] for line in lines if holds(line["fields"], line["case"])]
            self.assertTrue(0 < len(want) < len(lines), where)
            self.assertEqual(self.found(*SOME, "--where", where), want, where)

    def test_dungeons(self):
        self.assert_finds("dungeon", [
            ("FLOORS = 2 and has_statue", lambda f, _: f["floors"] == 2 and f["statue.flag"]),
            ("floors > 1 AND index = 1", lambda f, case: f["floors"] > 1 and "index=1" in case),
            ("count(gimmicks) > 100", lambda f, _: len(f["gimmicks.kind"]) > 100),
            ("count(rooms) = 45", lambda f, _: len(f["rooms.row"]) == 45),
            ("count(gimmicks.kind = 0 AND gimmicks.floor = floors - 1) >= 7",
             lambda f, _: list(zip(f["gimmicks.kind"], f["gimmicks.floor"])).count((0, f["floors"] - 1)) >= 7),
            ("all(stairs.down <> 5)", lambda f, _: 5 not in f["stairs.down"]),
            ("4 IN stairs.down", lambda f, _: 4 in f["stairs.down"]),
            ("any(stairs.down = min(stairs.down) + 1)", lambda f, _: min(f["stairs.down"]) + 1 in f["stairs.down"]),
            ("rooms.size[1][2] = 1", lambda f, _: f["rooms.size"][17:18] == [1]),
            ("room_count > 30", lambda f, _: sum(map(bool, f["rooms.model"])) > 30),
            ("any(rooms.model LIKE '%x%')", lambda f, _: "x" in "".join(f["rooms.model"]).lower()),
            ("floors > 0 AND server = 3 AND words[0] < 200",
             lambda f, case: "server=3" in case and int(case.split("=")[1].split(",")[0]) < 200),
        ])

    def test_fields(self):
        self.assert_finds("field", [
            ("has_lake", lambda f, _: 7 in f["objects.kind"]),
            ("avg(heights) > 60.5", lambda f, _: sum(map(real, f["heights"])) / 6400 > 60.5),
            ("sum(check) > 600 OR min(start[0], start[1]) < 5000",
             lambda f, _: sum(f["check"]) > 600 or min(map(real, f["start"])) < 5000),
        ])

    def test_the_first_story_area_has_six_hills_and_a_lake(self):
        done = self.eeparity("search", "0,13,26", "--where", "hills = 6", "--where", "has_lake")
        self.assertEqual(done.stdout, "field words=0,13,26 server=0  # Delta Bursting Passed Over Aqua Field\n")
        self.assertIn("stand-in (not the game)", done.stderr)
        self.assertEqual(self.found("0,13,26", "--where", "hills = 7", status=1), [])

    def test_reaching_an_instruction(self):
        lakes = self.found(*SOME, "--where", "has_lake")
        self.assertEqual(self.found(*SOME, "--reaches", "WORLD::SetLake+4"), lakes)
        self.assertEqual(self.found(*SOME, "--reaches", "WORLD::SetLake", "--where", "hills = 9", "-j1"),
                         self.found(*SOME, "--where", "has_lake AND ground = 2", "--side", "ref"))

    def test_every_form_of_output_reads_back(self):
        search = ["search", "--all", "--server", "theta", "--where", "floors = 3", "--limit", 4]
        hits = list(map(json.loads, self.eeparity(*search, "--json").stdout.splitlines()))
        self.assertEqual([(hit["values"], hit["confirmed"]) for hit in hits], [({"floors": 3}, True)] * 4)
        cases, table = [hit["case"] for hit in hits], self.eeparity(*search, "--csv").stdout
        self.assertEqual(list(csv.DictReader(table.splitlines())),
                         [{key: hit[key] for key in ("case", "title")} for hit in hits])
        for text in (self.eeparity(*search).stdout, table, "\n".join(hit["title"] for hit in hits)):
            self.assertEqual(self.found("--cases", self.write("hits", text), "--where", "floors = 3"), cases)

    def test_hits_come_as_they_are_found(self):
        words = ["search", "--all", "--where", "room_count > 0"]
        with subprocess.Popen([harness.PROGRAM, *words], stdout=subprocess.PIPE) as search:
            self.assertRegex(search.stdout.readline(), b"^dungeon words=")
            search.kill()

    def test_the_original_has_the_last_word(self):
        words = ["field words=0,13,26", "--stub", "WORLD::SetLake"]
        done = self.eeparity("search", *words, "--where", "has_lake", status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("--side ref", done.stderr)
        self.assertEqual(len(self.found(*words, "--where", "NOT has_lake", "--side", "ref")), 1)

    def test_a_case_that_fails_is_not_passed_over(self):
        hangs = "field seed=1255 type=6 weather=0 ground=2 object=1 event=14"
        self.refused(["search", hangs, "--where", "NOT has_lake"], "the original hangs", "1 case gave no result")

    def test_a_target_with_no_original_says_so(self):
        done = self.eeparity("search", "--target", "psz", "--random", 3, "--where", "count(rooms.x) > 0")
        self.assertIn("no original to confirm", done.stderr)

    def test_mistakes_are_explained(self):
        for where, cause in [
            ("flors = 2", "nearest are floors"), ("lake", "has_lake"), ("floors = 2 AND hills = 4", "belongs to"),
            ("heights > 3", "is an array"), ("heights[3] > 3", "2 indices"), ("floors[0]", "no array"),
            ("count(floors)", "needs an array"), ("any(gimmicks = 1)", "name a column"), ("floors =", "syntax error"),
            ("floors = 2 || floors = 3", "AND and OR"), ("1; DROP TABLE numbers", "unexpected"),
            ("'2 = floors", "not closed"), ("server = 'delta'", "is a number"),
            ("(SELECT 1)", "SELECT"), ("eep_value(999999)", "no function"), ("(floors", "missing"),
            ("(" * 99 + "1" + ")" * 99, "nested"), ("any(rooms.size = gimmicks.kind)", "differ in length"),
        ]:
            self.refused(["search", "--random", 3, "--where", where], cause)
        self.refused(["search", "--kind", "field", "--where", "floors = 2"], "belongs to dungeon, story")
        self.refused(["search", "init type=5 weather=4", "--where", "floors = 2"], "none of the chosen")
        self.refused(["search", "--reaches", "volumeNum"], "data, not code")
        self.refused(["search"], "--where or --reaches")

    def test_a_python_target(self):
        self.write("t.py", TARGET.format(program=STAND_IN, bad=-1))
        search = ["search", "--target", "t.py", "--all", "--where"]
        self.assertEqual(self.eeparity(*search, "digit_sum = 12 AND mode = 'hard'").stdout,
                         'roll n=39 mode=hard  # <39> "on" hard\n')
        self.assertEqual(self.found(*search[1:], "n = 6 AND input.n = 3 AND half = 1.5 AND 3 IN digits"),
                         ["roll n=3 mode=easy", "roll n=3 mode=hard"])
        self.refused([*search, "wide > 0"], "signed(wide)")
        self.assertEqual(len(self.found(*search[1:], "signed(wide) = 0x8000000000000005")), 2)
        self.eeparity("check", "--target", "t.py", "roll n=3 mode=easy", status=1)
        self.assertIn("&lt;3&gt; &quot;on&quot; easy", self.eeparity("report", "--format", "html").stdout)
        self.write("t.py", TARGET.format(program=STAND_IN, bad=39))
        self.refused([*search, "digit_sum = 12"], "ZeroDivisionError")


class Showing(harness.CommandTest):
    def test_reports_have_the_keywords(self):
        title = "Delta Bursting Passed Over Aqua Field"
        self.record("area words=0,13,26")
        check = ["check", "area words=0,13,26", *self.replay("fields['weather'] += 1")]
        self.assertIn(title, self.eeparity(*check, "--db", "shard.db", status=1).stdout)
        self.eeparity("merge", "shard.db", "--db", "eeparity.db", status=1)
        for form in ("text", "json", "junit", "html"):
            self.assertIn(title, self.eeparity("report", "--format", form).stdout, form)

    def test_dump_takes_only_and_ignore(self):
        line = self.json("dump", "dungeon words=0,13,27", "--only", "floors,stairs", "--ignore", "*_facing")
        self.assertEqual(list(line["fields"]), ["floors", "stairs.up", "stairs.down"])
        self.refused(["dump", "dungeon words=0,13,27", "--only", "flors"], "flors")

    def test_a_partial_dump_is_no_whole_reference(self):
        self.write("part.jsonl", self.eeparity("dump", "--digest", "dungeon words=0,13,27", "--only", "floors").stdout)
        self.assertIn("--only floors", self.eeparity("check", "--expect", "part.jsonl").stdout)

    def test_one_side_is_drawn_alone_with_its_gimmicks(self):
        def draw(*words):
            self.eeparity("render", "dungeon words=0,13,27", "-o", "a.svg", *words)
            return (self.dir / "a.svg").read_text()

        self.record("dungeon words=0,13,27")
        port = draw("--side", "port")
        self.assertEqual(draw("--side", "port", *self.replay()), port)
        self.assertNotEqual(draw("--side", "port", *self.replay("fields['gimmicks.kind'][0] ^= 4")), port)
        self.assertEqual(draw("--side", "ref", "--port-cmd", "false"), draw("--side", "ref"))
        self.assertLess(len(port), len(draw()) / 1.5)


if __name__ == "__main__":
    harness.main()
