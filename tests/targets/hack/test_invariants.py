"""Each invariant is broken by an outside port that is otherwise right, and is then named."""

import json
import sqlite3

import harness
from discs import DiscTest

AREA = "area words=0,13,26 server=0"
STORY_FIELD = "field words=0,13,26 server=0"
FIELD = "field seed=1 type=0 weather=0 ground=0 object=0 event=0"
DUNGEON = "dungeon seed=12345 type=0 levels=2 rooms=7 server=0 volume=1"
REPLAY = "while read -r request; do cat reply.json; done"
FLOAT_600 = 0x44160000
TEXTS = ("rooms.model", "covers.mesh")


def put(name, index, value):
    return lambda fields: fields[name].__setitem__(index, value)


def wall_in_room_0(fields):
    """Takes out both sides of its only door, so that the doors stay symmetric."""
    for cell in range(6400):
        if fields["map.door"][cell] and 0 in (fields["map.room"][cell], fields["map.next"][cell]):
            fields["map.door"][cell] = 0


def change_first_door(name, value):
    return lambda fields: put(name, next(i for i, door in enumerate(fields["map.door"]) if door), value)(fields)


def start_on_a_taken_chip(fields):
    fields["start"] = [FLOAT_600, FLOAT_600]
    fields["check"][0] = 1


def clear_chip_of(table):
    return lambda fields: put("check", fields[f"{table}.cell_x"][0] // 2 * 40 + fields[f"{table}.cell_y"][0] // 2,
                              0)(fields)


CODE, WEATHER = "the code spells the keywords' ids", "the weather suits the field type"
OCCUPIED, COVERS = "objects stand on occupied chips", "each visible chip has one cover"
START, STAIRS = "the start is on a free chip, or the story's", "stairs lead up from room 0 and down from a dead end"
BREACHES = [
    (AREA, CODE, lambda fields: fields.update(code=13027)),
    (AREA, WEATHER, lambda fields: fields.update(field_type=6, weather=6)),
    (FIELD, "no height is negative", put("heights", 6399, 0xBF800000)),
    (FIELD, OCCUPIED, clear_chip_of("objects")),
    (FIELD, OCCUPIED, clear_chip_of("scenery")),
    (FIELD, OCCUPIED, put("objects.cell_x", 0, 80)),
    (FIELD, COVERS, lambda fields: fields["covers.chip_x"].pop()),
    (FIELD, COVERS, lambda fields: fields["covers.chip_x"].append(0)),
    (FIELD, COVERS, put("covers.chip_y", 5, 39)),
    (FIELD, START, start_on_a_taken_chip),
    (FIELD, START, put("start", 0, FLOAT_600 + 1)),
    (STORY_FIELD, START, put("start", 1, FLOAT_600)),
    (DUNGEON, "there are as many floors as asked for", lambda fields: fields.update(floors=3)),
    (DUNGEON, "rooms lie on the map where their positions say", put("rooms.y", 16, FLOAT_600)),
    (DUNGEON, "doors are symmetric", change_first_door("map.door", 0)),
    (DUNGEON, "doors are symmetric", change_first_door("map.next", 14)),
    (DUNGEON, "every room is reachable", wall_in_room_0),
    (DUNGEON, STAIRS, put("stairs.up", 1, 1)),
    (DUNGEON, STAIRS, put("stairs.down", 0, 1)),
    (DUNGEON, STAIRS, put("stairs.down", 0, 15)),
    (DUNGEON, STAIRS, put("stairs.down", 1, 6)),
    (DUNGEON, "gimmicks are in furnished rooms", put("gimmicks.room", 0, 14)),
]


class Invariants(DiscTest):
    true_replies = {}

    def breaches(self, case, change, status=1):
        if case not in self.true_replies:
            self.true_replies[case] = self.eeparity("dump", "-j1", case).stdout
        fields = json.loads(self.true_replies[case])["fields"]
        change(fields)
        self.write("reply.json", json.dumps({"outcome": "ok", "fields": fields}) + "\n")
        (self.dir / "run.db").unlink(missing_ok=True)
        self.eeparity("check", case, "-j1", "--db", "run.db", "--port-cmd", REPLAY, status=status)
        database = sqlite3.connect(self.dir / "run.db")
        names = [name for name, in database.execute("SELECT field FROM differences")]
        database.close()
        return [name.removeprefix("invariant ") for name in names if name.startswith("invariant ")]

    def test_each_can_fail(self):
        for number, (case, name, change) in enumerate(BREACHES):
            with self.subTest(name, row=number):
                self.assertIn(name, self.breaches(case, change))

    def test_none_fails_on_a_true_reply(self):
        for case in (AREA, FIELD, STORY_FIELD, DUNGEON):
            self.assertEqual(self.breaches(case, lambda fields: None, status=0), [])

    def test_rubbish_is_survived(self):
        def fill(value):
            return lambda fields: fields.update({name: [value] * len(old) if isinstance(old, list) else value
                                                 for name, old in fields.items() if name not in TEXTS})

        for case in (AREA, FIELD, DUNGEON):
            for value in (-2**63, -1, 0x7F7FFFFF, 2**63 - 1):
                with self.subTest(case, value=value):
                    self.assertNotEqual(self.breaches(case, fill(value)), [])


if __name__ == "__main__":
    harness.main()
