"""Discs that are named, hashed, broken or foreign, and what `check` and `doctor` say of them."""

import re
import shutil
import struct

import harness
from discs import EXECUTABLE, STANDIN, DiscTest, edit, later, rename_executable, table
from harness import BUILD

OVERLAY, ARCHIVE = "DATA/GCMN.PRG", "DATA/DATA.BIN"
AREA = "area words=0,13,26"
FIELD = "field seed=1 type=0 weather=0 ground=0 object=0"
RETURN = (0x03E00008, 0)  # jr $ra; nop


class Identity(DiscTest):
    def identity(self, *args):
        result = self.json("doctor", *args, status=None)
        return result["disc"], result["is_game"], result["disc_hash"]

    def test_the_default_disc(self):
        self.assertEqual(self.identity()[:2], ("stand-in (not the game)", False))
        self.assertEqual(self.identity("--disc", STANDIN), self.identity())

    def test_a_name_and_a_size_do_not_make_the_game(self):
        rows = [("SLUS_202.67", 19223388, "other contents"),
                ("SLUS_202.67", 19223389, "another revision"),
                ("SLES_999.99", 19223388, "another region, Europe"),
                ("SLPS_999.99", None, "another region, Japan"),
                ("SLUS_999.99", None, "SLUS_999.99")]
        for executable, size, words in rows:
            with self.subTest(executable, size=size):
                rename_executable(self.copy(), executable, size)
                name, is_game, _ = self.identity("--disc", "disc")
                self.assertIn(words, name)
                self.assertEqual((is_game, "not the game" in name), (False, True))

    def test_an_image_its_folder_and_its_executable_hash_alike(self):
        folder = BUILD / "standin-v4"
        hashes = {self.identity("--disc", disc)[2] for disc in (later(4), folder, folder / EXECUTABLE)}
        self.assertEqual(len(hashes), 1)
        self.assertRegex(hashes.pop(), "^[0-9a-f]{64}$")

    def test_the_hash_covers_what_is_used_and_no_more(self):
        def restamp(archive):
            """Changes the time in a scene file's gzip header, which nothing checks."""
            at = archive.index(b"sd1.cmp") - 6
            return archive[:at] + bytes([archive[at] ^ 1]) + archive[at + 1:]

        before = self.identity()[2]
        for name, change, counts in ((EXECUTABLE, lambda data: data + b"x", True),
                                     (OVERLAY, lambda data: data[:-1] + bytes([data[-1] ^ 1]), True),
                                     (ARCHIVE, restamp, True), (ARCHIVE, lambda data: data + bytes(2048), False)):
            with self.subTest(name):
                edit(self.copy() / name, change)
                after = self.identity("--disc", "disc")[2]
                self.assertIsNotNone(after)
                self.assertEqual(after != before, counts)

    def test_where_symbols_are_found(self):
        disc = self.later_copy()
        kept = disc.symbols.rename(self.dir / "kept.txt")
        self.check_refused(["--disc", "disc", AREA], "no symbols", f"{EXECUTABLE}.syms", "--symbols")
        self.check_refused(["--disc", "disc", "--symbols", "absent.syms", AREA], "absent.syms")
        for symbols in (kept, BUILD / "standin-v2.symbol_addrs.txt"):
            self.eeparity("dump", "--disc", "disc", "--symbols", symbols, AREA)
        rows = (BUILD / "standin-v2.symbol_addrs.txt").read_text().splitlines(keepends=True)
        halves = [f"--symbols={self.write(f'{half}.txt', ''.join(rows[half::2]))}" for half in (0, 1)]
        self.check_refused(["--disc", "disc", halves[1], AREA], "no symbol")
        self.eeparity("dump", "--disc", "disc", *halves, AREA)
        kept.rename(self.dir / f"{EXECUTABLE}.syms".lower())
        for path in (disc.folder, "disc/", "disc/.", f"disc/{EXECUTABLE}"):
            self.eeparity("dump", "--disc", path, AREA)


