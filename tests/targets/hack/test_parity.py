"""Both sides give the expected values, and agree with each other on every form of the stand-in."""

import json
import random
import re
import struct
import zlib
from collections import Counter

import harness
from discs import STANDIN, DiscTest, later, table
from harness import BUILD, VECTORS

SIDES = {"the port": ["--side", "port"], "the original": ["--side", "ref"],
         "the original at -O0": ["--side", "ref", "--disc", BUILD / "standin-O0"],
         "the original with the host's C library": ["--side", "ref", "--host-libc"]}


def vectors(name):
    return [json.loads(line) for line in (VECTORS / f"{name}.jsonl").read_text().splitlines()]


def listing(lines):
    return "".join(line["case"] + "\n" for line in lines)


class ExpectedValues(DiscTest):
    def test_every_vector(self):
        wanted = [line for name in ("area", "field", "dungeon", "story") for line in vectors(name)]
        right = set()  # a line that is the same text as another side's need not be parsed again
        for side, options in SIDES.items():
            lines = self.eeparity("dump", *options, "--cases", "-", input=listing(wanted)).stdout.splitlines()
            found = {line.split('"', 4)[3]: line for line in lines}
            for number, want in enumerate(wanted):
                line = found[want["case"]]
                if (number, line) in right:
                    continue
                with self.subTest(side=side, case=want["case"]):
                    fields = json.loads(line)["fields"]
                    self.assertEqual({name: fields[name] for name in want["values"]}, want["values"])
                    self.assertEqual({name: zlib.crc32(",".join(map(str, fields[name])).encode())
                                      for name in want["crc32"]}, want["crc32"])
                    right.add((number, line))

    def test_whole_snapshots_with_their_fields_in_order(self):
        wanted = vectors("full-snapshots")
        for side, options in SIDES.items():
            with self.subTest(side):
                found = self.dump(*options, "--cases", "-", input=listing(wanted))
                self.assert_same([(line["case"], list(line["fields"].items())) for line in found],
                                 [(line["case"], list(line["fields"].items())) for line in wanted])

    def test_published_figures(self):
        for side in ("ref", "port"):
            for fpu, objects in (("manual", 107), ("ieee", 109)):
                with self.subTest(side=side, fpu=fpu):
                    area, field, _ = (line["fields"] for line in
                                      self.dump("--side", side, "--fpu", fpu, "Bursting Passed Over Aqua Field"))
                    heights = struct.unpack("<6400f", struct.pack("<6400I", *field["heights"]))
                    self.assertEqual((area["event"], area["field_seed"]), (14, 1420855))
                    self.assertEqual((min(heights), int(max(heights))), (0, 766))
                    self.assertEqual(len(field["objects.kind"]) + len(field["scenery.kind"]), objects)

    def test_params_have_every_raw_key(self):
        area, field, dungeon = self.dump("--digest", "area words=0,13,26", "field words=0,13,26",
                                         "dungeon seed=7 type=1 levels=2 rooms=5")
        self.assertEqual(area["params"], dict(words=[0, 13, 26], server=0, volume=1, crisis=0, flag71=0))
        self.assertEqual(field["params"],
                         dict(seed=1420855, type=10, weather=0, ground=1, object=1, event=14, protect=0))
        self.assertEqual(dungeon["params"], dict(seed=7, type=1, levels=2, rooms=5, server=0, volume=1, word_a=0,
                                                 field_type=0, index=0))
        line, = self.dump("--digest", "dungeon levels=2 rooms=5")
        self.assertEqual(line["case"], "dungeon seed=0 type=0 levels=2 rooms=5 server=0 volume=1")
        for event, protect in ((15, 3), (9999, 0)):
            line, = self.dump("--digest", f"field seed=1 type=0 weather=0 ground=0 object=0 event={event}")
            self.assertEqual(line["params"]["protect"], protect)


