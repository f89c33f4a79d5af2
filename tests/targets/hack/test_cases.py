"""Cases and addresses as they are typed, the sets of cases, and what is refused."""

import itertools
import json
import re
import subprocess

import harness
from discs import DiscTest, table

FIRST = ["area words=0,13,26 server=0", "field words=0,13,26 server=0", "story event=14 index=0"]
FIELD = "field seed=1 ground=0 object=0 "
DUNGEON = "dungeon seed=1 type=0 "


def servers_of(cases):
    return {int(server) for case in cases for server in re.findall(r"server=(\d)", case)}


class Addresses(DiscTest):
    def test_an_address_stands_for_all_its_cases(self):
        rows = [("a story area", "Bursting Passed Over Aqua Field", FIRST),
                ("the same words on another server", "Θ Bursting Passed Over Aqua Field",
                 [f"{kind} words=0,13,26 server=1" for kind in ("area", "field", "dungeon")]),
                ("field type 4 has two dungeons and no field", "theta: 133,207,55",
                 [f"{kind} words=133,207,55 server=1{more}"
                  for kind, more in (("area", ""), ("dungeon", ""), ("dungeon", " index=1"))]),
                ("a story area without a dungeon", "Omega Shallow Kindled Arbor",
                 [f"{kind} words=176,240,196 server=4" for kind in ("area", "field")]),
                ("a story area of field type 4 generates its first dungeon", "Lambda Sullen Washed Hollow",
                 [f"{kind} words=61,190,153 server=2" for kind in ("area", "dungeon")])]
        for rule, address, cases in rows:
            with self.subTest(rule):
                self.assertEqual(self.cases(address), cases)

    def test_lists_as_people_save_them(self):
        wanted = FIRST + ["area words=134,107,242 server=3", "field words=134,107,242 server=3"]
        files = {
            "plain": "Bursting Passed Over Aqua Field\nSigma Far Flung Scribe's Narrows\n",
            "from a word processor": "Δ\u00a0BURSTING  passed over Aqua Field\nΣ: Far Flung Scribe\u2019s Narrows",
            "from a spreadsheet": '\ufeffMy areas,,,\r\nServer,Keyword 1,Keyword 2,Keyword 3\r\n,,,\r\n'
                                  ',"Bursting","Passed Over","Aqua Field",,\r\n3,Far Flung,Scribe\'s,Narrows\r\n',
            "semicolons": "word_a;word_b;word_c\n# mine\n0;13;26\n\nsigma;far flung;scribe's;narrows\n",
            "other columns": "Level,Keyword 1,Keyword 2,Keyword 3,Notes,Server\n"
                             "3,Bursting,Passed Over,Aqua Field,,\n1,Far Flung,Scribe's,Narrows,\"see #1, too\",Σ\n",
            "tabs": "server\tfirst\tsecond\tthird\nΔ\tBursting\tPassed Over\tAqua Field\n3\t134\t107\t242\t\n",
        }
        for form, text in files.items():
            with self.subTest(form):
                self.assertEqual(self.cases("--cases", self.write("list.txt", text)), wanted)

    def test_a_mistake_at_the_top_is_not_taken_for_a_title(self):
        for top, cause in [("area words=0,13,26 sever=1", "sever"), ("area words=0", "keyword"),
                           ("Bursting Pased Over Aqua Field", "Passed Over"), ("0,13,999", "999"),
                           ("Bursting,Pased Over,Aqua Field,area", "not an address"),
                           ("Bursting Passed Over Aqua Field again", "follows")]:
            with self.subTest(top):
                self.write("list.csv", top + "\nKeyword 1,Keyword 2,Keyword 3\n0,13,12\n")
                self.refused(["check", "--cases", "list.csv"], "list.csv:1", cause)
        self.refused(["check", "list.csv"], "--cases")

    def test_a_column_of_servers_applies_to_cases_too(self):
        self.write("list.csv", 'Server,Case\ntheta,"area words=0,13,26"\n')
        self.assertEqual(self.cases("--cases", "list.csv"), ["area words=0,13,26 server=1"])
        self.write("list.csv", "Server,Address\nTheta,Δ Bursting Passed Over Aqua Field\n")
        self.refused(["check", "--cases", "list.csv"], "list.csv:2", "the server is given twice")

    def test_canonical_forms(self):
        rows = [('AREA Words="bursting PASSED over aqua field"', FIRST[0]),
                ("area crisis=0 volume=1 server=Δ words=0,13,26", FIRST[0]),
                ("area flag71=1 server=omega words=0,13,26 volume=2", "area words=0,13,26 server=4 volume=2 flag71=1"),
                ("story event=14", FIRST[2]),
                (FIELD + "weather=0 type=0", "field seed=1 type=0 weather=0 ground=0 object=0 event=0"),
                (DUNGEON + "levels=2 rooms=5 word_a=0 index=0", DUNGEON + "levels=2 rooms=5 server=0 volume=1"),
                ("types event=0 field_type=3 crisis=0", "types field_type=3 event=0")]
        for typed, canonical in rows:
            with self.subTest(typed):
                self.assertEqual(self.cases(typed), [canonical])

    def test_server_is_a_default_and_narrows(self):
        for server in ("2", "LAMBDA", "Λ", "λ"):
            self.assertEqual(self.cases("--server", server, "--kind", "area", "0 13 26", "Delta 0 13 26",
                                        "area words=0,13,12", "area words=0,13,11 server=1"),
                             ["area words=0,13,26 server=2", "area words=0,13,12 server=2"])


