"""Splits the linked program into an executable and an overlay shaped like the game's, in a disc's folder."""

import argparse
import struct
from pathlib import Path

import elf32
import symbol_lists
from elf32 import Section, Segment, Symbol

EXECUTABLE = "STANDIN.ELF"
OVERLAYS = ("gcmn.prg", "demo.prg", "desktop.prg", "toppage.prg")
OVERLAY_HEADER = struct.Struct("<4s7I32s")
WRITE_ALLOC_EXECUTE = 7
VENDOR_SECTION, DWARF1_SECTION = 0xCA2A82C2, 0x70000005
REAL_SIZE, REAL_MAIN_SIZE, REAL_DEBUG_SIZE = 19_223_388, 0x278000, 14_000_000


class Program:
    def __init__(self, path: Path) -> None:
        self.linked, symbols = elf32.read(path.read_bytes())
        self.symbols = symbol_lists.on_disc(symbols)
        self.overlay_start = self.linked["gcmn.text"].address - OVERLAY_HEADER.size
        self.decoys = symbol_lists.decoys(self.symbols, self.linked["gcmn.text"].address)

    def address_of(self, name: str) -> int:
        return next(symbol.address for symbol in self.symbols if symbol.name == name)

    def end_of(self, section: str) -> int:
        return self.linked[section].address + self.linked[section].size

    def overlay(self) -> bytes:
        text, data, ctors, bss = (self.linked[f"gcmn.{part}"] for part in ("text", "data", "ctors", "bss"))
        header = OVERLAY_HEADER.pack(b"MWo3", 1, self.overlay_start, text.size, data.size + ctors.size,
                                     bss.size, ctors.address, ctors.address + 4, b"gcmn.prg")
        image = header + text.data + data.data + ctors.data
        if self.overlay_start + len(image) != bss.address:
            raise SystemExit("the linker left a gap between the overlay's sections")
        return image

    def segments(self, large: bool) -> list[Segment]:
        """The six LOAD segments: main, which alone has bytes, the four overlays and the heap."""
        main = self.linked["main"]
        data = main.data.ljust(REAL_MAIN_SIZE if large else 0, b"\0")
        sizes = {"main": max(len(data), self.end_of("main.bss") - main.address), "heap": 0,
                 "gcmn.prg": self.end_of("gcmn.bss") - self.overlay_start}
        other_size = 0x40000
        heap = self.overlay_start + max(sizes["gcmn.prg"], other_size)
        starts = {"main": main.address, **dict.fromkeys(OVERLAYS, self.overlay_start), "heap": heap}
        sections = [Section(name, address=start, flags=WRITE_ALLOC_EXECUTE) for name, start in starts.items()]
        sections[0].data = data
        return [Segment(section, sizes.get(section.name, other_size)) for section in sections]

    def reginfo(self) -> Section:
        return Section(".reginfo", elf32.MIPS_REGINFO, data=struct.pack("<20xI", self.address_of("_gp")))

    def filler(self) -> list[Symbol]:
        """Symbols for the empty part of a large executable's main, and for the other overlays."""
        count = symbol_lists.REAL_COUNT - 1 - len(self.symbols) - len(self.decoys)
        regions = {"main": self.end_of("main.bss")} | dict.fromkeys(OVERLAYS[1:], self.overlay_start)
        return symbol_lists.filler(count, regions)

    def infection_executable(self, large: bool) -> bytes:
        segments = self.segments(large)
        main, *others = (segment.section for segment in segments)
        relocations = Section(".relmain", elf32.REL, info=1, entry_size=8)
        sections = [main, relocations, Section(".mwcats", VENDOR_SECTION, data=bytes(16)), *others,
                    Section(".debug", DWARF1_SECTION, data=bytes(REAL_DEBUG_SIZE if large else 64)),
                    self.reginfo()]
        relocations.link = len(sections) + 1
        symbols = self.decoys + self.symbols + (self.filler() if large else [])
        sections += elf32.symbol_sections(symbols, sections)
        if large:
            sections.append(Section(".line", DWARF1_SECTION, missing=REAL_SIZE))
        return elf32.write(self.address_of("_start"), segments, sections, REAL_SIZE if large else 0)

    def stripped_executable(self) -> bytes:
        segments = self.segments(large=False)
        main, *others = (segment.section for segment in segments)
        for section in (main, *others):
            section.name = ""
        sections = [main, Section(".comment", data=b"stand-in\0"), *others, self.reginfo()]
        return elf32.write(self.address_of("_start"), segments, sections)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--large", action="store_true", help="grow the executable to the size of Infection's")
    parser.add_argument("--strip", type=Path, metavar="SPLAT",
                        help="move the symbols to a .syms file on the disc and to this splat file")
    args = parser.parse_args()

    program = Program(args.program)
    (args.folder / "DATA").mkdir(parents=True, exist_ok=True)
    (args.folder / "DATA" / "GCMN.PRG").write_bytes(program.overlay())
    (args.folder / "SYSTEM.CNF").write_bytes(
        f"BOOT2 = cdrom0:\\{EXECUTABLE};1\r\nVER = 1.00\r\nVMODE = NTSC\r\n".encode())
    if args.strip:
        (args.folder / EXECUTABLE).write_bytes(program.stripped_executable())
        (args.folder / f"{EXECUTABLE}.syms").write_text(
            symbol_lists.syms_file(symbol_lists.as_researched(program.decoys + program.symbols)))
        args.strip.write_text(symbol_lists.splat_file(symbol_lists.as_researched(program.symbols)))
    else:
        (args.folder / EXECUTABLE).write_bytes(program.infection_executable(args.large))


if __name__ == "__main__":
    main()