class Agreement(DiscTest):
    def all_match(self, *args, **options):
        result = self.json("check", *args, **options)
        self.assertEqual(result["matched"], result["cases"])
        self.assertIn("not the game", result["disc"])
        return result

    def test_a_run_of_the_published_size(self):
        kinds = Counter(case.split()[0] for case in self.cases("--story", "--random", 300))
        self.assertGreaterEqual(kinds["field"], 150)
        self.assertGreaterEqual(kinds["dungeon"], 300)
        self.assertEqual((kinds["story"], kinds["init"], kinds["types"]), (6, 11 * 10, 12 * 126 * 2))
        for disc, addresses in ((STANDIN, 300), (BUILD / "standin-O0", 50), (later(2), 50), (later(3), 50),
                                (later(4), 50)):
            with self.subTest(disc.name):
                self.all_match("--disc", disc, "--story", "--random", addresses)

    def test_the_disc_of_real_size(self):
        self.all_match("--disc", BUILD / "standin-large", "--random", 20)

    def test_the_other_float_models(self):
        for fpu in ("console", "ieee"):
            self.all_match("--fpu", fpu, "--random", 20)

    def test_the_edges_of_every_range(self):
        cases = [f"dungeon seed={seed} type={kind} levels={levels} rooms={rooms} server={server} volume={volume}"
                 for seed, server, volume in ((0, 0, 1), (2**32 - 1, 4, 4))
                 for kind in (0, 9) for levels in (1, 10) for rooms in (4, 15)]
        cases += [f"field seed={2**32 - 1} type=5 weather=5 ground=2 object=2 event={2**31 - 1}",
                  "types field_type=11 event=-1", "dungeon seed=1 type=8 levels=2 rooms=5 field_type=4 index=1"]
        cases += [f"area words={words} volume={volume} flag71={flag} crisis={flag}"
                  for words in ("31,56,218 server=0", "104,254,109 server=3") for volume in (1, 3) for flag in (0, 1)]
        for disc in (STANDIN, later(3)):
            self.assertEqual(self.all_match("--disc", disc, *cases)["cases"], len(cases))

    def test_what_belongs_to_the_later_volumes(self):
        rows = [("the disc's volume is the default", "area words=31,56,218", "item_offset", 122),
                ("area 47 keeps its enemy", "area words=31,56,218", "enemy_offset", 1),
                ("area 71 has a substitute", "area words=104,254,109 server=3 flag71=1", "enemy_offset", 119),
                ("the other save bit", "types field_type=0 event=66 crisis=1", "dungeon_types", [1, 0]),
                ("event 125 is deeper", "story event=125", "floors", 15)]
        for rule, case, field, want in rows:
            for side in ("ref", "port"):
                with self.subTest(rule, side=side):
                    self.assertEqual(self.dump("--disc", later(3), "--side", side, case)[0]["fields"][field], want)

    def test_a_result_does_not_depend_on_the_cases_before_it(self):
        cases = self.cases("--random", 25) + self.cases("--story", "--kind", "story")
        cases += ["init type=5 weather=9", "types field_type=4 event=14 crisis=1", "types field_type=4 event=14",
                  "area words=104,254,109 server=3 flag71=1 volume=3 crisis=1", "area words=104,254,109 server=3"]
        results = []
        for order in (cases, cases[::-1], random.Random(1).sample(cases, len(cases))):
            lines = self.dump("--digest", "-j", 1, "--cases", "-", input="\n".join(order))
            results.append({line["case"]: line for line in lines})
        self.assertEqual(len(results[0]), len(cases))
        self.assert_same(results[0], results[1])
        self.assert_same(results[0], results[2])


