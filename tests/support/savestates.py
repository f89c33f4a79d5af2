"""Saved states in PCSX2's layout, and a small game to have been running in them."""

import shutil
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

import harness

RAM = 32 << 20
STORED, DEFLATE, ZSTANDARD = 0, 8, 93
GCC = "mipsel-linux-gnu-gcc"
FLAGS = ("-march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mno-abicalls -fno-pic -fwrapv -ffreestanding -G0 "
         "-fno-ipa-ra -fno-inline").split()
GAME = harness.SOURCE / "tests" / "support" / "running_game.c"
PLAYER = 0x00A00010  # in the game's heap


def zstandard(data):
    """A frame of blocks that are raw, or one byte repeated."""
    frame = [bytes.fromhex("28b52ffd0058")]
    for at in range(0, len(data), 1 << 17):
        block = data[at:at + (1 << 17)]
        same = block.count(block[0]) == len(block)
        frame += [(len(block) << 3 | same << 1 | (at + len(block) == len(data))).to_bytes(3, "little"),
                  block[:1] if same else block]
    return b"".join(frame)


def archive(members, method=ZSTANDARD, claimed=None):
    """A ZIP file. `claimed` has false sizes by name."""
    body = directory = b""
    for name, data in members:
        packed = zstandard(data) if method == ZSTANDARD else zlib.compress(data, 1)[2:-4] if method else data
        common = struct.pack("<5H3I2H", 63, 0, method, 0, 33, zlib.crc32(data), len(packed),
                             (claimed or {}).get(name, len(data)), len(name), 0)
        directory += b"PK\1\2\x3f\0" + common + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + common + name.encode() + packed
    return body + directory + b"PK\5\6" + struct.pack("<4H2IH", 0, 0, *[len(members)] * 2, len(directory), len(body), 0)


def structures(pc=0x81FC0, gpr=(), floats=(), vectors=(), fpu_at=2112, in_slot=0):
    cpu, vu = bytearray(fpu_at + 264), bytearray(1040)
    for index, value in dict(gpr).items():
        cpu[16 * index:16 * index + 16] = (value if value >= 0 else value % 2**64).to_bytes(16, "little")
    struct.pack_into("<I", cpu, 604, 0x2E20)
    struct.pack_into("<2I", cpu, 676, in_slot, pc)
    for index, value in dict(floats).items():
        struct.pack_into("<f" if isinstance(value, float) else "<I", cpu, fpu_at + 4 * index, value)
    struct.pack_into("<I", cpu, fpu_at + 128, 0x2E30)
    for index, value in {0: (0, 0, 0, 1), **dict(vectors)}.items():
        struct.pack_into("<4f", vu, 16 + 16 * index, *value)
    return b"a BIOS's name" + b"cpuRegs".ljust(32, b"\0") + cpu + b"vuMicroRegs".ljust(32, b"\0") + vu


def members(ram, **registers):
    return [("PCSX2 Savestate Version.id", struct.pack("<I", 0x9A590000)),
            ("PCSX2 Internal Structures.dat", structures(**registers)), ("eeMemory.bin", bytes(ram)),
            ("Scratchpad.bin", struct.pack("<I", 77).ljust(0x4000, b"\0")), ("vu0Memory.bin", bytes(0x1000))]


@unittest.skipUnless(shutil.which(GCC), "there is no cross compiler")
class RunningGame(harness.CommandTest):
    """Has game.elf, an attempt at it in attempt.o, and the game's RAM some way into a level."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.built = Path(folder.name)
        for words in (["-O2", "-g", "-nostdlib", "-static", "-no-pie", "-Wl,-e,score,-Ttext-segment=0x100000", "-o",
                       "game.elf"], ["-O1", "-DATTEMPT", "-c", "-o", "attempt.o"]):
            subprocess.run([GCC, *FLAGS, GAME, *words], cwd=cls.built, check=True)
        listing = subprocess.check_output(["mipsel-linux-gnu-nm", cls.built / "game.elf"], text=True)
        cls.symbols = {name: int(address, 16) for address, _, name in map(str.split, listing.splitlines())}

    def setUp(self):
        super().setUp()
        shutil.copytree(self.built, self.dir, dirs_exist_ok=True)
        elf, self.ram = (self.dir / "game.elf").read_bytes(), bytearray(RAM)
        for at in range(52, 52 + 32 * elf[44], 32):
            kind, offset, address, _, size = struct.unpack_from("<5I", elf, at)
            if kind == 1:
                self.ram[address:address + size] = elf[offset:offset + size]
        self.poke(self.symbols["player"], PLAYER)
        self.poke(self.symbols["level"], 7)
        self.poke(PLAYER, 40, 1234)

    def poke(self, address, *words):
        struct.pack_into(f"<{len(words)}I", self.ram, address, *words)

    def save(self, name="game.p2s", method=ZSTANDARD, at=None, **registers):
        registers |= {"pc": self.symbols[at]} if at else {}
        self.write(name, archive(members(self.ram, **registers), method))
        return "--state", name
