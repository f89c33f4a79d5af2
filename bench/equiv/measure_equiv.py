#!/usr/bin/env python3
"""Measures `eeparity equiv` on newlib: across optimisation levels, on planted faults, and its use of memory."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median
from typing import Any

import faults
from newlib import CROSS, BenchError, Function, Newlib

PARTS = ["levels", "faults", "memory"]
HALVES = ["development", "held-out"]
SETS = [f"{level}-{form}" for form in ("objects", "shifted") for level in ("O0", "O1", "Os")]
VERDICTS = ["identical", "agrees", "inconclusive", "differs", "error"]
MANY_FUNCTIONS = 4000

# What equiv says about one function, with the "command" that was run and a "label" for lists.
Result = dict[str, Any]


class Bench:
    def __init__(self, newlib: Newlib, program: Path, build_only: bool) -> None:
        self.newlib = newlib
        self.program = program
        self.build_only = build_only
        self.folder = newlib.work / "results"
        self.folder.mkdir(exist_ok=True)

    def equiv(self, arguments: list[str]) -> tuple[list[Result], int]:
        """Returns the results and the peak memory in bytes. The database is new, so that nothing is skipped."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
            command = [str(self.program), "equiv", *arguments, "--json", "--db", f"{folder}/runs.db"]
            with subprocess.Popen(command, cwd=self.newlib.work, stdout=subprocess.PIPE, stderr=errors) as process:
                assert process.stdout
                output = process.stdout.read()
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1, 2) or not output:
                errors.seek(0)
                raise BenchError(f"equiv ended with status {process.returncode}: {errors.read().strip()}")
        return json.loads(output)["functions"], usage.ru_maxrss * 1024

    def judge(self, function: Function, candidate: Path, label: str) -> Result:
        arguments = [str(self.newlib.original), str(candidate), "--function", function.name, "-j", "1"]
        try:
            results, _ = self.equiv(arguments)
            if len(results) != 1:
                raise BenchError(f"equiv gave {len(results)} results for one function")
        except BenchError as error:
            results = [{"name": function.name, "verdict": "error", "reason": str(error)}]
        return results[0] | {"label": label, "command": arguments}

    def judge_all(self, name: str, cases: list[tuple[Function, Path, str]]) -> list[Result]:
        if self.build_only:
            return []
        results = self.newlib.each(lambda case: self.judge(*case), cases)
        (self.folder / f"{name}.json").write_text(json.dumps(results, indent=1))
        return results

    def levels(self, half: str, functions: list[Function], sets: list[str]) -> None:
        rows = {}
        for name in sets:
            level, form = name.split("-")
            shifted = self.newlib.shifted(level) if form == "shifted" else None
            rows[name] = self.judge_all(f"{name}-{half}", [
                (function, shifted or self.newlib.object(function.source, level), f"{function.name} ({name})")
                for function in functions])
        if self.build_only:
            return
        print(f"\n-O2 against other levels, {half} half\n")
        print(f"{'':12}{columns(VERDICTS)}{columns(['passed', 'of those run', 'median s', 'worst s'])}")
        for name, results in rows.items():
            ran = [result for result in results if result["verdict"] != "identical"]
            shares = [percent(share(results, "identical", "agrees")), percent(share(ran, "agrees"))]
            print(f"{name:12}{counts(results)}{columns(shares + times(results))}")
        passed = [share(results, "identical", "agrees") for results in rows.values()]
        print(f"\nidentical or agrees: worst {percent(min(passed))}, best {percent(max(passed))} (target: 70%)")
        everything = [result for results in rows.values() for result in results]
        show_each(everything, "differs", "error")
        show_reasons(everything)

    def faults(self, half: str, functions: list[Function], seed: int) -> None:
        tried = self.newlib.each(lambda function: faults.plant(self.newlib, function, seed), functions)
        planted = [fault for fault in tried if fault]
        results = self.judge_all(f"faults-{seed}-{half}", [
            (fault.function, fault.object, f"{fault.function.name}, {fault.change}") for fault in planted])
        if self.build_only:
            return
        labels = faults.harmless()
        harmless = [result for fault, result in zip(planted, results) if fault.change in labels]
        harmful = [result for fault, result in zip(planted, results) if fault.change not in labels]
        print(f"\nplanted faults, {half} half\n\n{'':12}{columns(VERDICTS)}{columns(['median s', 'worst s'])}")
        for name, group in ("harmful", harmful), ("harmless", harmless):
            print(f"{name:12}{counts(group)}{columns(times(group))}")
        print(f"\nof the harmful: differs {percent(share(harmful, 'differs'))} (target: 90%), "
              f"inconclusive {percent(share(harmful, 'inconclusive'))}, "
              f"agrees or identical {percent(share(harmful, 'agrees', 'identical'))} (target: at most 2%)")
        show_each(harmful, "identical", "agrees", "inconclusive", "error")
        show_each([result | {"label": f"{result['label']}, labelled harmless"} for result in harmless], "differs")

    def memory(self, count: int) -> None:
        """Newlib is too small, so its files are repeated under other names."""
        newlib = self.newlib
        per_source = Counter(function.source for function in newlib.functions)
        units: list[tuple[Path, int]] = []
        total = 0
        while total < count:
            number, index = divmod(len(units), len(per_source))
            source = list(per_source)[index]
            units.append((source, number))
            total += per_source[source]
        numbers = range(units[-1][1] + 1)
        measured = {function.name for function in newlib.functions}
        names = [row[1] for row in newlib.symbols([newlib.object(source, "O2") for source in per_source],
                                                  "--extern-only", "--defined-only")]
        (newlib.work / "copies").mkdir(exist_ok=True)
        for number in numbers:
            (newlib.work / f"copies/{number}.names").write_text("".join(
                f"{name} {'copy' if name in measured else 'other'}{number}_{name}\n" for name in names))

        def compiled(source: Path, level: str) -> Path:
            # So many copies of the small data would not fit around $gp.
            return newlib.compile(f"copies/{level}/{source.stem}.o", source, f"-{level}", "-G0")

        def copy(unit: Path, number: int) -> Path:
            return newlib.make(f"{unit.parent}/{number}/{unit.name}", f"{CROSS}objcopy",
                               f"--redefine-syms=copies/{number}.names", unit)

        whole = newlib.make("copies/O2.o", f"{CROSS}ld", "-r",
                            *newlib.each(lambda source: compiled(source, "O2"), per_source), "-o")
        original = newlib.link(f"copies/{count}.elf", newlib.objects("O2") + [copy(whole, n) for n in numbers])
        candidates = newlib.each(lambda unit: copy(compiled(unit[0], "Os"), unit[1]), units)
        if self.build_only:
            return
        options = ["--function", "copy*", "-j", str(newlib.jobs)]
        results, peak = self.equiv([str(original), *map(str, candidates), *options])
        (self.folder / "memory.json").write_text(json.dumps(results, indent=1))
        print(f"\none run over {len(results)} functions with -j {newlib.jobs}\n")
        print(f"{columns(VERDICTS)}\n{counts(results)}")
        print(f"\npeak memory: {peak / 1e6:.0f} MB (target: under 1,000 MB for {MANY_FUNCTIONS:,} functions)")


