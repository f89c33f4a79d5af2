"""Just enough ELF to read the linker's output and to write an executable in another shape."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

PROGBITS, SYMTAB, STRTAB, NOBITS, REL, MIPS_REGINFO = 1, 2, 3, 8, 9, 0x70000006
NOTYPE, OBJECT, FUNC = 0, 1, 2
LOCAL, GLOBAL = 0, 1
ABSOLUTE = "*ABS*"

HEADER = struct.Struct("<16sHHIIIIIHHHHHH")
SEGMENT = struct.Struct("<8I")
SECTION = struct.Struct("<10I")
SYMBOL = struct.Struct("<IIIBBH")
EE_FLAGS = 0x20924000


@dataclass
class Section:
    name: str
    kind: int = PROGBITS
    address: int = 0
    data: bytes = b""
    flags: int = 0
    link: int = 0
    info: int = 0
    entry_size: int = 0
    # Bytes that the section claims beyond those in the file.
    missing: int = 0

    @property
    def size(self) -> int:
        return len(self.data) + self.missing


class Segment(NamedTuple):
    section: Section
    memory_size: int


class Symbol(NamedTuple):
    name: str
    address: int
    size: int
    kind: int
    section: str
    binding: int = GLOBAL


def text_at(table: bytes, offset: int) -> str:
    return table[offset:table.index(0, offset)].decode()


def read(image: bytes) -> tuple[dict[str, Section], list[Symbol]]:
    header = HEADER.unpack_from(image)
    start, count, names_index = header[6], header[12], header[13]
    rows = list(SECTION.iter_unpack(image[start:start + count * SECTION.size]))
    names = image[rows[names_index][4]:]
    sections = {}
    for name, kind, _, address, offset, size, *_ in rows:
        data = b"" if kind == NOBITS else image[offset:offset + size]
        section = Section(text_at(names, name), kind, address, data, missing=size - len(data))
        sections[section.name] = section
    order = list(sections)
    symbols = [Symbol(text_at(sections[".strtab"].data, name), address, size, info & 15,
                      order[index] if index < len(order) else ABSOLUTE, info >> 4)
               for name, address, size, info, _, index in SYMBOL.iter_unpack(sections[".symtab"].data)]
    return sections, symbols


def string_table(texts: Iterable[str]) -> tuple[bytes, dict[str, int]]:
    table, offsets = bytearray(1), {"": 0}
    for text in texts:
        if text not in offsets:
            offsets[text] = len(table)
            table += text.encode() + b"\0"
    return bytes(table), offsets


def symbol_sections(symbols: list[Symbol], sections: list[Section]) -> list[Section]:
    """Returns the symbol table and its strings, to go straight after the given sections."""
    indices = {section.name: i + 1 for i, section in enumerate(sections)} | {ABSOLUTE: 0xFFF1}
    strings, offsets = string_table(symbol.name for symbol in symbols)
    table = bytes(SYMBOL.size) + b"".join(
        SYMBOL.pack(offsets[symbol.name], symbol.address, symbol.size, symbol.binding << 4 | symbol.kind, 0,
                    indices[symbol.section])
        for symbol in sorted(symbols, key=lambda symbol: symbol.binding != LOCAL))
    first_global = 1 + sum(symbol.binding == LOCAL for symbol in symbols)
    return [Section(".symtab", SYMTAB, data=table, link=len(sections) + 2, info=first_global,
                    entry_size=SYMBOL.size),
            Section(".strtab", STRTAB, data=strings)]


def write(entry: int, segments: list[Segment], sections: list[Section], least_size: int = 0) -> bytes:
    names, name_offsets = string_table([*(section.name for section in sections), ".shstrtab"])
    sections = [*sections, Section(".shstrtab", STRTAB, data=names)]
    image = bytearray(HEADER.size + len(segments) * SEGMENT.size)
    table = bytearray(SECTION.size)
    offsets = {}
    for section in sections:
        image += bytes(-len(image) % 16)
        offsets[id(section)] = len(image)
        table += SECTION.pack(name_offsets[section.name], section.kind, section.flags, section.address,
                              len(image), section.size, section.link, section.info, 4, section.entry_size)
        image += section.data
    image += bytes(max(least_size - len(image) - len(table), -len(image) % 4))

    HEADER.pack_into(image, 0, b"\x7fELF\x01\x01\x01", 2, 8, 1, entry, HEADER.size, len(image), EE_FLAGS,
                     HEADER.size, SEGMENT.size, len(segments), SECTION.size, len(sections) + 1, len(sections))
    for i, (section, memory_size) in enumerate(segments):
        SEGMENT.pack_into(image, HEADER.size + i * SEGMENT.size, 1, offsets[id(section)], section.address,
                          section.address, len(section.data), memory_size, 7, 16)
    return bytes(image + table)
