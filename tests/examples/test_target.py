"""The example target gets every command for free, and a target library keeps loading."""

import json
import os
import shutil
import struct
import subprocess
import unittest
from xml.etree import ElementTree

import harness

LOOT = harness.BUILD / "examples" / "loot.so"
TARGET = ["--target", LOOT]
BUG = {"env": {**os.environ, "EXAMPLE_BUG": "1"}}
CASE = "chest seed=7 level=3"

# What libraries of interface version 1 have compiled in, on a 64-bit host: each struct's size and its members'
# offsets. Never change a number. When a row grows, the loader has to widen rows of the size that is given here.
VERSION_1 = {
    ("eep_target", None): "version 0 name 8 kinds 16 fpu 24 lenient 28 rng 32 program 72 open 80 close 88 count 96 "
                          "list 104 expand 112 selects 120 tables 128 examine 136 confirm 144 import 152",
    ("eep_rng", 40): "state 0 state_size 8 counter 16 function 24 bound_register 32",
    ("eep_kind", 136): "name 0 example 8 keys 16 other_keys 24 fields 32 validate 40 resolve 48 symbols 56 stubs 64 "
                       "prepare 72 original 80 port 88 invariants 96 rates 104 study 112 draw 120 mark 128",
    ("eep_key", 64): "name 0 min 8 max 16 fallback 24 flags 32 length 36 choices 40 fallback_of 48 parse 56",
    ("eep_field_def", 24): "name 0 type 8 scalar 12 inner 16",
    ("eep_stub", 16): "function 0 hook 8",
    ("eep_invariant", 24): "name 0 holds 8 reads 16",
    ("eep_rate", 24): "name 0 count 8 reads 16",
    ("eep_setup", None): "disc 0 symbols 8 tables 16 server 24 data_folder 32 stubs 40 dropped_stubs 48 "
                         "host_libc 56 fpu 60",
    ("eep_opened", None): "game 0 program 8 name 16 hash 144 is_game 209",
    ("eep_case", 3112): "kind 0 count 32 pairs 40 pairs[1].value 264",
    ("eep_error", 1028): "status 0 message 4",
    ("eep_call", 104): "ints 0 floats 64 budget 96",
    ("eep_failure", None): "hang 0 pc 4 cause 8 function 168 message 264",
    ("eep_symbol", 32): "name 0 readable 8 address 16 size 20 type 24",
    ("eep_segment", 24): "address 0 size 4 memory_size 8 bytes 16",
}
# Each enum's values, from 0.
VERSION_1_ENUMS = [
    "U8 I8 U16 I16 U32 I32 I64 F32 TEXT", "OK HANG FAULT UNSUPPORTED", "FPU_MANUAL FPU_CONSOLE FPU_IEEE",
    "NO_ERROR BAD_INPUT NOT_FOUND TOO_LARGE SYSTEM", "SET_STORY SET_RANDOM SET_ALL",
    "FINDING_FINE FINDING_NOTE FINDING_PROBLEM", "HOOK_CONTINUE HOOK_RETURN HOOK_FINISH",
    "SYMBOL_FUNCTION SYMBOL_OBJECT SYMBOL_OTHER",
]


def model(state, level):
    """The kinds of a chest's items, which are rare, the bounds drawn and the final state."""
    bounds = []

    def roll(bound):
        nonlocal state
        bounds.append(bound)
        state = (state * 1664525 + 1013904223) % 2**32
        return (state >> 16) % bound

    kinds, rare = [], []
    for _ in range(1 + roll(level + 2)):
        kinds.append(roll(6))
        rare.append(int(roll(100) < 10))
        roll(20)
        if rare[-1]:
            roll(3)
    return kinds, rare, bounds, state


