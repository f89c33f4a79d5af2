#!/usr/bin/env python3
"""Times calls and hooks from Python, in eeparity and in Unicorn, on the same code. Prints JSON."""

import argparse
import json
import platform
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import eeparity
import unicorn
from unicorn.mips_const import UC_MIPS_REG_A0, UC_MIPS_REG_A1, UC_MIPS_REG_RA, UC_MIPS_REG_V0

# Does one thing so many times, and returns every value that it saw.
Job = Callable[[int], list[int]]


def our_calls(guest: Path) -> Job:
    m = eeparity.Machine(guest)
    return lambda count: [m.call("mix", i, count, returns="u32") for i in range(count)]


def our_hooks(guest: Path, reading: bool) -> Job:
    m = eeparity.Machine(guest)
    seen: list[int] = []
    m.hook("mix", (lambda m: seen.append(m.regs.a1)) if reading else (lambda m: seen.append(0)))

    def job(count: int) -> list[int]:
        seen.clear()
        return [m.call("chain", 1, count, returns="u32"), *seen]
    return job


def start_unicorn(guest: Path) -> tuple[unicorn.Uc, int, int, int]:
    """Unicorn with the guest's code in it, and the addresses of mix, chain and finish."""
    m = eeparity.Machine(guest)
    mix, chain, finish = (m.symbol(name) for name in ("mix", "chain", "finish"))
    uc = unicorn.Uc(unicorn.UC_ARCH_MIPS, unicorn.UC_MODE_MIPS32 | unicorn.UC_MODE_LITTLE_ENDIAN)
    uc.mem_map(0, 32 << 20)
    uc.mem_write(mix, m.read(mix, finish - mix))
    return uc, mix, chain, finish


def unicorn_calls(guest: Path) -> Job:
    """The least that a call takes: $ra is set only once, and there is no limit on instructions."""
    uc, mix, _, finish = start_unicorn(guest)
    uc.reg_write(UC_MIPS_REG_RA, finish)

    def job(count: int) -> list[int]:
        results = []
        for i in range(count):
            uc.reg_write(UC_MIPS_REG_A0, i)
            uc.reg_write(UC_MIPS_REG_A1, count)
            uc.emu_start(mix, finish)
            results.append(uc.reg_read(UC_MIPS_REG_V0))
        return results
    return job


def unicorn_hooks(guest: Path, reading: bool) -> Job:
    """The hook is on one address, so other instructions do not pay for it."""
    uc, mix, chain, finish = start_unicorn(guest)
    seen: list[int] = []
    uc.hook_add(unicorn.UC_HOOK_CODE, (lambda uc, pc, size, data: seen.append(uc.reg_read(UC_MIPS_REG_A1))) if reading
                else (lambda uc, pc, size, data: seen.append(0)), begin=mix, end=mix)

    def job(count: int) -> list[int]:
        seen.clear()
        for register, value in (UC_MIPS_REG_A0, 1), (UC_MIPS_REG_A1, count), (UC_MIPS_REG_RA, finish):
            uc.reg_write(register, value)
        uc.emu_start(chain, finish)
        return [uc.reg_read(UC_MIPS_REG_V0), *seen]
    return job


def race(what: str, ours: Job, theirs: Job, count: int, turns: int) -> dict[str, float]:
    """Short turns side by side meet the same load, so the median of their ratios holds on a busy machine."""
    rates: dict[Job, list[float]] = {ours: [], theirs: []}
    for turn in range(turns):
        results = []
        for job in (ours, theirs) if turn % 2 else (theirs, ours):
            start = time.process_time()
            results.append(job(count))
            rates[job].append(count / (time.process_time() - start))
        if results[0] != results[1] or len(results[0]) < count:
            sys.exit(f"{what}: eeparity and Unicorn give different results")
    return {"eeparity": median(rates[ours]), "unicorn": median(rates[theirs]),
            "ratio": median(a / b for a, b in zip(rates[ours], rates[theirs]))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guest", type=Path, help="bench/scripted.elf in the build folder")
    parser.add_argument("--count", type=int, default=10000, help="calls or hooks in a turn")
    parser.add_argument("--turns", type=int, default=25)
    args = parser.parse_args()
    jobs = {
        "calls from Python": (our_calls(args.guest), unicorn_calls(args.guest)),
        "Python hooks": (our_hooks(args.guest, False), unicorn_hooks(args.guest, False)),
        "hooks that read a register": (our_hooks(args.guest, True), unicorn_hooks(args.guest, True)),
    }
    print(json.dumps({"versions": f"Unicorn {unicorn.__version__} on Python {platform.python_version()}",
                      "per_second": {what: race(what, *pair, args.count, args.turns) for what, pair in jobs.items()}}))


if __name__ == "__main__":
    main()
