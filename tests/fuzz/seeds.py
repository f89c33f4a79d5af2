"""seeds.py BUILD FOLDER: writes each fuzz target's first inputs to FOLDER/NAME/, and FOLDER/words.dict."""

import gzip
import json
import struct
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(SOURCE / "standin" / "tools"), str(SOURCE / "tests" / "support")]
import elf32  # noqa: E402
import savestates  # noqa: E402
import scene_file  # noqa: E402
import symbol_lists  # noqa: E402
import tsv  # noqa: E402

BUILD, FOLDER = map(Path, sys.argv[1:])
DISC = BUILD / "share" / "eeparity" / "standin"
EXECUTABLE = (DISC / "STANDIN.ELF").read_bytes()
SYMBOLS = elf32.read(EXECUTABLE)[1]

# Each target's examples, in the order of its kinds.
EXAMPLES = {
    "hack": ["area words=0,13,26 server=0", "field seed=1420855 type=10 weather=0 ground=1 object=1 event=14",
             "dungeon seed=12345 type=0 levels=2 rooms=7 server=0 volume=1", "story event=14 index=0",
             "types field_type=10 event=14", "init type=5 weather=4"],
    "psz": ["section state=0x2748 area=1", "field state=0x2748 area=1"],
}
ADDRESSES = ["Δ Bursting Passed Over Aqua Field", "theta: bursting; passed over; aqua field", "0,13,26",
             '2\t"Bursting"\t"Passed\u00a0Over"\t"Aqua Field"', "Keyword 1,Keyword 2,Keyword 3",
             "old red sea cat\u2019s half-moon"]
# libFuzzer learns from the comparisons that it sees, and sees none inside Jansson.
WORDS = ["null", "true", "false", "[]", "{}", '""', "-0", "1.5", "1e9", "4294967295", "4294967296", "65536",
         "9223372036854775807", "-9223372036854775808", "18446744073709551616", "0xFFFFFFFF", "\\u0000", "\\u00e9",
         "\\ud800", "\\n", '\\"', "\r\n", "\ufeff", "\u00a0", "\u2019", "/*", "*/", "//"]


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def dump(target, *options):
    disc = ["--disc", DISC] if target == "hack" else []
    command = [BUILD / "eeparity", "dump", "--target", target, *disc, "--side", "port", "-j", "1"]
    done = subprocess.run([*command, *options, *EXAMPLES[target]], check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in done.stdout.splitlines()]


def shortened(line):
    return {**line, "fields": {name: value[:5] if isinstance(value, list) else value
                               for name, value in line["fields"].items()}}


def executables():
    """The stand-in with its code cut out of the file, so that most mutations fall on headers and symbols."""
    header = list(elf32.HEADER.unpack_from(EXECUTABLE))
    segments_at, sections_at, section_count = header[5], header[6], header[12]
    start, _, _, size = struct.unpack_from("<4I", EXECUTABLE, segments_at + 4)
    cut_from, cut = start + 256, (size - 256) & ~15
    image = bytearray(EXECUTABLE)
    places = [segments_at + 32 * i + 4 for i in range(header[10])]
    places += [sections_at + 40 * i + 16 for i in range(section_count)]
    for place in [32, *places]:
        offset, = struct.unpack_from("<I", image, place)
        struct.pack_into("<I", image, place, offset - cut if offset >= cut_from + cut else offset)
    struct.pack_into("<I", image, segments_at + 16, size - cut)
    del image[cut_from:cut_from + cut]
    return [bytes(image), bytes(image[:start + size - cut])]


def overlays():
    whole = (DISC / "DATA" / "GCMN.PRG").read_bytes()
    return [whole, whole[:12] + struct.pack("<2I", 32, 32) + whole[20:128], whole[8:12] + whole[64:256]]


def symbol_files():
    some = [symbol for symbol in SYMBOLS if symbol.name][::12]
    syms = symbol_lists.syms_file(some)
    return [syms, syms.replace("\t", ","), syms.replace("\t", "  "), symbol_lists.splat_file(some),
            "00000000 0\n00100000 .byt:0004\n" + "".join(f"{s.address:08X} {s.name},{s.size:04X}\n" for s in some),
            "".join(f"{s.address:08X} f{i % 9}\n" for i, s in enumerate(some)),
            '/* a\n b */ f__1AFv = 0x100000; // segment:gcmn ignore:false type:label\n"main";"100";4;FUNC;"f"\n']


