"""Turns tables/*.tsv into the data of one volume's executable and overlay."""

import argparse
from itertools import cycle
from pathlib import Path

import tsv
from assembly import Assembly, Word
from tsv import Row

ATTRIBUTES = ("field_type", "dungeon_size", "weather", "ground", "object", "area_level", "enemy_offset",
              "item_offset", "circle_offset")
FIELD_TYPES = [str(number) for number in range(11)]
LATER_STORY_DUNGEONS = 90
DEEP_EVENT, DEEP_FLOORS = "125", 15
# Fills the words that no generator uses, so that reading a neighbouring word by mistake shows.
UNUSED = 99

Dungeons = dict[tuple[str, ...], list[Row]]


def story_areas(volume: int) -> list[Row]:
    areas = tsv.read("story_areas")
    if volume > 1:
        areas.append(areas[-1] | {"code": "126", "word_a": "Timely", "server": "4", "protect": "1"})
    return areas


def story_dungeons(volume: int) -> Dungeons:
    """Rooms by event and index. The later volumes lend these layouts to more areas, and add a deep one."""
    dungeons = tsv.grouped(tsv.read("story_rooms"), "event", "dungeon")
    if volume == 1:
        return dungeons
    layouts = cycle(list(dungeons.values()))
    floors = list(tsv.grouped(tsv.read("story_rooms"), "event", "dungeon", "floor").values())
    for area in story_areas(volume):
        key = (area["code"], "1" if area["field_type"] == "4" else "0")
        if area["word_a"] and key not in dungeons and len(dungeons) < LATER_STORY_DUNGEONS - 1:
            dungeons[key] = next(layouts)
    dungeons[DEEP_EVENT, "0"] = [room | {"floor": str(number)} for number in range(DEEP_FLOORS)
                                 for room in floors[number]]
    return dungeons


def emit_keywords(out: Assembly) -> None:
    groups: list[list[Word]] = []
    for (slot, group), words in tsv.grouped(tsv.read("words"), "slot", "group").items():
        rows = [[out.text(word["text"]), word["id"], word["priority"], *(word[name] for name in ATTRIBUTES)]
                for word in words]
        groups.append([out.table(rows, f"word_{slot}{group}"), len(rows)])
    out.table(groups, "wordGroups")


def emit_story_areas(out: Assembly, volume: int) -> None:
    events = [event for event, _ in story_dungeons(volume)]

    def words(area: Row) -> list[Word]:
        return [area["code"], *(out.text(area[f"word_{slot}"]) for slot in "abc"), area["server"],
                area["circle"], area["enemy"], area["item"], UNUSED, area["flag"], area["field_type"],
                area["weather"], events.count(area["code"]), UNUSED, area["protect"], *[UNUSED] * 6]

    areas = {area["code"]: area for area in story_areas(volume)}
    out.table(map(words, areas.values()), "eventAreaInfo")
    out.variable("eventAreaInfoNum", len(areas))
    if volume > 1:
        copies = [areas["71"] | {"enemy": "119", "item": "119"}, areas["47"] | {"item": "122"}]
        out.table(map(words, copies), "substituteAreas")


def emit_field_tables(out: Assembly) -> None:
    objects = tsv.grouped(tsv.read("field_objects"), "table", "field_type")
    for table in ("Enter", "Lake", "Key", "Sub", "Base", "Tree"):
        lists: list[list[Word]] = []
        for field_type in FIELD_TYPES:
            rows = [[0, out.text(row["clump"]), UNUSED, row["width"], row["height"], UNUSED, row["flags"]]
                    for row in objects[table, field_type]]
            lists.append([out.table(rows) if rows else 0, len(rows)])
        out.table(lists, f"{table}ObjTABLE")
    covers = tsv.grouped(tsv.read("covers"), "field_type")
    meshes = [[row["mesh"] for row in covers[field_type, ]] for field_type in FIELD_TYPES]
    out.table([[out.texts(names), len(names)] for names in meshes], "SmallMeshName")


def emit_room_tables(out: Assembly) -> None:
    tables: dict[str, list[Word]] = {}
    for (name,), rooms in tsv.grouped(tsv.read("rooms"), "table").items():
        rows: list[list[Word]] = []
        for room in rooms:
            models = room["models"].split(",")
            rows.append([out.texts(models), len(models), room["exits"], room["rotation"]])
        tables[name] = [out.table(rows, name), len(rows)]

    types = tsv.read("dungeon_types")
    by_type = []
    for row in types:
        small, medium, large = (f"{size}room_info{row['table_suffix']}" for size in "sml")
        by_type += [tables[small], tables[medium], tables[large], tables.get(f"{large}_2", tables[large])]
    out.table(by_type, "roomTables")
    out.texts([row["statue_model"] for row in types], "statueModels")
    for name, ending in (("DungeonName", ""), ("DungeonName2", "r")):
        pairs = [(f"dungeon{row['type']}", row["scene_file"] + ending) for row in types]
        out.table([[out.text(title), out.text(scene)] for title, scene in pairs], name)


def emit_story_dungeons(out: Assembly, volume: int) -> None:
    def words(room: Row) -> list[Word]:
        return [room["floor"], room["room"], room["x"], room["y"], UNUSED, room["size"], *[UNUSED] * 3,
                room["doors"], *[UNUSED] * 4,
                *(room[f"next_{side}"] for side in ("north", "south", "west", "east")), UNUSED]

    out.table([[event, index, out.table(map(words, rooms)), len(rooms), 0, 0]
               for (event, index), rooms in story_dungeons(volume).items()], "EditDungeon")


def emit_dummy_counts(out: Assembly) -> None:
    """For the benchmark, which has no scene files: each type's models by name, with their dummies."""
    scenes = tsv.grouped(tsv.read("dummies"), "scene_file")
    lists: list[list[Word]] = []
    for dungeon_type in tsv.read("dungeon_types"):
        models = sorted(scenes[dungeon_type["scene_file"], ], key=lambda row: row["model"])
        rows = [[out.text(row["model"]), *(row[column] for column in tsv.DUMMIES)] for row in models]
        lists.append([out.table(rows), len(rows)])
    out.table(lists, "sceneModels")
    out.texts(list(tsv.DUMMIES.values()), "dummyPatterns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("main", "gcmn", "bench"))
    parser.add_argument("volume", type=int)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    out = Assembly()
    if args.part == "main":
        out.variable("volumeNum", args.volume)
        emit_keywords(out)
        emit_story_areas(out, args.volume)
    elif args.part == "gcmn":
        emit_field_tables(out)
        emit_room_tables(out)
        emit_story_dungeons(out, args.volume)
    else:
        emit_dummy_counts(out)
    out.save(args.output)


if __name__ == "__main__":
    main()
