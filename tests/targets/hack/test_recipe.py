"""Steps of the recipe that only some discs would show to be wrong, and digests of earlier stand-ins."""

import json

import harness
from discs import DiscTest, later
from harness import BUILD, SOURCE

RELEASED = SOURCE / "tests/bridge/format-1.jsonl"


class Recipe(DiscTest):
    def test_a_story_room_that_crosses_the_edge_runs_into_the_next_column(self):
        disc = self.later_copy()
        room = disc.peek("EditDungeon", 8) - disc.address("EditDungeon")
        disc.poke("EditDungeon", 12, 1)
        # Floor 0, room 3, corner (10, 78), small; doors south and east, which lead to rooms 5 and 7.
        disc.poke("EditDungeon", room, 0, 3, 10, 78, 0, 0, 0, 0, 0, 2 | 8, 0, 0, 0, 0, 15, 5, 15, 7)
        case = f"story event={disc.peek('EditDungeon', 0)} index={disc.peek('EditDungeon', 4)}"
        fields = self.dump("--disc", "disc", case)[0]["fields"]

        def cells(name, blank):
            return {divmod(i, 80): value for i, value in enumerate(fields[name]) if value != blank}

        painted = [(x, y) for x in range(10, 14) for y in (78, 79)] + [(x, y) for x in range(11, 15) for y in (0, 1)]
        self.assertEqual(cells("map.room", 15), dict.fromkeys(painted, 3))
        self.assertEqual(cells("map.door", 0), {(12, 1): 2, (13, 1): 2, (13, 79): 8, (14, 0): 8})
        self.assertEqual(cells("map.next", 15), {(12, 1): 5, (13, 1): 5, (13, 79): 7, (14, 0): 7})
        self.assertEqual(self.json("check", "--disc", "disc", case)["matched"], 1)

    def test_generate_needs_what_init_left(self):
        case = "field seed=1 type=1 weather=0 ground=0 object=0"
        self.assertEqual(self.json("check", case)["matched"], 1)
        self.assertIn("WORLD::Generate", self.eeparity("check", "--stub", "WORLD::Init", case, status=2).stdout)

    def test_the_game_object_gets_the_dungeons_index(self):
        case = "dungeon seed=1 type=8 levels=2 rooms=7 field_type=4 index=1"
        self.assertEqual(self.json("check", case)["matched"], 1)

    def test_a_sequel_that_cannot_run_as_volume_1(self):
        self.later_copy().poke("oldestVolume", 0, 2)
        cases = [f"dungeon seed=9 type={type} levels=5 rooms=11 server={type % 5}" for type in range(10)]
        self.assertEqual(self.json("check", "--disc", "disc", *cases)["matched"], 10)
        self.eeparity("doctor", "--disc", "disc")
        self.eeparity("check", "--disc", "disc", f"{cases[0]} volume=1", status=2)

    def test_a_sequel_that_can(self):
        cases = [f"dungeon seed=9 type={type} levels=5 rooms=11 volume=1" for type in range(10)]
        self.assertEqual(self.json("check", "--disc", later(2), *cases)["matched"], 10)


class MadeUpCases(DiscTest):
    WORDS = "nobody has run"

    def test_a_failure_says_so(self):
        made_up = next(case for case in self.cases("--story", "--kind", "field") if "seed=" in case)
        other = made_up.replace("seed=", "seed=1")
        disc = ("--disc", self.copy())
        for options, status in ((("--stub", "WORLD::SetCover"), 1), (("--no-stub", "HitEnable__8FOBJECT2Fv"), 2)):
            with self.subTest(options):
                self.assertNotIn(self.WORDS, self.eeparity("check", *disc, *options, other, status=status).stdout)
                database = ("--db", f"{status}.db")
                done = self.eeparity("check", *disc, *options, *database, made_up, status=status)
                self.assertIn(self.WORDS, done.stdout)
                self.assertIn(self.WORDS, self.eeparity("report", *database, status=None).stdout)
                self.assertIn(self.WORDS, json.dumps(self.json("report", *database, status=None)))
        self.assertNotIn(self.WORDS, self.eeparity("check", *disc, made_up).stdout)
        self.assertIn("Nobody has run", self.eeparity("doctor", *disc).stdout)


class EarlierDigests(DiscTest):
    def test_the_built_in_port_takes_this_standins_tables(self):
        lines = RELEASED.read_text().splitlines()
        self.assertEqual(self.json("check", "--expect", RELEASED)["matched"], len(lines))
        other_compiler = self.write("other.jsonl", "\n".join(lines).replace('"7c9d3a', '"000000'))
        self.assertEqual(self.json("check", "--expect", other_compiler)["matched"], len(lines))
        self.refused(["check", "--expect", other_compiler, "--disc", BUILD / "standin-O0"], "another disc")

    def test_other_tables_are_refused(self):
        self.refused(["check", "--expect", RELEASED, "--disc", later(2)], "another disc")

    def test_the_later_forms_keep_their_tables(self):
        hashes = {2: "56fa6a1101f77fa9e1f2b7543fedc0ecaa52fcfdfdce995917f9f03bcd03f1b5",
                  3: "d46584c33b4cbd44ce8a200e6f06ad87e6ff3eda642c288fd873899349b117f7",
                  4: "c5986f768abd7a1edfebbc3fbe88df797fd2cc5962c5a9210880e28c284be8ad"}
        for volume, released in hashes.items():
            with self.subTest(volume):
                line = self.dump("--digest", "--disc", later(volume), "area words=0,13,26")[0]
                digests = self.write("later.jsonl", json.dumps(line | {"disc_hash": released}))
                self.assertEqual(self.json("check", "--expect", digests, "--disc", later(volume))["matched"], 1)


if __name__ == "__main__":
    harness.main()
