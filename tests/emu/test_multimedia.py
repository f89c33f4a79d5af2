"""The multimedia instructions and VU0's moves, against a model written from the EE Core and VU manuals.

GNU as does the encoding. Each case starts with s in $8, t in $9, HI and LO, and leaves a result in $10.
"""

import random
import shutil
import subprocess
import unittest

import harness

COMPILER = "mipsel-linux-gnu-gcc"
WIDTHS = {"b": 8, "h": 16, "w": 32}
TRIES = 12


def split(value, bits, signed=False):
    """The lanes of 128 bits, lowest first."""
    lanes = [value >> at & (1 << bits) - 1 for at in range(0, 128, bits)]
    return [lane - (lane >> bits - 1 << bits) for lane in lanes] if signed else lanes


def join(lanes, bits):
    return sum(lane % (1 << bits) << bits * i for i, lane in enumerate(lanes))


def saturate(value, bits, signed=True):
    low = -(1 << bits - 1) if signed else 0
    return min(max(value, low), low + (1 << bits) - 1)


def word(value):
    return split(value % (1 << 32), 32, True)[0]


def weave(even, odd):
    return [lane for pair in zip(even, odd) for lane in pair]


def lanewise(s, t):
    """Yields an instruction and its result."""
    for size, n in WIDTHS.items():
        a, b, x, y = split(s, n, True), split(t, n, True), split(s, n), split(t, n)
        half = len(a) // 2
        results = {
            "padd": [p + q for p, q in zip(a, b)],
            "psub": [p - q for p, q in zip(a, b)],
            "padds": [saturate(p + q, n) for p, q in zip(a, b)],
            "psubs": [saturate(p - q, n) for p, q in zip(a, b)],
            "paddu": [saturate(p + q, n, False) for p, q in zip(x, y)],
            "psubu": [saturate(p - q, n, False) for p, q in zip(x, y)],
            "pceq": [-(p == q) for p, q in zip(a, b)],
            "pcgt": [-(p > q) for p, q in zip(a, b)],
            "pextl": weave(b[:half], a[:half]),
            "pextu": weave(b[half:], a[half:]),
            "ppac": b[::2] + a[::2],
        }
        if size != "b":
            results.update(pmax=map(max, a, b), pmin=map(min, a, b))
            count = s % n
            yield f"pabs{size} $10, $9", join([saturate(abs(q), n) for q in b], n)
            yield f"psll{size} $10, $9, {count}", join([q << count for q in y], n)
            yield f"psrl{size} $10, $9, {count}", join([q >> count for q in y], n)
            yield f"psra{size} $10, $9, {count}", join([q >> count for q in b], n)
        for name, lanes in results.items():
            yield f"{name}{size} $10, $8, $9", join(lanes, n)


def others(s, t):
    a, b, x, y = split(s, 16), split(t, 16), split(s, 32), split(t, 32)
    for name, result in {
        "pand": s & t, "por": s | t, "pxor": s ^ t, "pnor": ~(s | t),
        "padsbh": join([p - q for p, q in zip(a[:4], b)] + [p + q for p, q in zip(a[4:], b[4:])], 16),
        "pinth": join(weave(b[:4], a[4:]), 16), "pinteh": join(weave(b[::2], a[::2]), 16),
        "pcpyld": join([t, s], 64), "pcpyud": join([s >> 64, t >> 64], 64),
    }.items():
        yield f"{name} $10, $8, $9", result
    for name, order in {"pexeh": "2103", "pexch": "0213", "prevh": "3210", "pcpyh": "0000"}.items():
        yield f"{name} $10, $9", join([b[base + int(i)] for base in (0, 4) for i in order], 16)
    for name, order in {"pexew": "2103", "pexcw": "0213", "prot3w": "1203"}.items():
        yield f"{name} $10, $9", join([y[int(i)] for i in order], 32)
    shifted = list(zip(y[::2], [count % 32 for count in x[::2]]))
    yield "psllvw $10, $9, $8", join([word(v << n) for v, n in shifted], 64)
    yield "psrlvw $10, $9, $8", join([word(v >> n) for v, n in shifted], 64)
    yield "psravw $10, $9, $8", join([word(v) >> n for v, n in shifted], 64)
    yield "pext5 $10, $9", join([join([v << 3, v >> 5 << 3, v >> 10 << 3, v >> 15 << 7], 8) for v in y], 32)
    colours = [join([v >> 3, v >> 11, v >> 19], 5) | v >> 31 << 15 for v in y]
    yield "ppac5 $10, $9", join(colours, 32)
    yield "plzcw $10, $8", join([31 - max(word(v), ~word(v)).bit_length() for v in x[:2]], 32)
    yield "mtsab $8, 5; qfsrv $10, $8, $9", (s << 128 | t) >> 8 * ((s ^ 5) % 16)
    yield "mtsah $8, 5; qfsrv $10, $8, $9", (s << 128 | t) >> 16 * ((s ^ 5) % 8)


