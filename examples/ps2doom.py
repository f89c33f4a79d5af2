"""A target for bin/ps2doom.elf of lukaszdk/ps2doom, which $PS2DOOM names. The ports follow its disassembly."""

import os

import eeparity

PROGRAM = os.path.abspath(os.environ.get("PS2DOOM", "ps2doom.elf"))
TABLE = eeparity.Machine(PROGRAM).read("rndtable", 256)
NUMBERS = [0, 2**31 - 1, *(sign * 3**n for n in range(20) for sign in (1, -1))]

target = eeparity.Target("ps2doom", program=PROGRAM,
                         rng=eeparity.Rng(state="rndindex", function="M_Random", bound_register=None))


@target.kind(index=range(256))
def melt(m: eeparity.Machine, index: int) -> dict[str, object]:
    m.stub("Z_Malloc", lambda m: m.alloc(m.regs.a0))
    m.stub("Z_Free")
    m.u32["rndindex"] = index
    m.call("wipe_initMelt", 320, 0)  # 320 columns, and no rows of pixels to copy
    return {"columns": m.array("i32", m.u32["y"], 320), "index": m.u32["rndindex"]}


@melt.port
def melt_port(index: int) -> dict[str, object]:
    def random() -> int:
        nonlocal index
        eeparity.draw(None, "wipe_initMelt")
        index = (index + 1) % 256
        return TABLE[index]

    columns = [-(random() % 16)]
    while len(columns) < 320:
        columns.append(max(-15, min(0, columns[-1] + random() % 3 - 1)))
    return {"columns": columns, "index": index}


@target.kind(a=NUMBERS, b=NUMBERS)
def fixed(m: eeparity.Machine, a: int, b: int) -> dict[str, object]:
    return {"product": m.call("FixedMul", a, b), "quotient": m.call("FixedDiv", a, b),
            "distance": m.call("P_AproxDistance", a, b)}


@fixed.port
def fixed_port(a: int, b: int) -> dict[str, object]:
    def wrap(n: int) -> int:
        return (n + 2**31) % 2**32 - 2**31

    too_large = abs(a) >> 14 >= abs(b)
    quotient = (-2**31 if a ^ b < 0 else 2**31 - 1) if too_large else int(a / b * 65536)
    return {"product": wrap(a * b >> 16), "quotient": quotient,
            "distance": wrap(abs(a) + abs(b) - (min(abs(a), abs(b)) >> 1))}
