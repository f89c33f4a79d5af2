"""Writes DATA.BIN, and the index of it that the executable holds."""

import argparse
import gzip
import io
import struct
from itertools import cycle
from pathlib import Path
from typing import BinaryIO

import scene_file
import tsv
from assembly import Assembly, Word

SECTOR = 2048
CATEGORIES, DUNGEON_CATEGORY = 20, 17
REAL_SIZE = 136_665_088
VERSIONS = (0x100, 0x90, 0x92, 0x91, 0x95)


def members(category: int, large: bool) -> dict[str, bytes]:
    if category != DUNGEON_CATEGORY:
        name = f"other{category}"
        return {name: scene_file.build(name, 0x100, [], 64)} if category % 6 == 0 else {}
    scenes = {}
    for ((name,), models), version in zip(tsv.grouped(tsv.read("dummies"), "scene_file").items(),
                                          cycle(VERSIONS)):
        # The retextured file comes first and has no rooms, so matching on a name's start goes wrong.
        scenes[f"{name}r"] = scene_file.build(f"{name}r", version, [], 64)
        scenes[name] = scene_file.build(name, version, models, 2 << 20 if large else 256)
    return scenes


def write_member(archive: BinaryIO, name: str, content: bytes, category_start: int) -> tuple[int, ...]:
    """Appends a member and returns the words of its record."""
    packed = io.BytesIO()
    with gzip.GzipFile(f"{name}.cmp", "wb", 6, packed, mtime=0) as member:
        member.write(content)
    size = packed.tell()
    record = struct.pack("<32s3I", f"{name.upper()}.CCS".encode(), archive.tell() - category_start, size,
                         len(content))
    archive.write(packed.getvalue() + bytes(-size % SECTOR))
    return struct.unpack("<11I", record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("index", type=Path)
    parser.add_argument("--large", action="store_true", help="grow it to the size of Infection's, with holes")
    args = parser.parse_args()

    index = Assembly()
    lists: list[list[Word]] = []
    offsets = []
    with args.archive.open("wb") as archive:
        for category in range(CATEGORIES):
            if args.large:
                archive.seek(REAL_SIZE // SECTOR // CATEGORIES * category * SECTOR)
            start = archive.tell()
            records = [write_member(archive, name, content, start)
                       for name, content in members(category, args.large).items()]
            lists.append([index.table([*records, [0] * 11])])
            offsets.append([start, 0])
        if args.large:
            archive.truncate(REAL_SIZE)
    index.table(lists, "categoryFDTbl")
    index.table(offsets, "cateCDOfsTbl")
    index.save(args.index)


if __name__ == "__main__":
    main()
