"""The built stand-in discs really have the game's shape and its awkward habits.

The files are read with binutils and the standard library, not with the tools that wrote them.
"""

import filecmp
import functools
import gzip
import re
import shutil
import struct
import subprocess
import sys
import unittest
from collections import namedtuple

import harness
from harness import BUILD, SOURCE

INFECTION = BUILD / "share/eeparity/standin"
UNOPTIMIZED, LARGE = BUILD / "standin-O0", BUILD / "standin-large"
LATER = {volume: BUILD / f"standin-v{volume}" for volume in (2, 3, 4)}

DRAWING_FUNCTIONS = {
    "Init__5WORLDFv", "MakeField__5FIELDFv", "Generate__5WORLDFv", "Generate__8FRACTAL2Fi",
    "MakeHill__5WORLDFi", "SetDungeonEnter__5WORLDFv", "SetLake__5WORLDFv", "SetKeyObject__5WORLDFi",
    "SetSubObject__5WORLDFi", "SetBaseObject__5WORLDFi", "SetTreeObject__5WORLDFi", "SetCover__5WORLDFv",
    "Generate__7DUNGEONFv", "MakeFloor__7DUNGEONFi", "__ct__4FOOTFib", "ChooseRoomSize__Fv",
    "MakeRoom__7DUNGEONFiP4FOOTP9ROOM_INFOi", "SetAllGim__7DUNGEONFii",
}
CHUNK_STARTS = {struct.pack("<HH", kind, tag) for kind in (5, 0x300, 0x700, 0x800, 0xA00)
                for tag in (0, 0xCCCC)}
SQRT_WITH_OPERAND_IN_FT = struct.pack("<I", 0x460C0004)

Symbol = namedtuple("Symbol", "address size kind binding section name")


def readelf(options, path):
    return subprocess.run(["mipsel-linux-gnu-readelf", options, path], capture_output=True, text=True).stdout


