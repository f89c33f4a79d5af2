"""The stand-in's symbols: which the disc shows, the traps among them, and the text files that list them."""

import re
from itertools import cycle

from elf32 import ABSOLUTE, FUNC, LOCAL, NOTYPE, OBJECT, Symbol

# The game keeps what these hold in its code or in nameless local data.
UNNAMED = {"wordGroups", "substituteAreas", "roomTables", "statueModels"}
# Researchers copy an object's size from Infection, where these two tables are shorter.
INFECTION_SIZES = {"eventAreaInfo": 126 * 0x54, "EditDungeon": 88 * 24}
VENDOR_BINDING = 13
REAL_COUNT = 35_383


def on_disc(linked: list[Symbol]) -> list[Symbol]:
    """Keeps the linker's functions and objects, each under the section that the game would give it."""
    kept = []
    for symbol in linked:
        if symbol.name == "_gp":
            kept.append(symbol._replace(section=ABSOLUTE))
        elif symbol.kind in (FUNC, OBJECT) and symbol.name not in UNNAMED:
            binding = VENDOR_BINDING if symbol.name.startswith(("__ct__", "__nw")) else symbol.binding
            section = "gcmn.prg" if symbol.section.startswith("gcmn") else "main"
            kept.append(symbol._replace(section=section, binding=binding))
    return sorted(kept, key=lambda symbol: symbol.address)


def decoys(symbols: list[Symbol], overlay_code: int) -> list[Symbol]:
    """Symbols that a look-up must pass over. They are local, so that they come first in the table."""
    real = {symbol.name: symbol for symbol in symbols}
    return [symbol._replace(binding=LOCAL) for symbol in (
        # Other overlays: the same name at a lower address, and another name at the same address.
        real["Generate__5WORLDFv"]._replace(address=overlay_code, section="demo.prg"),
        real["DungeonName"]._replace(address=overlay_code, section="toppage.prg"),
        real["MakeField__5FIELDFv"]._replace(name="Draw__7DESKTOPFv", section="desktop.prg"),
        real["Generate__7DUNGEONFv"]._replace(name="Main__4DEMOFv", section="demo.prg"),
        # The same name twice: a function beats an object, an object a label, and then the lower address.
        real["asciiFont"]._replace(name="Init__5WORLDFv"),
        real["asciiFont"]._replace(name="seed", kind=NOTYPE, size=0),
        real["randcnt"]._replace(address=real["SmallMeshName"].address, section="gcmn.prg"),
    )]


def filler(count: int, regions: dict[str, int]) -> list[Symbol]:
    """Makes up functions of 16 bytes, shared out among sections from the given address in each."""
    return [Symbol(f"Update__11Filler{i:05}FPfi", start + 16 * (i // len(regions)), 16, FUNC, section)
            for i, (section, start) in zip(range(count), cycle(regions.items()))]


def as_researched(symbols: list[Symbol]) -> list[Symbol]:
    """What a researcher's list for a stripped volume holds: no room tables, and some stale sizes."""
    return [symbol._replace(size=INFECTION_SIZES.get(symbol.name, symbol.size)) for symbol in symbols
            if symbol.kind != NOTYPE and not re.match("[sml]room_info", symbol.name)]


def syms_file(symbols: list[Symbol]) -> str:
    lines = ["# Symbols of the stand-in disc", "# section, address, size, type, name, source"]
    lines += [f"{symbol.section.removesuffix('.prg')}\t{symbol.address:08x}\t{symbol.size}\t"
              f"{'FUNC' if symbol.kind == FUNC else 'OBJECT'}\t{symbol.name}\tlinker" for symbol in symbols]
    return "\n".join(lines) + "\n"


def splat_file(symbols: list[Symbol]) -> str:
    lines = ["// Symbols of the stand-in disc"]
    lines += [f"{symbol.name} = 0x{symbol.address:08X}; // {'type:func ' * (symbol.kind == FUNC)}"
              f"size:0x{symbol.size:X}" for symbol in symbols]
    return "\n".join(lines) + "\n"
