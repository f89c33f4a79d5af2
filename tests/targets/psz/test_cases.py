"""The target psz as a user meets it: cases, captures, tables and pictures."""

import json
import unittest

from harness import BUILD, SHARED, CommandTest, alone, main

PSZ = ("--target", "psz")
CASE = "section state=0x2748 area=1"
CAPTURES = SHARED / "vectors" / "gated-fields-observed.json"
COLUMNS = ["code", "x", "y", "rotation", "neighbours", "doors", "keys", "layout", "seed"]

TABLES = """# title
doors s01b_sa1 e
object s01b_sa1 0 urn 1.5 0 -2
object sa1 0 crate 0 0 0
waves tb3 3 3
template tb3 moths 5
"""


class Cases(CommandTest):
    def fields(self, *args):
        return self.record(*PSZ, *args)[0]["fields"]

    def captures(self):
        """A file of captures, made from the built-in port's rooms."""
        fields = self.fields(CASE)
        rooms = [[fields["rooms." + c][4 * i:4 * i + 4] if c in ("neighbours", "doors") else fields["rooms." + c][i]
                  for c in COLUMNS] for i in range(len(fields["rooms.code"]))]
        return {"fields": [{"area": 1, "state": "0x2748", "rooms": [[*room[:8], hex(room[8])] for room in rooms]}]}

    @alone
    @unittest.skipUnless(CAPTURES.exists(), "the captures are not part of the project")
    def test_the_captures_replay_and_contradict_the_documented_preset(self):
        self.assertEqual(self.json("check", *PSZ, "--expect", CAPTURES)["matched"], 14)
        result = self.json("check", *PSZ, "--expect", CAPTURES, "--with", "preset=documented", status=1)
        self.assertEqual((result["matched"], result["mismatched"]), (2, 12))

    def test_captures_are_compared_and_bad_ones_refused(self):
        good = json.dumps(self.captures(), indent=1)
        path = self.write("captures.json", "\ufeff" + good.replace("\n", "\r\n"))
        self.assertEqual(self.json("check", *PSZ, "--expect", path)["matched"], 1)
        self.write("captures.json", good.replace("td2", "td1"))
        self.assertIn("rooms.code[2]", self.eeparity("check", *PSZ, "--expect", path, status=1).stdout)
        for text, cause in [
            (good[:-9], "not valid JSON"),
            (good.replace('"td2",', ""), "room 2 has 8 values"),
            (good.replace('"td2"', "5"), '"code" should be a text'),
            (good.replace('"0x36a5ebb1"', '"0x136a5ebb1"'), '"room_seed" should be 32 bits'),
            (good.replace('"area": 1', '"area": 9'), "area=9 is out of range"),
            (good.replace('"area": 1', '"area": 1.5'), '"area" is no whole number'),
            ('{"room_columns": ["x"],' + good[1:], 'expected "code"'),
        ]:
            with self.subTest(cause):
                self.refused(["check", *PSZ, "--expect", self.write("captures.json", text)], "captures.json", cause)

    def test_a_line_may_hold_the_rooms_alone(self):
        rooms = {name: value for name, value in self.fields(CASE).items() if name.startswith("rooms.")}
        self.assertEqual(list(rooms), ["rooms." + c for c in COLUMNS])
        for member, case, status in [("fields", CASE, 0), ("values", CASE, 0),
                                     ("values", CASE + " params=8,10,2,2,50,25,50,30,85,3,0 preset=documented", 1)]:
            path = self.write("expected.jsonl", json.dumps({"case": case, member: rooms}))
            self.eeparity("check", *PSZ, "--expect", path, status=status)

    def test_a_port_gets_every_param(self):
        for keys, params in [
            ("area=3", [8, 10, 2, 2, 50, 25, 50, 30, 85, 3, 0]),
            ("area=4", [9, 11, 2, 3, 50, 25, 50, 30, 85, 3, 0]),
            ("area=7 preset=documented", [10, 12, 2, 3, 50, 35, 30, 10, 75, 3, 0]),
            ("area=1 params=5,6,1,1,9,9,9,9,9,0,1 preset=documented", [5, 6, 1, 1, 9, 35, 30, 10, 75, 0, 1]),
        ]:
            got = self.record(*PSZ, "--digest", "section state=1 " + keys)[0]["params"]
            self.assertEqual((got["params"], got["rare"], got["state"]), (params, [200, 400, 400], "0x1"))

    def test_senseless_counts_mean_ten_rooms(self):
        for counts in ["1,5,2,2", "9,8,2,2", "8,20,9,9"]:
            self.assertEqual(len(self.fields(f"{CASE} params={counts},50,25,50,30,85,3,0")["rooms.code"]), 10)

    def test_bad_cases_and_settings_are_refused(self):
        for args, cause in [
            ([CASE + " params=8,10,2,2,50,25,50,30,101,3,0"], "101 for p8"),
            ([CASE + " params=8,10,2,2,50,25,50,30,85,9,0"], "9 for p9"),
            ([CASE, "--with", "prest=documented"], "no kind of case has such a key"),
            ([CASE, "--with", "preset=other"], "expected observed or documented"),
            ([CASE, "--with", "preset"], "expected one KEY=VALUE"),
        ]:
            self.refused(["check", *PSZ, *args], cause)

    def test_with_is_recorded(self):
        self.assertIn("--with dead_ends_first=1", self.eeparity("check", *PSZ, "--with", "dead_ends_first=1").stdout)

    def test_fields_are_swept_on_request(self):
        for kinds, listed in [((), ["section"]), (("--kind", "field"), ["field"]),
                              (("--kind", "field,section"), ["section", "field"])]:
            lines = self.record(*PSZ, "--all", "--shard", "458752/458752", *kinds)
            self.assertEqual([line["case"] for line in lines], [f"{kind} state=0xffff area=7" for kind in listed])

    def test_a_field_begins_with_its_section(self):
        field = self.fields("field state=0x2748 area=1")
        for name, values in self.fields(CASE).items():
            self.assertEqual(field[name][:len(values)], values, name)
        self.assertRegex("".join(field["rooms.section"]), "^a{9}e{1,2}b{8,9}z$")
        self.assertEqual((field["tiles.name"][1], field["tiles.cell"][0]), ("s01a_tb3", "B4"))

    def test_difficulty_sets_the_fuse(self):
        self.assertEqual(set(self.fields(CASE + " difficulty=very_hard")["traps.fuse"]), {15})

    def test_tables_are_read_and_a_full_name_goes_first(self):
        tables = ("--tables", self.write("t.txt", TABLES))
        self.assertEqual(self.fields(CASE, *tables)["objects.kind"], ["crate"])
        fields = self.fields(CASE + " section=b", *tables)
        self.assertEqual((fields["objects.kind"], fields["objects.position"], fields["tiles.turns"][0]),
                         (["urn"], [0x3FC00000, 0, 0xC0000000], 3))
        self.assertEqual(fields["waves.template"][:4], ["moths"] * 3 + [""])
        self.eeparity("check", *PSZ, *tables, "--random", 2000, "--with", "section=b")

    def test_tables_as_people_save_them(self):
        def seen(text):
            tables = ("--tables", self.write("t.txt", text))
            return self.json("doctor", *PSZ, *tables)["disc_hash"], self.eeparity("tables", *PSZ, *tables).stdout

        clean = seen(TABLES)
        self.assertEqual(json.loads(clean[1])["rooms"]["tb3"]["waves"], [3, 3])
        self.assertNotEqual(seen(TABLES.replace("1.5", "1.25"))[0], clean[0])
        for text in ["\ufeff" + TABLES.replace("\n", "\r\n\r\n"), TABLES.upper().rstrip(), TABLES.replace(" ", ","),
                     TABLES.replace(" ", ";").replace(".", ",").replace("\n", ";;\r"), TABLES.replace(" ", "\t"),
                     TABLES.replace(" ", "\t").replace(".", ","), TABLES.replace(" ", ";").replace(".5", ",500")]:
            self.assertEqual(seen(text), clean, text)

    def test_bad_tables_are_refused(self):
        for text, cause in [
            ("\nobjekt ib1 0 a 0 0 0", 'line 2: the row begins with "objekt"'),
            ("object ib1 0 a 1,5 0 0", "has 8 words"),
            ("object\tib1\t0\ta\t0\t-1,250\t0", '"-1,250" may mark thousands or decimals'),
            ("", "has no rows"),
            ("# title\n;;\n", "has no rows"),
            ("object ib1 6 a 0 0 0", 'the group is "6"'),
            ("object ib1 0 a nan 0 0", 'x is "nan"'),
            ("object room7 0 a 0 0 0", 'the room is "room7"'),
            ("waves ib1 3 2", "from 3 to 3"),
            ("waves ib1 1 2\nwaves ib1 1 3", "an earlier line"),
            ("template ib1 bats 0", "the weight"),
            ("doors ib1 NN", "once each"),
            (TABLES.encode("utf-16"), "UTF-16"),
            ("x" * 1001, "limit of 1000 bytes"),
            ("template ib1 bats 1\n" * 1001, "limit of 1000 templates"),
            ("waves ib1 1 2\n" * 100001, "limit of 100000 rows"),
            ("\n" * (9 << 20), "limit of 8 MB"),
        ]:
            with self.subTest(cause):
                self.refused(["check", *PSZ, "--tables", self.write("t.txt", text)], "t.txt", cause)
        self.refused(["check", *PSZ, "--tables", "absent.txt"], "absent.txt", "No such file")

    def test_the_shipped_tables_are_the_default(self):
        shipped = self.json("doctor", *PSZ, "--tables", BUILD / "share/eeparity/psz-tables.txt")
        default = self.json("doctor", *PSZ)
        self.assertEqual((default["disc_hash"], default["problems"]), (shipped["disc_hash"], 0))
        self.assertIn("no original", default["disc"])

    def test_the_picture_shows_gates_and_keys(self):
        def picture(statement):
            self.eeparity("render", *PSZ, CASE, "-o", "p.png", *self.replay(statement))
            return (self.dir / "p.png").read_bytes()

        self.record(*PSZ, CASE)
        changes = ["", "fields['rooms.keys'][2] = 1", "fields['rooms.doors'][17] = 1", "fields['rooms.doors'][4] = 0",
                   "fields['rooms.x'] = []"]
        self.assertEqual(len({picture(change) for change in changes}), len(changes))


if __name__ == "__main__":
    main()
