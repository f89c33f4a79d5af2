"""What the checker decides on small functions, whose faults are known from their source."""
import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PROGRAM, main

GUEST = Path(__file__).parent / "guest"
GCC = "mipsel-linux-gnu-gcc"
COMMON = "-march=r5900 -msingle-float -mno-abicalls -fno-pic -fwrapv -fno-strict-aliasing -ffreestanding -G0".split()

# What the reason for each function's fault has to say.
FAULTS = {
    "boundary": "result in v0: original 4, candidate 9",
    "magic_number": "result in v0: original 1, candidate 2",
    "float_boundary": r"result in f0: original -1 \(0xbf800000\), candidate 1 ",
    "deep_field": "a0->0x0->0x4: original 5, candidate 6",
    "list_sum": "result in v0",
    "null_check": "only the candidate faults",
    "global_state": "history: original 1, candidate 0",
    "is_player": "result in v0",
    "constant_table": "result in v0: original 22, candidate 23",
    "narrow": "result in v0: original 1, candidate 0",
    "wide": "result in v0",
    "many": "result in v0",
    "choose": "result in v0: original -2, candidate -3",
    "literal": 'a0 of the call to log_text: original "game over", candidate "game oven"',
    "argument": "a0 of the call to roll: original 1, candidate 2",
    "answer": "result in v0: original 10, candidate 11",
    "output": "result in v0: original 8, candidate 3",
    "callback": "a1 of the call to a0->0x10: original 20, candidate 21",
    "store_before_call": "a0->0x4 at the call to a0->0x10: original 1, candidate 2",
    "cannot_be_run": "a0 of the call to spin: original 0, candidate 1",
    "inlining": "result in v0: original 1, candidate 2",
    "hardware": "call 1: original write to hardware at 0x10009010, candidate write to hardware at 0x10009020",
    "endless": "only the candidate does not end",
    "truncation": "a0->0x4: original 0, candidate -1",
    "kept_across_call": "result in v0: original -3, candidate 0",
    "tests_twice": "result in v0: original 6, candidate 7",
    "padding": "a0->0x4: original 1, candidate -1",
}


@unittest.skipUnless(shutil.which(GCC), "no cross compiler")
class DecisionTest(unittest.TestCase):
    ABI = []

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.dir = Path(folder.name)
        cls.compile("callees", "callees.o", "-O2")
        cls.link("game.elf", 0x100000, cls.compile("subjects", "game.o", "-O2"), "callees.o")

    @classmethod
    def compile(cls, source, name, *options):
        subprocess.run([GCC, *COMMON, *cls.ABI, *options, "-c", GUEST / f"{source}.c", "-o", name], cwd=cls.dir,
                       check=True)
        return name

    @classmethod
    def link(cls, name, address, *objects):
        emulation = "elf32ltsmipn32" if "-mabi=n32" in cls.ABI else "elf32ltsmip"
        subprocess.run(["mipsel-linux-gnu-ld", "-m", emulation, f"-Ttext-segment={address:#x}", "-e", "roll", *objects,
                        "-o", name], cwd=cls.dir, check=True)
        return name

    def run_tool(self, *args):
        done = subprocess.run([PROGRAM, *args, "--json"], cwd=self.dir, capture_output=True, text=True, check=False)
        return {f["name"]: f for f in json.loads(done.stdout)["functions"] if f["name"] in FAULTS}

    def assert_all_agree(self, candidate):
        found = self.run_tool("equiv", "game.elf", candidate, "-j1")
        self.assertEqual(set(found), set(FAULTS))
        others = {name: f["reason"] for name, f in found.items() if f["verdict"] not in ("agrees", "identical")}
        # Only unoptimized code copies the structure's padding, which nothing has set.
        self.assertIn("candidate not set", others.pop("padding"))
        self.assertEqual(found["padding"]["verdict"], "inconclusive")
        self.assertEqual(others, {})

    def assert_all_differ(self, candidate):
        found = self.run_tool("equiv", "game.elf", candidate, "-j1")
        for name, reason in FAULTS.items():
            with self.subTest(name):
                self.assertEqual(found[name]["verdict"], "differs", found[name]["reason"])
                self.assertRegex(found[name]["reason"], reason)
        return found


class EabiObjects(DecisionTest):
    ABI = ["-mabi=eabi", "-mgp64", "-mlong32"]

    def test_an_unoptimized_object_agrees(self):
        self.assert_all_agree(self.compile("subjects", "plain.o", "-O0"))

    def test_each_fault_is_named_and_replays(self):
        for name, f in self.assert_all_differ(self.compile("subjects", "faulty.o", "-O2", "-DFAULTY")).items():
            with self.subTest(name):
                again = self.run_tool(*f["replay"])[name]
                self.assertEqual((again["verdict"], again["reason"]), ("differs", f["reason"]))


class ShiftedN32(DecisionTest):
    ABI = ["-mabi=n32"]

    def test_an_unoptimized_executable_agrees(self):
        plain = self.compile("subjects", "plain.o", "-O0")
        self.assert_all_agree(self.link("shifted.elf", 0x110000, "callees.o", plain))

    def test_what_may_be_no_result_is_no_difference(self):
        for level in ("-O0", "-O1", "-Os"):
            shifted = self.link("moved.elf", 0x110000, "callees.o", self.compile("subjects", "other.o", level))
            done = subprocess.run([PROGRAM, "equiv", "game.elf", shifted, "--function", "reseed", "--json"],
                                  cwd=self.dir, capture_output=True, text=True, check=False)
            self.assertIn(json.loads(done.stdout)["functions"][0]["verdict"], ("agrees", "identical", "inconclusive"))

    def test_each_fault_is_named(self):
        faulty = self.compile("subjects", "faulty.o", "-O1", "-DFAULTY")
        self.assert_all_differ(self.link("faulty.elf", 0x110000, "callees.o", faulty))


if __name__ == "__main__":
    main()