def divide(a, b):
    """The remainder and the quotient."""
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return a - quotient * b, quotient


def multiplies(s, t, hi, lo):
    """Yields an instruction, its result, HI and LO."""
    high, low = split(hi, 32, True), split(lo, 32, True)
    words = low[:2] + high[:2] + low[2:] + high[2:]
    doubles = [high[i] << 32 | low[i] % (1 << 32) for i in (0, 2)]
    for name, keep, sign in (("pmult", 0, 1), ("pmadd", 1, 1), ("pmsub", 1, -1)):
        sums = [keep * old + sign * p * q for old, p, q in zip(words, split(s, 16, True), split(t, 16, True))]
        yield (f"{name}h $10, $8, $9", join(sums[::2], 32), join(sums[2:4] + sums[6:], 32),
               join(sums[:2] + sums[4:6], 32))
        for size, signed in [("w", True)] + [("uw", False)] * (sign > 0):
            pairs = zip(doubles, split(s, 32, signed)[::2], split(t, 32, signed)[::2])
            sums = [keep * old + sign * p * q for old, p, q in pairs]
            yield (f"{name}{size} $10, $8, $9", join(sums, 64), join([word(v >> 32) for v in sums], 64),
                   join(map(word, sums), 64))
    products = [p * q for p, q in zip(split(s, 16, True), split(t, 16, True))]
    for name, sign in (("phmadh", 1), ("phmsbh", -1)):
        sums = [upper + sign * lower for lower, upper in zip(products[::2], products[1::2])]
        yield f"{name} $10, $8, $9; pmthi $0; pmtlo $0", join(sums, 32), 0, 0  # half of each is undefined
    for name, signed in (("pdivw", True), ("pdivuw", False)):
        if all(split(t, 32)[::2]):
            results = list(map(divide, split(s, 32, signed)[::2], split(t, 32, signed)[::2]))
            yield f"{name} $8, $9", 0, *(join(map(word, part), 64) for part in zip(*results))
    if t % (1 << 16):
        results = [divide(p, split(t, 16, True)[0]) for p in split(s, 32, True)]
        yield "pdivbw $8, $9", 0, *(join(part, 32) for part in zip(*results))
    for name, result in {
        "lw": join(words[::2], 32), "uw": join(words[1::2], 32), "lh": join(words, 16),
        "slw": join([saturate(v, 32) for v in doubles], 64), "sh": join([saturate(v, 16) for v in words], 16),
    }.items():
        yield f"pmfhl.{name} $10", result, hi, lo
    x = split(s, 32)
    yield "pmthl.lw $8", 0, join(weave(x[1::2], high[1::2]), 32), join(weave(x[::2], low[1::2]), 32)


