#!/usr/bin/env python3
"""A port of .hack's dungeon generator, for --port-cmd. `main` is all that eeparity asks of one.

    build/eeparity tables > tables.json
    build/eeparity check --random 20 --port-cmd "python3 examples/dungeon_port.py tables.json"

With --bug it has a bug, of the kind that `eeparity bisect` finds.
"""

import argparse
import json
import struct
import sys
from dataclasses import dataclass, field
from typing import Any

SMALL, MEDIUM, LARGE = range(3)
NORTH, SOUTH, WEST, EAST = range(4)  # side ^ 1 is the opposite one
STEPS = [(0, -1), (0, 1), (-1, 0), (1, 0)]
CELLS, NONE = 80, 15
UP, DOWN = 0x10, 0x20
PI, HALF_PI, SIGN = 0x40490FDB, 0x3FC90FDB, 0x80000000
FACING = {0: PI, PI: 0, HALF_PI: SIGN | HALF_PI, SIGN | HALF_PI: HALF_PI}
GIMMICKS = [(0, 20), (1, 0), (2, 0), (2, 0), (3, 31), (4, 31), (5, 31), (6, 31)]  # kind, % dropped
ROOM_COLUMNS = "row variant size rotation x y minimap_size minimap_code model".split()
LISTS = ("map.door map.next map.room stairs.up stairs.down stairs.up_facing stairs.down_facing "
         "gimmicks.floor gimmicks.room gimmicks.kind").split() + [f"rooms.{name}" for name in ROOM_COLUMNS]


class Hang(Exception):
    """The original would never return."""


def bits(value: float) -> int:
    return int.from_bytes(struct.pack("<f", value), "little")