class Sets(DiscTest):
    def test_the_story_has_every_story_area_once(self):
        fields = self.dump("--side", "port", "--digest", "--story", "--kind", "field")
        events = [line["params"]["event"] for line in fields]
        areas = [line["values"] for line in self.dump("--digest", "--story", "--kind", "area")]
        events += [area["event"] for area in areas if area["field_type"] == 4]
        self.assertEqual(sorted(events), [row["code"] for row in table("story_areas")])
        self.assertEqual(len(areas), 126 - 13 - 1, "13 have no address, and area 94's names no keyword")
        cases = self.cases("--story")
        self.assertEqual(len(cases), len(set(cases)))

    def test_random_ranges_over_five_servers_or_one(self):
        self.assertEqual(servers_of(self.cases("--random", 60, "--kind", "area")), {0, 1, 2, 3, 4})
        narrowed = self.cases("--random", 60, "--kind", "area", "--server", "sigma")
        self.assertEqual((len(narrowed), servers_of(narrowed)), (60, {3}))
        self.assertEqual(servers_of(self.cases("--story", "--server", "theta")), {1})

    def test_all_takes_each_address_on_every_server(self):
        command = [harness.PROGRAM, "dump", "--all", "--kind", "area", "--digest"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as dump:
            cases = [json.loads(dump.stdout.readline())["case"] for _ in range(6)]
            dump.kill()
        self.assertEqual(cases, [f"area words=0,13,26 server={server}" for server in range(5)]
                         + ["area words=0,13,198 server=0"])


class Refusals(DiscTest):
    def test_bad_cases(self):
        rows = [(FIELD + "type=4 weather=0", "type=4", "no field"),
                (FIELD + "type=11 weather=0", "type=11", "0 to 10"),
                (FIELD + "type=0 weather=4", "weather=4", "0 to 3"),
                (FIELD + "type=6 weather=6", "weather=6", "0 to 5"),
                (FIELD + "type=7 weather=8", "weather=8", "0 to 7"),
                (FIELD + "type=0 weather=0 protect=1", "protect"),
                (DUNGEON + "levels=0 rooms=5", "levels=0", "1 to 10"),
                (DUNGEON + "levels=99 rooms=5", "levels=99", "1 to 10"),
                (DUNGEON + "levels=2 rooms=99", "rooms=99", "1 to 15"),
                (DUNGEON + "levels=2 rooms=5 server=5", '"5" is no server', "Omega (4)"),
                ("dungeon seed=1 type=10 levels=2 rooms=5", "type=10"),
                ("dungeon words=0,13,26", "story event=14 index=0"),
                ("dungeon words=176,240,196 server=4", "story event=15 index=0", "no such dungeon"),
                ("dungeon words=0,13,26 server=1 index=1", "field type 4 only"),
                ("field words=133,207,55 server=1", "field type 4"),
                ("story event=15", "no story dungeon", "event=15"),
                ("types field_type=12 event=0", "field_type=12"),
                ("types field_type=0 event=500", "event=500", "no story area"),
                ("init type=0 weather=10", "weather=10"),
                ("area words=0,13,26 volume=5", "volume=5"),
                ("area words=13,0,26", "no first keyword has the id 13"),
                ("bursting pased over aqua feild", "Passed Over", "Aqua Field"),
                ("still water marked bog", "Still, Water Marked, Bog", "Still Water, Marked, Bog"),
                ('area words="still water marked bog"', "words=105,142,109", "words=220,2,109")]
        for case, *causes in rows:
            with self.subTest(case):
                self.check_refused([FIRST[0], case], *causes)

    def test_a_list_past_a_limit_is_refused_before_its_rows_are_resolved(self):
        """The second row is wrong, which only resolving it would show."""
        rows = [FIRST[0], "area words=13,0,26"]
        self.write("long.txt", "\n".join([*rows, "x" * 4097]))
        self.check_refused(["--cases", "long.txt"], "long.txt:3", "4096 bytes")
        words = [[row["id"] for row in table("words") if row["slot"] == slot]
                 for slot in sorted({row["slot"] for row in table("words")})]
        addresses = (f"{s},{a},{b},{c}" for a in words[0] for b in words[1] for c in words[2] for s in range(5))
        self.write("many.txt", "\n".join([*rows, *itertools.islice(addresses, 800000)]))
        self.check_refused(["--cases", "many.txt"], "2000000 listed cases")

    def test_a_bad_server(self):
        self.check_refused(["--server", "gamma"], "--server", "gamma", "Delta")

    def test_a_bad_line_is_named(self):
        self.write("list.csv", "a,b,c\nBursting,Passed Over,Aqua Field\nBursting,Passed Over,Aqua Feild\n")
        self.assertRegex(self.check_refused(["--cases", "list.csv"], "Aqua Field"), r"list\.csv\D*3")


if __name__ == "__main__":
    harness.main()