class SymbolFiles(DiscTest):
    """A researcher's list, unlike a linker's, leaves things out and has old sizes or none."""

    def test_a_list_with_labels_and_no_sizes(self):
        disc = self.later_copy()
        wanted = self.dump("--disc", "disc", FIELD)[0]["fields"]
        at = {row[4]: int(row[1], 16) for row in disc.rows()}
        bare = re.sub("//.*", "", (BUILD / "standin-v2.symbol_addrs.txt").read_text())
        self.write("list.txt", f"{bare}loop = {at['Generate__5WORLDFv'] + 16:#x};\nrow = {at['word_a1'] + 48:#x};\n")
        options = ("--disc", "disc", "--symbols", "list.txt")
        self.assert_same(self.dump(*options, FIELD)[0]["fields"], wanted)
        self.assert_same(self.eeparity("tables", *options).stdout, self.eeparity("tables", "--disc", later(2)).stdout)

    def test_sizes_that_are_out_of_date(self):
        disc = self.later_copy()
        sizes = {"word_a1": "96", "word_b1": "2400", "word_c4": "48", "EditDungeon": "0"}
        disc.write_rows([*row[:2], sizes.get(row[4], row[2]), *row[3:]] for row in disc.rows())
        self.assert_same(self.eeparity("tables", "--disc", "disc").stdout,
                         self.eeparity("tables", "--disc", later(2)).stdout)

    def test_an_empty_row_does_not_end_the_story_dungeons(self):
        disc = self.later_copy()
        disc.poke("EditDungeon", 0, 0, 0, 0, 0)
        disc.write_rows([*row[:2], "0", *row[3:]] for row in disc.rows())
        self.assertIn("89 story dungeons", self.eeparity("doctor", "--disc", "disc", status=None).stdout)

    def test_another_volumes_list(self):
        done = self.eeparity("doctor", "--disc", later(2), "--symbols", BUILD / "standin-v4.symbol_addrs.txt", status=2)
        self.assertIn("made for another volume", done.stdout)

    def test_a_stub_must_name_one_function(self):
        disc = self.later_copy()
        disc.write_rows([*disc.rows(), ["main", "00100000", "16", "FUNC", "SetFogSw__5ccAnmFf"]])
        for option in ("--stub", "--no-stub"):
            self.check_refused(["--disc", "disc", option, "ccAnm::SetFogSw"], "several", "SetFogSw__5ccAnmFi")
        self.check_refused(["--disc", "disc", "--stub", "dungeonData"], "not a function")