def mdebug():
    """One file with one function, and one external variable."""
    address = next(symbol.address for symbol in SYMBOLS if symbol.kind == elf32.FUNC)
    tables = {3: (2, struct.pack("<6I", 0, address, 6 | 1 << 6, 0, 8, 8 | 1 << 6)), 6: (4, b"run\0"),
              7: (4, b"var\0"), 8: (1, struct.pack("<6I48x", address, 0, 0, 4, 0, 2)),
              10: (1, struct.pack("<4I", 0, 0, address + 8, 1 | 2 << 6))}
    header, body = struct.pack("<2I", 0x7009, 0), b""
    for count, content in (tables.get(i, (0, b"")) for i in range(11)):
        header += struct.pack("<2I", count, 0x1060 + len(body))
        body += content
    return header + body


def scenes():
    models = tsv.read("dummies")[:2]
    return [scene_file.build("sd1", version, models, 64) for version in (0x90, 0x92, 0x100)]


def images():
    """Small ones, less the 16 empty sectors at the start."""
    files = [f"{name}={DISC / 'SYSTEM.CNF'}" for name in ("SYSTEM.CNF", "DATA/GCMN.PRG", "STANDIN.ELF.syms")]
    return [subprocess.check_output(["genisoimage", "-quiet", "-no-pad", *names, "-graft-points", *files])[16 * 2048:]
            for names in ([], ["-J"], ["-R"])]


def logs():
    calls = [f"{i + 1} rn2({i * i % 7 + 2}) = {i % 2} @ f{i % 3}(mon.c:{i})" for i in range(40)]
    calls[5:5] = [">makelevel", "6 d(2,6) = 7 @ A::b", "<makelevel", "^event"]
    draws = ["# eeparity trace", "step()"]
    draws += [f"draw({i * i % 7 + 2}) @ A::f{i % 3}\tstate 0x{i:08x}\tmain" for i in range(30)]

    def session(entries):
        steps = [{"rng": entries[9:], "rngCalls": 3}]
        return compact({"startup": {"rng": entries[:9]}, "levels": [], "segments": [{"steps": steps}]})

    def text(entries):
        return "\n".join(entries) + "\n"

    return [form(entries) + "\f" + form(entries[:12] + entries[15:])
            for form, entries in ((text, calls), (session, calls), (compact, calls), (text, draws))]


def captures(section):
    fields = section["fields"]
    columns = ["code", "x", "y", "rotation", "neighbours", "doors", "keys", "layout"]
    rooms = [[*(fields[f"rooms.{c}"][4 * i:4 * i + 4] if c in ("neighbours", "doors") else fields[f"rooms.{c}"][i]
                for c in columns), hex(fields["rooms.seed"][i])] for i in range(2)]
    capture = {"area": 1, "section": "a", "state": "0x2748", "rare": [200, 400, 400], "rooms": rooms}
    return [compact({"fields": [capture]}), compact({"room_columns": [*columns, "room_seed"], "fields": [capture]})]


def objects():
    """Small candidates that share names with the stand-in: two object files and an executable."""
    function, other = [symbol.name for symbol in SYMBOLS if symbol.name.isidentifier()][:2]
    source = f"""static int count, table[4] = {{1, 2}}; const char *names[] = {{"one", "two"}}; int {other}(int, float);
        int {function}(int n) {{ static int calls; calls++; switch (n) {{ case 0: return count++;
        case 1: return table[count - 1]++; case 2: return {other}(n, 1.7f); case 3: return *names[count];
        case 4: return calls; }} return 0; }} int func_00100000(void) {{ return {function}(3); }}"""
    command = ["mipsel-linux-gnu-gcc", "-march=r5900", "-mabi=eabi", "-mgp64", "-mlong32", "-msingle-float",
               "-fno-pic", "-mno-abicalls", "-O2", "-xc", "-", "-o", BUILD / "seed.o"]
    made = []
    for flags in (["-c", "-G0"], ["-c", "-G8", "-ffunction-sections", "-fcommon"],
                  ["-nostdlib", "-static", f"-Wl,-N,-e,0,--defsym,{other}=0x400000,--no-warn-rwx-segments"]):
        subprocess.run([*command, *flags], input=source.encode(), check=True)
        made.append((BUILD / "seed.o").read_bytes())
    return made


