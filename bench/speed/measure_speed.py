#!/usr/bin/env python3
"""Measures the emulator against qemu-user, sweeps against the first release, and Python against Unicorn."""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

from guests import HERE, PROGRAMS, BenchError, build_programs

QEMU = "qemu-mipsel"
# Debian installs Unicorn for its own Python, which need not be the first on the PATH.
PYTHON = shutil.which("python3", path=os.defpath) or sys.executable
RELEASE = "ebe6313"
PARTS = ["programs", "sweeps", "python"]
GOALS = {"integer": 1, "float": 4}
ADDRESSES = 4000


@dataclass
class Outcome:
    output: str
    cpu_seconds: float
    seconds: float
    megabytes: float


@dataclass
class Ratio:
    what: str
    against: str
    measured: float
    goal: float


def run(*command: object, cache: Path | None = None) -> Outcome:
    env = {name: value for name, value in os.environ.items() if not name.startswith("EEPARITY_")}
    env.update({"XDG_CACHE_HOME": str(cache)} if cache else {})
    start = time.monotonic()
    with tempfile.TemporaryFile("w+") as errors, subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE,
                                                                  stderr=errors, text=True, env=env) as child:
        output = child.stdout.read() if child.stdout else ""
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode != 0:
            errors.seek(0)
            raise BenchError(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
    return Outcome(output, usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024)


class Bench:
    def __init__(self, build: Path, scale: float, rounds: int) -> None:
        self.build, self.scale, self.rounds = build.resolve(), scale, rounds
        self.program = self.build / "eeparity"
        self.work = self.build / "bench" / "speed"
        self.cache = self.work / "cache"

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def best(self, *command: object) -> Outcome:
        return min((run(*command, cache=self.cache) for _ in range(self.rounds)), key=lambda o: o.cpu_seconds)

    def compare(self, name: str, work: str, theirs: list[object], ours: list[object], exact: bool) -> Iterator[Ratio]:
        """The same C under qemu-user and here, where the engine is the default and the cache is full."""
        qemu = self.best(QEMU, *theirs)
        seconds = {}
        for model in ["manual", "console"] if work == "float" else ["manual"]:
            call = [self.program, "call", "--json", "--fpu", model, *ours]
            want = json.loads(run(*call, "--engine", "interpreter").output)["v0"]
            run(*call, "--engine", "native", cache=self.cache)
            here = self.best(*call)
            got = json.loads(here.output)["v0"]
            if got != want or (exact and model == "manual" and int(got[-8:], 16) != int(qemu.output, 16)):
                raise BenchError(f"{name} gives {got}, {want} in the interpreter and {qemu.output} under {QEMU}")
            seconds[model] = here.cpu_seconds
        yield Ratio(f"{name}, {work}", "qemu-user", qemu.cpu_seconds / seconds["manual"], GOALS[work])
        if "console" in seconds:
            yield Ratio(f"{name}, console", "manual", seconds["manual"] / seconds["console"], 0.5)

    def programs(self) -> Iterator[Ratio]:
        guests = self.build / "standin-bench"
        for name, work, count in [("fields", "float", 200), ("dungeons", "integer", 4000)]:
            yield from self.compare(f"{name} (tuned on)", work, [guests / "mips32", name, self.scaled(count), 1],
                                    [guests / "r5900.elf", f"bench_{name}", self.scaled(count), 1], True)
        build_programs(self.work)
        for p in PROGRAMS:
            # For the R5900, GCC rounds a decimal constant toward zero, so float checksums differ from qemu's.
            yield from self.compare(p.name + " (tuned on)" * p.tuned_on, p.work,
                                    [self.work / "mips32" / p.name, self.scaled(p.rounds)],
                                    [self.work / "r5900" / p.name, "run", self.scaled(p.rounds)], p.work == "integer")

    def release(self) -> Path:
        folder = self.work / RELEASE
        if not (folder / "build" / "eeparity").exists():
            folder.mkdir(parents=True, exist_ok=True)
            run("git", "-C", HERE.parents[1], "archive", "-o", folder / "source.tar", RELEASE)
            run("tar", "xf", folder / "source.tar", "-C", folder)
            run("cmake", "-S", folder, "-B", folder / "build", "-DBUILD_TESTING=OFF")
            run("cmake", "--build", folder / "build", "-j", os.cpu_count() or 1)
        return folder / "build" / "eeparity"

    def sweep(self, program: Path, addresses: int, *options: object, cache: Path | None = None) -> Outcome:
        """Without a cache, it starts with an empty one."""
        with tempfile.TemporaryDirectory() as folder:
            return run(program, "check", "--json", "--random", self.scaled(addresses), "--seed", 1, *options,
                       "--db", f"{folder}/runs.db", cache=cache or Path(folder))

    def sweeps(self) -> Iterator[Ratio]:
        release = self.release()
        self.sweep(self.program, ADDRESSES, "-j1", cache=self.cache)
        turns = [[self.sweep(program, ADDRESSES, jobs, cache=self.cache) for program, jobs in
                  [(release, "-j2"), (self.program, "-j2"), (self.program, "-j1")]] for _ in range(self.rounds)]
        old, two, one = (min(column, key=attrgetter("seconds")) for column in zip(*turns))
        yield Ratio(f"a sweep of {self.scaled(ADDRESSES)} addresses", RELEASE, old.seconds / two.seconds, 3)
        yield Ratio("a sweep with -j 2", "-j 1", one.seconds / two.seconds, 1.8)
        yield Ratio("100 MB", f"a sweep's {two.megabytes:.0f}", 100 / two.megabytes, 1)
        for addresses in [ADDRESSES // 40, ADDRESSES // 8, ADDRESSES // 2]:
            interpreted, first = (min(self.sweep(self.program, addresses, "-j2", "--engine", engine).seconds
                                      for _ in range(self.rounds)) for engine in ["interpreter", "auto"])
            yield Ratio(f"a first run of {self.scaled(addresses)} addresses", "interpreter", interpreted / first, 0.8)

    def python(self) -> Iterator[Ratio]:
        results: dict[str, Any] = json.loads(run(
            "env", f"PYTHONPATH={self.build / 'python'}", PYTHON, HERE / "against_unicorn.py",
            self.build / "bench" / "scripted.elf", f"--count={self.scaled(10000)}",
            f"--turns={8 * self.rounds}").output)
        for what, row in results["per_second"].items():
            yield Ratio(f"Python: {what}", "Unicorn", row["ratio"], 1)


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--part", choices=PARTS, action="append", help="only this part; may be repeated")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each, of which the best counts (default 3)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work in each run (default 1)")
    args = parser.parse_args()
    if args.rounds < 1 or not 0 < args.scale <= 1000:
        parser.error("expected --rounds of at least 1, and --scale above 0 and at most 1000")
    bench = Bench(args.build, args.scale, args.rounds)
    print(f"{processor()}, {os.cpu_count()} processors, load {os.getloadavg()[0]:.1f} at the start\n")
    print(f"{'what':40}{'against':18}{'measured':>8}{'goal':>6}")
    lowest: dict[tuple[str, float], Ratio] = {}
    try:
        for part in args.part or PARTS:
            for r in getattr(bench, part)():
                print(f"{r.what:40}{r.against:18}{r.measured:8.2f}{r.goal:6.1f}  "
                      f"{'met' if r.measured >= r.goal else 'MISSED'}", flush=True)
                if part == "programs" and r.measured <= lowest.get((r.against, r.goal), r).measured:
                    lowest[r.against, r.goal] = r
    except (BenchError, FileNotFoundError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    for r in lowest.values():
        print(f"lowest against {r.against}: {r.measured:.2f}, for {r.what}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