class BrokenDiscs(DiscTest):
    def test_files(self):
        def other(disc, name):
            return lambda _: (BUILD / disc / name).read_bytes()

        rows = [(EXECUTABLE, None, ""), (OVERLAY, None, ""), (ARCHIVE, None, ""),
                (EXECUTABLE, lambda data: data[:len(data) // 10], "cut short"),
                (EXECUTABLE, lambda data: data[:-200], "cut short"),
                (EXECUTABLE, lambda data: b"plain text\n" * 99, "ELF"),
                (EXECUTABLE, lambda data: harness.PROGRAM.read_bytes()[:4096], ""),
                (OVERLAY, lambda data: data[:len(data) // 2], "cut short"),
                (OVERLAY, lambda data: b"", "empty"),
                (OVERLAY, lambda data: bytes(len(data)), "not an overlay"),
                (OVERLAY, other("standin-v3", OVERLAY), "loads at"),
                (OVERLAY, other("standin-O0", OVERLAY), "belong together"),
                (OVERLAY, lambda data: data[:32] + b"demo.prg".ljust(32, b"\0") + data[64:], "demo"),
                (ARCHIVE, lambda data: data[:len(data) // 2], "cut short"),
                (ARCHIVE, lambda data: b"", "cut short"),
                (ARCHIVE, lambda data: bytes(len(data)), "another disc"),
                (ARCHIVE, lambda data: data.replace(b"sd2.cmp", b"xx2.cmp"), "another file"),
                (ARCHIVE, lambda data: data.replace(b"sd2.cmp\0", b"sd2.cmp\0\xff")[:len(data)], "damaged")]
        for number, (name, change, cause) in enumerate(rows):
            with self.subTest(name, row=number):
                path = self.copy() / name
                edit(path, change) if change else path.unlink()
                self.check_refused(["--disc", "disc"], name.split("/")[-1], cause)

    def test_another_game_and_another_revision(self):
        rename_executable(self.copy(), "SLUS_999.99")
        shutil.rmtree(self.dir / "disc/DATA")
        self.check_refused(["--disc", "disc"], "GCMN.PRG", "another game")
        rename_executable(self.copy(), "SLUS_205.62", 1000)
        self.check_refused(["--disc", "disc"], "2669392", "Mutation", "cut short")

    def test_a_missing_symbol(self):
        for name in ("seed", "Generate__5WORLDFv", "MakeRoom__7DUNGEONFiP4FOOTP9ROOM_INFOi", "word_b3", "volumeNum",
                     "EditDungeon", "categoryFDTbl", "HitEnable__8FOBJECT2Fv", "atan2f"):
            with self.subTest(name):
                self.later_copy().drop_symbols(name)
                self.check_refused(["--disc", "disc"], name)

    def test_a_stub_without_a_symbol_can_be_dropped(self):
        self.later_copy().drop_symbols("ccInitKanji__Fii")
        self.check_refused(["--disc", "disc", AREA], "--no-stub ccInitKanji__Fii")
        self.eeparity("check", "--disc", "disc", "--no-stub", "ccInitKanji__Fii", AREA)

    def test_wild_tables(self):
        rows = [("eventAreaInfoNum", 0, 2**31, "limit"), ("volumeNum", 0, 9, "holds 9"),
                ("KeyObjTABLE", 0, 0x7000000, "KeyObjTABLE"), ("KeyObjTABLE", 4, 2**32 - 1, "limit"),
                ("SmallMeshName", 0, 2**32 - 4, "SmallMeshName"), ("word_a1", 0, 0x7000000, "word_a1"),
                ("EditDungeon", 12, 10**9, "EditDungeon"), ("categoryFDTbl", 68, 0x7000000, "categoryFDTbl"),
                ("categoryFDTbl", 68, 0x1FFFFFC, "not in category"), ("cateCDOfsTbl", 140, 2**32 - 1, "cut short")]
        for symbol, offset, value, cause in rows:
            with self.subTest(symbol, offset=offset):
                self.later_copy().poke(symbol, offset, value)
                self.check_refused(["--disc", "disc"], cause)

    def test_room_tables_that_cannot_be_learnt(self):
        rows = [(["--no-stub", "SetRoom__7DUNGEONFii"], "faulted", "DUNGEON::SetRoom", "--stub FUNCTION"),
                (["--stub", "DUNGEON::Generate"], "without a small room", "--stub"),
                (["--stub", "GetChunkAdrsF__8ccStreamFPCci"], "without a statue room", "--stub")]
        for options, *causes in rows:
            with self.subTest(options):
                self.check_refused(options, "cannot learn the room tables of dungeon type 0", *causes)


class WildResults(DiscTest):
    """Whatever the game leaves in memory, reading it back ends in a fault of that case alone."""

    def fault(self, disc, case, cause):
        done = self.eeparity("check", "--disc", disc.folder, case, AREA, status=2)
        self.assertIn("1 matched, 0 mismatched, 1 error", done.stdout)
        self.assertIn(cause, done.stdout + done.stderr)

    def test_generate_returns_early(self):
        disc = self.later_copy()
        disc.poke("Generate__5WORLDFv", 0, *RETURN)
        self.fault(disc, FIELD, "without reaching its last call of SetStartPos")

    def test_counts_and_pointers(self):
        def generate_stores(disc, *stores):
            """Makes WORLD::Generate store 0x700 << 16 or 1 at these offsets of the WORLD, then set the start."""
            rows = {row[4]: row for row in disc.rows() if row[0] in ("main", "gcmn")}
            code = [0x3C080700, 0x24090001]  # lui $8, 0x700; li $9, 1
            code += [0xAC800000 | register << 16 | offset for register, offset in stores]  # sw
            code += [0x0C000000 | int(rows["SetStartPos__9WORLD_MANFPf"][1], 16) >> 2]
            disc.poke("Generate__5WORLDFv", 0, *code, *[0] * (int(rows["Generate__5WORLDFv"][2]) // 4 - len(code)))

        for stores, cause in (([(8, 0x18)], "more than it has room for"),
                              ([(9, 0x18), (8, 0x5090)], "0x07000000"), ([(8, 0x1E90)], "0x07000000")):
            with self.subTest(stores):
                disc = self.later_copy()
                generate_stores(disc, *stores)
                self.fault(disc, FIELD, cause)

    def test_an_area_with_a_wild_dungeon_type(self):
        disc = self.later_copy()
        disc.poke("SetDungeonTypeFromField__9WORLD_MANFv", 0, 0x24087000, 0x03E00008, 0xAC880034)  # li; jr; sw
        self.check_refused(["--disc", "disc", "dungeon words=0,13,26 server=1"], "type=28672")

    def test_too_many_story_rooms(self):
        disc = self.later_copy()
        disc.poke("EditDungeon", 12, 151)
        self.fault(disc, "story event=14", "151 rooms")


class Doctor(DiscTest):
    def findings(self, level, *args, status=2):
        result = self.json("doctor", *args, status=status)
        self.assertEqual(result["problems"], sum(line["level"] == "problem" for line in result["findings"]))
        return [line["text"] for line in result["findings"] if line["level"] == level]

    def test_good_discs(self):
        for disc, volume in ((STANDIN, "1 (Infection)"), (BUILD / "standin-large", "1 (Infection)"),
                             (later(2), "2 (Mutation)"), (later(4), "4 (Quarantine)")):
            with self.subTest(disc.name):
                text = self.eeparity("doctor", "--disc", disc).stdout
                self.assertIn(f"volume {volume}", text)
                self.assertEqual(text.count(": matched"), 6)
                self.assertRegex(text, "ok +published figures of its field")
                self.assertIn("not that they were read rightly", text)

    def test_the_summary_has_no_game_data(self):
        text = self.eeparity("doctor").stdout
        names = [row["text"] for row in table("words")] + [row["model"] for row in table("dummies")]
        self.assertEqual([name for name in names if name in text], [])

    def test_every_problem_is_listed(self):
        disc = self.later_copy()
        missing = ["randcnt", "word_c2", "SubObjTABLE", "Init__5WORLDFv", "atan2f", "__nw__FUi"]
        disc.drop_symbols(*missing)
        edit(disc.folder / ARCHIVE, lambda data: data.replace(b"sd2.cmp", b"xx2.cmp").replace(b"sd9.cmp", b"xx9.cmp"))
        problems = self.findings("problem", "--disc", "disc")
        self.assertEqual(len(problems), len(missing) + 2, problems)
        for name in missing + ["sd2", "sd9"]:
            self.assertEqual(sum(name in problem for problem in problems), 1, name)
        self.check_refused(["--disc", "disc"], "doctor lists all 8 problems")

    def test_no_disc_at_all(self):
        self.assertIn("absent.iso", *self.findings("problem", "--disc", "absent.iso"))

    def test_a_disc_that_claims_to_be_the_game_is_held_to_its_figures(self):
        rename_executable(self.copy(), "SLUS_202.67", 19223388)
        problems = "\n".join(self.findings("problem", "--disc", "disc"))
        for figure in ("0x0037faf0", "0x00377d20", "0x005a7620", "0x005c12a0", "136665088"):
            self.assertIn(figure, problems)
        self.assertNotIn("keywords", problems)

    def test_a_case_that_fails_and_the_stub_that_mends_it(self):
        disc = self.later_copy()
        disc.poke("SetDungeonTypeFromField__9WORLD_MANFv", 0, 0x0000000D)  # break
        problems = self.findings("problem", "--disc", "disc")
        self.assertRegex(problems[0], r"(?s)^area .*--stub FUNCTION.*WORLD_MAN::SetDungeonTypeFromField")
        dropped = ["--no-stub", "HitEnable__8FOBJECT2Fv"]
        self.assertIn("FOBJECT2::HitEnable", self.findings("problem", *dropped)[0])
        self.findings("ok", *dropped, "--stub", "FOBJECT2::HitEnable", status=0)

    def test_a_mismatch(self):
        problems = self.findings("problem", "--stub", "WORLD::SetLake")
        self.assertRegex(problems[0], "^field .*mismatched")
        self.assertIn("the count of lakes is 0, not 1", "\n".join(problems))

    def test_a_scene_file_without_the_room_models(self):
        disc = self.later_copy()
        names = next(row for row in disc.rows() if row[4] == "DungeonName" and row[0] in ("main", "gcmn"))
        image = (disc.folder / OVERLAY).read_bytes()
        start = struct.unpack_from("<I", image, 8)[0]
        second_type = struct.unpack_from("<I", image, int(names[1], 16) - start + 12)[0]
        disc.poke("DungeonName", 4, second_type)
        self.assertRegex(*self.findings("problem", "--disc", "disc"), "^dungeon type 0: .*not in its scene file")


if __name__ == "__main__":
    harness.main()
