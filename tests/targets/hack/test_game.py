"""Which discs count as the game. There is no real one here, so the stand-in is linked at the real addresses."""

import json
import shutil
import subprocess
import sys

import harness
from discs import EXECUTABLE, STANDIN, DiscTest, LaterCopy, rename_executable
from harness import BUILD, SOURCE

# The executable, its size, $gp and the overlay's address, as Toyz/piney_apples gives them.
RELEASES = {"Infection": ("SLUS_202.67", 19223388, 0x37FAF0, 0x400800),
            "Mutation": ("SLUS_205.62", 2669392, 0x392A70, 0x413800),
            "Outbreak": ("SLUS_205.63", 2649808, 0x38DDF0, 0x40F200),
            "Quarantine": ("SLUS_205.64", 1546192, 0x280770, 0x301B00)}
MAIN = {"fieldrand__FUi": 0x19C460, "SimGenerateCode__9WORLD_MANFiii": 0x19E5C0}
OVERLAY = {"Init__5WORLDFv": 0x5A4CD0, "Generate__5WORLDFv": 0x5A6DA0, "Generate__7DUNGEONFv": 0x5C12A0}
LAST_START_CALL = 0x5A7620
CASES = ("area words=0,13,26", "dungeon words=0,13,26 server=1")


def jumps(start, functions):
    """Linker script that puts a jump to each function at the game's address for it."""
    rows = [(address, 2, name) for name, address in functions.items()]
    rows += [(LAST_START_CALL, 3, "SetStartPos__9WORLD_MANFPf")] * (functions is OVERLAY)
    return " ".join(f". = {address - start}; LONG({opcode << 26} | ABSOLUTE({name}) >> 2); LONG(0);"
                    for address, opcode, name in sorted(rows))


class Game(DiscTest):
    def lookalike(self, title):
        """A stripped stand-in that has every address known for this release. Only its fields do not run."""
        volume = list(RELEASES).index(title) + 1
        executable, size, gp, overlay = RELEASES[title]
        start = 0x100000 if volume == 1 else (gp - 0x100000) & ~0xFFF
        script = (SOURCE / "standin/disc.ld").read_text().replace("0x00100000", hex(start))
        script = script.replace("_gp =", f"{jumps(start, MAIN) * (volume == 1)} . = {gp - 0x7FF0 - start}; _gp =")
        if volume == 1:
            script = script.replace("*.gcmn.o(.text) ", f"*.gcmn.o(.text) {jumps(overlay + 0x40, OVERLAY)} ")
            script += "seed = 0x377d20; randcnt = 0x378a80;"
        built = BUILD / "standin"
        objects = {path.name: path for folder in ("O2", *["later"] * (volume > 1), f"tables{volume}")
                   for path in sorted((built / folder).glob("*.o"))}
        subprocess.run(["mipsel-linux-gnu-gcc", "-nostdlib", "-static", "-no-pie", "-Wl,--build-id=none",
                        f"-Wl,--no-warn-rwx-segments,--defsym=overlay_start={overlay}", "-T",
                        self.write("disc.ld", script), *objects.values(), built / "index/small_index.main.o",
                        "-o", self.dir / "linked"], check=True)
        disc = LaterCopy(self.copy())
        subprocess.run([sys.executable, "-B", SOURCE / "standin/tools/pack_disc.py", self.dir / "linked",
                        disc.folder, "--strip", self.dir / "splat.txt"], check=True)
        if volume == 1:
            real = MAIN | OVERLAY
            rows = [[row[0], f"{real[row[4]]:08x}", "4096", *row[3:]]
                    if row[4] in real and row[3] == "FUNC" else row for row in disc.rows()]
            rows = [[*row[:2], str(6 * 24), *row[3:]] if row[4] == "EditDungeon" else row for row in rows]
            disc.write_rows(rows + [["main", "00377d20", "4", "OBJECT", "seed"],
                                    ["main", "00378a80", "4", "OBJECT", "randcnt"]])
        disc.symbols = disc.symbols.rename(disc.folder / f"{executable}.syms")
        rename_executable(disc.folder, executable, size)
        return disc

    def test_a_disc_with_a_releases_addresses_is_the_game(self):
        for title in RELEASES:
            with self.subTest(title):
                self.lookalike(title)
                run = self.json("check", "--disc", "disc", "--require-game", *CASES)
                self.assertEqual((run["disc"], run["is_game"], run["matched"]), (f".hack//{title} (USA)", True, 2))

    def test_a_dump_of_the_port_cannot_pass_for_the_game(self):
        disc = ("--disc", self.lookalike("Mutation").folder)
        for side in ("ref", "port"):
            self.write(side, self.eeparity("dump", "--digest", "--side", side, *disc, *CASES).stdout)
        self.assertTrue(self.json("check", *disc, "--expect", "ref", "--require-game")["is_game"])
        self.refused(["check", *disc, "--expect", "port", "--require-game"], "a port's results")
        self.assertEqual(self.json("check", *disc, "--expect", "port")["matched"], len(CASES))

    def test_one_wrong_address_is_enough(self):
        disc = self.lookalike("Infection")
        disc.write_rows([row[0], "0019c464", *row[2:]] if row[4] == "fieldrand__FUi" else row for row in disc.rows())
        self.refused(["check", "--disc", "disc", "--require-game", *CASES], "not the game")
        self.assertIn("fieldrand is 0x0019c464", self.eeparity("doctor", "--disc", "disc", status=2).stdout)

    def test_a_padded_standin_is_not(self):
        forms = (STANDIN, *(BUILD / f"standin-v{volume}" for volume in (2, 3, 4)))
        for form, (executable, size, gp, _) in zip(forms, RELEASES.values()):
            with self.subTest(executable):
                disc = self.copy(form)
                rename_executable(disc, executable, size)
                options = ["--disc", "disc", "--symbols", self.write("gp.txt", f"_gp = {gp:#x};\n")]
                if form != STANDIN:
                    options += ["--symbols", shutil.copy(form / f"{EXECUTABLE}.syms", self.dir / "own.syms")]
                self.refused(["check", *options, "--require-game", CASES[0]], "--require-game", "not the game")
                line = self.dump(*options, "--digest", CASES[0])[0]
                self.assertEqual((line["is_game"], "not the game" in line["disc"]), (False, True))

                claim = self.write("claim.jsonl", json.dumps(line | {"is_game": True, "disc": "The Game"}))
                self.refused(["check", *options, "--require-game", "--expect", claim], "not the game")


if __name__ == "__main__":
    harness.main()