@unittest.skipUnless(LOOT.exists(), "there is no cross compiler")
class Loot(harness.CommandTest):
    def test_dump(self):
        kinds, rare, _, state = model(7, 3)
        for side in ["ref", "port"]:
            fields = self.json("dump", "--side", side, *TARGET, CASE)["fields"]
            self.assertEqual([fields["items.kind"], fields["items.rare"], fields["rng_state"]],
                             [kinds, rare, state])

    def test_check_under_two_float_models(self):
        for fpu in ["manual", "ieee"]:
            run = self.json("check", *TARGET, "--random", 1000, "--fpu", fpu)
            self.assertEqual((run["matched"], run["disc"], run["is_game"]), (1000, "loot.elf", False))

    def test_a_shard_of_the_whole_sweep(self):
        self.assertEqual(self.json("check", *TARGET, "--all", "--shard", "2/64")["matched"], 65536 * 5 // 64)

    def test_the_bug_is_found_and_reported(self):
        run = self.json("check", *TARGET, "--random", 200, status=1, **BUG)
        self.assertTrue(0 < run["mismatched"] < 100)
        self.assertIn("items.price", self.eeparity("report").stdout)
        self.assertIn("items.price", self.eeparity("report", "--format", "html").stdout)
        self.assertTrue(ElementTree.fromstring(self.eeparity("report", "--format",
                                                             "junit").stdout).findall(".//failure"))

    def test_bisect(self):
        self.assertIsNone(self.json("bisect", *TARGET, CASE)["first_draw"])
        self.assertEqual(self.json("bisect", *TARGET, CASE, status=1, **BUG)["first_draw"],
                         model(7, 3)[2].index(3))
        self.assertIn("make_item", self.eeparity("bisect", *TARGET, CASE, status=1, **BUG).stdout)

    def test_coverage(self):
        self.eeparity("check", *TARGET, "--random", 100, "--coverage")
        self.assertRegex(self.eeparity("report").stdout, r"100.0%.*100.0%.*make_item")

    def test_doctor(self):
        self.assertIn("loot.elf", self.eeparity("doctor", *TARGET).stdout)

    def test_the_stub_is_needed(self):
        self.assertIn("play_jingle",
                      self.eeparity("check", *TARGET, CASE, "--no-stub", "play_jingle", status=2).stdout)

    def test_the_invariant_can_fail(self):
        reply = json.dumps({"outcome": "ok", "fields": {"items.kind": []}})
        done = self.eeparity("check", *TARGET, CASE, "--port-cmd", f"echo '{reply}'", status=1)
        self.assertIn("invariant chest size", done.stdout)

    def test_the_program_lies_beside_the_library_or_is_the_disc(self):
        shutil.copy(LOOT, self.dir)
        self.refused(["check", "--target", "loot.so", CASE], "loot.elf")
        self.eeparity("check", "--target", "loot.so", CASE, "--disc", LOOT.with_suffix(".elf"))


class Interface(harness.CommandTest):
    def compile(self, source, *options):
        done = subprocess.run(["cc", "-I", harness.SOURCE / "include", *options, self.write("t.c", source)],
                              cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    @unittest.skipUnless(struct.calcsize("P") == 8, "the host is not 64-bit")
    def test_version_1_keeps_its_layout(self):
        facts = ["EEP_KEY_OPTIONAL == 1 && EEP_KEY_SHOWN == 2 && EEP_KEY_WIDE == 4 && EEP_KEY_DERIVED == 8"]
        facts += [f"EEP_{name} == {value}" for names in VERSION_1_ENUMS for value, name in enumerate(names.split())]
        for (name, size), members in VERSION_1.items():
            words = members.split()
            facts += [f"offsetof({name}, {member}) == {at}" for member, at in zip(words[::2], words[1::2])]
            facts += [f"sizeof({name}) == {size}"] if size else []
        self.compile("#include <eeparity/target.h>\n" + "".join(f'_Static_assert({f}, "{f}");\n' for f in facts),
                     "-fsyntax-only")

    def test_a_rule_that_reads_no_field_is_refused(self):
        source = (harness.SOURCE / "examples" / "target" / "loot.c").read_text()
        self.compile(source.replace('.reads = "items.kind"', '.reads = "items rng_* item.kind"'),
                     "-shared", "-fPIC", "-o", "t.so")
        self.refused(["check", "--target", "t.so"], 'kind "chest"', '"chest size" reads "item.kind"')


if __name__ == "__main__":
    harness.main()
