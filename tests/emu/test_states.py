"""--state: savestates and dumps of RAM, under call, targets and Python."""

import struct
import subprocess

import eeparity
import harness
from savestates import DEFLATE, PLAYER, RAM, STORED, ZSTANDARD, RunningGame, archive, members

SCORE = 1234 + 40 * 7
A0, A1, SP = 4, 5, 29
TARGET = """
import eeparity
target = eeparity.Target("game", program="game.elf", state="game.p2s")

@target.kind(n=range(50))
def bonus(m, n):
    return {"bonus": m.call("bonus", n)}

@bonus.port
def _(n):
    return {"bonus": 7 * n}
"""


class States(RunningGame):
    def call(self, *words, elf="game.elf"):
        return int(self.json("call", elf, *words)["v0"], 16) % 2**32

    def test_every_form_of_file_gives_its_memory(self):
        for method in (ZSTANDARD, DEFLATE, STORED):
            self.assertEqual(self.call("score", *self.save(method=method)), SCORE)
        self.assertEqual(self.call("scratch", *self.save()), 77)
        self.write("ram.bin", bytes(self.ram))
        self.assertEqual(self.call("score", "--state", "ram.bin"), SCORE)
        self.ram += bytes(3 * RAM)
        self.assertEqual(self.call("score", *self.save()), SCORE)

    def test_a_state_at_the_first_instruction_gives_the_arguments(self):
        for fpu_at in (1776, 1816, 1820, 2112, 2400):
            state = self.save(at="scale", gpr={A0: 3}, floats={12: 0.5, 22: 0x2E30}, fpu_at=fpu_at)
            self.assertEqual(self.json("call", "game.elf", "scale", *state)["f0"], "0x41280000")  # 10.5
        self.assertEqual(self.json("call", "game.elf", "scale", 2, *state)["f0"], "0x40e00000")
        self.poke(0x1FF0000, 9, 0, 10, 0)
        self.assertEqual(self.call("tenth", *self.save(at="tenth", gpr={A0: -1, SP: 0x1FF0000})), 1008)
        self.assertEqual(self.call("vector", *self.save(at="vector", vectors={5: (2, 0, 0, 0)})), 0x40000000)

    def test_other_registers_are_not_arguments(self):
        for registers, why in [({}, "^$"), ({"pc": self.symbols["bonus"] + 4}, "after this function's first"),
                               ({"at": "bonus", "in_slot": 1}, "no registers")]:
            done = self.eeparity("call", "game.elf", "bonus", *self.save(gpr={A0: 3, SP: 1}, **registers))
            self.assertIn("v0 = 0x0000000000000000", done.stdout)
            self.assertRegex(done.stderr, why)
        untagged = [(name, data.replace(b"cpuRegs", b"cpuRags")) for name, data in members(self.ram)]
        self.write("odd.p2s", archive(untagged))
        self.assertEqual(self.call("score", "--state", "odd.p2s"), SCORE)

    def test_the_stack_and_the_heap_keep_off_live_data(self):
        low = 0x200000
        for free in (0x1800000, 0x300000, None):
            self.ram[low:] = b"\2\0\0\0" * ((RAM - low) // 4)
            self.ram[0x140000:low] = b"\1" * (low - 0x140000)
            if free:
                self.ram[free:free + (1 << 20)] = bytes(1 << 20)
            got = self.json("call", "game.elf", "checksum", "out:30000", low, free or RAM, *self.save())
            self.assertEqual(int(got["v0"], 16), ((free or RAM) - low) // 2)
            self.assertIn(int(got["memory"][0]["address"], 16) >> 20, [(free or 0) >> 20])

    def test_zeros_that_the_game_points_to_are_live(self):
        usual = int(self.json("call", "game.elf", "load", "out:16", *self.save())["memory"][0]["address"], 16)
        self.poke(PLAYER + 16, usual)
        moved = int(self.json("call", "game.elf", "load", "out:16", *self.save())["memory"][0]["address"], 16)
        self.assertGreater(abs(moved - usual), 1 << 20)

    def test_other_code_is_refused(self):
        subprocess.run(["mipsel-linux-gnu-strip", "game.elf", "-o", "stripped.elf"], cwd=self.dir, check=True)
        self.assertEqual(self.call(self.symbols["score"], *self.save(), elf="stripped.elf"), SCORE)
        self.ram[self.symbols["heal"] + 4] ^= 1
        self.refused(["call", "game.elf", "score", *self.save()], "game.p2s", "1 instruction differs", "in heal")
        self.refused(["call", "stripped.elf", self.symbols["score"], *self.save()], f"{self.symbols['heal'] + 4:#010x}")

    def test_bad_files_are_refused(self):
        good = members(self.ram)
        whole = archive(good)
        for content, cause in [
            (b"", "neither"), (bytes(self.ram[:-1]), "33554431 bytes"), (whole[:len(whole) // 2], "cut short"),
            (archive(good[:2]), "no eeMemory.bin"),
            (archive(good, claimed={"eeMemory.bin": 2**32 - 2}), "4294967294 bytes"),
            (archive(good, claimed={"PCSX2 Internal Structures.dat": 2**31}), "at most"),
            (archive([("eeMemory.bin", bytes(2 * RAM))], claimed={"eeMemory.bin": RAM}), "damaged"),
            (archive([("eeMemory.bin", bytes(100))], claimed={"eeMemory.bin": RAM}), "damaged"),
            (whole.replace(struct.pack("<2I", 40, 1234), bytes(8)), "damaged"),
        ]:
            self.write("bad.p2s", content)
            self.refused(["call", "game.elf", "score", "--state", "bad.p2s"], "bad.p2s", cause)

    def test_python(self):
        self.save(at="heal", gpr={A0: PLAYER, A1: 5, SP: 0x1FF0000})
        m = eeparity.Machine(self.dir / "game.elf", state=self.dir / "game.p2s")
        self.assertEqual((m.regs.a1, m.u32["level"], m.call("bonus"), m.call("score"), m.call("heal")),
                         (5, 7, 0, SCORE, 45))
        m.reset()
        m.regs.a1 = 2
        self.assertEqual(m.call("heal"), 42)
        with self.assertRaisesRegex(eeparity.Error, "neither a PCSX2 savestate"):
            eeparity.Machine(self.dir / "game.elf", state=self.dir / "game.elf")

    def test_a_targets_state_is_part_of_its_run(self):
        self.write("t.py", TARGET)
        self.save()
        check = ["check", "--target", "t.py", "--all"]
        first = self.json(*check)
        self.assertEqual(first["matched"], 50)
        self.assertRegex(first["adjustments"], "--state sha256:[0-9a-f]{16}")
        self.poke(self.symbols["level"], 8)
        self.assertEqual(self.json(*check, *self.save("other.p2s"), status=1)["mismatched"], 49)
        self.save()
        self.assertEqual(self.json(*check, "--resume", status=1)["mismatched"], 49)
        self.refused(["check", "--target", "psz", "--state", "game.p2s"], "no original")


if __name__ == "__main__":
    harness.main()
