#!/usr/bin/env python3
"""Measures the interpreter against qemu-user, a sweep against it, and Python against Unicorn. See docs/speed.md."""

import argparse
import json
import os
import platform
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

QEMU = "qemu-mipsel"
# Debian installs Unicorn for its own Python, which need not be the first on the PATH.
PYTHON = shutil.which("python3", path=os.defpath) or sys.executable
SEED = "1"
# At scale 1: enough for each run to take about half a second or more.
FIELDS, DUNGEONS, ADDRESSES = 100, 2000, 600
PYTHON_CALLS = 10000


class BenchError(Exception):
    """A program failed, or two that should agree did not."""


@dataclass
class Timing:
    """One generator on one emulator."""

    seconds: float
    checksum: int
    instructions: int


@dataclass
class Ratio:
    """One line of the table."""

    what: str
    against: str
    measured: float
    target: float


def run(command: list[str]) -> tuple[str, float]:
    """Returns the command's output and the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {name: value for name, value in os.environ.items() if name != "EEPARITY_DISC"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode != 0:
        raise BenchError(f"{' '.join(command)} ended with status {result.returncode}:\n{result.stderr}")
    return result.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def generate(build: Path, generator: str, emulator: str, count: int) -> Timing:
    """`emulator` is "qemu" or one of our float models."""
    guests = build / "standin-bench"
    if emulator == "qemu":
        output, seconds = run([QEMU, str(guests / "mips32"), generator, str(count), SEED])
        return Timing(seconds, int(output, 16), 0)
    output, seconds = run([str(build / "eeparity"), "call", "--json", "--fpu", emulator,
                           str(guests / "r5900.elf"), f"bench_{generator}", str(count), SEED])
    reply = json.loads(output)
    return Timing(seconds, int(reply["v0"], 16), reply["instructions"])


def time_generators(build: Path, scale: float, rounds: int) -> dict[tuple[str, str], Timing]:
    """The best time of each pairing, less that of starting it with nothing to do."""
    counts = {"fields": max(1, round(FIELDS * scale)), "dungeons": max(1, round(DUNGEONS * scale))}
    pairings = [("fields", "qemu"), ("fields", "manual"), ("fields", "console"),
                ("dungeons", "qemu"), ("dungeons", "manual")]
    busy: dict[tuple[str, str], list[Timing]] = {pairing: [] for pairing in pairings}
    idle: dict[tuple[str, str], list[float]] = {pairing: [] for pairing in pairings}
    for _ in range(rounds):
        for pairing in pairings:
            busy[pairing].append(generate(build, *pairing, counts[pairing[0]]))
            idle[pairing].append(generate(build, *pairing, 0).seconds)

    best = {pairing: min(busy[pairing], key=lambda timing: timing.seconds) for pairing in pairings}
    for pairing, timing in best.items():
        timing.seconds -= min(idle[pairing])
        if timing.seconds <= 0:
            raise BenchError("the runs are too short to time; give a larger --scale")
    for generator in counts:
        ours, theirs = best[generator, "manual"].checksum, best[generator, "qemu"].checksum
        if ours != theirs:
            raise BenchError(f"the {generator} differ: checksum {ours:#x} here and {theirs:#x} under {QEMU}")
    return best


def sweep(build: Path, addresses: int, threads: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        output, _ = run([str(build / "eeparity"), "check", "--json", "--random", str(addresses), "--seed", SEED,
                         "-j", str(threads), "--db", str(Path(folder) / "bench.db")])
    verdict: dict[str, Any] = json.loads(output)
    return verdict


def time_sweeps(build: Path, scale: float, rounds: int) -> list[dict[str, Any]]:
    """The fastest sweep on one thread, and on two."""
    addresses = max(2, round(ADDRESSES * scale))
    verdicts = [[sweep(build, addresses, threads) for threads in (1, 2)] for _ in range(rounds)]
    return [min(column, key=lambda verdict: float(verdict["seconds"])) for column in zip(*verdicts)]


def time_python(build: Path, scale: float, rounds: int) -> dict[str, Any]:
    script = Path(__file__).with_name("against_unicorn.py")
    output, _ = run(["env", f"PYTHONPATH={build / 'python'}", PYTHON, str(script),
                     str(build / "bench" / "scripted.elf"), f"--count={max(1, round(PYTHON_CALLS * scale))}",
                     f"--turns={5 * rounds}"])
    results: dict[str, Any] = json.loads(output)
    return results


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def measure(build: Path, scale: float, rounds: int) -> dict[str, Any]:
    load = os.getloadavg()[0]
    timings = time_generators(build, scale, rounds)
    one, two = time_sweeps(build, scale, rounds)
    python = time_python(build, scale, rounds)

    def speed(generator: str, emulator: str, baseline: str) -> float:
        return timings[generator, baseline].seconds / timings[generator, emulator].seconds

    ratios = [
        Ratio("field generator, manual", "qemu-user", speed("fields", "manual", "qemu"), 1.5),
        Ratio("dungeon generator", "qemu-user", speed("dungeons", "manual", "qemu"), 1 / 3),
        Ratio("field generator, console", "manual", speed("fields", "console", "manual"), 1 / 3),
        Ratio("time in the interpreter", "a whole sweep", one["interpreter_seconds"] / one["seconds"], 0.75),
        Ratio("sweep with -j 2", "-j 1", one["seconds"] / two["seconds"], 1.8),
        *(Ratio(what, "Unicorn", row["ratio"], 1) for what, row in python["per_second"].items()),
    ]
    rates = {f"{generator}, {emulator}": timing.instructions / timing.seconds
             for (generator, emulator), timing in timings.items() if emulator != "qemu"}
    rates["sweep, with VU0 and stubs"] = one["instructions"] / one["interpreter_seconds"]
    return {
        "machine": f"{processor()}, {os.cpu_count()} processors, load {load:.1f} at the start",
        "qemu": run([QEMU, "--version"])[0].splitlines()[0],
        "python": python,
        "ratios": [asdict(ratio) for ratio in ratios],
        "instructions_per_second": rates,
        "addresses_per_second": [verdict["items_done"] / verdict["seconds"] for verdict in (one, two)],
    }


def show(results: dict[str, Any]) -> None:
    print(f"{results['machine']}\n{results['qemu']}\n{results['python']['versions']}\n")
    print(f"{'what':28}{'against':16}{'measured':>8}{'target':>8}")
    for ratio in results["ratios"]:
        verdict = "met" if ratio["measured"] >= ratio["target"] else "MISSED"
        print(f"{ratio['what']:28}{ratio['against']:16}{ratio['measured']:8.2f}{ratio['target']:8.2f}  {verdict}")
    print("\nmillion instructions a second")
    for what, rate in results["instructions_per_second"].items():
        print(f"{what:28}{rate / 1e6:6.0f}")
    print(f"\n{'thousands a second':28}{'eeparity':>8}{'Unicorn':>8}")
    for what, row in results["python"]["per_second"].items():
        print(f"{what:28}{row['eeparity'] / 1e3:8.0f}{row['unicorn'] / 1e3:8.0f}")
    print("\naddresses a second: {:.0f} with -j 1, {:.0f} with -j 2".format(*results["addresses_per_second"]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each, of which the best counts (default 5)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work in each run (default 1)")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    args = parser.parse_args()
    if args.rounds < 1 or not 0 < args.scale <= 1000:
        parser.error("expected --rounds of at least 1, and --scale above 0 and at most 1000")
    try:
        if not shutil.which(QEMU):
            raise BenchError(f"{QEMU} is not installed; on Debian it is in the package qemu-user")
        if not (args.build / "standin-bench" / "r5900.elf").exists():
            raise BenchError(f"{args.build} has no benchmark programs; ./x bench builds them")
        results = measure(args.build, args.scale, args.rounds)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    if args.json:
        print(json.dumps(results))
    else:
        show(results)
    return 0


if __name__ == "__main__":
    sys.exit(main())