class Tables(DiscTest):
    """Both sides get their tables from the same readers, so those are checked against the disc's source."""

    def setUp(self):
        super().setUp()
        self.tables = self.json("tables")

    def test_keywords_and_story_areas(self):
        words = sorted(table("words"), key=lambda row: (row["slot"], row["group"]))
        for slot, found in zip("abc", self.tables["keywords"]):
            self.assertEqual(found, [{key: row[key] for key in row if key not in ("slot", "group")}
                                     for row in words if row["slot"] == slot])
        self.assertEqual(self.tables["story_areas"], [
            dict(words=[row[f"word_{slot}"] or None for slot in "abc"],
                 **{f"{key}_offset": row[key] for key in ("circle", "enemy", "item")},
                 **{key: row[key] for key in ("code", "server", "field_type", "weather", "flag", "protect")})
            for row in table("story_areas")])
        self.assertEqual(self.tables["dungeon_sizes"][10], dict(levels=5, rooms=11))

    def test_objects_and_covers(self):
        objects, covers = table("field_objects"), table("covers")
        for number, found in enumerate(self.tables["field_types"]):
            self.assertEqual(found.pop("cover_meshes"), [row["mesh"] for row in covers if row["field_type"] == number])
            for name, rows in found.items():
                wanted = [row for row in objects if row["field_type"] == number
                          and row["table"] == ("Enter" if name == "entrance" else name.title())]
                self.assertEqual([(row["width"], row["height"], row["flags"]) for row in rows],
                                 [(row["width"], row["height"], row["flags"]) for row in wanted])

    def test_rooms_statues_and_dummies(self):
        dummies = {(row["scene_file"], row["model"]): list(row.values())[2:] for row in table("dummies")}
        rooms = table("rooms")

        def model(kind, name):
            return dict(name=name, dummies=dummies.get((kind["scene_file"], name), [0] * 8))

        def room_table(kind, size, ending=""):
            return [dict(exits=row["exits"], rotation=int(row["rotation"], 16),
                         models=[model(kind, name) for name in row["models"].split(",")])
                    for row in rooms if row["table"] == f"{size}room_info{kind['table_suffix']}{ending}"]

        wanted = [dict(small=room_table(kind, "s"), medium=room_table(kind, "m"), large=room_table(kind, "l"),
                       second_large=room_table(kind, "l", "_2") or room_table(kind, "l"),
                       statue=model(kind, kind["statue_model"])) for kind in table("dungeon_types")]
        self.assert_same(self.tables["dungeon_types"], wanted)
        for disc in (BUILD / "standin-large", later(4)):
            self.assert_same(self.json("tables", "--disc", disc)["dungeon_types"], wanted)

    def test_story_rooms(self):
        self.assertEqual([[dungeon["event"], dungeon["index"], *list(room.values())[:-1], *room["next"]]
                          for dungeon in self.tables["story_dungeons"] for room in dungeon["rooms"]],
                         [list(row.values()) for row in table("story_rooms")])

    def test_later_tables_are_longer_than_their_symbols_say(self):
        tables = self.json("tables", "--disc", later(2))
        self.assertEqual((tables["volume"], len(tables["story_areas"]), len(tables["story_dungeons"])), (2, 127, 90))

    def test_symbols_without_sizes(self):
        sized = (BUILD / "standin-v2.symbol_addrs.txt").read_text()
        bare = self.write("symbol_addrs.txt", re.sub(r" size:\w+", "", sized))
        self.assert_same(self.json("tables", "--disc", later(2), "--symbols", bare),
                         self.json("tables", "--disc", later(2)))
        self.eeparity("doctor", "--disc", later(2), "--symbols", bare)


class OnlyThePublicInterface(DiscTest):
    def test_built_as_an_outside_library_it_gives_the_same(self):
        outside = ["--target", BUILD / "tests/libhack_outside.so", "--disc", STANDIN]
        selection = ["--random", 10, "bursting passed over aqua field", "init type=0 weather=0",
                     "types field_type=4 event=0"]
        for side in ("ref", "port"):
            theirs, ours = ([(line["case"], line["fields"]) for line in self.dump(*target, "--side", side, *selection)]
                            for target in (outside, []))
            self.assert_same(theirs, ours)
        self.assert_same(self.json("tables", *outside), self.json("tables"))
        self.eeparity("check", *outside, *selection)
        self.eeparity("doctor", *outside)


if __name__ == "__main__":
    harness.main()