def columns(cells: list[str]) -> str:
    return "".join(f"{cell:>13}" for cell in cells)


def counts(results: list[Result]) -> str:
    return columns([str(sum(result["verdict"] == verdict for result in results)) for verdict in VERDICTS])


def share(results: list[Result], *verdicts: str) -> float:
    return sum(result["verdict"] in verdicts for result in results) / len(results) if results else float("nan")


def percent(value: float) -> str:
    return f"{value:.1%}"


def times(results: list[Result]) -> list[str]:
    """The median and the worst, among the functions that were run."""
    seconds = [result["seconds"] for result in results if result["verdict"] not in ("identical", "error")]
    return [f"{median(seconds):.2f}", f"{max(seconds):.2f}"] if seconds else ["-", "-"]


def show_each(results: list[Result], *verdicts: str) -> None:
    for verdict in verdicts:
        for result in results:
            if result["verdict"] == verdict:
                print(f"{verdict}: {result['label']}: {result['reason']}")


def show_reasons(results: list[Result]) -> None:
    """One line for each inconclusive function, with the reason from the first set in which it was."""
    unsure: dict[str, list[Result]] = {}
    for result in results:
        if result["verdict"] == "inconclusive":
            unsure.setdefault(result["name"], []).append(result)
    for _, (first, *others) in sorted(unsure.items()):
        print(f"inconclusive: {first['label']}{f' and {len(others)} more' if others else ''}: {first['reason']}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--work", type=Path, help="keeps what is compiled, and the results as JSON; empty it after "
                        "changing the benchmark or the compiler (default: BUILD/bench/newlib)")
    parser.add_argument("--part", choices=PARTS, action="append", help="may be repeated (default: all)")
    parser.add_argument("--half", choices=HALVES, action="append", help="default: both, reported apart")
    parser.add_argument("--set", choices=SETS, action="append", help="the candidates for 'levels' (default: all)")
    parser.add_argument("--function", metavar="GLOB", action="append", help="only these functions; may be repeated")
    parser.add_argument("--sample", metavar="N", type=int, help="only N functions of each half, or for 'memory'")
    parser.add_argument("--seed", type=int, default=1, help="chooses the faults; the labels are for 1, the default")
    parser.add_argument("--build-only", action="store_true", help="compile, but do not run equiv")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count() or 1, help="default: all cores")
    args = parser.parse_args()
    if args.jobs < 1 or (args.sample is not None and args.sample < 1):
        parser.error("expected --jobs and --sample of at least 1")
    parts = args.part or PARTS
    try:
        program = (args.build / "eeparity").resolve()
        if not program.exists() and not args.build_only:
            raise BenchError(f"{program} is missing; ./x bench builds it")
        newlib = Newlib((args.work or args.build / "bench" / "newlib").resolve(), args.jobs)
        bench = Bench(newlib, program, args.build_only)
        chosen = [function for function in newlib.functions
                  if any(fnmatchcase(function.name, pattern) for pattern in args.function or ["*"])
                  and function.half in (args.half or HALVES)]
        if not chosen:
            raise BenchError("no function of the benchmark fits --function and --half")
        print(f"{len(newlib.functions)} functions in {newlib.original}; results go to {bench.folder}")
        for half in HALVES:
            functions = [function for function in chosen if function.half == half][:args.sample]
            if functions and "levels" in parts:
                bench.levels(half, functions, args.set or SETS)
            if functions and "faults" in parts:
                bench.faults(half, functions, args.seed)
        if "memory" in parts and (args.part or not args.function):
            bench.memory(args.sample or MANY_FUNCTIONS)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
