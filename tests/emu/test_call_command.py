"""`call` with every form of argument, on a guest that the build makes in each convention."""

import struct

import harness


class Eabi(harness.CommandTest):
    abi = "eabi"

    def setUp(self):
        super().setUp()
        self.guest = harness.BUILD / "tests" / "python" / f"guest-{self.abi}.elf"

    def call(self, *args):
        return self.json("call", self.guest, *args)

    def test_arguments(self):
        crowd = [value for i in range(1, 11) for value in (i, i / 2)]
        for rule, args, register, expected in [
            ("floats among integers", ["mix", 3, "1.5f", 2, "-.25f"], "f0", struct.pack(">f", 5)),
            ("both kinds on the stack", ["crowd", *crowd], "f0", struct.pack(">f", 385192.5)),
            ("doubles", ["second_double", "1f", "d:2", "D:-0.1"], "v0", struct.pack(">d", -0.1)),
            ("a bare integer has 64 bits", ["add64", "0xffffffff", 1], "v0", struct.pack(">q", 2**32)),
            ("u32: has 32", ["is_largest", "u32:0xffffffff"], "v0", struct.pack(">q", 1)),
            ("a symbol and an offset", ["load", "table+4"], "v0", struct.pack(">q", 20)),
            ("bytes", ["load", "hex:01 02 0304"], "v0", struct.pack(">q", 0x04030201)),
            ("a string is not a symbol", ["shout", "out:9", "str::a=b"], "v0", struct.pack(">q", 4)),
            ("a stub covers statics", ["both_draws", "--stub", "draw=7"], "v0", struct.pack(">q", 77)),
            ("the upper half", ["swap_halves", 9], "v0_upper", struct.pack(">q", 9)),
            ("the kernel", ["take_lock", 1], "v0", struct.pack(">q", 1)),
        ]:
            with self.subTest(rule):
                self.assertEqual(self.call(*args)[register], "0x" + expected.hex())

    def test_memory_is_set_before_and_shown_after(self):
        result = self.call("shout", "out:4", "0x1000000", "--dump", "0x1000000:3", "--set", "0x1000000=616200",
                           "--dump", "table+4:4")
        self.assertEqual([each["hex"] for each in result["memory"]], ["41420000", "616200", "14000000"])
        self.assertEqual(result["memory"][1]["address"], "0x01000000")
        self.assertEqual(self.call("shout", "out:1", 0, "--heap", "0x400000:64")["memory"][0]["address"], "0x00400000")

    def test_text(self):
        for args, shown in [(["shout", "out:8", "str:abc"], '"ABC"'), (["greet"], "hello\nv0 ="),
                            (["second_double", "0f", "d:0", "d:1024"], "double = 1024\n"),
                            (["swap_halves", "0xabc"], "0x0000000000000abc0000000000000000")]:
            self.assertIn(shown, self.eeparity("call", self.guest, *args).stdout)
        self.assertIn("u32:", self.eeparity("call", self.guest, "is_largest", "0xffffffff").stderr)

    def test_the_heap_and_stack_keep_clear_of_overlays_and_symbols(self):
        self.write("high.bin", b"\x55" * 0x20000)
        self.write("names.txt", "pool = 0x01000000; // size:0x100000\n")
        result = self.call("shout", "out:4", "str:abc", "--overlay", "high.bin@0x01fe0000", "--symbols", "names.txt",
                           "--dump", "pool:64")
        self.assertEqual([each["hex"] for each in result["memory"]], ["41424300", "00" * 64])
        result = self.call("descend", 50, "--overlay", "high.bin@0x01fe0000", "--dump", "0x01fe0000:0x20000")
        self.assertEqual((int(result["v0"], 16), set(result["memory"][0]["hex"])), (50, {"5"}))

    def test_refusals(self):
        for args, cause in [
            (["draw"], "draw"),
            (["load", "hex:123"], "two hexadecimal digits"),
            (["load", "out:0"], "not a size"),
            (["load", "out:0x2000000"], "the heap is full"),
            (["shout", "out:2", "str:abc"], "past the end of out:2"),
            (["load", "d:x"], "argument 1"),
            (["load", "u32:0x100000000"], "argument 1"),
            (["next", "--set", "counter=0x2a"], "without 0x"),
            (["next", "--set", "0x04000000=00"], "beyond RAM"),
            (["next", "--dump", "counter"], "WHERE:SIZE"),
            (["next", "--dump", "0x01ffffff:2"], "beyond RAM"),
            (["next", "--heap", "0x400000:64", "--stack", "0x400010:4096"], "would overlap"),
            (["descend", 1000, "--stack", "0x400000:0x1000"], "the stack is full"),
        ]:
            with self.subTest(args):
                self.refused(["call", self.guest, *args], cause)


class N32(Eabi):
    abi = "n32"


if __name__ == "__main__":
    harness.main()