def seeds():
    results = {target: dump(target) for target in EXAMPLES}
    digests = [compact(line) + "\n" for target in EXAMPLES for line in dump(target, "--digest")]
    lines = [compact(shortened(line)) for target in EXAMPLES for line in results[target]]
    extras = {"version": "1.0", "message": "why", "draws": [[64, "f"], [None], 3]}
    cases = [*EXAMPLES["hack"], *EXAMPLES["psz"], "area words='Bursting Passed Over Aqua Field' server=delta",
             "dungeon words=0,13,26 server=1 index=0", "section state=1 area=2 rare=1,2,3 preset=documented"]
    tables = (SOURCE / "targets" / "psz" / "tables.txt").read_text()[:2000].rpartition("\n")[0]
    return {
        "address": ADDRESSES,
        "archive": [gzip.compress(scenes()[0], mtime=0),
                    b"".join(struct.pack("<32s3I", name, 2048, 900, 4000) for name in (b"SD1R.CCS", b"SD1.CCS"))],
        "case": cases,
        "case_file": [*cases[:6], "sep=;\nA title\n" + ADDRESSES[4] + "\n\n" + ADDRESSES[0] + " # note\n",
                      f'case\n"{cases[0]}",,\n', "words=0,13,26 server=1\n"],
        "demangle": [symbol.name for symbol in SYMBOLS[::8]] + [
            "__dt__Q21A4B<i>Fv", "__apl__1ACFi", "__t4List2ZPUcim1", "_$_1A", "_1A$n", "f__H1Zi_X01_v",
            "_ZN1A1fIiEEvT_"],
        "digests": [*digests, digests[0] + lines[0] + "\n" + digests[0], *lines, *captures(results["psz"][0])],
        "elf": executables(),
        "hints": ["# a\nA::f*: a0->0x10->4=-1..0x7 // b\n/* c */ f12=0.5..1e3\nrand()#2=null\nstack+8=1\nt+4=2\n",
                  "static u8 *A::f(const B<int> &b, unsigned long n = 1, void (*g)(int), struct C c, ...) const;",
                  "f__1AsPC1BT1N22", "f__1ACFUcRf", "_ZNK1A1fIiEEvT_PKs"],
        "iso": images(),
        "json": [lines[0], digests[0], compact(extras), '{"a\\n": [-1.5e3, "\\u00e9", true, {"b": [[]]}]}'],
        "mdebug": [mdebug()],
        "object": objects(),
        "overlay": overlays(),
        "project": [compact({"base_dir": "b", "units": [
            {"name": "a", "base_path": "b\\a.o", "symbol_mappings": {"f": "g"}}, {"base_path": None}, {"path": "c"}]})],
        "psz_captures": captures(results["psz"][0]),
        "psz_tables": [tables, tables.replace(" ", ";").replace(".", ",")],
        "reply": [bytes([16 * t + k]) + compact({**shortened(line), **extras}).encode()
                  for t, target in enumerate(EXAMPLES) for k, line in enumerate(results[target])],
        "rnglog": logs(),
        "scene": scenes(),
        "state": [savestates.structures(), savestates.archive(savestates.members(bytes(savestates.RAM))),
                  savestates.archive(savestates.members(b"")[1::2], savestates.DEFLATE)],
        "symbols": symbol_files(),
        "system_cnf": [(DISC / "SYSTEM.CNF").read_bytes(), "BOOT = cdrom:\\A\\B.EXE;1\n"],
        "where": ["floors = 2 AND count(gimmicks.kind = 2) > count(gimmicks)", "7 IN objects.kind OR heights[1][2]>.5",
                  "any(`rooms.model` LIKE 'a''%') and min(input.seed, max(stairs.up))"],
    }


for name, inputs in seeds().items():
    (FOLDER / name).mkdir(parents=True)
    for number, content in enumerate(inputs):
        (FOLDER / name / f"{number:03}").write_bytes(content if isinstance(content, bytes) else content.encode())
escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
(FOLDER / "words.dict").write_text("".join(f'"{word}"\n' for word in escaped))