def vu0(s, t):
    """$vf1 is s, and $vf2, which starts as t, is the result. Yields instructions and its lanes."""
    a, b = split(s, 32), split(t, 32)
    low = [split(lane, 16, True)[0] for lane in a]
    seed = a[1] % (1 << 23)
    one = 0x3F800000
    at_3 = "viaddi $vi1, $vi0, 3; "
    show = "; vmfir.xyzw $vf2xyzw, $vi1"
    yield "vmove.xz $vf2xz, $vf1xz", [a[0], b[1], a[2], b[3]]
    yield "vmr32.yzw $vf2yzw, $vf1yzw", [b[0], a[2], a[3], a[0]]
    yield "vmtir $vi1, $vf1z; vmfir.yw $vf2yw, $vi1", [b[0], low[2], b[2], low[2]]
    yield "vrinit $R, $vf1y; vrget.x $vf2x, $R", [one | seed] + b[1:]
    yield "vrinit $R, $vf1y; vrxor $R, $vf1w; vrget.x $vf2x, $R", [one | (seed ^ a[3]) % (1 << 23)] + b[1:]
    following = (seed << 1 | (seed >> 4 ^ seed >> 22) & 1) % (1 << 23)
    yield "vrinit $R, $vf1y; vrnext.x $vf2x, $R; vrget.y $vf2y, $R", [one | following] * 2 + b[2:]
    yield at_3 + "vsqi.xyzw $vf1xyzw, ($vi1++); vlqd.xy $vf2xy, (--$vi1)", a[:2] + b[2:]
    yield at_3 + "vsqd.xyzw $vf1xyzw, (--$vi1); vlqi.zw $vf2zw, ($vi1++)", b[:2] + a[2:]
    yield at_3 + "vsqi.x $vf1x, ($vi1++); vlqi.x $vf3x, ($vi1++)" + show, [5] * 4
    yield at_3 + "vsqd.x $vf1x, (--$vi1); vlqd.x $vf3x, (--$vi1)" + show, [1] * 4
    yield (at_3 + "lui $11, 0x1100; sq $9, 0x4030($11); vmtir $vi2, $vf1x; viswr.y $vi2, ($vi1);"
           "lqc2 $vf2, 0x4030($11)"), [b[0], a[0] % (1 << 16)] + b[2:]
    yield at_3 + "lui $11, 0x1100; sq $8, 0x4030($11); vilwr.w $vi1, ($vi1)" + show, [low[3]] * 4


def cases():
    """Yields instructions, their four inputs and their three results."""
    rng = random.Random(5900)
    edges = [0, 1, 0x7F, 0x80, 0x7FFF, 0x8000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x80008000, 0x7F7F7F7F]
    for _ in range(TRIES):
        inputs = s, t, hi, lo = [
            join([rng.choice(edges) if rng.random() < 0.5 else rng.getrandbits(32) for _ in range(4)], 32)
            for _ in range(4)]
        for code, result in (*lanewise(s, t), *others(s, t)):
            yield code, inputs, (result, hi, lo)
        for code, *results in multiplies(s, t, hi, lo):
            yield code, inputs, results
        for code, lanes in vu0(s, t):
            yield f"qmtc2 $8, $vf1; qmtc2 $9, $vf2; {code}; qmfc2 $10, $vf2", inputs, (join(lanes, 32), hi, lo)


# Returns the number of the first case that fails, counted from 1, or else minus the number that ran.
HARNESS = """
    .set noreorder; .set noat; .globl __start
    .macro begin; lq $8, 32($4); pmthi $8; lq $8, 48($4); pmtlo $8; lq $8, 0($4); lq $9, 16($4); por $10, $0, $0
    .endm
    .macro same at; lq $11, \\at($4); pxor $10, $10, $11; por $12, $12, $10; .endm
    .macro end; same 64; pmfhi $10; same 80; pmflo $10; same 96; pcpyud $11, $12, $12; or $11, $11, $12
    addiu $2, $2, 1; beqz $11, 1f; addiu $4, $4, 112; jr $31; nop; 1:
    .endm
    __start:
"""


@unittest.skipUnless(shutil.which(COMPILER), f"{COMPILER} is not installed")
class Multimedia(harness.CommandTest):
    def test_each_instruction_gives_what_the_model_gives(self):
        rows = list(cases())
        code = "".join(f"begin; {instructions}; end\n" for instructions, _, _ in rows)
        data = "".join(f".octa {value % (1 << 128):#x}\n" for _, *values in rows for part in values for value in part)
        self.write("a.s", f"{HARNESS}{code}jr $31; dnegu $2, $2\n.data; .balign 16; cases:\n{data}")
        subprocess.run([COMPILER, "-march=r5900", "-mabi=eabi", "-mgp64", "-mlong32", "-msingle-float", "-fno-pic",
                        "-mno-abicalls", "-nostdlib", "-static", "a.s", "-o", "a.elf"], cwd=self.dir, check=True)
        result = int(self.json("call", "a.elf", "__start", "cases")["v0"], 16)
        if result <= len(rows):
            instructions, inputs, _ = rows[result - 1]
            self.fail(f"{instructions} with s, t, HI, LO = {[hex(value) for value in inputs]}")
        self.assertEqual(result, (1 << 64) - len(rows))


if __name__ == "__main__":
    harness.main()
