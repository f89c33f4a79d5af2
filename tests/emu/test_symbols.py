"""Symbol files, .mdebug and raw overlays from the command line, on programs that the cross compiler builds."""

import shutil
import struct
import subprocess
import unittest

import harness

TOOLS = "mipsel-linux-gnu-"
FLAGS = """-march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mno-abicalls -fno-pic -nostdlib -static -no-pie
    -Wl,--build-id=none""".split()
SHT_SYMTAB, SHT_MIPS_DEBUG = 2, 0x70000005


def function(name, value, public=True):
    return (f".text; .set noreorder; {f'.globl {name};' * public} .ent {name}; {name}:\n"
            f"li $2, {value}; jr $31; nop; .end {name}\n")


@unittest.skipUnless(shutil.which(TOOLS + "gcc"), "needs the MIPS cross compiler")
class SymbolsTest(harness.CommandTest):
    def tool(self, name, *args):
        return subprocess.run([TOOLS + name, *args], cwd=self.dir, check=True, capture_output=True, text=True).stdout

    def build(self, *flags):
        """Returns each name's addresses, as nm has them."""
        self.write("a.s", function("__start", 1) + function("helper", 2, False) + function("seven", 7))
        self.write("b.s", function("helper", 3, False) + function("hidden", 9, False)
                   + ".data; .globl table; table: .word 0x11223344, 0x55667788\n")
        self.tool("gcc", *FLAGS, *flags, "a.s", "b.s", "-o", "a.elf")
        addresses = {}
        for address, _, name in map(str.split, self.tool("nm", "-n", "--defined-only", "a.elf").splitlines()):
            addresses.setdefault(name, []).append(int(address, 16))
        return addresses

    def result(self, *args):
        return int(self.json("call", *args)["v0"], 16)

    def test_mdebug_names_functions_wherever_the_section_lies(self):
        at = self.build("-Wa,-mdebug")
        image = bytearray((self.dir / "a.elf").read_bytes())
        table, count = struct.unpack_from("<I", image, 32)[0], struct.unpack_from("<H", image, 48)[0]
        headers = {struct.unpack_from("<I", image, h + 4)[0]: h for h in range(table, table + 40 * count, 40)}
        struct.pack_into("<I", image, headers[SHT_SYMTAB] + 4, 0)
        start, size = struct.unpack_from("<2I", image, headers[SHT_MIPS_DEBUG] + 16)
        moved = image[:start] + bytes(size) + image[start + size:] + image[start:start + size]
        struct.pack_into("<I", moved, headers[SHT_MIPS_DEBUG] + 16, len(image))
        for content in (image, moved):
            self.write("b.elf", bytes(content))
            self.assertEqual([self.result("b.elf", name) for name in ("seven", "hidden")], [7, 9])
            self.refused(["call", "b.elf", "helper"], *(f"0x{address:08x}" for address in at["helper"]))
            listing = self.eeparity("disasm", "b.elf", "hidden").stdout
            self.assertEqual(listing, self.eeparity("disasm", "a.elf", "hidden").stdout)
            self.assertIn(f"{at['table'][0]:08x}  11223344", self.eeparity("disasm", "b.elf", "table").stdout)
        self.write("b.elf", bytes(moved[:-size // 2]))
        self.refused(["call", "b.elf", "seven"], "cut short")
        self.assertEqual(self.result("b.elf", hex(at["seven"][0])), 7)

    def test_files_of_each_form_add_up(self):
        at = self.build()
        self.tool("strip", "a.elf")
        self.write("a.txt", f"seven = {at['seven'][0]:#x}; // size:0xC\ntable = {at['table'][0]:#x}; // size:8\n")
        self.write("empty.txt", "")
        self.write("a.sym", f"{at['hidden'][0]:08X} Nine__5Maths\n")
        files = ["--symbols", "a.txt", "--symbols", "empty.txt", "--symbols", "a.sym"]
        self.assertEqual([self.result("a.elf", name, *files) for name in ("seven", "Maths::Nine")], [7, 9])
        listing = self.eeparity("disasm", "a.elf", *files).stdout
        self.assertIn(f"seven:\n{at['seven'][0]:08x}  24020007", listing)
        self.assertNotIn("11223344", listing)

    def test_a_raw_overlay_has_the_symbols_of_its_segment(self):
        self.build()
        for name, value in (("TITLE.BIN", 5), ("at@home/battle.bin", 6), ("menu.bin", 8)):
            self.write(name, struct.pack("<2I", 0x03E00008, 0x24020000 | value))
        self.write("a.txt", "init = 0x800000; // segment:title\ninit = 0x800000; // segment:battle\n"
                            "menu = 0x900000; // segment:menu\n")
        call = ["a.elf", "init", "--symbols", "a.txt", "--overlay"]
        self.assertEqual(self.result(*call, "TITLE.BIN@0x800000"), 5)
        self.assertEqual(self.result(*call, "at@home/battle.bin@00800000", "--overlay", "menu.bin@0x900000"), 6)
        listing = self.eeparity("disasm", "a.elf", *call[2:], "TITLE.BIN@0x800000").stdout
        self.assertIn("init:\n00800000  03e00008", listing)
        self.refused(["call", *call, "menu.bin@0x900000"], "which is not loaded", "the name of its file")
        self.refused(["call", *call, "TITLE.BIN"], "FILE@ADDRESS")
        self.refused(["call", *call, "TITLE.BIN@here"], '"here" is not an address')


if __name__ == "__main__":
    harness.main()