@dataclass
class Room:
    x: int
    y: int
    size: int
    plans: dict[int, int] = field(default_factory=dict)  # the size of the room planned behind a side
    exits: int = 1
    live: bool = True
    connections: int = 0

    @property
    def width(self) -> int:
        return 4 << self.size

    def cells(self) -> list[int]:
        return [CELLS * (self.x + i) + self.y + j for i in range(self.width) for j in range(self.width)]

    def doorway(self, side: int) -> list[tuple[int, int]]:
        edge, middle = (self.width - 1) * (side & 1), self.width // 2
        return [(self.x + i, self.y + edge) if side < WEST else (self.x + edge, self.y + i)
                for i in (middle - 1, middle)]

    def behind(self, side: int) -> "Room":
        width = 4 << self.plans[side]
        offset = {-1: -width, 0: (self.width - width) // 2, 1: self.width}
        return Room(self.x + offset[STEPS[side][0]], self.y + offset[STEPS[side][1]], self.plans[side])


class Dungeon:
    def __init__(self, tables: Any, params: dict[str, int], bug: bool) -> None:
        self.params, self.bug = params, bug
        self.tables = tables["dungeon_types"][params["type"]]
        self.lake = params["type"] >= 8
        self.early = params["volume"] == 1 and params["server"] < 2
        self.seed = params["seed"]
        self.draws: list[tuple[int, str]] = []
        self.fields: dict[str, Any] = {name: [] for name in LISTS}
        self.fields |= {f"statue.{name}": 0 for name in ("flag", "floor", "room", "lake_flag")}

    def draw(self, bound: int, function: str) -> int:
        self.draws.append((bound, function))
        self.seed = (109 * self.seed + 1021) % 2**32 % 0xFFFFFFFE
        return self.seed % bound

    def roll_size(self) -> int:
        roll = self.draw(100, "ChooseRoomSize")
        return SMALL if roll < 20 else LARGE if roll < (50 if self.early else 40) else MEDIUM

    def fits(self, room: Room) -> bool:
        return (min(room.x, room.y) >= 0 and max(room.x, room.y) + room.width <= CELLS
                and all(self.owner[cell] == NONE for cell in room.cells()))

    def mark(self, room: Room, side: int) -> None:
        for x, y in room.doorway(side):
            self.door[CELLS * x + y] = 1 << side

    def place(self, room: Room, side: int) -> None:
        for cell in room.cells():
            self.owner[cell] = len(self.rooms)
        self.rooms.append(room)
        self.mark(room, side)

    def plan_exits(self, room: Room, entrance: int) -> None:
        opened: set[int] = set()
        room.exits = 0
        while not room.exits:
            count, room.plans = max(self.draw(4000, "FOOT::FOOT") // 1000, 1), {}
            while len(room.plans) < count:
                side = self.draw(400, "FOOT::FOOT") // 4
                if side <= EAST and side not in opened:
                    opened.add(side)
                    room.plans[side] = self.roll_size()
            room.exits = count - (entrance in opened)
            opened.discard(entrance)
            room.plans.pop(entrance, None)

    def grow(self, target: int, last: bool) -> bool:
        self.door, self.next, self.owner = [0] * CELLS**2, [NONE] * CELLS**2, [NONE] * CELLS**2
        self.rooms: list[Room] = []
        self.draw(1000, "DUNGEON::MakeFloor")
        size = self.roll_size()
        if size == LARGE and self.params["volume"] != 1 and self.params["server"] >= 2:
            size = MEDIUM if self.draw(100, "DUNGEON::MakeFloor") >= 31 else LARGE
        corner = CELLS // 2 - (2 << size)
        self.place(Room(corner, corner, size, {SOUTH: self.roll_size()}), SOUTH)
        for _ in range(2 * target):
            for room in (room for room in self.rooms if room.live):
                room.plans = {side: plan for side, plan in room.plans.items() if self.fits(room.behind(side))}
                for side in (side for side in sorted(room.plans) if self.fits(room.behind(side))):
                    room.live, added = False, room.behind(side)
                    self.mark(room, side)
                    self.place(added, side ^ 1)
                    self.plan_exits(added, side ^ 1)
                    added.plans = dict.fromkeys(added.plans, MEDIUM) if last else added.plans
                    if len(self.rooms) == target:
                        return sum(each.exits == 1 for each in self.rooms) >= 2
        return False

    def connect(self, room: Room) -> None:
        for side, (dx, dy) in enumerate(STEPS):
            inside = [CELLS * x + y for x, y in room.doorway(side)]
            outside = [cell + CELLS * dx + dy for cell in inside]
            line = room.doorway(side)[0][side < WEST] + dx + dy
            if 0 < line < CELLS and all(self.door[cell] for cell in (inside[0], *outside)):
                room.connections |= 1 << side
                self.next[inside[0]] = self.next[inside[1]] = self.owner[outside[0]]

    def pick_down_room(self) -> int:
        dead_ends = [number for number, room in enumerate(self.rooms) if room.connections.bit_count() == 1]
        if not any(dead_ends):
            raise Hang("no room can have the stairs down")
        # The bug: room 0 is never picked, but the game draws for it all the same.
        candidates = [number for number in dead_ends if number or not self.bug]
        while True:
            picked = [number for number in candidates if self.draw(100,
                                                                   "DUNGEON::MakeFloor") >= 91 and number]
            if picked:
                return picked[-1]

    def furnish(self, floor: int, number: int, stairs: int, last: bool) -> list[Any]:
        room, fields = self.rooms[number], self.fields
        doors, slot = room.connections.bit_count(), []
        table = self.tables[("small", "medium", "large" if self.early else "second_large")[room.size]]
        for index, row in enumerate(table):
            if row["exits"] != room.connections | stairs:
                continue
            variant = self.draw(len(row["models"]), "DUNGEON::MakeRoom")
            model, flag = row["models"][variant], "statue.lake_flag" if self.lake else "statue.flag"
            if room.size == MEDIUM and doors == 1 and not stairs and (last or self.lake) and not fields[flag]:
                model = self.tables["statue"]
                fields |= {flag: 1, "statue.floor": floor, "statue.room": number}
            if stairs:
                facing = FACING[row["rotation"]]
                if stairs == UP and self.lake and (self.params["field_type"], self.params["index"]) != (4, 0):
                    facing = bits(1)
                fields["stairs.up_facing" if stairs == UP else "stairs.down_facing"][floor] = facing
            for count, (kind, dropped) in zip(model["dummies"], GIMMICKS):
                for _ in range(count):
                    if not dropped or self.draw(100, "DUNGEON::SetAllGim") >= dropped:
                        self.extend("gimmicks", {"floor": floor, "room": number, "kind": kind})
            shape = [128, 2, 5 if room.connections in (3, 12) else 6, 0, 1][doors]
            x, y = (bits(750 * (corner + room.width // 2)) for corner in (room.x, room.y))
            slot = [index, variant, room.size, row["rotation"], x, y, room.size,
                    {UP: 3, DOWN: 4}.get(stairs, shape), model["name"]]
        return slot

    def extend(self, table: str, row: dict[str, Any]) -> None:
        for column, value in row.items():
            self.fields[f"{table}.{column}"] += value if isinstance(value, list) else [value]

    def make_floor(self, floor: int, last: bool) -> None:
        target = self.draw(5, "DUNGEON::Generate") + self.params["rooms"]
        self.fields["last_floor_rooms"] = target = target if target < 15 else 12
        while not self.grow(target, last):
            if target == 1:
                raise Hang("a floor cannot have only one room")
        for room in self.rooms:
            self.connect(room)
        down = NONE if last else self.pick_down_room()
        self.extend("map", {"door": self.door, "next": self.next, "room": self.owner})
        self.extend("stairs", {"up": 0, "down": down, "up_facing": 0, "down_facing": 0})
        for number in range(NONE):
            slot = number < target and self.furnish(floor, number, {0: UP, down: DOWN}.get(number, 0), last)
            self.extend("rooms", dict(zip(ROOM_COLUMNS, slot or [0] * 8 + [""])))

    def generate(self) -> dict[str, Any]:
        levels = 4 if self.params["word_a"] == 131 and not self.lake else self.params["levels"]
        floors = 1 if self.lake else levels
        for floor in range(floors):
            self.make_floor(floor, floor == levels - 1)
        return self.fields | {"floors": floors, "rng.seed": self.seed, "rng.count": len(self.draws)}


def answer(request: dict[str, Any], tables: Any, bug: bool) -> dict[str, Any]:
    if request["kind"] != "dungeon":
        return {"outcome": "unsupported"}
    dungeon = Dungeon(tables, request["params"], bug)
    try:
        reply: dict[str, Any] = {"outcome": "ok", "fields": dungeon.generate()}
    except Hang as why:
        reply = {"outcome": "hang", "message": str(why)}
    return reply | {"draws": dungeon.draws} if request["trace"] else reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=argparse.FileType(encoding="utf-8"), help="from `eeparity tables`")
    parser.add_argument("--bug", action="store_true", help="leave out a draw")
    options = parser.parse_args()
    tables = json.load(options.tables)
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line), tables, options.bug)), flush=True)


if __name__ == "__main__":
    main()