class Disc:
    def __init__(self, folder):
        self.folder, self.path = folder, folder / "STANDIN.ELF"
        self.executable = self.path.read_bytes()
        self.overlay = (folder / "DATA/GCMN.PRG").read_bytes()
        self.overlay_start = struct.unpack_from("<I", self.overlay, 8)[0]
        headers = readelf("-lSW", self.path)
        self.segments = [[int(value, 16) for value in row.split()]
                         for row in re.findall(r"LOAD((?: +0x\w+){5})", headers)]
        self.sections = re.findall(r"\[ ?\d+\] (\S*) +(\S+) +(\w{8}) (\w{6,}) (\w{6,})", headers)
        self.symbols = self.listed_symbols() if folder in LATER.values() else self.own_symbols()
        self.visible = [symbol for symbol in self.symbols if symbol.section in ("main", "gcmn")]

    def own_symbols(self):
        rows = re.findall(r"\d+: (\w+) +(\w+) (\w+) +(.+?) +DEFAULT +(\d+) (\S+)",
                          readelf("-sW", self.path))
        return [Symbol(int(address, 16), int(size, 0), kind, binding,
                       self.sections[int(index)][0].removesuffix(".prg"), name)
                for address, size, kind, binding, index, name in rows]

    def listed_symbols(self):
        lines = (self.folder / "STANDIN.ELF.syms").read_text().splitlines()
        return [Symbol(int(address, 16), int(size), kind, "", section, name)
                for section, address, size, kind, name, _ in (line.split("\t") for line in lines
                                                              if not line.startswith("#"))]

    def find(self, name):
        return min((symbol for symbol in self.visible if symbol.name == name),
                   key=lambda symbol: (symbol.kind != "FUNC", symbol.kind != "OBJECT", symbol.address))

    def read(self, address, size):
        if address >= self.overlay_start:
            return self.overlay[address - self.overlay_start:][:size]
        offset, start = self.segments[0][:2]
        return self.executable[offset + address - start:offset + address - start + size]

    def words(self, address, count):
        return struct.unpack(f"<{count}I", self.read(address, 4 * count))

    def code(self, name):
        symbol = self.find(name)
        return self.words(symbol.address, symbol.size // 4)

    def calls(self, caller, callee, opcode=3):
        """The places in the caller of a jal, or with opcode 2 a j, to the callee."""
        wanted = opcode << 26 | self.find(callee).address >> 2
        return [i for i, word in enumerate(self.code(caller)) if word == wanted]

    def stores_through_gp(self, function, variable):
        reginfo = next(int(offset, 16) for _, kind, _, offset, _ in self.sections if kind == "MIPS_REGINFO")
        offset = self.find(variable).address - struct.unpack_from("<I", self.executable, reginfo + 20)[0]
        store = 0x2B << 26 | 28 << 21 | offset & 0xFFFF
        return sum(word & 0xFFE0FFFF == store for word in self.code(function))

    def scene(self, name):
        """Returns a dungeon's scene file, found through the index, and its member's first bytes."""
        records = self.words(self.find("categoryFDTbl").address, 20)[17]
        start = self.words(self.find("cateCDOfsTbl").address, 40)[2 * 17]
        while not self.read(records, 44).startswith(f"{name.upper()}.CCS\0".encode()):
            records += 44
        offset, size, _ = self.words(records + 32, 3)
        with open(self.folder / "DATA/DATA.BIN", "rb") as archive:
            archive.seek(start + offset)
            member = archive.read(size)
        return gzip.decompress(member), member[:32]


disc = functools.cache(Disc)


@unittest.skipUnless(INFECTION.exists(), "this build has no stand-in")
class Habits(unittest.TestCase):
    def every_form(self):
        return [disc(folder) for folder in (INFECTION, UNOPTIMIZED, *LATER.values())]

    def test_six_load_segments_of_which_only_the_first_has_bytes(self):
        for form in self.every_form():
            self.assertEqual([row[3] > 0 for row in form.segments], [True] + [False] * 5, form.folder)
            self.assertEqual([row[1] for row in form.segments[:5]], [0x100000] + [form.overlay_start] * 4)
            self.assertEqual(struct.unpack_from("<I", form.executable, 36)[0], 0x20924000)

    def test_the_overlay_is_its_header_text_and_data_with_code_among_the_data(self):
        for form in self.every_form():
            magic, _, start, text, data, bss = struct.unpack_from("<4s5I", form.overlay)
            self.assertEqual((magic, 0x40 + text + data), (b"MWo3", len(form.overlay)))
            self.assertGreater(bss, 0)
            self.assertGreater(form.find("SetCover__5WORLDFv").address, start + 0x40 + text)

    def test_each_draw_is_made_directly_by_a_named_function(self):
        for form in self.every_form():
            functions = [symbol.name for symbol in form.visible if symbol.kind == "FUNC"]
            drawing = {name for name in functions if form.calls(name, "fieldrand__FUi")}
            self.assertEqual(drawing, DRAWING_FUNCTIONS, form.folder)

    def test_no_function_is_tail_called(self):
        for form in self.every_form():
            functions = [symbol for symbol in form.visible if symbol.kind == "FUNC"]
            jumps = {2 << 26 | symbol.address >> 2 for symbol in functions}
            self.assertEqual([symbol.name for symbol in functions if jumps & set(form.code(symbol.name))], [])

    def test_the_rng_is_reached_through_gp_and_inlined_in_one_function(self):
        for form in self.every_form():
            for word in ("seed", "randcnt"):
                self.assertEqual(form.stores_through_gp("fieldrand__FUi", word), 1)
                self.assertGreaterEqual(form.stores_through_gp("SimGenerateCode__9WORLD_MANFiii", word), 11)

    def test_a_start_is_set_before_the_terrain_and_draws_follow_the_last_one(self):
        for form in self.every_form():
            calls = functools.partial(form.calls, "Generate__5WORLDFv")
            first, last = calls("SetStartPos__9WORLD_MANFPf")
            self.assertLess(first, calls("MakeField__5FIELDFv")[0])
            self.assertGreater(last, calls("SetCover__5WORLDFv")[0])
            self.assertTrue(any(last < draw < last + 8 for draw in calls("fieldrand__FUi")), form.folder)

    def test_a_function_that_must_be_stubbed_traps_and_one_that_fields_need_does_not(self):
        for name, traps in (("__nw__FUi", True), ("SetRoom__7DUNGEONFii", True), ("atan2", True),
                            ("sceVu0ApplyMatrix", True), ("sceVu0SubVector", False), ("dptofp", False)):
            self.assertEqual(disc(INFECTION).code(name)[0] == 0x0000000D, traps, name)

    def test_the_libraries_use_instructions_that_only_the_r5900_has(self):
        mmi, lq, sq, cop2 = 0x1C, 0x1E, 0x1F, 0x12
        for name, opcodes in (("memset", {mmi, sq}), ("memcpy", {lq, sq}), ("memcmp", {mmi, lq}),
                              ("strlen", {mmi, lq}), ("strcmp", {mmi, lq}), ("strncmp", {mmi, lq}),
                              ("sceVu0Normalize", {cop2}), ("sceVu0OuterProduct", {cop2})):
            self.assertLessEqual(opcodes, {word >> 26 for word in disc(INFECTION).code(name)}, name)

    def test_other_overlays_repeat_a_name_and_an_address(self):
        for form in self.every_form():
            others = [symbol for symbol in form.symbols if symbol.section in ("demo", "desktop", "toppage")]
            generate, noise = form.find("Generate__5WORLDFv"), form.find("MakeField__5FIELDFv")
            self.assertTrue(any(other.name == generate.name and other.address < generate.address
                                for other in others))
            self.assertTrue(any(other.name != noise.name and other.address == noise.address
                                for other in others))

    def test_names_repeat_within_the_visible_sections_and_some_have_binding_13(self):
        symbols = disc(INFECTION).visible
        for name, kinds in (("Init__5WORLDFv", ["OBJECT", "FUNC"]), ("seed", ["NOTYPE", "OBJECT"]),
                            ("randcnt", ["OBJECT", "OBJECT"])):
            self.assertEqual([symbol.kind for symbol in symbols if symbol.name == name], kinds)
        self.assertIn("13", disc(INFECTION).find("__nw__FUi").binding)

    def test_scene_files_have_links_and_wrong_sizes(self):
        versions = set()
        for name in ("sd1", "sd2", "sd3"):
            scene, member = disc(INFECTION).scene(name)
            self.assertIn(f"{name}.cmp\0".encode(), member)
            versions.add(struct.unpack_from("<H", scene, 44)[0])
            links = {link: target for link, _, target in
                     (struct.unpack("<3I", found) for found in
                      re.findall(rb"(?s)\x00\x0a\xcc\xcc\x03\0\0\0(.{12})", scene))}
            self.assertTrue(any(target in links for target in links.values()), "a chain of links")
            for kind in (b"\x00\x03", b"\x00\x08"):
                starts = [found.start() for found in re.finditer(kind + b"\xcc\xcc", scene)]
                ends = [start + 8 + 4 * struct.unpack_from("<I", scene, start + 4)[0] for start in starts]
                self.assertTrue(any(scene[end:end + 4] not in CHUNK_STARTS for end in ends), "a wrong size")
        self.assertEqual(versions, {0x90, 0x92, 0x100})

    def test_the_later_forms_are_stripped_and_their_lists_are_stale(self):
        for volume, folder in LATER.items():
            form = disc(folder)
            self.assertEqual(form.own_symbols(), [])
            loaded = [name for name, kind, address, *_ in form.sections
                      if kind == "PROGBITS" and int(address, 16)]
            self.assertEqual(loaded, [""] * 6)
            self.assertEqual(form.words(form.find("volumeNum").address, 1), (volume,))
            self.assertEqual(form.words(form.find("eventAreaInfoNum").address, 1), (127,))
            self.assertEqual(form.find("eventAreaInfo").size, 126 * 0x54)
            self.assertEqual(form.find("EditDungeon").size, 88 * 24)
            self.assertEqual([symbol for symbol in form.symbols if "room_info" in symbol.name], [])

            event, _, rooms, count, _, _ = form.words(form.find("EditDungeon").address + 89 * 24, 6)
            self.assertEqual((event, set(form.words(rooms, 19 * count)[::19])), (125, set(range(15))))
            splat = (BUILD / f"standin-v{volume}.symbol_addrs.txt").read_text()
            address = form.find("fieldrand__FUi").address
            self.assertIn(f"fieldrand__FUi = 0x{address:08X}; // type:func", splat)

    def test_only_volumes_3_and_4_take_roots_in_hardware(self):
        roots = [SQRT_WITH_OPERAND_IN_FT in disc(folder).overlay for folder in (INFECTION, *LATER.values())]
        self.assertEqual(roots, [False, False, True, True])

    def test_an_image_holds_its_folder_and_the_last_understates_its_size(self):
        if not shutil.which("genisoimage"):
            self.skipTest("the images need genisoimage")
        for volume, folder in LATER.items():
            image = folder.with_suffix(".iso").read_bytes()
            for file in ("SYSTEM.CNF", "STANDIN.ELF", "STANDIN.ELF.syms", "DATA/GCMN.PRG", "DATA/DATA.BIN"):
                self.assertEqual(image.find((folder / file).read_bytes()) % 2048, 0, file)
            claimed = 2048 * struct.unpack_from("<I", image, 16 * 2048 + 80)[0]
            self.assertEqual(claimed < len(image), volume == 4)

    def test_the_large_form_has_the_real_sizes(self):
        form = disc(LARGE)
        self.assertEqual(len(form.executable), 19_223_388)
        self.assertEqual((LARGE / "DATA/DATA.BIN").stat().st_size, 136_665_088)
        self.assertGreater(len(form.symbols), 35_000)
        self.assertGreater(len(form.scene("sda")[0]), 2_000_000)
        self.assertTrue(any(int(offset, 16) + int(size, 16) > len(form.executable)
                            for *_, offset, size in form.sections))


@unittest.skipUnless(INFECTION.exists(), "this build has no stand-in")
class Build(harness.CommandTest):
    def test_the_archive_is_the_same_on_every_run(self):
        subprocess.run([sys.executable, SOURCE / "standin/tools/pack_archive.py", self.dir / "DATA.BIN",
                        self.dir / "index.s"], check=True)
        self.assertTrue(filecmp.cmp(self.dir / "DATA.BIN", INFECTION / "DATA/DATA.BIN", shallow=False))

    def test_without_the_cross_compiler_the_build_says_so_and_has_no_stand_in(self):
        done = subprocess.run(["cmake", "-S", SOURCE, "-B", self.dir, "-DEEP_MIPS_GCC=OFF",
                               "-DBUILD_TESTING=OFF"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("no stand-in disc", done.stderr)
        self.assertIn("EEP_HAVE_STANDIN:INTERNAL=OFF", (self.dir / "CMakeCache.txt").read_text())


if __name__ == "__main__":
    harness.main()
