"""The stand-in discs, and what the .hack target's tests do with them."""

import csv
import json
import os
import shutil
import struct
import unittest

from harness import BUILD, SOURCE, CommandTest

STANDIN = BUILD / "share/eeparity/standin"
EXECUTABLE = "STANDIN.ELF"


def table(name):
    """The rows from which the stand-in was built, with numbers as numbers."""
    with open(SOURCE / "standin/tables" / f"{name}.tsv", newline="") as file:
        return [{key: int(value) if value.lstrip("-").isdigit() else value for key, value in row.items()}
                for row in csv.DictReader(file, delimiter="\t")]


def later(volume):
    """The image, or the folder in a build that could make no images."""
    image = BUILD / f"standin-v{volume}.iso"
    return image if image.exists() else image.with_suffix("")


def edit(path, change):
    path.write_bytes(change(path.read_bytes()))


def rename_executable(disc, name, size=None):
    path = (disc / EXECUTABLE).rename(disc / name)
    edit(disc / "SYSTEM.CNF", lambda text: text.replace(EXECUTABLE.encode(), name.encode()))
    if size:
        os.truncate(path, size)


class LaterCopy:
    """A copy of volume 2, whose symbol file makes it easy to find things and to change them."""

    def __init__(self, folder):
        self.folder, self.symbols = folder, folder / f"{EXECUTABLE}.syms"

    def rows(self):
        return [line.split("\t") for line in self.symbols.read_text().splitlines() if line[:1] != "#"]

    def write_rows(self, rows):
        self.symbols.write_text("".join("\t".join(row) + "\n" for row in rows))

    def drop_symbols(self, *names):
        self.write_rows(row for row in self.rows() if row[4] not in names)

    def locate(self, symbol, offset):
        """The file that holds this place, its content, and the position in it."""
        section, address = next(row[:2] for row in self.rows()
                                if row[4] == symbol and row[0] in ("main", "gcmn"))
        path = self.folder / (EXECUTABLE if section == "main" else "DATA/GCMN.PRG")
        content = bytearray(path.read_bytes())
        if section == "main":
            position, start = struct.unpack_from("<II", content, struct.unpack_from("<I", content, 28)[0] + 4)
        else:
            position, start = 0, struct.unpack_from("<I", content, 8)[0]
        return path, content, position + int(address, 16) - start + offset

    def peek(self, symbol, offset):
        return struct.unpack_from("<I", *self.locate(symbol, offset)[1:])[0]

    def address(self, symbol):
        return next(int(row[1], 16) for row in self.rows() if row[4] == symbol and row[0] in ("main", "gcmn"))

    def poke(self, symbol, offset, *words):
        path, content, position = self.locate(symbol, offset)
        struct.pack_into(f"<{len(words)}I", content, position, *words)
        path.write_bytes(content)


@unittest.skipUnless(STANDIN.exists(), "this build has no stand-in disc")
class DiscTest(CommandTest):
    def copy(self, disc=STANDIN):
        """A fresh copy of a disc's folder."""
        shutil.rmtree(self.dir / "disc", ignore_errors=True)
        return shutil.copytree(disc, self.dir / "disc")

    def later_copy(self):
        return LaterCopy(self.copy(BUILD / "standin-v2"))

    def dump(self, *args, **options):
        return [json.loads(line) for line in self.eeparity("dump", *args, **options).stdout.splitlines()]

    def cases(self, *args, **options):
        """The canonical cases that these arguments stand for."""
        return [line["case"] for line in self.dump("--side", "port", "--digest", *args, **options)]

    def assert_same(self, first, second):
        """assertEqual takes minutes to word a difference between megabytes."""
        self.assertTrue(first == second)

    def check_refused(self, args, *causes):
        """`check` gives one message, exit status 2, no verdict and no database."""
        message = self.refused(["check", *args], *causes)
        self.assertEqual(message.count("eeparity: "), 1, message)
        self.assertEqual(list(self.dir.glob("*.db*")), [])
        return message
